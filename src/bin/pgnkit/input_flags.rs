//! The flags that say what to read, and how.

use std::{num::NonZero, path::PathBuf};

use pgnkit::{Batch, Code, Draws, InputFormat, Language, Options, Source, ops::check_standard_error};

use crate::choices;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Input {
    /// Files or folders of PGN, JSON, CSV, Parquet or positions, plain or as zstd, gzip, bzip2, xz, lz4, zip, 7z or tar [default: standard input, as is -]
    #[arg(value_name = "INPUT", help_heading = None)]
    pub paths: Vec<PathBuf>,
    /// The input's format, where its content should not decide
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = choices::input_formats().parser())]
    from: Option<InputFormat>,
    /// The input's encoding, such as windows-1251 or koi8-r, where its content should not decide
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The language of the piece letters [default: English, then whichever replays]
    #[arg(long, ignore_case = true, hide_possible_values = true, long_help = LANGUAGES, value_parser = choices::languages().parser())]
    lang: Option<Language>,
    /// Read games that name no variant as Chess960
    #[arg(long)]
    pub chess960: bool,
    /// Whether threefold repetition and the 50-move rule end a game on their own
    #[arg(long, default_value = "claimed", value_parser = choices::draws().parser())]
    draws: Draws,
    /// Neither add nor remove the ' that stops a spreadsheet running a CSV cell
    #[arg(long)]
    raw_cells: bool,
    /// Print no findings, only the summary
    #[arg(short, long, help_heading = "Findings")]
    pub quiet: bool,
    /// Neither print nor count these warnings, such as played-on
    #[arg(long, value_name = "CODE,…", value_delimiter = ',', help_heading = "Findings", value_parser = choices::warning)]
    allow: Vec<Code>,
    /// How many threads work on games [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = crate::choices::at_least_one::<NonZero<usize>>)]
    jobs: Option<NonZero<usize>>,
}

const LANGUAGES: &str =
    "The language of the piece letters: en, de, fr, es, it, nl, pt or ru [default: English, then whichever replays]";

impl Input {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.draws = self.draws;
        options.chess960 = self.chess960;
        options.language = self.lang;
        options
    }

    /// A run over the inputs that were named, or else over standard input.
    pub fn batch(&self) -> anyhow::Result<Batch> {
        if self.paths.is_empty() {
            self.batch_of([Source::stdin()])
        } else {
            self.batch_of(self.paths.iter().map(Source::path))
        }
    }

    /// A run over files that a flag names. Their format, encoding and language need not be the inputs', so they are guessed.
    pub fn side_batch(&self, paths: &[PathBuf]) -> Batch {
        let mut options = self.options();
        options.language = None;
        Batch::new(paths).options(options).jobs(self.jobs.map_or(0, NonZero::get)).raw_cells(self.raw_cells)
    }

    /// A run over `sources`, read as the flags say.
    pub fn batch_of(&self, sources: impl IntoIterator<Item = Source>) -> anyhow::Result<Batch> {
        let mut batch = Batch::from_sources(sources)
            .options(self.options())
            .jobs(self.jobs.map_or(0, NonZero::get))
            .raw_cells(self.raw_cells)
            .allow(self.allow.iter().copied());
        if let Some(format) = self.from {
            batch = batch.format(format);
        }
        if let Some(label) = &self.encoding {
            batch = batch.encoding(label)?;
        }
        check_standard_error(&batch)?;
        Ok(batch)
    }
}
