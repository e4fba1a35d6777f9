//! Proposing and applying one name for each player.

use super::{folder, run_in, run_line, run_line_in};

/// A game against an opponent of no interest for each name, which may have a FIDE id after `#`.
fn games(names: &[&str]) -> String {
    let game = |name: &&str| {
        let (name, id) = name.split_once('#').unwrap_or((name, "0"));
        format!("[White \"{name}\"][Black \"Opponent\"][WhiteFideId \"{id}\"] 1. e4 *\n\n")
    };
    names.iter().map(game).collect()
}

/// The changes that are proposed.
fn proposed(pgn: &str) -> Vec<String> {
    let rows = run_line("names", pgn).csv().into_iter().filter(|row| row["written"] != row["name"]);
    rows.map(|row| format!("{} > {}", row["written"], row["name"])).collect()
}

#[test]
fn spellings_are_joined_by_id_words_and_likeness() {
    for (names, changes) in [
        (&["CARLSEN,M", "Carlsen, Magnus"][..], &["CARLSEN,M > Carlsen, Magnus"][..]),
        (&["GM Ann Müller", "Müller, Ann"], &["GM Ann Müller > Müller, Ann"]),
        (&["Kortschnoj, V", "Korchnoi, Viktor"], &["Kortschnoj, V > Korchnoi, Viktor"]),
        (&["Maiden, A#7", "Married, Ann#007"], &["Maiden, A > Married, Ann"]),
        (&["Polgar", "Polgar, J", "Polgar, Judit", "Polgar, S"], &["Polgar, J > Polgar, Judit"]),
        (&["Colle", "O'Kelly", "Gabriel", "Alpha, Gabriel", "Beta", "Beta and Gamma"], &[]),
        (&["Wang, Hao#1", "Wang Hao#2", "Wang, H"], &[]),
        (&["Li, Bo#1", "Li, Bo#2", "LI, BO"], &[]),
        (&["Alpha#-1", "Gamma#-1", "NN#5", "Real, Person#5"], &[]),
        (&["Hansen, L.Bo", "Li Bo", "Krush, Irina", "Crouch", "Jones, Paul", "Jones, Paula"], &[]),
        (&["Smith, Alex", "Smith, Alexander"], &["Smith, Alex > Smith, Alexander"]),
        (&["Almasi, Zoltan", "Zoltan Almasi Hun"], &["Zoltan Almasi Hun > Almasi, Zoltan"]),
        (&["Alpha R., UKR.", "Alpha, Ruslan"], &["Alpha R., UKR. > Alpha, Ruslan"]),
        (&["Альфа Бета Я#7", "Альфа Бета Яна#7"], &["Альфа Бета Я > Альфа Бета Яна"]),
        (&["De Alpha, A", "De Alpha, Ann"], &["De Alpha, A > De Alpha, Ann"]),
        (&["Engine 1.2", "Engine 2.1", "Engine", "?", "NN"], &[]),
    ] {
        assert_eq!(proposed(&games(names)), changes);
    }
}

#[test]
fn opponents_and_accounts_are_not_joined() {
    assert!(proposed(r#"[White "Smith, J"][Black "Smith, John"] *"#).is_empty());
    let online = games(&["chess_king", "king_chess", "Chess_King"])
        .replace("[White ", "[Site \"https://lichess.org/a\"][White ");
    assert_eq!(proposed(&online), ["chess_king > Chess_King"]);
}

#[test]
fn a_proposal_is_applied_as_it_is_written() {
    let pgn = games(&["=Alpha, A", "=Alpha, Ann", "Beta"]);
    let folder = folder(&[]);
    assert_eq!(run_line_in(folder.path(), "names -o names.csv", &pgn).exit, 0);
    let renamed =
        run_line_in(folder.path(), "convert --names names.csv --format jsonl --columns white", &pgn).json_lines();
    assert_eq!(Vec::from_iter(renamed.iter().map(|row| &row["white"])), ["=Alpha, Ann", "=Alpha, Ann", "Beta"]);
    assert_eq!(run_line_in(folder.path(), "convert --names names.csv -o names.csv", &pgn).exit, 2);
}

#[test]
fn a_table_of_names_is_read_as_a_spreadsheet_saves_it_or_refused_with_its_line() {
    let apply = |table: &str| {
        let folder = folder(&[("names.csv", table.as_bytes())]);
        run_line_in(folder.path(), "convert --names names.csv --format csv", games(&["Alpha, A"]))
    };
    for table in [
        "\u{feff}written;name\r\nAlpha, A;Ann\r\n;\r\n",
        "\"Alpha, A\",Ann",
        "Written\tName\tRemark\nAlpha, A\tAnn\tsure",
    ] {
        assert_eq!(apply(table).column("white"), ["Ann"], "{table}");
    }
    for table in ["written,name\nAlpha, A,Ann", "a,b\nc", "a,b\na,c"] {
        let run = apply(table);
        assert!(run.exit == 2 && run.err.contains("names.csv:2: "), "{}", run.err);
    }
}

#[test]
fn a_table_of_names_is_read_by_its_header() {
    for table in [
        "name,written\nNew,Old\n",
        "Club players\r\n\r\nWritten;Name;Remark\r\nOld;New;sure\r\n",
        "sep=;\n;written;name\n;Old;New\n",
        "written,name\rOld,New\r",
        "Old\tNew\n",
    ] {
        let folder = folder(&[("names.csv", table.as_bytes())]);
        let run = run_in(folder.path(), "convert --names names.csv --format csv", "[White \"Old\"]\n1. e4 *");
        assert_eq!(run.column("white"), ["New"], "{table:?}: {}", run.err);
    }
}
