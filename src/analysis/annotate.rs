//! Annotating a game: adding its result, endings, material balance and opening name, and an engine's review if there is
//! one.
//!
//! What is added is *ours*, and all else in the game is the *user's*. Our comments are signed (see [`signature`]), so
//! that annotating again replaces them and leaves the user's alone.

use std::borrow::Cow;

use super::{
    Openings, Review, fix_result, own_scores,
    review::MoveReview,
    signature::{self, Additions, line_checksum, sign},
};
use crate::{
    game::{Annotations, Code, Game, Line, LineBuilder, Plies},
    notation::{Outcome, on_one_line},
    rules::{Color, Draws, Ending, Move, Position},
};

const ACCURACY_TAGS: [&str; 2] = ["WhiteAccuracy", "BlackAccuracy"];

/// The settings for annotating games.
pub struct Annotator {
    pub openings: Cow<'static, Openings>,
    /// Whether `ECO` and `Opening` tags that a game already has are replaced.
    pub reclassifies: bool,
    /// Whether a result that the board contradicts is changed.
    pub fixes_results: bool,
    pub draws: Draws,
    /// Whether an earlier review stays when there is no new one.
    pub keeps_review: bool,
}

/// What annotating has taken from a game.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    /// An earlier review, with no new one in its place.
    pub review: bool,
    /// Its result, the name of its opening or an accuracy.
    pub tags: bool,
}

impl Annotator {
    /// Annotates a valid game, in place of what an earlier run wrote in it.
    pub fn annotate(&self, game: &mut Game, review: Option<&Review>, builder: &mut LineBuilder) -> Losses {
        let Some(start) = game.start().cloned() else { return Losses::default() };
        let was_annotated = signature::may_be_in(game.text()) || game.tag(own_scores::TAG).is_some();
        if was_annotated && self.keeps_review && review.is_none() {
            return Losses::default();
        }
        let had_review = was_annotated && remove_ours(game, builder);
        let mut losses = Losses { review: had_review && review.is_none(), tags: false };
        let written_result = game.result();
        let mut has_bare_score = Vec::new();
        game.rewrite(builder, |line, builder| has_bare_score = self.add_notes(line, start, review, builder));
        if review.is_some() {
            own_scores::record(game, &has_bare_score);
        }
        self.set_result(game);
        losses.tags |= written_result != Outcome::Unknown && written_result != game.result();
        game.set_tag("PlyCount", itoa::Buffer::new().format(game.verdict.plies));
        let is_wanted =
            |tag| self.reclassifies || game.tag(tag).is_none_or(|value| matches!(value.trim(), "" | "?" | "-"));
        let wants_eco = is_wanted("ECO");
        let wants_name = is_wanted("Opening");
        if let Some(opening) = (wants_eco || wants_name).then(|| self.openings.of(game)).flatten() {
            let tags = [(wants_eco, "ECO", &opening.eco), (wants_name, "Opening", &opening.name)];
            for (_, name, value) in tags.into_iter().filter(|tag| tag.0) {
                losses.tags |= self.reclassifies && game.tag(name).is_some_and(|written| written != value);
                game.set_tag(name, value);
            }
        }
        for (name, accuracy) in ACCURACY_TAGS.into_iter().zip(review.map_or([None; 2], |review| review.accuracy)) {
            let Some(accuracy) = accuracy.map(|accuracy| format!("{accuracy:.1}")) else { continue };
            // Ours have been removed, so one that is still there is the user's.
            losses.tags |= game.tag(name).is_some_and(|written| written != accuracy);
            game.set_tag(name, &accuracy);
        }
        losses
    }

    /// Sets the result that the board shows, if the game has none, or has a wrong one that is to be fixed.
    fn set_result(&self, game: &mut Game) {
        let is_wrong = game.findings().iter().any(|finding| finding.code() == Code::WrongResult);
        let ending = game.ending().filter(|ending| ending.ends_game(self.draws));
        let decided = match ending.zip(game.final_position()) {
            Some((Ending::Checkmate, last)) => last.turn().pick(Outcome::BlackWins, Outcome::WhiteWins),
            // Every other ending is a draw. With no ending, a wrong result is a win for a side that cannot mate.
            ending if ending.is_some() || is_wrong => Outcome::Draw,
            _ => return,
        };
        if game.result() == Outcome::Unknown && game.verdict.forfeit.is_none()
            || is_wrong && self.fixes_results && !fix_result::may_stand(game, ending)
        {
            game.verdict.result = decided;
            game.set_tag("Result", decided.as_str());
        }
    }

    /// Copies the main line to `builder`, with our comments, NAGs and variations added. Gives for each reviewed move
    /// whether it has got a bare score.
    fn add_notes(
        &self,
        line: Line<'_>,
        start: Position,
        review: Option<&Review>,
        builder: &mut LineBuilder,
    ) -> Vec<bool> {
        let mut has_bare_score = Vec::new();
        let mut plies = Plies::new(line, start);
        let mut last_ending = None;
        builder.copy(line.introduction());
        loop {
            // The review of the coming move, and the position that its better line starts from.
            let reviewed =
                review.and_then(|review| Some((review.moves.get(plies.plies_played())?, plies.position().clone())));
            let material_before = plies.material();
            let Some((played, notes)) = plies.advance() else { return has_bare_score };
            let changes_material = plies.material() != material_before;
            let ending = plies.ending();
            // An ending that lasts, such as insufficient material, is noted only when it begins. Each repetition is
            // noted.
            let is_repetition = matches!(ending, Some(Ending::ThreefoldRepetition | Ending::FivefoldRepetition));
            let new_ending = ending.filter(|_| is_repetition || ending != last_ending);
            last_ending = if is_repetition { last_ending } else { ending };
            builder.play(played);
            if !changes_material && new_ending.is_none() && reviewed.is_none() {
                builder.copy(notes);
                continue;
            }
            let hint = reviewed.map(|(review, before)| Hint::of(review, before, notes));
            // Our score goes before the other comments, because other programs take the first score that they find.
            if let Some(hint) = &hint {
                has_bare_score.push(hint.is_bare_score);
                hint.comment.iter().for_each(|comment| builder.comment(comment));
            }
            let (remarks, variations) = notes.split_at_variations();
            builder.copy(remarks);
            if changes_material {
                builder.comment(MaterialComment(plies.material()));
            }
            if let Some(words) = new_ending.map(|ending| self.describe(ending, plies.position().turn()))
                && !is_said(&words, notes)
            {
                builder.comment(sign(&words, Additions::default()));
            }
            builder.copy(variations);
            if let Some(Hint { nag, line, before, .. }) = hint {
                nag.into_iter().for_each(|nag| builder.nag(nag));
                line.into_iter().for_each(|line| builder.variation(|builder| builder.play_all(before.clone(), line)));
            }
        }
    }

    fn describe(&self, ending: Ending, to_move: Color) -> String {
        match ending {
            Ending::Checkmate => format!("Checkmate. {} wins.", !to_move),
            _ if ending.ends_game(self.draws) => format!("Draw by {ending}."),
            _ => format!("A draw by {ending} can be claimed."),
        }
    }
}

/// Displays as `[%material +3]`: White's lead in pawns.
struct MaterialComment(i32);

impl std::fmt::Display for MaterialComment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.0 > 0 { "[%material +" } else { "[%material " })?;
        f.write_str(itoa::Buffer::new().format(self.0))?;
        f.write_str("]")
    }
}

/// Removes what an earlier run wrote. Gives true if that included a review.
pub(super) fn remove_ours(game: &mut Game, builder: &mut LineBuilder) -> bool {
    let is_our_score = |comment: &str| {
        comment.contains("[%eval") && signature::users_part(comment).is_none_or(|users| !users.contains("[%eval"))
    };
    let has_our_score = own_scores::read(game);
    game.remove_tag(own_scores::TAG);
    let had_review = !has_our_score.is_empty()
        || game
            .main_line()
            .moves()
            .any(|(_, notes)| notes.all_comments().any(is_our_score) || signature::our_nag(notes).is_some());
    if had_review {
        ACCURACY_TAGS.into_iter().for_each(|name| game.remove_tag(name));
    }
    game.rewrite(builder, |line, builder| {
        builder.copy(line.introduction());
        for (index, (played, notes)) in line.moves().enumerate() {
            builder.play(played);
            signature::copy_users(notes, has_our_score.get(index) == Some(&true), builder);
        }
    });
    had_review
}

/// Whether the user's `notes` have these words already, however their lines are broken.
fn is_said(words: &str, notes: Annotations<'_>) -> bool {
    notes.all_comments().any(|comment| on_one_line(comment).contains(words))
}

/// What a review adds to one move.
struct Hint<'a> {
    /// Its score, and for a bad move an arrow (`[%cal]`) for the better one and the reason in words.
    comment: Option<String>,
    is_bare_score: bool,
    nag: Option<u8>,
    /// The better line, which starts from `before`.
    line: Option<&'a [Move]>,
    before: Position,
}

impl<'a> Hint<'a> {
    /// `notes` are the user's own on the move.
    fn of(review: &'a MoveReview, before: Position, notes: Annotations<'_>) -> Hint<'a> {
        // Once our marks are stripped, an earlier review passes for the user's. Nothing of it must be added twice.
        let score = review.score.filter(|_| !review.is_users_score).map(|score| score.to_string());
        let score = score.filter(|score| own_scores::unsigned_score(notes).as_ref() != Some(score));
        let score = score.map(|score| format!("[%eval {score}]"));
        let Some(advice) = review.advice().filter(|advice| !is_said(advice, notes)) else {
            return Hint { is_bare_score: score.is_some(), comment: score, nag: None, line: None, before };
        };
        let is_shown = |line: &[Move]| {
            notes.variations().any(|(shown, _)| shown.moves().map(|(played, _)| played.mv).eq(line.iter().copied()))
        };
        let line = Some(review.best_line()).filter(|line| !is_shown(line));
        // A move can have only one of the six marks from `!` to `?!`, so ours gives way to the user's.
        let nag = review.judgement.map(|it| it.nag()).filter(|_| !notes.nags().any(|nag| (1..=6).contains(&nag)));
        let arrow = review.best_move().and_then(Move::squares).map(|(from, to)| format!("[%cal B{from}{to}]"));
        let words: Vec<String> = score.into_iter().chain(arrow).chain([advice]).collect();
        let additions = Additions { nag, line: line.map(|line| line_checksum(line.iter().copied())) };
        Hint { comment: Some(sign(&words.join(" "), additions)), is_bare_score: false, nag, line, before }
    }
}
