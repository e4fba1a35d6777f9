//! A game rebuilt from one or two scoresheets.

use std::sync::Arc;

use super::{
    advice::{break_finding, is_break},
    edit::Edit,
    language::tokens_in_language,
    lines::{ReadLine, Rewriter},
    merge::{add_tails, merged_tags, result_conflict},
    pair::align,
    question::Question,
    reading::{Confirmed, Effort},
    scoresheet::{Scoresheet, first_game},
    sheet::Spelled,
    wording,
};
use crate::{
    game::{Code, Detail, Finding, Game, Locator, Options, Replayer, Report, Status},
    notation::{
        Language, MoveText,
        pgn::{Record, Records, Token, TokenKind},
    },
    rules::Position,
};

/// What has become of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RepairStatus {
    /// It needed no edit, or is of a variant that is not supported.
    Unchanged,
    /// With its edits it is a whole legal game.
    Repaired,
    /// It could not be followed to its end, or has a fault that is not in its moves.
    Failed,
}

impl RepairStatus {
    /// `unchanged`, `repaired` or `failed`.
    pub fn as_str(self) -> &'static str {
        match self {
            RepairStatus::Unchanged => "unchanged",
            RepairStatus::Repaired => "repaired",
            RepairStatus::Failed => "failed",
        }
    }
}

/// The likeliest game for a [`Scoresheet`], and how it differs from what was written.
#[derive(Clone, Debug)]
pub struct Reconstruction {
    pub(crate) status: RepairStatus,
    pub(crate) game: Game,
    pub(crate) edits: Vec<Edit>,
    pub(crate) problem: Option<String>,
    /// The file and the number of each sheet.
    pub(crate) sources: Vec<(Option<Arc<str>>, u64)>,
    pub(crate) text: Carried,
    /// The findings about the edits and the moves, each at its place in its sheet's file.
    pub(crate) reports: Vec<Report>,
    pub(super) question: Option<Question>,
}

/// How much of the written text goes into PGN as it is.
#[derive(Clone, Debug)]
pub enum Carried {
    Nothing,
    /// The movetext that could not be followed.
    Rest(String),
    /// The sheets whole.
    All(Vec<String>),
}

impl Reconstruction {
    /// What has become of the game.
    pub fn status(&self) -> RepairStatus {
        self.status
    }

    /// The game with a comment at each edit. If the repair has failed, it has the moves as far as they were followed.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The moves of the game's main line in SAN, with spaces between them.
    pub fn san(&self) -> String {
        self.game.plies().map(|ply| ply.san()).collect::<Vec<_>>().join(" ")
    }

    /// The edits, those of the main line first.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Where and why the repair has failed, if it has.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}

/// Rebuilds the game of one or two `sheets`.
pub(super) fn reconstruct(sheets: &[&Scoresheet], options: &Options, confirmed: &Confirmed) -> Reconstruction {
    // The sheets share one text, so that the tokens of both can make one game.
    let mut text = String::new();
    let mut read: Vec<(usize, Records)> = Vec::new();
    for sheet in sheets {
        let at = text.len();
        text.push_str(&sheet.text);
        read.push((at, first_game(&text, at)));
    }
    let records: Vec<Record<'_>> = read.iter().filter_map(|(_, records)| records.iter(&text).last()).collect();
    let as_written = |&record: &Record<'_>| {
        let mut game = Game::empty();
        game.read(record, &mut Replayer::new(options.clone()), Detail::Annotations);
        game
    };
    let games: Vec<Game> = records.iter().map(as_written).collect();
    let mut reconstruction = Reconstruction {
        status: RepairStatus::Unchanged,
        game: games.first().cloned().unwrap_or_else(Game::empty),
        edits: Vec::new(),
        problem: None,
        sources: sheets.iter().map(|sheet| (sheet.file.clone(), sheet.number)).collect(),
        text: Carried::All(sheets.iter().map(|sheet| sheet.text.clone()).collect()),
        reports: Vec::new(),
        question: None,
    };
    let errors = || games.iter().flat_map(Game::findings).filter(|finding| finding.is_error());
    let start = games.first().and_then(Game::start).filter(|&start| games.iter().all(|it| it.start() == Some(start)));
    if let Some(fault) = sheets.iter().find_map(|sheet| sheet.fault.clone()) {
        reconstruction.fail(fault);
        reconstruction.game.verdict.findings.clear();
    } else if let Some(fault) = errors().find(|finding| !is_break(finding)) {
        reconstruction.fail(fault.message.clone());
        reconstruction.game.verdict.findings = errors().cloned().collect();
    } else if records.len() < sheets.len() || !records.iter().all(Record::is_game) {
        reconstruction.fail("there is no game in the text".to_owned());
    } else if let Some(start) = start.filter(|_| sheets.len() > 1 || errors().next().is_some()) {
        reconstruction.search(&records, start, options, confirmed);
    } else if errors().next().is_some() {
        reconstruction.fail("the two sheets start from different positions".to_owned());
        reconstruction.game.verdict.findings = errors().cloned().collect();
    }
    (reconstruction.game.file, reconstruction.game.number) = (sheets[0].file.clone(), sheets[0].number);
    for finding in &mut reconstruction.game.verdict.findings {
        let index = read.iter().rposition(|&(at, _)| at <= finding.span.start()).unwrap_or(0);
        let (sheet, at) = (sheets[index], read[index].0);
        finding.location = Locator::new(&text[at..], sheet.origin).locate(finding.span.start() - at);
        let report = |(file, &record)| Report::about_record(file, Some(sheet.number), record, finding.clone());
        reconstruction.reports.extend(sheet.file.as_ref().zip(records.get(index)).map(report));
    }
    reconstruction
}

impl Reconstruction {
    fn fail(&mut self, problem: String) {
        self.status = RepairStatus::Failed;
        self.problem = Some(problem);
    }

    fn search(&mut self, records: &[Record<'_>], start: &Position, options: &Options, confirmed: &Confirmed) {
        let translated: Vec<_> = records.iter().map(|&it| tokens_in_language(it, start, options.language)).collect();
        let sheets: Vec<Spelled<'_>> = (records.iter().zip(&translated))
            .map(|(&record, (language, tokens))| Spelled::new(Record { tokens, ..record }, *language))
            .collect();
        let mut written: Vec<_> = sheets.iter().map(|sheet| sheet.main_line(start)).collect();
        let boxes = written.iter_mut().map(|line| std::mem::take(&mut line.boxes)).reduce(align).unwrap_or_default();
        let introductions: Vec<_> = written.iter().map(|line| line.introduction.clone()).collect();
        let mut rewriter = Rewriter::new(&sheets, Effort::Full);
        let (tags, differences) = merged_tags(records);
        differences.into_iter().for_each(|difference| rewriter.add_note(difference));
        rewriter.main_line(start, boxes, &introductions, confirmed);
        let tails: Vec<&[Token]> =
            sheets.iter().zip(&written).map(|(sheet, it)| &sheet.record.tokens[it.end..]).collect();
        let main_line = rewriter.lines.iter().position(|line| line.is_main_line);
        let lost_words = |line: &ReadLine| [0, 1].map(|sheet| line.lost_word(sheet).map(|word| word.span.start()));
        let rests = main_line.map(|index| lost_words(&rewriter.lines[index])).unwrap_or_default();
        let mut rests = rests.into_iter().zip(&sheets).filter_map(|(from, sheet)| Some(sheet.text_from(from?)));
        self.text = rests.next().map_or(Carried::Nothing, Carried::Rest);
        rests.for_each(|rest| rewriter.add_note(format!("Sheet 2 goes on: {}", wording::as_comment(&rest))));
        if matches!(self.text, Carried::Nothing) {
            add_tails(&tails, &mut rewriter);
        }
        self.game = rewriter.to_game(&self.game, Record { tags: &tags, ..records[0] }, options, Detail::Annotations);
        self.game.verdict.findings.extend(result_conflict(&tails));
        self.edits = rewriter
            .lines
            .iter()
            .rev()
            .filter(|it| it.is_main_line)
            .chain(rewriter.lines.iter().filter(|it| !it.is_main_line))
            .flat_map(|line| line.edits.clone())
            .collect();
        self.status = if rewriter.lines.is_empty() { RepairStatus::Unchanged } else { RepairStatus::Repaired };
        for line in rewriter.lines.iter().filter(|line| line.reading.lost.is_some()) {
            self.report_lost(line, records[0].text);
        }
        self.question = main_line.and_then(|index| self.ask_about(&rewriter.lines[index], confirmed, records[0].text));
    }

    fn report_lost(&mut self, line: &ReadLine, text: &str) {
        let (Some(lost), moves) = (line.reading.lost, line.reading.moves()) else { return };
        let ply = line.start_plies + moves.len() as u32 + 1;
        let finding = break_finding(line, lost, line.start.after_all(&moves), ply, text);
        let message = format!("{}; {}", finding.message, wording::why_lost(line));
        let place = if line.is_main_line { "" } else { " in a variation" };
        self.fail(format!("at {}{place}, {message}", wording::lost_place(line, text)));
        self.game.verdict.status = Status::Invalid;
        self.game.verdict.ending = self.game.verdict.ending.filter(|_| !line.is_main_line);
        self.game.verdict.findings.retain(|it| !(line.is_main_line && it.code == Code::WrongResult));
        self.game.verdict.findings.push(Finding { message, ..finding });
    }
}

impl Spelled<'_> {
    /// The game's text from the word at the offset `from`, with the number before it and with English piece letters.
    fn text_from(self, from: usize) -> String {
        let record = self.record;
        let first = record.tokens.iter().position(|token| token.span.end() > from).unwrap_or(0);
        let number = record.tokens[..first].last().filter(|token| matches!(token.kind, TokenKind::Number(_)));
        let mut at = number.map_or(from, |number| number.span.start());
        let mut text = String::new();
        for token in record.tokens[first..].iter().filter(|_| self.language != Language::English) {
            if let TokenKind::Move(san) = token.kind {
                let mark = ["", "+", "#"][san.mark as usize];
                text += &format!("{}{}{mark}", &record.text[at..token.span.start()], MoveText::spell(san.written_move));
                at = token.span.end();
            }
        }
        text + record.text[at..record.raw.span.end()].trim_end()
    }
}
