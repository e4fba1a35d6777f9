//! What the review page is told of each move and variation: the author's notes, and those of this or an earlier review.

use serde::{Serialize, Serializer};

use super::moves::move_code;
use crate::{
    analysis::{
        MoveReview,
        motifs::Combination,
        signature::{is_our_variation, our_nag, our_part, users_part},
    },
    game::{Annotations, Line, Played, Ply, comment_data, move_label},
    notation::{
        MoveText, Notation,
        commands::{commands, without_commands},
        on_one_line,
        score::Score,
    },
    rules::{Color, Move, Position},
};

/// What there is to say of a move. The two notes that nearly every reviewed move has are named by one letter.
#[derive(Default, Serialize)]
pub struct PageNotes<'a> {
    #[serde(rename = "s", skip_serializing_if = "Option::is_none")]
    score: Option<String>,
    /// The engine's choice, if it differs from the move played: its squares, and then its SAN where that is known.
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
    pub ending: Option<String>,
    /// The author's NAGs, comments, and arrows and marked squares, such as `Ge2e4` and `Rd5`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nags: Vec<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
    /// For each comment that follows a variation, how many variations come before it. Those comments are the last ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<usize>,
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
    pub fn of(notes: Annotations<'a>, score: Option<Score>, mover: Color) -> PageNotes<'a> {
        let mut page = PageNotes { score: score.map(|score| score.to_string()), ..PageNotes::default() };
        let stretches = [notes].into_iter().chain(notes.variations().map(|(_, after)| after));
        for (place, stretch) in stretches.enumerate() {
            let earlier = page.comments.len();
            stretch.leading_comments().for_each(|comment| page.add_comment(comment));
            page.places.extend(page.comments[earlier..].iter().filter(|_| place > 0).map(|_| place));
        }
        let ours = our_nag(notes);
        page.nags = notes.nags().filter(|&nag| Some(nag) != ours).collect();
        page.judgement = page.advice.as_deref().and_then(judgement_in);
        page.variations = notes.variations().map(|(line, _)| Variation { line, mover }).collect();
        let starts_with_best = |line: Line<'_>| {
            page.best.is_some() && line.moves().next().and_then(|(played, _)| squares(played.mv)) == page.best
        };
        let ours = notes.variations().position(|(line, _)| is_our_variation(line, notes));
        page.better = ours.or_else(|| notes.variations().position(|(line, _)| starts_with_best(line)));
        page
    }

    fn add_comment(&mut self, comment: &str) {
        let words = |comment: &str| Some(without_commands(comment, |_| true)).filter(|words| !words.is_empty());
        let users = users_part(comment);
        // Once its marks are stripped, our advice is known by its form.
        let has_form = |text: &&str| {
            Vec::from_iter(shapes(text)).iter().map(|shape| (shape.starts_with('B'), shape.len())).eq([(true, 5)])
                && words(text).is_some_and(|words| judgement_in(&words).is_some() && words.contains("Better is"))
        };
        let unsigned =
            users.as_deref().filter(|_| self.advice.is_none() && our_part(comment).is_none()).filter(has_form);
        // Of our own comments, those on bad moves have an arrow. The others with words tell of an ending.
        match our_part(comment).or(unsigned).map(|ours| (shapes(ours).next(), words(ours))) {
            Some((Some(arrow), advice)) => (self.best, self.advice) = (arrow.get(1..).map(str::to_owned), advice),
            Some((None, ending)) => self.ending = ending.or(self.ending.take()),
            None => {}
        }
        if let Some(users) = users.as_deref().filter(|_| unsigned.is_none()) {
            self.shapes.extend(shapes(users).map(str::to_owned));
            self.comments.extend(words(users));
        }
    }

    /// Takes the refutation from the advice of an earlier review, which has it in brackets.
    pub fn read_refutation(&mut self, after: &Position) {
        let written = self.advice.as_deref().and_then(|advice| Some(advice.split_once('(')?.1.split_once(')')?.0));
        let mut words = written.unwrap_or_default().split_whitespace();
        // A line that was missed starts a move sooner.
        if written.is_none() || words.next() != Some(&move_label(after)) {
            return;
        }
        let mut position = after.clone();
        for san in words.filter(|word| !word.ends_with('.')) {
            let Ok(mv) = position.parse_move(san) else { break };
            self.refutation.push(move_code(position.san(mv), mv));
            position.apply(mv);
        }
    }

    /// Adds what a review of this run knows beyond what it has written into the game.
    pub fn add_review(&mut self, review: &MoveReview, ply: &Ply<'_>) {
        // Advice that is not signed may be the user's own words.
        let earlier = self.advice.take().filter(|earlier| Some(on_one_line(earlier)) != review.advice());
        self.comments.splice(..0, earlier);
        self.score = review.score.map(|score| score.to_string());
        let best = review.best_move().filter(|&best| best != ply.mv());
        self.best = best.and_then(|best| Some(squares(best)? + &ply.before().san(best)));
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

fn squares(mv: Move) -> Option<String> {
    mv.squares().map(|(from, to)| format!("{from}{to}"))
}

/// The judgement that `advice` starts with.
fn judgement_in(advice: &str) -> Option<&'static str> {
    let (first_word, _) = advice.split_once(':')?;
    ["inaccuracy", "mistake", "blunder"].into_iter().find(|name| name.eq_ignore_ascii_case(first_word))
}

/// The arrows of `[%cal]` and the squares of `[%csl]`.
fn shapes(comment: &str) -> impl Iterator<Item = &str> {
    commands(comment)
        .filter(|command| matches!(command.name, "cal" | "csl"))
        .flat_map(|it| it.argument.split(',').map(str::trim))
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum LineItem<'a> {
    Introduction(PageNotes<'a>),
    Bare(String),
    Annotated(String, PageNotes<'a>),
}

impl<'a> LineItem<'a> {
    pub fn of(Played { mv, san }: Played, notes: PageNotes<'a>) -> LineItem<'a> {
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
