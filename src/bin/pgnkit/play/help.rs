//! The help that both the line mode and the full screen show.

pub const COMMANDS: &str = "\
Type a move, such as e4, Nf3, O-O or e2e4, or one of these:
  hint      a good move, and why
  undo      take back your last move
  moves     all your legal moves; moves e2 gives those of one piece
  threats   your pieces that are attacked
  warnings  turn the warning before a blunder on or off
  resign    give up the game
  review    after the game: the mistakes, and what was better
  rematch   after the game: another one, with the colours changed
  quit      leave; the game is saved, and --continue resumes it";

pub const RULES: &str = "\
The aim is checkmate: attack the enemy king so that it has no escape.
White moves first. You take a piece by moving onto its square.

  King   (K)  one square any way, never onto an attacked square
  Queen  (Q)  any distance along a rank, file or diagonal; worth 9
  Rook   (R)  any distance along a rank or file; worth 5
  Bishop (B)  any distance along a diagonal; worth 3
  Knight (N)  two squares one way and one sideways, over anything; worth 3
  Pawn        one square forward, or two at first; takes diagonally; worth 1

Check is an attack on the king. You must move it, block, or take the attacker.
Castling moves the king two squares towards a rook, which hops over it. Neither
may have moved, nothing may stand between, and the king may not leave, cross or
reach an attacked square.
En passant: a pawn that has just passed yours with a double step can be taken
as if it had made a single one.
Promotion: a pawn that reaches the far rank becomes a queen or another piece.

It is a draw if the side to move has no legal move but is not in check
(stalemate), if neither side has enough to mate, if a position stands for the
third time, or after 50 moves each with no capture and no pawn move.

Tips
  Put a pawn in the centre, bring out knights and bishops, and castle early.
  Before each move, ask what your opponent's last move attacks.
  Look at every check and capture, for both sides.
  Keep the queen at home until the small pieces are out.
  When ahead, trade pieces, and leave the enemy king a move until you mate.";
