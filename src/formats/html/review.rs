//! The review page, on which a reader steps through games with their variations, marks, the engine's advice and graphs.
//!
//! This file writes each game as JSON, which `game_tree.js` reads. A *line* is an array: the notes before its first move,
//! and then its moves. A move is its [`move_code`] alone, or an array of that and its notes.

use serde::{Serialize, Serializer};

use super::moves::move_code;
use crate::{
    analysis::{
        MoveReview, Review,
        motifs::Combination,
        signature::{is_our_variation, our_nag, our_part, users_part},
    },
    game::{Annotations, Game, Line, Played, Ply, comment_data},
    notation::{
        MoveText, Notation,
        commands::{commands, without_commands},
        score::Score,
    },
    rules::{Color, Draws, Ending, Move, Position},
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

/// What there is to say of a move. The two notes that nearly every reviewed move has are named by one letter.
#[derive(Default, Serialize)]
struct PageNotes<'a> {
    #[serde(rename = "s", skip_serializing_if = "Option::is_none")]
    score: Option<String>,
    /// The squares of the engine's choice, if it differs from the move played.
    #[serde(rename = "b", skip_serializing_if = "Option::is_none")]
    best: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<&'static str>,
    /// The engine's words on a bad move.
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refutation: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<String>,
    /// The author's NAGs, comments, and arrows and marked squares, such as `Ge2e4` and `Rd5`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nags: Vec<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<String>,
    /// The lines that could be played in place of the move, and the index of the engine's among them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Variation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<usize>,
}

impl<'a> PageNotes<'a> {
    /// What the game itself says. `mover` is the side of the move that the notes follow.
    fn of(notes: Annotations<'a>, score: Option<Score>, mover: Color) -> PageNotes<'a> {
        let mut page = PageNotes { score: score.map(|score| score.to_string()), ..PageNotes::default() };
        let words = |comment: &str| Some(without_commands(comment, |_| true)).filter(|words| !words.is_empty());
        for comment in notes.all_comments() {
            // Of our own comments, those on bad moves have an arrow. The others with words tell of an ending.
            match our_part(comment).map(|ours| (shapes(ours).next(), words(ours))) {
                Some((Some(arrow), advice)) => (page.best, page.advice) = (arrow.get(1..).map(str::to_owned), advice),
                Some((None, ending)) => page.ending = ending.or(page.ending),
                None => {}
            }
            if let Some(users) = users_part(comment) {
                page.shapes.extend(shapes(&users).map(str::to_owned));
                page.comments.extend(words(&users));
            }
        }
        let ours = our_nag(notes);
        page.nags = notes.nags().filter(|&nag| Some(nag) != ours).collect();
        let named = |name: &&str| page.advice.as_ref().is_some_and(|advice| advice.to_lowercase().starts_with(name));
        page.judgement = ["inaccuracy", "mistake", "blunder"].into_iter().find(named);
        page.variations = notes.variations().map(|(line, _)| Variation { line, mover }).collect();
        page.better = notes.variations().position(|(line, _)| is_our_variation(line, notes));
        page
    }

    /// Adds what a review of this run knows beyond what it has written into the game.
    fn add_review(&mut self, review: &MoveReview, ply: &Ply<'_>) {
        let squares = |mv: Move| mv.squares().map(|(from, to)| format!("{from}{to}"));
        self.score = review.score.map(|score| score.to_string());
        self.best = review.best_move().filter(|&best| best != ply.mv()).and_then(squares);
        self.judgement = review.judgement.map(|judgement| judgement.name());
        self.advice = review.advice();
        let refutation = Combination::new(ply.after(), review.refutation(), None);
        self.refutation = refutation.steps.iter().map(|step| move_code(step.san(), step.mv)).collect();
    }

    fn is_empty(&self) -> bool {
        let lacks_words = self.advice.is_none() && self.ending.is_none() && self.comments.is_empty();
        let lacks_marks = self.nags.is_empty() && self.shapes.is_empty() && self.best.is_none();
        lacks_words && lacks_marks && self.score.is_none() && self.variations.is_empty()
    }
}

/// The arrows of `[%cal]` and the squares of `[%csl]`.
fn shapes(comment: &str) -> impl Iterator<Item = &str> {
    commands(comment)
        .filter(|command| matches!(command.name, "cal" | "csl"))
        .flat_map(|it| it.argument.split(',').map(str::trim))
}

#[derive(Serialize)]
#[serde(untagged)]
enum LineItem<'a> {
    Introduction(PageNotes<'a>),
    Bare(String),
    Annotated(String, PageNotes<'a>),
}

impl<'a> LineItem<'a> {
    fn of(Played { mv, san }: Played, notes: PageNotes<'a>) -> LineItem<'a> {
        let code = move_code(MoveText::of(Notation::San, mv, san, false), mv);
        if notes.is_empty() { LineItem::Bare(code) } else { LineItem::Annotated(code, notes) }
    }
}

struct Variation<'a> {
    line: Line<'a>,
    /// The side that makes its first move.
    mover: Color,
}

impl Serialize for Variation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Variation { line, mover } = *self;
        let movers = [mover, !mover].into_iter().cycle();
        let moves = line.moves().zip(comment_data::read_variation(line, mover)).zip(movers);
        let moves =
            moves.map(|(((played, notes), data), mover)| LineItem::of(played, PageNotes::of(notes, data.score, mover)));
        serializer.collect_seq(
            [LineItem::Introduction(PageNotes::of(line.introduction(), None, mover))].into_iter().chain(moves),
        )
    }
}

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
        let introduction = PageNotes { ending, ..PageNotes::of(game.main_line().introduction(), None, mover) };
        let moves = game.plies().zip(game.main_line().moves()).map(|(ply, (played, notes))| {
            let mut notes = PageNotes::of(notes, ply.score(), ply.before().turn());
            notes.ending = notes.ending.take().or(ply.ending().map(ending_words));
            review.into_iter().for_each(|review| notes.add_review(&review.moves[ply.number() - 1], &ply));
            LineItem::of(played, notes)
        });
        serializer.collect_seq([LineItem::Introduction(introduction)].into_iter().chain(moves))
    }
}

/// Appends one game's data to the page.
pub fn write(game: &Game, review: Option<&Review>, out: &mut Vec<u8>) {
    let data = PageGame {
        tags: SHOWN_TAGS.into_iter().filter_map(|name| Some((name, game.tag(name)?))).collect(),
        result: game.result().as_str(),
        error: game
            .verdict
            .error()
            .or_else(|| game.start().is_none().then(|| "This variant is not supported.".to_owned())),
        fen: game.start().map(Position::fen),
        check: game.start().is_some_and(Position::is_check),
        line: MainLine { game, review },
    };
    super::push_data(&data, out);
}
