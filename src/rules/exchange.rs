//! Static exchange evaluation (SEE): what a run of captures on one square wins or loses, found without a search.

use super::{Move, MoveList, Position, Role, Square};

impl Position {
    /// The material, in pawns, that the mover nets if both sides go on capturing on the destination of `mv` while it
    /// pays, each with its cheapest piece. Pins are ignored.
    pub(crate) fn exchange(&self, mv: Move) -> i32 {
        if mv.castling_wing().is_some() || mv.is_null() {
            return 0;
        }
        let board = &self.board;
        // `gains[n]` is what the side that makes capture `n` has netted, if the exchange stops there.
        let mut gains = [0; 34];
        let mut count = 1;
        gains[0] = self.material_change(mv).abs();
        let mut occupied = board.occupied() ^ mv.from;
        let mut side = !self.turn;
        let mut victim = mv.promotion().unwrap_or(mv.role);
        while count < gains.len() {
            let attackers = board.attackers(mv.to, side, occupied) & occupied;
            let Some(role) = Role::ALL.into_iter().find(|&role| (attackers & board.all(role)).any()) else { break };
            occupied ^= (attackers & board.all(role)).lowest();
            // A king cannot capture a defended piece.
            if role == Role::King && (board.attackers(mv.to, !side, occupied) & occupied).any() {
                break;
            }
            gains[count] = victim.value() - gains[count - 1];
            count += 1;
            side = !side;
            victim = role;
        }
        // Working back from the last capture, each side recaptures only if that is better than stopping.
        gains[..count].iter().rev().copied().reduce(|later, gain| gain.min(-later)).unwrap_or(0)
    }

    /// Whether the side to move is not in check, and has no capture or promotion that wins material. Unlike
    /// [`Position::exchange`], this goes by legal moves, so a pinned piece defends nothing.
    pub(crate) fn is_quiet(&self) -> bool {
        let wins_material = |&mv: &Move| self.material_change(mv).abs() > self.after(mv).recapture_gain(mv.to);
        !self.is_check() && !self.captures_and_promotions().iter().any(wins_material)
    }

    /// What the side to move nets by taking on `square` with its cheapest piece, or 0 if it does better not to.
    fn recapture_gain(&self, square: Square) -> i32 {
        if self.board.attackers(square, self.turn, self.board.occupied()).is_empty() {
            return 0;
        }
        let cost = |mv: &Move| (mv.role == Role::King, mv.role.value(), -self.material_change(*mv).abs());
        let cheapest = self.captures_and_promotions().into_iter().filter(|mv| mv.to == square).min_by_key(cost);
        cheapest.map_or(0, |mv| self.material_change(mv).abs() - self.after(mv).recapture_gain(square)).max(0)
    }

    fn captures_and_promotions(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(false, &mut moves);
        moves
    }
}

#[cfg(test)]
mod tests {
    use crate::Position;

    #[test]
    fn a_position_is_quiet_unless_something_can_be_won_at_once() {
        for (fen, is_quiet) in [
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w", true),
            ("4k3/8/8/3p4/8/8/8/3RK3 w", false),
            ("4k3/8/4p3/3p4/8/8/4R3/3RK3 b", true),
            ("4k3/3b4/4p3/3p4/8/8/4R3/3RK3 w", false),
            ("4k3/8/8/8/8/8/8/3KR3 b", false),
            ("4k3/P7/8/8/8/8/8/4K3 w", false),
            ("8/Pk6/8/8/8/8/8/4K3 w", true),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", false),
        ] {
            assert_eq!(Position::from_fen(fen).unwrap().is_quiet(), is_quiet, "{fen}");
        }
    }

    #[test]
    fn each_side_stops_when_going_on_would_lose() {
        for (fen, written, net) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5", 1),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w", "Rxd5", -4),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 1),
            ("4k3/3p4/8/8/8/8/3R4/3QK3 w", "Rxd7", 1),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5", -3),
        ] {
            let position = Position::from_fen(fen).unwrap();
            assert_eq!(position.exchange(position.parse_move(written).unwrap()), net, "{fen}");
        }
    }
}
