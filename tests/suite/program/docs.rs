//! Runs the examples in the manual, and checks that they print what it shows.

use std::{fs, path::Path};

use super::{SAMPLE, folder, run, run_in, run_line_in};

/// Whether `out` is `shown` line for line, where a line `…` stands for any number of lines.
fn is_shown(shown: &[&str], out: &[&str]) -> bool {
    match (shown, out) {
        (["…", rest @ ..], _) => (0..=out.len()).any(|skipped| is_shown(rest, &out[skipped..])),
        ([line, rest @ ..], [own, others @ ..]) => line.trim_end() == own.trim_end() && is_shown(rest, others),
        _ => shown.is_empty() && out.is_empty(),
    }
}

/// Runs the examples on a page in order, and gives their number.
fn run_examples(page: &str, folder: &Path) -> usize {
    let mut examples = 0;
    for block in page.split("```").skip(1).step_by(2) {
        if let Some((name, text)) = block.split_once("cat > ").and_then(|(_, rest)| rest.split_once(" <<'END'\n")) {
            fs::write(folder.join(name), text.split("END\n").next().unwrap()).unwrap();
        }
        for command in block.lines().filter_map(|line| line.strip_prefix("pgnkit ")) {
            let run = run_line_in(folder, command, "");
            assert_eq!(run.exit, 0, "{command}: {}", run.err);
            examples += 1;
        }
        for (command, shown) in block.split("\n$ pgnkit ").skip(1).filter_map(|example| example.split_once('\n')) {
            let out = run_line_in(folder, command, "").out;
            let [shown, own] = [shown, &out].map(|text| text.trim_end().lines().collect::<Vec<_>>());
            assert!(is_shown(&shown, &own), "{command}:\n{out}");
            examples += 1;
        }
    }
    examples
}

#[test]
fn the_readmes_examples_run_in_an_empty_folder() {
    assert!(run_examples(include_str!("../../../README.md"), folder(&[]).path()) >= 4);
}

#[test]
fn the_manuals_examples_run() {
    let folder = folder(&[
        ("testdata/sample.pgn", SAMPLE.as_bytes()),
        ("testdata/scoresheet.pgn", include_bytes!("../../../testdata/scoresheet.pgn")),
        ("testdata/sheets.pgn", include_bytes!("../../../testdata/sheets.pgn")),
        ("testdata/tournament.pgn", include_bytes!("../../../testdata/tournament.pgn")),
    ]);
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.map(|page| run_examples(&fs::read_to_string(page).unwrap(), folder.path())).sum::<usize>() > 10);
}

#[test]
fn the_commands_in_the_manuals_tables_run() {
    let pages = [include_str!("../../../docs/pgn-extract.md"), include_str!("../../../docs/search.md")];
    let folder = folder(&[("known.pgn", SAMPLE.as_bytes())]);
    let codes = pages.iter().flat_map(|page| page.split('`'));
    let commands: Vec<&str> = codes.filter_map(|code| code.strip_prefix("pgnkit ")).collect();
    for command in &commands {
        let run = run_line_in(folder.path(), command, SAMPLE);
        assert_eq!(run.exit, 0, "{command}: {}", run.err);
    }
    assert!(commands.len() > 80);
}

#[test]
fn every_command_has_a_manual_page_and_completions() {
    let completions = run("completions bash", "").out;
    let folder = folder(&[]);
    assert_eq!(run_in(folder.path(), "man -o man1", "").exit, 0);
    let page = |name: &str| fs::read_to_string(folder.path().join(format!("man1/{name}.1"))).unwrap();
    assert_eq!(page("pgnkit"), run("man", "").out);
    let help = run("--help", "").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.len() >= 18, "{commands:?}");
    for command in commands {
        let page = page(&format!("pgnkit-{command}"));
        assert!(page.contains(".SH EXAMPLES") && page == run(&format!("man {command}"), "").out, "{command}");
        assert!(completions.contains(command), "{command}");
        // An example that the help has wrapped cannot be pasted into a shell.
        let help = run(&format!("{command} --help"), "").out;
        let mut examples = help.lines().skip_while(|line| !line.starts_with("Example")).skip(1);
        assert!(examples.all(|line| line.is_empty() || line.contains(&format!(" {command}"))), "{help}");
    }
}

#[test]
fn the_program_carries_the_notices_of_what_it_is_built_with() {
    let notices = run("licenses", "").out;
    assert!(notices.starts_with(include_str!("../../../LICENSE")));
    for needed in ["\nnom (MIT)", "\nparquet (Apache-2.0)", "The Apache Software Foundation", "Meta Platforms"] {
        assert!(notices.contains(needed), "{needed}");
    }
    assert!(!notices.contains("shakmaty"));
}
