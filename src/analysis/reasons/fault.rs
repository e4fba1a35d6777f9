//! What is wrong with a bad move.

use super::{Haul, positional, wording};
use crate::{
    analysis::{
        judge::capped,
        motifs::{self, Combination, Motif, Placed, Step, Tactic, safety},
    },
    engine::PrincipalVariation,
    notation::score::Score,
    rules::{Move, Role},
};

/// How many plies of a line are shown where no gain or mate ends it sooner.
pub(super) const QUIET_PLIES: usize = 5;
const MOST_MATING_PLIES: usize = 11;
/// A player does not see a mate that takes more moves than this, but does see the piece that is lost on the way.
const MOST_SEEN_MATING_MOVES: u32 = 5;

/// A bad move, with the lines that tell on it.
pub struct Mistake {
    pub played: Step,
    /// The opponent's best play after it. It is empty if the game is over.
    pub refutation: Combination,
    /// The best play in its place.
    pub missed: Combination,
    /// The scores with the best move and with the one played, both from the mover's side.
    pub before: Score,
    pub after: Score,
}

/// Why a move is bad.
#[derive(Clone, Debug)]
pub struct Fault {
    /// A phrase such as `allows mate in 2`.
    pub words: String,
    /// The moves that show it.
    pub line: Vec<Move>,
    /// Whether those are what the mover has missed, rather than what the opponent can now play.
    pub is_missed: bool,
    pub motifs: Vec<Motif>,
    /// The piece that is there for the taking, if the fault is no more than that.
    pub prey: Option<Placed>,
}

impl Fault {
    pub(super) fn new(words: String, line: &Combination, is_missed: bool) -> Fault {
        Fault { words, line: line.moves(), is_missed, motifs: Vec::new(), prey: None }
    }

    /// The words and then the line, as in `allows mate in 1 (4. Qxf7#)`. `played` is the move that is at fault.
    pub fn with_line(&self, played: &Step) -> String {
        let start = if self.is_missed { &played.before } else { &played.after };
        if self.line.is_empty() {
            self.words.clone()
        } else {
            format!("{} ({})", self.words, start.numbered_line(&self.line))
        }
    }
}

impl Mistake {
    /// `previous` is the opponent's last move, `best` the engine's choice in place of `played`, and `reply` its answer to it.
    pub fn new(
        previous: Option<Step>,
        played: Step,
        best: &PrincipalVariation,
        reply: Option<&PrincipalVariation>,
    ) -> Mistake {
        Mistake {
            missed: Combination::new(&played.before, &best.moves, previous),
            refutation: Combination::against(played.clone(), reply.map_or(&[], |reply| &reply.moves)),
            before: best.score,
            after: reply.map_or(Score::Centipawns(0), |reply| -reply.score),
            played,
        }
    }

    pub fn fault(&self) -> Fault {
        self.stalemate()
            .or_else(|| self.mate())
            .or_else(|| positional::perpetual_check(self))
            .or_else(|| self.material())
            .or_else(|| self.gain_given_back().filter(|_| self.loss() >= 200))
            .unwrap_or_else(|| positional::fault(self))
    }

    /// How many centipawns it gives away.
    pub(super) fn loss(&self) -> i32 {
        capped(self.before) - capped(self.after)
    }

    fn stalemate(&self) -> Option<Fault> {
        let is_ahead = self.missed.lead(&self.played.before) > 0;
        let words = match self.refutation.steps.len() {
            _ if !self.refutation.end().is_stalemate() => return None,
            0 if is_ahead => "stalemates when ahead",
            0 => "stalemates, which gives up the win",
            _ => "allows a draw by stalemate",
        };
        Some(Fault::new(words.to_owned(), &self.refutation, false))
    }

    fn mate(&self) -> Option<Fault> {
        let (verb, moves, line, is_missed) = match (self.before, self.after) {
            (Score::Mate(..0), _) | (_, Score::Mate(1..)) => return None,
            (_, Score::Mate(moves)) => ("allows", moves.unsigned_abs(), &self.refutation, false),
            (Score::Mate(moves), _) => ("misses", moves.unsigned_abs(), &self.missed, true),
            _ => return None,
        };
        let line = line.first(MOST_MATING_PLIES);
        let mut tactics = line.telling_tactics();
        // The engine's line may stop short of the mate that it has proved.
        tactics.extend([Motif::Mate, Motif::mate_in(moves as usize)].map(|motif| Tactic {
            motif,
            ply: 0,
            targets: Vec::new(),
        }));
        let motifs = motifs::motifs_of(&tactics);
        if moves > MOST_SEEN_MATING_MOVES
            && let Some(fault) = self.material().filter(|it| it.is_missed == is_missed && it.line.len() <= 3)
            && Haul::of(if is_missed { &self.missed } else { &self.refutation }, !is_missed).pawns >= 3
        {
            let words = format!("{}, and {verb} mate in {moves}", fault.words);
            let motifs = motifs::in_order([fault.motifs, motifs].concat());
            return Some(Fault { words, motifs, prey: None, ..fault });
        }
        let kind = match () {
            _ if motifs.contains(&Motif::SmotheredMate) => "a smothered mate",
            _ if motifs.contains(&Motif::BackRankMate) => "a back-rank mate",
            _ => "mate",
        };
        // In a longer mate any one tactic is by the way, and a threat to a piece is so even in a mate in three.
        tactics
            .retain(|tactic| moves <= 2 || !matches!(tactic.motif, Motif::Fork | Motif::Skewer | Motif::TrappedPiece));
        let told = if moves <= 3 { wording::told(&tactics, &line) } else { Vec::new() };
        let clauses = wording::clauses(&told, &line);
        let words = format!("{verb} {kind} in {moves}{}{clauses}", if clauses.is_empty() { "" } else { ": " });
        Some(Fault { motifs, ..Fault::new(words, &line, is_missed) })
    }

    /// The loss or the missed gain, whichever is more. What the best move would have lost or the played one wins anyway is
    /// no part of the fault.
    fn material(&self) -> Option<Fault> {
        let (lost, missed) = (Haul::of(&self.refutation, true), Haul::of(&self.missed, false));
        if lost.pawns + missed.pawns <= 0 {
            return None;
        }
        // Losing a piece comes first, even where more was to be won. The better move is told of anyway.
        let is_missed = missed.pawns > lost.pawns && lost.pawns < 2;
        if is_missed && let Some(fault) = self.gain_given_back() {
            return Some(fault);
        }
        let haul = if is_missed { missed } else { lost };
        // A long line is believed only as far as the scores bear it out, and a piece for two pawns is hardly a gain.
        let is_overstated = match haul.line.steps.len() {
            ..=2 => false,
            3..=QUIET_PLIES => 25 * haul.pawns > self.loss(),
            _ => 70 * haul.pawns > self.loss(),
        };
        // A pawn that walks into its capture is a sacrifice by the other side.
        let is_offered = haul
            .line
            .steps
            .windows(2)
            .skip(1)
            .step_by(2)
            .any(|pair| pair[0].role() == Role::Pawn && pair[0].victim().is_none() && pair[0].to() == pair[1].to());
        if is_overstated
            || haul.pawns == 1 && is_offered
            || haul.pawns == 1 && haul.given.len() >= 2 && haul.line.steps.len() > 3
        {
            return None;
        }
        // A pawn does not account for the loss of a whole game's worth, if the position has a better reason.
        if haul.pawns == 1 && self.loss() > 300 && positional::outweighs_pawn(self, is_missed) {
            return None;
        }
        let tactics = haul.tactics();
        let first = &haul.line.steps[0];
        let is_simple = wording::told(&tactics, &haul.line).is_empty() && !haul.promotes && haul.won.len() == 1;
        let prey = first.victim().filter(|victim| is_simple && haul.won == [*victim]);
        let words = match (prey, is_missed) {
            (_, true) if self.played.victim().is_some() && self.played.victim() == first.victim() => {
                format!("misses {}, the way to take on {} that comes out ahead", first.san(), first.to())
            }
            (Some(Placed { role, square }), true)
                if haul.given.is_empty() && safety::is_undefended(&first.before, square) =>
            {
                let is_recapture =
                    self.missed.previous.as_ref().and_then(Step::victim).is_some_and(|lost| lost.square == square);
                if is_recapture {
                    format!("fails to recapture the {role} on {square}")
                } else {
                    format!("misses a free {role} on {square}")
                }
            }
            (Some(prey), false) if prey.square == self.played.to() && self.played.victim().is_some() => {
                format!("loses {prey}{}", wording::price(&haul))
            }
            (Some(prey), false) => format!("leaves {prey} to be taken{}", wording::price(&haul)),
            _ => format!(
                "{} {}, which {}",
                if is_missed { "misses" } else { "allows" },
                first.san(),
                wording::winning_idea(&haul, &tactics)
            ),
        };
        Some(Fault { motifs: motifs::motifs_of(&tactics), prey, ..Fault::new(words, &haul.line, is_missed) })
    }

    /// The move takes something, but in a way that lets a tactic win material back.
    fn gain_given_back(&self) -> Option<Fault> {
        let haul =
            Some(Haul::of(&self.refutation, false)).filter(|haul| haul.pawns >= 2 && self.played.victim().is_some())?;
        let tactics = haul.tactics();
        let clauses =
            Some(wording::clauses(&wording::told(&tactics, &haul.line), &haul.line)).filter(|it| !it.is_empty())?;
        let words = format!("lets {} win back {}: {clauses}", haul.line.attacker(), wording::spoils(&haul, false));
        Some(Fault { motifs: motifs::motifs_of(&tactics), ..Fault::new(words, &haul.line, false) })
    }
}
