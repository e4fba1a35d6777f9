//! Flag values that stand for the library's types. Deriving clap's traits there would make clap part of its promise.

use std::{
    num::{IntErrorKind, ParseIntError},
    str::FromStr,
};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use pgnkit::{
    Code, Draws, ELO_RANGE, Format, InputFormat, Language, Level, Notation, Rows, Severity, Strip,
    ops::{PuzzleFormat, RepairFormat, ReportFormat, SnapshotFormat, StatsFormat, TreeFormat},
    select::Speed,
};

/// Reads a `NonZero`, whose own message for 0 speaks of Rust's types.
pub fn at_least_one<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::Zero => "it must be at least 1".to_owned(),
        _ => error.to_string(),
    })
}

/// The values that a flag takes, each with its name and help.
pub struct Choices<T>(Vec<(PossibleValue, T)>);

impl<T: Copy + Send + Sync + 'static> Choices<T> {
    fn named(values: impl IntoIterator<Item = (&'static str, T)>) -> Choices<T> {
        let choice = |name| PossibleValue::new(name).aliases((name == "jsonl").then_some("ndjson"));
        Choices(values.into_iter().map(|(name, value)| (choice(name), value)).collect())
    }

    fn explained(values: impl IntoIterator<Item = (&'static str, T, &'static str)>) -> Choices<T> {
        Choices(values.into_iter().map(|(name, value, help)| (PossibleValue::new(name).help(help), value)).collect())
    }

    pub fn find(&self, name: &str) -> Option<T> {
        self.0.iter().find(|(choice, _)| choice.matches(name, true)).map(|&(_, value)| value)
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(choice, _)| choice.get_name()).collect()
    }

    pub fn parser(self) -> impl TypedValueParser<Value = T> {
        let names = PossibleValuesParser::new(self.0.iter().map(|(choice, _)| choice.clone()));
        let choices = std::sync::Arc::new(self);
        names.try_map(move |name| choices.find(&name).ok_or("no such value"))
    }
}

pub fn draws() -> Choices<Draws> {
    Choices::explained([
        ("claimed", Draws::Claimed, "They allow a claim, and play may go on (FIDE)"),
        ("automatic", Draws::Automatic, "They end the game at once"),
    ])
}

pub fn input_formats() -> Choices<InputFormat> {
    Choices::named(InputFormat::ALL.iter().map(|&format| (format.name(), format)))
}

pub fn languages() -> Choices<Language> {
    let names = [
        ("english", Language::English),
        ("german", Language::German),
        ("french", Language::French),
        ("spanish", Language::Spanish),
        ("italian", Language::Italian),
        ("dutch", Language::Dutch),
        ("portuguese", Language::Portuguese),
        ("russian", Language::Russian),
    ];
    Choices(names.map(|(name, language)| (PossibleValue::new(language.code()).alias(name), language)).into())
}

pub fn speeds() -> Choices<Speed> {
    Choices::named(Speed::ALL.iter().map(|&speed| (speed.name(), speed)))
}

fn formats(is_wanted: impl Fn(Format) -> bool) -> Choices<Format> {
    Choices::named(Format::ALL.iter().filter(|&&format| is_wanted(format)).map(|&format| (format.name(), format)))
}

pub fn converted_formats() -> Choices<Format> {
    formats(|format| format != Format::Html)
}

/// The formats that have room for notes.
pub fn annotated_formats() -> Choices<Format> {
    formats(|format| !matches!(format, Format::Fen | Format::Epd | Format::Uci))
}

pub fn report_formats() -> Choices<ReportFormat> {
    Choices::named([("text", ReportFormat::Text), ("jsonl", ReportFormat::Jsonl), ("csv", ReportFormat::Csv)])
}

pub fn repair_formats() -> Choices<RepairFormat> {
    Choices::named([("pgn", RepairFormat::Pgn), ("jsonl", RepairFormat::Jsonl), ("text", RepairFormat::Text)])
}

pub fn puzzle_formats() -> Choices<PuzzleFormat> {
    Choices::named([("csv", PuzzleFormat::Csv), ("pgn", PuzzleFormat::Pgn), ("html", PuzzleFormat::Html)])
}

pub fn stats_formats() -> Choices<StatsFormat> {
    use StatsFormat::*;
    Choices::named([("text", Text), ("json", Json), ("csv", Csv), ("html", Html)])
}

pub fn tree_formats() -> Choices<TreeFormat> {
    use TreeFormat::*;
    let mut formats = Choices::named([("text", Text), ("json", Json), ("pgn", Pgn), ("epd", Epd), ("html", Html)]);
    formats.0.push((PossibleValue::new("polyglot").alias("bin"), Polyglot));
    formats
}

pub fn snapshot_formats() -> Choices<SnapshotFormat> {
    Choices::named([("text", SnapshotFormat::Text), ("json", SnapshotFormat::Json), ("svg", SnapshotFormat::Svg)])
}

pub fn rows() -> Choices<Rows> {
    Choices::named([("games", Rows::Games), ("moves", Rows::Moves)])
}

pub fn parts_to_strip() -> Choices<Strip> {
    let choice = |part: Strip| match (part, PossibleValue::new(part.name())) {
        (Strip::Clocks, name) => name.help("[%clk], [%emt] and an engine's times"),
        (Strip::Evals, name) => name.help("[%eval] and an engine's scores"),
        (Strip::Tags, name) => name.help("All but FEN, SetUp and Variant, without which the moves mean nothing"),
        (Strip::Marks, name) => name.help("The markers by which annotate finds its own notes, and [%material]"),
        (_, name) => name,
    };
    Choices(Strip::ALL.iter().map(|&part| (choice(part), part)).collect())
}

pub fn notations() -> Choices<Notation> {
    Choices::explained([
        ("san", Notation::San, "Standard algebraic: Nf3"),
        ("lan", Notation::Lan, "Long algebraic: Ng1-f3"),
        ("uci", Notation::Uci, "Coordinates: g1f3"),
        ("figurine", Notation::Figurine, "Standard algebraic with piece symbols: ♘f3"),
    ])
}

pub fn levels() -> Choices<Level> {
    Choices::explained([
        ("easy", Level::Easy, "Often leaves pieces to be taken, and misses mate threats"),
        ("normal", Level::Normal, "Usually takes free pieces and rescues attacked ones, and slips now and then"),
        ("hard", Level::Hard, "Looks several moves ahead and punishes loose pieces, yet can be beaten"),
        ("best", Level::Best, "Full strength"),
    ])
}

pub fn elo(text: &str) -> Result<u32, String> {
    let refusal = || format!("it is a whole number from {} to {}", ELO_RANGE.start(), ELO_RANGE.end());
    text.trim().parse().ok().filter(|elo| ELO_RANGE.contains(elo)).ok_or_else(refusal)
}

/// A code that `--allow` may silence.
pub fn warning(text: &str) -> Result<Code, String> {
    let warnings = || Code::ALL.iter().copied().filter(|code| code.severity() < Severity::Error);
    warnings().find(|code| code.as_str() == text.trim()).ok_or_else(|| {
        format!("only a warning can be allowed: {}", warnings().map(Code::as_str).collect::<Vec<_>>().join(", "))
    })
}
