//! `pgnkit filter`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail};

use super::{
    Exit,
    console::{Beside, Console},
    destination,
    finding_text::count,
    input::Input,
    interrupt::on_interrupt,
    rewrite::Targets,
};
use crate::{
    analysis::Selection,
    batch::{
        Entry, Folder, Job, Output,
        arrange::{Arrangement, Arranger, Chosen, Shelf, Split},
    },
    formats::{
        cells::printable,
        write::{
            export::{Export, Format},
            joined::{Joined, Seam},
            original,
            table::Rows,
        },
    },
    game::Status,
};

/// Choose games and write them as they were written: without duplicates, sorted or split, if you like
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit filter games.pgn --player Carlsen --eco B20-B99 --since 2020
  pgnkit filter old.pgn new.pgn --dedupe --sort date,event,round -o all.pgn
  pgnkit filter games.pgn --split-by Event -o events/")]
pub struct Args {
    /// Keep only the fullest copy of each game, whatever the spelling of the names
    #[arg(long, conflicts_with = "shard")]
    dedupe: bool,
    /// Write the copies that go to FILE, each with the reason. Implies --dedupe
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    duplicates: Option<PathBuf>,
    /// Sort by these tags, or by plies. Numbers in them count as numbers
    #[arg(long, value_delimiter = ',', value_name = "A,B", conflicts_with = "shard")]
    sort: Vec<String>,
    /// Write a file for each value of TAG, or for every N games, into the folder that -o names
    #[arg(long, value_name = "TAG|N", requires = "output", conflicts_with = "shard", value_parser = split)]
    split_by: Option<Split>,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    pub input: Input,
}

fn split(text: &str) -> Result<Split, &'static str> {
    match text.parse() {
        Ok(games) => Ok(Split::Every(games)),
        Err(_) if text.starts_with(char::is_alphabetic) => {
            Ok(Split::Tag(text.strip_prefix("tag:").unwrap_or(text).to_owned()))
        }
        Err(_) => Err("split by a tag, like Event, or by a number of games, like 1000"),
    }
}

/// The formats in which games can follow each other as they were written.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    Pgn,
    Fen,
    Epd,
    Uci,
    Jsonl,
}

impl Kind {
    fn format(self) -> (Format, &'static str) {
        [
            (Format::Pgn, "pgn"),
            (Format::Fen, "fen"),
            (Format::Epd, "epd"),
            (Format::Uci, "uci"),
            (Format::Jsonl, "jsonl"),
        ][self as usize]
    }

    /// The kind that all the inputs are named as, or else PGN.
    fn of_inputs(paths: &[PathBuf]) -> Kind {
        let mut kinds = paths.iter().map(|path| destination::format_of(path, Kind::Pgn).unwrap_or(Kind::Pgn));
        kinds.next().filter(|&first| kinds.all(|kind| kind == first)).unwrap_or(Kind::Pgn)
    }
}

struct Filter<'a> {
    arrangement: &'a Arrangement,
    export: Export,
    has_rejects: bool,
}

impl Job for Filter<'_> {
    /// The games, and the rejects.
    type Output = (Vec<Chosen>, Joined);

    fn run(&self, entry: &mut Entry<'_, '_>, (games, rejects): &mut Self::Output) {
        let kept = self.export.as_written(entry.record);
        if !entry.read(if kept.is_some() {
            self.arrangement.detail()
        } else {
            self.export.detail().max(self.arrangement.detail())
        }) {
            return;
        }
        if self.has_rejects && entry.game.verdict.status == Status::Invalid {
            rejects.add(|out| original::write(entry.record, out));
        } else {
            games.push(
                self.arrangement.choose(entry.game, kept.unwrap_or_else(|| self.export.text(entry.game, entry.record))),
            );
        }
    }
}

struct Outputs {
    file: Output,
    folder: Option<Folder>,
    duplicates: Option<Output>,
    is_pgn: bool,
    seam: Seam,
    dropped: u64,
}

impl Shelf for Outputs {
    fn keep(&mut self, part: &str, game: &[u8]) -> io::Result<()> {
        let joint = if self.is_pgn { self.seam.before_game(game) } else { String::new() };
        [joint.as_bytes(), game].into_iter().try_for_each(|text| match &mut self.folder {
            Some(folder) => folder.write(part, text),
            None => self.file.write_all(text),
        })
    }

    fn discard(&mut self, why: &str, game: &[u8]) -> io::Result<()> {
        self.dropped += 1;
        let why = printable(why);
        match &mut self.duplicates {
            Some(file) if self.is_pgn => {
                writeln!(file, "{{{}}}", why.replace(['{', '}'], "_")).and_then(|()| file.write_all(game))
            }
            Some(file) => writeln!(file, "# {why}").and_then(|()| file.write_all(game)),
            None => io::stderr().write_all(format!("{why}\n").as_bytes()).or(Ok(())),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { dedupe, duplicates, sort, split_by, mut targets, selection, input } = args;
    let folder_path = split_by
        .as_ref()
        .map(|_| targets.destination.take().context("--split-by needs a folder for -o"))
        .transpose()?;
    let kind = targets
        .destination
        .path()
        .map_or(Ok(Kind::of_inputs(&input.paths)), |path| destination::format_of(path, Kind::of_inputs(&input.paths)));
    let kind = kind.map_err(|_| {
        anyhow!("filter writes pgn, fen, epd, uci or jsonl; for other formats, convert takes the same choices")
    })?;
    let (format, extension) = kind.format();
    let batch = input.choosing(selection, input.options())?;
    let is_taken = |path: &&Path| {
        batch.reads(path)
            || [targets.destination.path(), targets.rejects.as_deref()]
                .into_iter()
                .flatten()
                .any(|other| destination::is_same_file(path, other))
    };
    if let Some(path) = duplicates.as_deref().filter(is_taken) {
        bail!("--duplicates needs a file of its own, and {} is an input or an output", path.display());
    }
    let arrangement = Arrangement { dedupes: dedupe || duplicates.is_some(), sort, split: split_by };
    let export = Export::new(format, Some(Rows::Games), &[], false).map_err(|cause| anyhow!(cause))?;
    let job = Filter { arrangement: &arrangement, export, has_rejects: targets.rejects.is_some() };
    let (file, mut rewrite) = targets.open(&batch, true)?;
    let folder_failure = || format!("cannot write into {}", folder_path.as_deref().unwrap_or(Path::new("")).display());
    let folder =
        folder_path.as_deref().map(|path| Folder::create(path, extension)).transpose().with_context(folder_failure)?;
    folder.iter().for_each(|folder| on_interrupt(folder.remover()));
    let duplicates = duplicates.as_deref().map(destination::create).transpose()?;
    let (mut outputs, mut arranger, mut console) = (
        Outputs { file, folder, duplicates, is_pgn: kind == Kind::Pgn, seam: Seam::default(), dropped: 0 },
        Arranger::new(&arrangement),
        Console::new(),
    );
    let take = |(games, rejects): (Vec<Chosen>, Joined)| {
        games.into_iter().try_for_each(|game| arranger.add(game, &mut outputs)).and_then(|()| rewrite.reject(&rejects))
    };
    let summary = batch.run(&job, &mut Beside { console: &mut console, take })?;
    console.clear();
    arranger.finish(&mut outputs).with_context(|| targets.destination.failure())?;
    if arrangement.dedupes {
        console.say(&format!("{} dropped\n", count(outputs.dropped, "duplicate")));
    }
    if !console.has_unreadable_input {
        outputs.folder.map(|folder| folder.publish(&batch.files())).transpose().with_context(folder_failure)?;
    }
    rewrite.add(outputs.duplicates);
    rewrite.conclude(Ok(outputs.file), console, &summary)
}
