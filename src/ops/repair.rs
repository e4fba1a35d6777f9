//! Rebuilding games from faulty scoresheets.

use std::{collections::HashMap, io::Write};

use super::{Destination, Error, Notice, Watcher, run::Run};
use crate::{
    Answer, Batch, Code, Question, Reconstruction, RepairStatus, Scoresheet, Summary,
    analysis::name_key,
    formats::write::{
        original,
        separator::{GameSeparator, PgnBuffer},
    },
    game::{Detail, Status},
    io::{Output, Purpose},
    pipeline::{Job, PendingGame},
    threads::OrderedTasks,
};

/// How many unpaired sheets with the same players and round a new one is compared with.
const MOST_COMPARED_SHEETS: usize = 8;

/// The formats that repaired games are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RepairFormat {
    /// The games, with a comment at each edit.
    #[default]
    Pgn,
    /// A JSON object for each game, with its moves and its edits.
    Jsonl,
    /// A list of each game's edits, for people.
    Text,
}

/// What a [`Repair`] has done. Two sheets of one game count as one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired {
    /// The games that needed no edit.
    pub unchanged: u64,
    /// Those that are now whole legal games.
    pub repaired: u64,
    /// Those that are still broken.
    pub failed: u64,
    /// The edits in all of them.
    pub edits: u64,
    /// Those of the edits whose confidence is under 0.9.
    pub doubtful_edits: u64,
    /// The games as they came out, with their findings counted.
    pub summary: Summary,
}

/// Finds the likeliest legal game for each broken one. [`Scoresheet`] does that for a game in memory.
///
/// ```
/// use pgnkit::{Batch, ops::{Destination, Repair}};
///
/// let mut pgn = Vec::new();
/// let done = Repair::new(Batch::new(["testdata/scoresheet.pgn"])).write(Destination::writer(&mut pgn), &mut ())?;
/// assert!(done.repaired == 1 && String::from_utf8_lossy(&pgn).contains("2. Nf3 {Repaired: written as Nh3}"));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Repair {
    batch: Batch,
    format: RepairFormat,
    pairs: bool,
}

type Asker<'a> = &'a mut dyn FnMut(&Question) -> Answer;

/// One game's sheet, and the other player's if there is one.
type Sheets = (Scoresheet, Option<Scoresheet>);

impl Repair {
    /// Repairs the games of `batch`.
    pub fn new(batch: Batch) -> Repair {
        Repair { batch, format: RepairFormat::default(), pairs: false }
    }

    /// Sets what is written.
    pub fn format(self, format: RepairFormat) -> Repair {
        Repair { format, ..self }
    }

    /// Sets whether two games with the same players and round are two sheets of one game, and come out as one. All the
    /// games are then held in memory.
    pub fn pair(self, pairs: bool) -> Repair {
        Repair { pairs, ..self }
    }

    /// Writes every game to `destination`, in input order.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<Repaired, Error> {
        self.run(destination.into(), watcher, None, &mut |_| {})
    }

    /// The same, but each doubtful move is put to `ask`, and the search runs again after each answer.
    pub fn write_asking<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
        mut ask: impl FnMut(&Question) -> Answer,
    ) -> Result<Repaired, Error> {
        self.run(destination.into(), watcher, Some(&mut ask), &mut |_| {})
    }

    /// Like [`Repair::write`], but each game is also handed to `take`, with its edits.
    pub fn write_each<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
        mut take: impl FnMut(Reconstruction),
    ) -> Result<Repaired, Error> {
        self.run(destination.into(), watcher, None, &mut take)
    }

    fn run(
        self,
        destination: Destination<'_>,
        watcher: &mut dyn Watcher,
        mut ask: Option<Asker<'_>>,
        each: &mut dyn FnMut(Reconstruction),
    ) -> Result<Repaired, Error> {
        let mut run = Run::new(self.batch, watcher)?;
        (run.batch.options.suggestions, run.batch.options.repair) = (false, false);
        let options = run.batch.options.clone();
        let output = run.open_main(
            destination,
            if self.format == RepairFormat::Pgn { Purpose::Rewrite } else { Purpose::Report },
        )?;
        let mut sink = RepairSink {
            output,
            format: self.format,
            batch: run.batch.clone(),
            separator: GameSeparator::default(),
            done: Repaired::default(),
            each,
        };
        let mut tasks = OrderedTasks::new(&run.threads, 4);
        let mut pairs = SheetPairs::default();
        let mut take = |(first, second): Sheets, sink: &mut RepairSink<'_, '_>, watcher: &mut dyn Watcher| {
            if let Some(ask) = &mut ask {
                return sink.add(first.repair_asking(second.as_ref(), &options, ask), watcher);
            }
            let options = options.clone();
            tasks.push(move || second.map_or_else(|| first.repair(&options), |it| first.repair_with(&it, &options)));
            std::iter::from_fn(|| tasks.next_ready()).try_for_each(|game| sink.add(game, watcher))
        };
        run.work(&SheetJob, |sheets, watcher| {
            if self.pairs {
                sheets.into_iter().for_each(|(key, sheet)| pairs.add(key, sheet));
                return Ok(());
            }
            sheets.into_iter().try_for_each(|(_, sheet)| take((sheet, None), &mut sink, watcher))
        })?;
        let lone = pairs.games.iter().filter(|(_, second)| second.is_none()).count();
        if lone > 0 {
            let remark = format!(
                "sheets with no second one of the same players, round and game, which are repaired alone: {lone}"
            );
            run.watcher.notice(Notice::Remark(&remark));
        }
        pairs.games.into_iter().try_for_each(|sheets| take(sheets, &mut sink, run.watcher))?;
        std::iter::from_fn(|| tasks.wait_for_next()).try_for_each(|game| sink.add(game, run.watcher))?;
        let RepairSink { output, mut done, .. } = sink;
        run.summary.replace_games(&done.summary);
        // A comment keeps each written move, but a file in which moves were guessed deserves its backup.
        run.summary.leaves_out |= done.edits > 0 || self.pairs;
        done.summary = run.finish(Some(output), None)?;
        Ok(done)
    }
}

/// What two sheets of one game share.
#[derive(PartialEq, Eq, Hash)]
struct SheetKey {
    players: [String; 2],
    round: String,
}

/// Turns each game into a sheet, with its key.
struct SheetJob;

impl Job for SheetJob {
    type Output = Vec<(SheetKey, Scoresheet)>;

    fn run(&self, pending: &mut PendingGame<'_, '_>, sheets: &mut Self::Output) {
        let start =
            pending.record.raw.foreign_source.map_or_else(|| original::start(pending.record), |source| source.start());
        let origin = pending.locate(start);
        if !pending.read(Detail::Tags) {
            return;
        }
        let (game, mut text) = (&mut *pending.game, Vec::new());
        original::write(pending.record, &mut text);
        // The findings on the moves are made again once those have been repaired.
        let is_lost = |code| matches!(code, Code::TooLarge | Code::Truncated);
        let fault = game.findings().iter().find(|it| is_lost(it.code())).map(|it| it.message().to_owned());
        game.verdict
            .findings
            .retain(|it| is_lost(it.code()) || matches!(it.code(), Code::StrayText | Code::GuessedLanguage));
        let players = ["White", "Black"].map(|name| name_key(game.tag(name).unwrap_or_default()));
        let key =
            SheetKey { players, round: game.tag("Round").unwrap_or_default().trim_matches([' ', '?', '-']).to_owned() };
        let text = String::from_utf8_lossy(&text).into_owned();
        sheets.push((key, Scoresheet { text, file: game.file.clone(), number: game.number(), origin, fault }));
    }
}

/// The games so far, in the order of their first sheets.
#[derive(Default)]
struct SheetPairs {
    games: Vec<Sheets>,
    /// For each key, the indexes of the games that have only one sheet.
    waiting: HashMap<SheetKey, Vec<usize>>,
}

impl SheetPairs {
    fn add(&mut self, key: SheetKey, sheet: Scoresheet) {
        let has_names = key.players.iter().any(|name| !name.is_empty());
        let waiting = self.waiting.entry(key).or_default();
        let mut latest = (0..waiting.len()).rev().take(MOST_COMPARED_SHEETS);
        match latest.find(|&place| self.games[waiting[place]].0.is_of_same_game(&sheet, has_names)) {
            Some(place) => self.games[waiting.remove(place)].1 = Some(sheet),
            None => {
                waiting.push(self.games.len());
                self.games.push((sheet, None));
            }
        }
    }
}

/// Writes the games, tells their findings, and counts them.
struct RepairSink<'a, 'e> {
    each: &'e mut dyn FnMut(Reconstruction),
    output: Output<'a>,
    format: RepairFormat,
    batch: Batch,
    separator: GameSeparator,
    done: Repaired,
}

impl RepairSink<'_, '_> {
    fn add(&mut self, mut game: Reconstruction, watcher: &mut dyn Watcher) -> Result<(), Error> {
        self.batch.cancellation.check()?;
        let done = &mut self.done;
        *match game.status() {
            RepairStatus::Unchanged => &mut done.unchanged,
            RepairStatus::Repaired => &mut done.repaired,
            RepairStatus::Failed => &mut done.failed,
        } += 1;
        done.edits += game.edits().len() as u64;
        done.doubtful_edits += game.edits().iter().filter(|edit| edit.is_doubtful()).count() as u64;
        if game.status() == RepairStatus::Failed {
            game.game.verdict.status = Status::Invalid;
        }
        done.summary.count_game(&game.game.verdict);
        // The output itself lists the edits, and the run has already told what concerns the file.
        let is_told = |code| {
            !matches!(code, Code::RepairedMove | Code::StrayText | Code::GuessedLanguage) && !self.batch.allows(code)
        };
        for report in game.reports.iter().filter(|report| is_told(report.finding().code())) {
            done.summary.count_finding(report.finding().severity());
            done.summary.note_loss(report.finding(), report.file(), true);
            watcher.finding(report).map_err(Error::Stopped)?;
        }
        let written = match self.format {
            RepairFormat::Jsonl => writeln!(self.output, "{}", game.to_json()),
            RepairFormat::Text => self.output.write_all(game.to_text().as_bytes()),
            RepairFormat::Pgn => {
                let mut buffer = PgnBuffer::default();
                game.pgn_games().into_iter().for_each(|pgn| buffer.add(|out| out.extend(pgn.bytes())));
                self.separator.write_games(&mut self.output, &buffer)
            }
        };
        (self.each)(game);
        Ok(written.and_then(|()| self.output.flush()).map_err(self.output.failure())?)
    }
}
