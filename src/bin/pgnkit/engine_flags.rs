//! The flags that choose an engine, its strength and its limit.

use std::{num::NonZero, path::PathBuf, time::Duration};

use pgnkit::{Book, EngineOptions, Level, Limit, UciOptions, ops::tidy_up};

use crate::{choices, console::Console, interrupt::on_interrupt};

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineFlags {
    /// How well the engine plays
    #[arg(long, default_value = "best", value_parser = choices::levels().parser())]
    level: Level,
    /// Play at about this Elo, in place of a level
    #[arg(long, value_name = "N", conflicts_with = "level", value_parser = choices::elo)]
    elo: Option<u32>,
    /// Search this many positions for each move [default: 120000, which gives the same results on any machine]
    #[arg(long, value_name = "N", value_parser = crate::choices::at_least_one::<NonZero<u64>>)]
    nodes: Option<NonZero<u64>>,
    /// Search this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = crate::choices::at_least_one::<NonZero<u32>>)]
    depth: Option<NonZero<u32>>,
    /// Search this long
    #[arg(long, value_name = "MS", value_parser = crate::choices::at_least_one::<NonZero<u32>>)]
    movetime: Option<NonZero<u32>>,
    /// Fixes the luck of the levels below best
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use this UCI engine in place of the built-in one, a process for each job
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Set an option of that engine, such as Hash=64
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = name_and_value)]
    engine_option: Vec<(String, String)>,
    /// Give up on that engine when an answer takes this long [default: 10, and more for a long search]
    #[arg(long, value_name = "SECONDS", requires = "engine", value_parser = crate::choices::at_least_one::<NonZero<u32>>)]
    engine_timeout: Option<NonZero<u32>>,
}

/// The flag of the commands in which a book has a part.
#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct BookFlag {
    /// A Polyglot opening book, whose moves the engine prefers and never calls mistakes
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookFlag {
    pub fn is_given(&self) -> bool {
        self.book.is_some()
    }

    /// Reads the book, if one is given, into `options`.
    pub fn add_to(self, mut options: EngineOptions) -> anyhow::Result<EngineOptions> {
        options.book = self.book.map(Book::open).transpose()?;
        Ok(options)
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !text.contains(char::is_control) => {
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err("an option is one line of the form NAME=VALUE, such as Hash=64"),
    }
}

impl EngineFlags {
    /// Whether a flag was given that means nothing unless an engine runs.
    pub fn is_given(&self) -> bool {
        self.level != Level::Best || self.elo.is_some() || self.engine.is_some() || self.limit().is_some()
    }

    fn limit(&self) -> Option<Limit> {
        let mut limit = Limit::default();
        limit.nodes = self.nodes.map(NonZero::get);
        limit.depth = self.depth.map(NonZero::get);
        limit.time = self.movetime.map(|milliseconds| Duration::from_millis(milliseconds.get().into()));
        (limit != Limit::default()).then_some(limit)
    }

    /// The options of an engine that is to give `lines` moves for each position. It tells `console` what to say if the
    /// engine cannot, and sees to it that a signal ends the engine too.
    pub fn prepare(self, lines: usize, console: &mut Console) -> EngineOptions {
        let mut options = EngineOptions::default();
        options.level = self.level;
        options.elo = self.elo;
        options.seed = self.seed;
        options.limit = self.limit().unwrap_or(options.limit);
        if let Some(program) = self.engine {
            on_interrupt(tidy_up);
            let name = program.display().to_string();
            let weakener = self.elo.map(|_| "--elo").or((self.level != Level::Best).then_some("--level"));
            console.few_lines = Some(Box::new(move |most| few_lines_warnings(&name, most, lines, weakener)));
            let mut uci = UciOptions::new(program);
            uci.options = self.engine_option;
            uci.timeout = self.engine_timeout.map(|seconds| Duration::from_secs(seconds.get().into()));
            options.uci = Some(uci);
        }
        options
    }
}

/// What it means for the flags that the engine called `name` gives at most `most` moves for each position.
/// `weakener` is the flag that asks for less than full strength, if one does.
fn few_lines_warnings(name: &str, most: usize, lines: usize, weakener: Option<&str>) -> Vec<String> {
    let offer = if most == 1 { "does not offer MultiPV".to_owned() } else { format!("offers MultiPV up to {most}") };
    let effects = [
        (lines > most).then(|| format!("--multipv {lines} gives only {most} for each position")),
        weakener.filter(|_| most == 1).map(|flag| format!("{flag} only shortens its search")),
    ];
    effects.into_iter().flatten().map(|effect| format!("the engine {name} {offer}, so {effect}")).collect()
}
