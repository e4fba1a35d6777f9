//! The findings about a whole file that come up in one chunk: its encoding, dropped fields and unread values.
//!
//! No choice of games hides them. Each is reported at its first place in the chunk, and `ordered_results` then keeps
//! only the first in the file. They come in the order of the text, so that it does not matter where the chunks are cut.

use std::{iter::Peekable, slice, sync::Arc};

use crate::{
    formats::ERROR_CELL,
    game::{Code, Finding, Game, Location, Locator, Report, UnreadValues, ValueKinds, source_span},
    io::decode::Note,
    notation::{
        pgn::{Record, Span},
        quoted,
    },
};

const BROKEN_ROW: &str = "this row's \"error\" says that its game was broken; such a game is read only as far as the table \
    has it, throughout this file";

pub struct FileFindings<'a> {
    file: &'a Arc<str>,
    text: &'a str,
    /// Where in its file the chunk starts.
    origin: Location,
    /// What the decoder has said of the text, until it is reported.
    note: Option<Note>,
    /// The offset and name of each dropped field that has not been reported.
    dropped_fields: Peekable<slice::Iter<'a, (usize, String)>>,
    unread: UnreadValues,
}

impl<'a> FileFindings<'a> {
    pub fn new(
        file: &'a Arc<str>,
        text: &'a str,
        origin: Location,
        note: Option<Note>,
        dropped: &'a [(usize, String)],
    ) -> Self {
        FileFindings {
            file,
            text,
            origin,
            note,
            dropped_fields: dropped.iter().peekable(),
            unread: UnreadValues::new(),
        }
    }

    fn locate(&self, offset: usize) -> Location {
        Locator::new(self.text, self.origin).locate(offset)
    }

    /// Reports what lies before the end of `record`. `game` is its number, if it is a game.
    #[inline]
    pub fn pass(&mut self, record: Record<'_>, game: Option<u64>, reports: &mut Vec<Report>) {
        if self.note.is_none() && self.dropped_fields.len() == 0 {
            return;
        }
        let source = record.raw.foreign_source.unwrap_or(record.raw.span);
        self.pass_to(source.start(), reports);
        if let Some(Note { at, code, message }) = self.note.take_if(|note| note.at < source.end() as u64) {
            self.report_dropped_fields(at as usize, game, reports);
            let finding = Finding::new(code, Span::new(at as usize, at as usize), message);
            reports.push(self.report_in(record, game, finding));
        }
        self.report_dropped_fields(source.end(), game, reports);
    }

    /// Reports what lies before the offset `end`, outside any game.
    pub fn pass_to(&mut self, end: usize, reports: &mut Vec<Report>) {
        if let Some(Note { at, code, message }) = self.note.take_if(|note| note.at < end as u64) {
            self.report_dropped_fields(at as usize, None, reports);
            reports.push(Report::about_file(self.file, code, self.locate(at as usize), message));
        }
        self.report_dropped_fields(end, None, reports);
    }

    fn report_dropped_fields(&mut self, end: usize, game: Option<u64>, reports: &mut Vec<Report>) {
        while let Some((offset, name)) = self.dropped_fields.next_if(|(offset, _)| *offset < end) {
            let message = match name.as_str() {
                ERROR_CELL => BROKEN_ROW.to_owned(),
                _ => format!("the field {} has no place in a game, and is dropped throughout this file", quoted(name)),
            };
            let report = Report::about_file(self.file, Code::DroppedField, self.locate(*offset), message);
            reports.push(Report { game, finding: report.finding.about(name), ..report });
        }
    }

    /// Reports the `used` values that game `number` has in a form that cannot be read. `game` is given if it has been
    /// replayed, and its comments are then looked at too.
    #[inline]
    pub fn check_values(
        &mut self,
        record: Record<'_>,
        number: u64,
        game: Option<&Game>,
        used: ValueKinds,
        reports: &mut Vec<Report>,
    ) {
        if used == ValueKinds::NONE {
            return;
        }
        let mut findings = Vec::new();
        self.unread.check_tags(record, used, &mut findings);
        if let Some(game) = game {
            self.unread.check_comments(game, record, used, &mut findings);
        }
        reports.extend(findings.into_iter().map(|finding| self.report_in(record, Some(number), finding)));
    }

    fn report_in(&self, record: Record<'_>, game: Option<u64>, finding: Finding) -> Report {
        let location = self.locate(source_span(record, finding.span).start());
        Report::about_record(self.file, game, record, Finding { location, ..finding })
    }
}
