//! The flags that choose games.

use std::path::PathBuf;

use anyhow::Context;
use pgnkit::{
    Date, Ending, Outcome, Selection,
    select::{EcoRange, GameTest, KnownGames, MoveTest, NameQuery, Pieces, PositionTest, Shard, Speed, TagTest},
};

use crate::{choices, input_flags::Input};

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing games")]
#[command(group = clap::ArgGroup::new("randomised").multiple(true).args(["sample", "game_tests", "move_tests"]))]
pub struct SelectionFlags {
    /// An expression on the game's columns and tag:NAME, such as 'white_elo > 2000 and eco ~ "^B"'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    game_tests: Vec<GameTest>,
    /// An expression that some move meets, with move columns and count, such as 'count(Qq) = 0 and check'. Of moves
    /// and positions, only those are written
    #[arg(long = "at", value_name = "EXPR", allow_hyphen_values = true)]
    move_tests: Vec<MoveTest>,
    /// Either player: whole words of the name, ignoring case and accents
    #[arg(long, value_name = "NAME")]
    player: Vec<NameQuery>,
    /// The player with White
    #[arg(long, value_name = "NAME")]
    white: Option<NameQuery>,
    /// The player with Black
    #[arg(long, value_name = "NAME")]
    black: Option<NameQuery>,
    /// 1-0, 0-1, 1/2-1/2 or *
    #[arg(long, value_delimiter = ',')]
    result: Vec<Outcome>,
    /// Both players rated at least this
    #[arg(long, value_name = "N")]
    min_elo: Option<u16>,
    /// Both players rated at most this
    #[arg(long, value_name = "N")]
    max_elo: Option<u16>,
    /// Played on or after this day, month or year
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// Played on or before it
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
    /// ECO codes, such as B20-B99
    #[arg(long, value_delimiter = ',', value_name = "RANGE")]
    eco: Vec<EcoRange>,
    /// The pace of the time control
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = choices::speeds().parser())]
    speed: Vec<Speed>,
    /// NAME=VALUE or NAME~REGEX, or their opposites NAME!=VALUE and NAME!~REGEX
    #[arg(long, value_name = "TEST", value_parser = tag_test)]
    tag: Vec<TagTest>,
    /// At least this many plies in the main line
    #[arg(long, value_name = "N")]
    min_plies: Option<u32>,
    /// At most this many
    #[arg(long, value_name = "N")]
    max_plies: Option<u32>,
    /// How the last position stands, such as checkmate or threefold-repetition
    #[arg(long, value_delimiter = ',')]
    ending: Vec<Ending>,
    /// A position that the main line reaches. Fields that are left out match anything
    #[arg(long, value_name = "FEN")]
    position: Option<PositionTest>,
    /// The position after these moves, such as "e4 c5 Nf3", reached in any order
    #[arg(long, value_name = "MOVES", value_parser = PositionTest::after)]
    line: Option<PositionTest>,
    /// Material that the main line reaches with either colour, such as KRPvKR
    #[arg(long)]
    pieces: Option<Pieces>,
    /// With an engine's score on some main-line move
    #[arg(long)]
    has_eval: bool,
    /// Replayed without an error
    #[arg(long)]
    valid: bool,
    /// No duplicate of a game in this file or folder
    #[arg(long, value_name = "FILE")]
    new_to: Vec<PathBuf>,
    /// Look in the variations too
    #[arg(long)]
    variations: bool,
    /// Also the games that match with the colours swapped and the board turned over
    #[arg(long, alias = "either-color")]
    either_colour: bool,
    /// The games that do not match, instead
    #[arg(long)]
    invert: bool,
    /// About this share of the games, the same ones on any machine
    #[arg(long, value_name = "FRACTION", value_parser = fraction)]
    sample: Option<f64>,
    /// Picks another sample, and other values for random in an expression
    #[arg(long, value_name = "N", requires = "randomised")]
    sample_seed: Option<u64>,
    /// Only the first N games that are chosen
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Share K of N, for N machines that each read all the input
    #[arg(long, value_name = "K/N", conflicts_with = "limit")]
    shard: Option<Shard>,
    /// Share K of N of each file's bytes, so that the rest is neither read nor unpacked
    #[arg(long, value_name = "K/N", conflicts_with_all = ["limit", "shard"])]
    byte_shard: Option<Shard>,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fraction| (0.0..=1.0).contains(fraction)).ok_or("a fraction is from 0 to 1, like 0.01")
}

/// Someone who writes `WhiteElo>=2000` is also shown the flags that do that.
fn tag_test(text: &str) -> Result<TagTest, String> {
    let is_range = text.split(['=', '~']).next().is_some_and(|name| name.contains(['<', '>']));
    let hint = if is_range { "; for ranges there are --min-elo, --max-elo, --since and --until" } else { "" };
    text.parse().map_err(|error| format!("{error}{hint}"))
}

impl SelectionFlags {
    /// The selection. The games that it must be new to are read here, as `input` says.
    pub fn read(self, input: &Input) -> anyhow::Result<Selection> {
        let mut selection = Selection::default();
        selection.players = self.player;
        selection.white = self.white;
        selection.black = self.black;
        selection.results = self.result;
        selection.min_elo = self.min_elo;
        selection.max_elo = self.max_elo;
        selection.since = self.since;
        selection.until = self.until;
        selection.eco = self.eco;
        selection.speeds = self.speed;
        selection.tags = self.tag;
        selection.min_plies = self.min_plies;
        selection.max_plies = self.max_plies;
        selection.endings = self.ending;
        selection.position = self.position;
        selection.pieces = self.pieces;
        selection.has_eval = self.has_eval;
        selection.is_valid = self.valid;
        selection.sample = self.sample;
        selection.sample_seed = self.sample_seed.unwrap_or(0);
        selection.limit = self.limit;
        selection.shard = self.shard;
        selection.byte_shard = self.byte_shard;
        selection.game_tests = self.game_tests;
        selection.move_tests = self.move_tests;
        selection.line = self.line;
        selection.variations = self.variations;
        selection.either_colour = self.either_colour;
        selection.invert = self.invert;
        if !self.new_to.is_empty() {
            selection.new_to = Some(KnownGames::read(input.side_batch(&self.new_to)).context("--new-to")?);
        }
        Ok(selection)
    }
}
