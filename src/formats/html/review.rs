//! The review page, on which a reader steps through games with their variations, marks, the engine's advice and graphs.
//!
//! This file writes each game as JSON, which `game_tree.js` reads. A *line* is an array: the notes before its first move,
//! and then its moves. A move is its [code](super::moves::move_code) alone, or an array of that and its notes.

use serde::{Serialize, Serializer};

use super::review_notes::{LineItem, PageNotes};
use crate::{
    analysis::Review,
    game::Game,
    rules::{Color, Draws, Ending, Position},
};

/// The page up to where the games go.
pub fn head() -> String {
    super::scripted_head("Game review", include_str!("review.css"), include_str!("review.html"))
}

/// The page after the games.
pub fn foot() -> String {
    let scripts = [
        include_str!("board.js"),
        include_str!("game_tree.js"),
        include_str!("review_views.js"),
        include_str!("review.js"),
    ];
    super::foot(&scripts)
}

#[derive(Serialize)]
struct PageGame<'a> {
    tags: std::collections::BTreeMap<&'a str, &'a str>,
    result: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// A game whose start cannot be read has none.
    fen: Option<String>,
    check: bool,
    line: MainLine<'a>,
}

/// The tags that the page shows.
const SHOWN_TAGS: [&str; 11] = [
    "White",
    "Black",
    "WhiteElo",
    "BlackElo",
    "WhiteAccuracy",
    "BlackAccuracy",
    "Event",
    "Round",
    "Date",
    "ECO",
    "Opening",
];

/// Each move is written as soon as it is made ready, since a game may have millions.
struct MainLine<'a> {
    game: &'a Game,
    review: Option<&'a Review>,
}

fn ending_words(ending: Ending) -> String {
    match ending {
        Ending::Checkmate => "Checkmate.".to_owned(),
        _ if ending.ends_game(Draws::Claimed) => format!("Draw by {ending}."),
        _ => format!("A draw by {ending} can be claimed."),
    }
}

impl Serialize for MainLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let MainLine { game, review } = *self;
        let mover = game.start().map_or(Color::White, Position::turn);
        let ending = game.start().and_then(|_| game.plies().ending()).map(ending_words);
        let mut introduction = PageNotes::of(game.main_line().introduction(), None, mover);
        introduction.ending = ending;
        let moves = game.plies().zip(game.main_line().moves()).map(|(ply, (played, notes))| {
            let mut notes = PageNotes::of(notes, ply.score(), ply.before().turn());
            notes.ending = notes.ending.take().or(ply.ending().map(ending_words));
            match review {
                Some(review) => notes.add_review(&review.moves[ply.number() - 1], &ply),
                None => notes.read_refutation(ply.after()),
            }
            LineItem::of(played, notes)
        });
        serializer.collect_seq([LineItem::Introduction(introduction)].into_iter().chain(moves))
    }
}

/// Appends one game's data to the page.
pub fn write(game: &Game, review: Option<&Review>, out: &mut Vec<u8>) {
    let is_in_variation = game.verdict.first_error().is_some_and(|error| error.in_variation);
    let data = PageGame {
        tags: SHOWN_TAGS.into_iter().filter_map(|name| Some((name, game.tag(name)?))).collect(),
        result: game.result().as_str(),
        error: game
            .verdict
            .error()
            .map(|error| if is_in_variation { format!("In a variation: {error}") } else { error })
            .or_else(|| game.start().is_none().then(|| "This variant is not supported.".to_owned())),
        fen: game.start().map(Position::fen),
        check: game.start().is_some_and(Position::is_check),
        line: MainLine { game, review },
    };
    super::push_data(&data, out);
}
