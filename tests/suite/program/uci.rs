//! `pgnkit uci`, as a GUI or a script drives it.

use std::path::Path;

use super::{conversation::Conversation, run};

fn engine() -> Conversation {
    Conversation::start(Path::new("."), "uci")
}

fn best_moves(out: &str) -> Vec<&str> {
    out.lines().filter_map(|line| line.strip_prefix("bestmove ")).collect()
}

#[test]
fn uci_answers_a_gui() {
    let script = "uci\nisready\nnonsense\nposition startpos moves f2f3 e7e5 g2g4\ngo wtime 1000 btime 1000\n\
        position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 2\nposition startpos moves e2e5\ngo depth 1\n\
        setoption name UCI_Chess960 value true\nposition fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 2 searchmoves e1h1\n\
        position startpos\ngo infinite searchmoves a2a3\nstop\nquit\n";
    let out = run("uci", script).out;
    assert_eq!(best_moves(&out), ["d8h4", "(none)", "(none)", "e1h1", "a2a3"]);
    assert!(
        ["uciok\nreadyok\n", "score mate 1", "illegal move \"e2e5\""].iter().all(|words| out.contains(words)),
        "{out}"
    );
}

#[test]
fn a_piped_script_gets_each_search_in_full_with_its_own_options() {
    let out = run("uci", "position startpos\ngo depth 7\nsetoption name MultiPV value 2\nucinewgame\ngo depth 6\n").out;
    let searches: Vec<&str> = out.split("bestmove ").collect();
    assert_eq!(searches.len(), 3, "{out}");
    assert!(searches[0].contains("info depth 7 multipv 1") && !searches[0].contains("multipv 2"), "{out}");
    assert!(searches[1].contains("info depth 6 multipv 2"), "{out}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_hash_is_in_memory_by_readyok() {
    let mut engine = engine();
    engine.ask("setoption name Hash value 128\nisready", "readyok");
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.child.id())).unwrap();
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()).unwrap();
    assert!(resident.parse::<u64>().unwrap() >= 128 << 10, "{resident} kB");
}

#[test]
fn no_command_during_a_search_stops_the_next_from_being_heard() {
    for command in ["setoption name Hash value 2", "ucinewgame", "position startpos moves e2e4", "go depth 60", "uci"] {
        let mut engine = engine();
        engine.ask("go depth 60", "info depth 2");
        assert!(!engine.ask(&format!("{command}\nisready"), "readyok").contains("bestmove"), "{command}");
        engine.ask("stop", "bestmove");
        let out = run("uci", format!("go depth 60\n{command}\nquit\n")).out;
        assert_eq!(best_moves(&out).len(), 1 + usize::from(command.starts_with("go")), "{command}");
    }
}

#[test]
fn an_option_does_not_end_an_infinite_search() {
    let mut engine = engine();
    let heard = engine.ask("go infinite\nsetoption name MultiPV value 2", "info depth 8");
    assert!(!heard.contains("bestmove") && !heard.contains("multipv 2"), "{heard}");
}

#[test]
fn a_ponder_hit_goes_on_searching() {
    let out = run("uci", "uci\nsetoption name Ponder value true\ngo ponder depth 9\nponderhit\ngo depth 4\n").out;
    assert!(out.contains("option name Ponder type check") && out.contains("info depth 9 "), "{out}");
    let shapes: Vec<_> = best_moves(&out).iter().map(|moves| moves.split(' ').nth(1)).collect();
    assert_eq!(shapes, [Some("ponder"); 2]);
}

#[test]
fn time_limits_apply_from_the_ponder_hit() {
    for limit in ["movetime 1", "wtime 1 btime 1"] {
        let mut engine = engine();
        assert!(!engine.ask(&format!("go ponder {limit}"), "info depth 8").contains("bestmove"));
        engine.ask("ponderhit", "bestmove");
    }
}

#[test]
fn searchmoves_holds_at_every_level() {
    for level in ["easy", "normal", "hard", "best"] {
        let script = format!(
            "setoption name Level value {level}\nposition startpos moves f2f3 e7e5 g2g4\n\
             go searchmoves e2e4 a7a6 depth 3\ngo depth 3 searchmoves e2e4\n"
        );
        let out = run("uci", script).out;
        assert_eq!(best_moves(&out), ["a7a6", "(none)"], "{level}");
        assert!(out.contains("illegal move \"e2e4\" in searchmoves"), "{out}");
    }
}

#[test]
fn a_finished_position_has_its_score() {
    for (fen, score) in [("R6k/8/6K1/8/8/8/8/8 b", "mate 0"), ("7k/8/6Q1/8/8/8/8/K7 b", "cp 0")] {
        let out = run("uci", format!("position fen {fen}\ngo depth 3\n")).out;
        assert_eq!(out, format!("info depth 0 score {score}\nbestmove (none)\n"));
        let mut engine = engine();
        engine.ask(&format!("position fen {fen}\ngo infinite"), score);
        assert_eq!(engine.ask("isready", "readyok"), "readyok\n");
        assert_eq!(engine.ask("stop", "bestmove"), "bestmove (none)\n");
    }
}

#[test]
fn unknown_words_are_skipped_and_unusable_values_are_told() {
    let out = run("uci", "joho isready\na b position startpos moves f2f3 e7e5 g2g4\nplease go fast depth 2\n").out;
    assert!(out.starts_with("readyok\n") && out.ends_with("bestmove d8h4\n"), "{out}");
    let out = run("uci", "setoption name Hash value 0\nsetoption name Ponder value maybe\ngo depth 1 nodes many\n").out;
    for words in ["Hash is from 1 to 4096, so it is 1", "cannot set \"Ponder value maybe\"", "nodes needs a whole"] {
        assert!(out.contains(words), "{out}");
    }
}

#[test]
fn bench_counts_the_same_nodes_each_time() {
    let nodes = |out: String| out.split_once(" nodes ").unwrap().0.parse::<u64>().unwrap();
    let shallow = nodes(run("uci bench 4", "").out);
    assert_eq!(nodes(run("uci", "bench 4\n").out), shallow);
    assert!(nodes(run("uci bench 5", "").out) > shallow);
    assert!(run("uci bench deep", "").out.contains("bench takes a depth"));
}

#[test]
fn uci_elo_holds_only_while_the_strength_is_limited() {
    let deepest = |options: &str| run("uci", format!("{options}\ngo depth 6\n")).out.contains("info depth 6 ");
    let weak = "setoption name UCI_Elo value 800";
    assert!(deepest(weak) && !deepest(&format!("{weak}\nsetoption name UCI_LimitStrength value true")));
}

#[test]
fn the_move_overhead_comes_off_the_clock() {
    let out = run("uci", "uci\nsetoption name Move Overhead value 5000\ngo wtime 5000 btime 5000 winc 60000\n").out;
    assert!(out.contains("option name Move Overhead type spin") && out.contains("bestmove "), "{out}");
    assert!(!out.contains("cannot set") && !out.contains("info depth 9 "), "{out}");
}
