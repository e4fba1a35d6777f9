//! Making a game from a *record*: a table's row or a JSON object. Its *fields* are the cells or the members.
//!
//! A field with a standard tag's own name gives that tag. Other known names then fill the tags that are still missing,
//! and any other plain value becomes a tag of its own name. What is left is reported as dropped.

use std::borrow::Cow;

use serde_json::Value;

use super::{
    builder::RecordBuilder,
    names::{self, Meaning},
    sites,
};
use crate::{
    game::Code,
    notation::{
        Outcome, pgn,
        values::{self, Date, decimal, is_placeholder},
    },
    rules::{Color, Position},
};

/// One named value of a record.
pub struct Field<'a> {
    /// The name as it is spelled in the input.
    pub name: Cow<'a, str>,
    pub meaning: Meaning,
    /// The value, which is never blank.
    pub text: Cow<'a, str>,
}

/// The fields of one record.
#[derive(Default)]
pub struct Fields<'a> {
    /// The fields that hold one value, rather than a list or an object.
    pub plain: Vec<Field<'a>>,
    /// Lichess's list of the clock after each move.
    pub clocks: Vec<Value>,
    /// Lichess's list of the score after each move.
    pub analysis: Vec<Value>,
    /// Whether a field that fills a standard tag also gives a tag of its own name, as a table's column does.
    pub keeps_aliases: bool,
}

impl Fields<'_> {
    fn text(&self, meaning: Meaning) -> Option<&str> {
        self.plain.iter().find(|field| field.meaning == meaning).map(|field| &*field.text)
    }

    /// The best field to read the moves from. One that holds just a number is a count of moves, and comes last.
    fn moves(&self) -> Option<&Field<'_>> {
        let rank = |field: &Field<'_>| match field.meaning {
            Meaning::Moves { rank } => Some((decimal(&field.text).is_some(), rank)),
            _ => None,
        };
        self.plain.iter().filter(|field| rank(field).is_some()).min_by_key(|field| rank(field))
    }

    pub fn has_moves(&self) -> bool {
        self.moves().is_some()
    }

    /// Whether it has moves, a position, a player or a result. A row of totals has none.
    pub fn holds_game(&self) -> bool {
        self.plain.iter().any(|field| indicates_game(field.meaning))
    }

    /// Adds the fields to the game that is being built.
    pub fn add_to(&self, game: &mut RecordBuilder<'_>) {
        let mut is_whole_pgn = false;
        if let Some(moves) = self.moves() {
            is_whole_pgn = pgn::starts_with_tag(moves.text.trim_start())
                || moves.meaning == Meaning::Moves { rank: 0 } && crate::formats::has_tags(&moves.text);
            if is_whole_pgn { game.pgn(&moves.text) } else { game.moves(&moves.text) }
        }
        let has_start = is_whole_pgn || self.text(Meaning::Tag("FEN")).or(self.text(Meaning::Alias("FEN"))).is_some();
        for field in &self.plain {
            match field.meaning {
                // Chess.com's `eco` is the address of a page on the opening.
                Meaning::Tag("ECO") if field.text.starts_with("http") => {
                    add_standard("ECOUrl", field, is_whole_pgn, game)
                }
                Meaning::Tag(name) => add_standard(name, field, is_whole_pgn, game),
                // If the start is given elsewhere, `fen` is the position that the game has reached.
                Meaning::Fen if has_start && game.tag_value("FEN").is_some_and(|start| start == field.text) => {}
                Meaning::Fen if has_start => _ = fill("CurrentPosition", &field.text, game),
                Meaning::Fen => add_standard("FEN", field, false, game),
                _ => {}
            }
        }
        let mut others: Vec<&Field<'_>> =
            self.plain.iter().filter(|it| !matches!(it.meaning, Meaning::Tag(_) | Meaning::Fen)).collect();
        // The players' names come first, since a winner may be given by name. The status comes last, since it decides
        // the result only if nothing else has.
        others.sort_by_key(|field| match field.meaning {
            Meaning::Alias(_) => u8::from(names::is_last_resort(&field.name)),
            Meaning::Status | Meaning::Speed | Meaning::Other => 3,
            _ => 2,
        });
        for field in others {
            let is_covered = self.fill_from(field, game);
            if !is_covered || self.keeps_aliases && !is_redundant(field.meaning) {
                game.custom_tag(&field.name, &field.text);
            }
        }
        self.add_comments(game);
    }

    /// Fills the standard tags that follow from `field`. Gives true if the game then holds all that the field says, so
    /// that it needs no tag of its own.
    fn fill_from(&self, field: &Field<'_>, game: &mut RecordBuilder<'_>) -> bool {
        let text = &*field.text;
        match field.meaning {
            Meaning::Moves { .. } => decimal(text).is_none(),
            Meaning::Derived => true,
            Meaning::Error => {
                let is_ours = Code::ALL.iter().any(|code| text.starts_with(code.as_str()));
                game.drop_field(if is_ours { super::ERROR_CELL } else { &field.name });
                true
            }
            Meaning::DerivedNumber => text.parse::<f64>().is_ok(),
            Meaning::Speed => game.tag_value("TimeControl").is_some(),
            Meaning::Alias("FEN") if text == "startpos" || text.parse() == Ok(Position::default()) => true,
            Meaning::Alias(name) => fill(name, &standard_form(name, text), game),
            Meaning::Timestamp => sites::date_and_time(text).is_some_and(|(date, time)| {
                let is_new = game.tag_value("Date").or(game.tag_value("UTCDate")).is_none_or(|it| is_placeholder(&it));
                if is_new {
                    fill("Date", &date.pgn(), game);
                }
                // `UTCTime` is the time at which a game starts, so only `createdAt` and the game table's `timestamp` can
                // fill it. Any other timestamp also keeps a tag of its own.
                let name = names::folded(&field.name);
                let is_start = name == "createdat" || name == "timestamp" && text.ends_with('Z');
                is_start && time.is_some_and(|time| fill("UTCDate", &date.pgn(), game) && fill("UTCTime", &time, game))
            }),
            Meaning::Winner => {
                let is_named =
                    |side: &Color| game.tag_value(side.pick("White", "Black")).is_some_and(|name| name == text);
                let by_name =
                    Color::ALL.into_iter().find(is_named).map(|side| side.pick(Outcome::WhiteWins, Outcome::BlackWins));
                by_name.or(sites::result_of_winner(text)).is_some_and(|result| fill("Result", result.as_str(), game))
            }
            Meaning::SideResult(side) => {
                if let Some(result) = sites::result_of_side(side, text) {
                    fill("Result", result.as_str(), game);
                }
                false
            }
            Meaning::Status => {
                if let Some((termination, is_drawn)) = sites::termination(text) {
                    fill("Termination", termination, game);
                    if is_drawn && self.text(Meaning::Winner).is_none() && self.is_from_lichess()
                        || text.eq_ignore_ascii_case("draw")
                    {
                        fill("Result", Outcome::Draw.as_str(), game);
                    }
                }
                false
            }
            Meaning::Rules => text == "chess" || sites::is_variant(text) && fill("Variant", text, game),
            Meaning::MinutesControl => text.split_once('+').is_some_and(|(minutes, increment)| {
                let control = decimal(minutes).zip(decimal(increment));
                control.is_some_and(|(minutes, increment)| {
                    fill("TimeControl", &format!("{}+{increment}", 60.0 * minutes), game)
                })
            }),
            Meaning::ClockBase | Meaning::ClockIncrement => {
                let [base, increment] =
                    [Meaning::ClockBase, Meaning::ClockIncrement].map(|part| decimal(self.text(part)?));
                base.zip(increment)
                    .is_some_and(|(base, increment)| fill("TimeControl", &format!("{base}+{increment}"), game))
            }
            Meaning::DaysPerMove => {
                decimal(text).is_some_and(|days| fill("TimeControl", &format!("1/{}", 86_400.0 * days), game))
            }
            Meaning::ComputerLevel(side) => {
                fill(side.pick("White", "Black"), &format!("lichess AI level {text}"), game)
            }
            Meaning::Other if field.name == "id" && self.is_from_lichess() => {
                fill("Site", &format!("https://lichess.org/{text}"), game);
                false
            }
            _ => false,
        }
    }

    /// Whether the record has the fields of Lichess's API, so that its `id` and `status` mean what they do there.
    fn is_from_lichess(&self) -> bool {
        let is_lichess_name = |field: &Field<'_>| matches!(&*field.name, "createdAt" | "lastMoveAt" | "initialFen");
        self.text(Meaning::Status).is_some() && self.plain.iter().any(is_lichess_name)
    }

    /// Turns Lichess's lists of clocks and scores into a comment on each move.
    fn add_comments(&self, game: &mut RecordBuilder<'_>) {
        // The PGN in the record may have these comments already.
        let lacks = |command: &str| self.moves().is_none_or(|moves| !moves.text.contains(command));
        let clocks = if !self.clocks.is_empty() && lacks("[%clk") { &self.clocks[..] } else { &[] };
        let analysis = if !self.analysis.is_empty() && lacks("[%eval") { &self.analysis[..] } else { &[] };
        if !clocks.is_empty() || !analysis.is_empty() {
            game.comment_on_moves(|ply| {
                let commands = [analysis.get(ply).and_then(sites::evaluation), clocks.get(ply).and_then(sites::clock)];
                commands.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
            });
        }
        if self.clocks.iter().any(|item| sites::clock(item).is_none()) {
            game.drop_field("clocks");
        }
        for item in &self.analysis {
            let Some(members) = item.as_object() else { return game.drop_field("analysis") };
            let unread =
                members.iter().filter(|(name, value)| !matches!(name.as_str(), "eval" | "mate") && !value.is_null());
            unread.for_each(|(name, _)| game.drop_field(&format!("analysis.{name}")));
        }
    }
}

/// Whether a field with this meaning shows that its record is a game: it gives moves, a position, a player or a result.
pub fn indicates_game(meaning: Meaning) -> bool {
    matches!(
        meaning,
        Meaning::Moves { .. }
            | Meaning::Fen
            | Meaning::Tag("FEN" | "White" | "Black" | "Result")
            | Meaning::Alias("FEN" | "White" | "Black")
    )
}

/// Whether a field with this meaning only repeats what the game shows, and so is not kept as an alias either.
fn is_redundant(meaning: Meaning) -> bool {
    matches!(
        meaning,
        Meaning::Moves { .. } | Meaning::Derived | Meaning::DerivedNumber | Meaning::Error | Meaning::Speed
    )
}

/// `text` in the usual spelling for the tag called `name`, or unchanged if it cannot be read.
fn standard_form<'a>(name: &str, text: &'a str) -> Cow<'a, str> {
    let respelled = match name {
        "Date" => Date::read(text).or_else(|| Date::from_serial(text)).map(Date::pgn),
        "UTCDate" | "EventDate" if !text.contains('?') => {
            Date::read(text).or_else(|| Date::from_serial(text)).map(Date::pgn)
        }
        "WhiteElo" | "BlackElo" => values::rating(text).map(|rating| rating.to_string()),
        "Result" => sites::result_of_winner(text).map(|result| result.to_string()),
        "Variant" if text == "fromPosition" => Some("From Position".to_owned()),
        _ => None,
    };
    respelled.map_or(text.into(), Cow::Owned)
}

fn is_same_value(name: &str, a: &str, b: &str) -> bool {
    standard_form(name, a.trim()) == standard_form(name, b.trim())
        || name == "Result" && Outcome::from_tag(a).is_some() && Outcome::from_tag(a) == Outcome::from_tag(b)
        || name == "Variant" && a.eq_ignore_ascii_case(b)
}

/// Sets the tag if it is missing or has a placeholder such as `?`. Gives false if `value` conflicts with the tag's
/// value, which then stays.
fn fill(name: &str, value: &str, game: &mut RecordBuilder<'_>) -> bool {
    match game.tag_value(name) {
        None => game.tag(name, value),
        Some(present) if is_same_value(name, &present, value) => {}
        Some(present) if is_placeholder(&present) => game.replace_tag(name, value),
        Some(_) => return is_placeholder(value),
    }
    true
}

/// Sets the standard tag `name` from `field`. `is_beside_pgn` says that the record also holds a whole PGN game.
fn add_standard(name: &str, field: &Field<'_>, is_beside_pgn: bool, game: &mut RecordBuilder<'_>) {
    let value = standard_form(name, &field.text);
    match fill(name, &value, game) {
        true => {}
        // Of two tags with one name the last counts. So the PGN's value wins, and this one is kept before it.
        false if is_beside_pgn => game.tag(name, &value),
        false => game.drop_field(&field.name),
    }
}
