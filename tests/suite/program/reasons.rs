//! The reasons that a review gives for bad moves.

use super::run;

/// The reason for each move, and the last one's motifs.
fn reasons(fen: &str, moves: &str) -> (Vec<String>, String) {
    let flags = "--hints --nodes 60000 --format csv --rows moves --columns reason,motifs";
    let table = run(&format!("annotate {flags}"), format!("[FEN \"{fen}\"]\n{moves} *"));
    (table.column("reason"), table.column("motifs").pop().unwrap())
}

#[test]
fn a_reason_names_the_cause_with_its_pieces_and_line() {
    for (fen, moves, words, motifs) in [
        ("", "e4 e5 Bc4 Nc6 Qh5 Nf6", "allows mate in 1 (4. Qxf7#)", "mate mateIn1"),
        ("", "e4 e5 Nf3 Nc6 Ng5", "leaves the knight on g5 to be taken (3... Qxg5)", "hangingPiece"),
        ("", "e4 e5 Qh5 Nc6 Qxe5+", "loses the queen on e5 for a pawn (3... Nxe5)", "hangingPiece"),
        ("4k3/pp6/8/3r4/8/8/PP6/3R2K1 w", "Re1+", "misses a free rook on d5 (1. Rxd5)", "hangingPiece"),
        ("7k/8/8/8/8/8/K7/6Q1 w", "Qg6", "stalemates when ahead", ""),
        ("r3k3/pp6/8/3N4/8/8/PP6/1R4K1 b", "b6", "allows Nc7+, which forks the king on e8 and the rook on a8", "fork"),
        ("4k3/8/5p2/7N/4q3/8/6PP/5RK1 w", "h3", "misses Nxf6+, which forks the king on e8 and the queen on e4", "fork"),
        (
            "r1bqk2r/pp1pppbp/2n3p1/4P2n/3P4/2N2N2/PP2BPPP/R1BQK2R b KQkq",
            "O-O",
            "g4, which traps the knight on h5",
            "trappedPiece",
        ),
        (
            "r1bqkbnr/5ppp/p2p4/1pp1p3/4P3/1PN2N2/1PPP1PPP/R1BQ1RK1 w kq",
            "d3",
            "pin of the pawn on a6 to the rook on a8",
            "pin",
        ),
        ("6r1/p1p1rkN1/1pb2n2/4pP2/7P/2NP2R1/PPP1B1P1/6K1 w", "Ne4", "the knight on g7", ""),
        (
            "rnbqkbnr/pp3ppp/4p3/2Pp4/8/5N2/PBPPPPPP/RN1QKB1R b KQkq",
            "Bxc5",
            "allows Bxg7, which traps the rook on h8",
            "trappedPiece",
        ),
        ("8/4k3/3r4/8/4KP2/3R2P1/8/8 b", "Rxd3", "goes into a lost pawn ending", ""),
        ("rn1qkb1r/ppp2ppp/4bn2/6N1/1PBpp3/P3P3/2PP1PPP/RNBQK2R w KQkq", "Nxf7", "the knight on f7 for a pawn", ""),
        ("8/2r5/5R2/8/P7/3p3P/6P1/2k2K2 w", "Rb6", "wins the rook on b6 for a pawn", "promotion"),
        ("2kr1b1r/ppp1ppp1/2n2n1p/8/3q1P2/2NP3N/PP1B2PP/R2QK2R w KQ", "Ke2", "the pawn on d3", ""),
        ("rnbqk2r/ppp2ppp/5n2/2bP4/2B1p3/8/PPPP1PPP/RNBQK1NR w KQkq", "f3", "the king on e1", ""),
    ] {
        let (reasons, found) = reasons(fen, moves);
        assert!(reasons.last().unwrap().contains(words) && found == motifs, "{moves}: {reasons:?} {found}");
    }
}

#[test]
fn a_piece_that_stays_loose_is_told_of_once_to_each_side() {
    let (reasons, _) = reasons("", "e4 e5 Nf3 Nc6 Ng5 a6 a3 a5 a4 b6");
    assert_eq!(reasons.iter().filter(|reason| reason.contains("knight on g5")).count(), 2, "{reasons:?}");
    assert_eq!(reasons.last().unwrap(), "repeats the oversight of move 3: still misses Qxg5");
}
