//! The columns that describe one move of a game's main line.

use fearless_simd::{Level, dispatch};

use super::{
    CellSource,
    CellType::{Boolean, Float, Integer, Text},
    Column, ColumnBuffer, MoveRows, Value, column,
    games::rating,
    parsed_column,
    review::rounded_accuracy,
};
use crate::{
    analysis::{judge, stats::Phase},
    game::{Annotations, ValueKinds},
    notation::{IncrementalFen, ShortText, san::Mark, score::Score},
    rules::{Move, Position, Role, Square},
};

/// By default, the move table has the columns `file` and `game` and then these.
pub static DEFAULT: &[Column] = &[
    column("ply", Integer, CellSource::Move(|rows, out| out.push_integers((1..rows.len() + 1).map(Some)))),
    column("side", Text, CellSource::Move(sides)),
    column("san", Text, CellSource::Move(san_moves)),
    column("uci", Text, CellSource::Move(uci_moves)),
    column("fen", Text, CellSource::Move(fens)),
    column(
        "check",
        Boolean,
        CellSource::Move(|rows, out| out.push_booleans(rows.played().map(|it| it.san.mark != Mark::None))),
    ),
    column(
        "capture",
        Boolean,
        CellSource::Move(|rows, out| out.push_booleans(rows.played().map(|it| it.san.claims_capture()))),
    ),
    column(
        "material",
        Integer,
        CellSource::Move(|rows, out| out.push_integers(rows.standings().iter().map(|it| Some(it.material)))),
    ),
    column("ending", Text, CellSource::Move(endings)),
    parsed_column(
        "clock",
        Float,
        ValueKinds::CLOCK,
        CellSource::Annotations(|rows, out| out.push_floats(rows.comment_data().map(|it| it.clock))),
    ),
    parsed_column(
        "time_spent",
        Float,
        ValueKinds::CLOCK,
        CellSource::Annotations(|rows, out| out.push_floats(rows.comment_data().map(|it| it.elapsed))),
    ),
    parsed_column(
        "eval_cp",
        Integer,
        ValueKinds::SCORE,
        CellSource::Annotations(|rows, out| out.push_integers(rows.scores().map(|it| it.and_then(Score::centipawns)))),
    ),
    parsed_column(
        "eval_mate",
        Integer,
        ValueKinds::SCORE,
        CellSource::Annotations(|rows, out| out.push_integers(rows.scores().map(|it| it.and_then(Score::mate)))),
    ),
    column(
        "depth",
        Integer,
        CellSource::Annotations(|rows, out| out.push_integers(rows.comment_data().map(|it| it.depth))),
    ),
    column("nags", Text, CellSource::Annotations(nags)),
    column("comment", Text, CellSource::Annotations(|rows, out| out.push_written(rows.annotations(), comments))),
];

/// The columns that are given only when they are named.
pub static EXTRA: &[Column] = &[
    column(
        "nodes",
        Integer,
        CellSource::Annotations(|rows, out| out.push_integers(rows.comment_data().map(|it| it.nodes))),
    ),
    column("fen_before", Text, CellSource::Move(fens_before)),
    column("key", Text, CellSource::Move(keys)),
    column("piece", Text, CellSource::Move(|rows, out| letters(rows, Move::role, out))),
    column("from", Text, CellSource::Move(|rows, out| squares(rows, |(from, _)| from, out))),
    column("to", Text, CellSource::Move(|rows, out| squares(rows, |(_, to)| to, out))),
    column("promotion", Text, CellSource::Move(|rows, out| letters(rows, Move::promotion, out))),
    column("phase", Text, CellSource::Move(phases)),
    column("mover", Text, CellSource::Move(|rows, out| of_mover(rows, ["White", "Black"], Value::text, out))),
    parsed_column(
        "mover_elo",
        Integer,
        ValueKinds::RATING,
        CellSource::Move(|rows, out| of_mover(rows, ["WhiteElo", "BlackElo"], rating, out)),
    ),
    column("quiet", Boolean, CellSource::Move(quiet_positions)),
    parsed_column("judgement", Text, ValueKinds::SCORE, CellSource::Annotations(judgements)),
    parsed_column("accuracy", Float, ValueKinds::SCORE, CellSource::Annotations(accuracies)),
];

fn sides(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let names = rows.movers().map(|side| side.pick(ShortText::new(b"white"), ShortText::new(b"black")));
    out.push_short_texts((0..rows.len()).map(|index| names[index % 2]));
}

fn san_moves(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    out.push_short_texts(rows.played().map(|played| ShortText::san(played.san)));
    // A null move is written `--`, which a spreadsheet would take for a formula.
    out.is_plain &= !rows.played().any(|played| played.mv.is_null());
}

fn uci_moves(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let chess960 = rows.game.is_chess960();
    out.push_short_texts(rows.played().map(|played| ShortText::uci(played.mv, chess960)));
}

fn fens(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    // The loop uses no vectors, but the processors with wider ones also have faster shifts and masks.
    dispatch!(Level::new(), _ => fens_inlined(rows, out));
}

#[inline(always)]
fn fens_inlined(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let mut replay = rows.replay();
    let mut fen = IncrementalFen::new(replay.position());
    while let Some(mv) = replay.advance() {
        fen.update(mv, replay.position());
        fen.write(replay.position(), &mut out.text);
        out.offsets.push(out.text.len());
    }
    out.is_valid.resize(out.offsets.len() - 1, true);
    replay.finish();
}

fn fens_before(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    dispatch!(Level::new(), _ => fens_before_inlined(rows, out));
}

#[inline(always)]
fn fens_before_inlined(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let mut position = rows.start();
    let mut fen = IncrementalFen::new(&position);
    for played in rows.played() {
        fen.write(&position, &mut out.text);
        out.offsets.push(out.text.len());
        position.apply(played.mv);
        fen.update(played.mv, &position);
    }
    out.is_valid.resize(out.offsets.len() - 1, true);
}

fn keys(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let digits = |key: u64| (0..16).rev().map(move |place| b"0123456789abcdef"[(key >> (4 * place) & 15) as usize]);
    out.push_sparse(rows.map_positions(Position::polyglot_key).skip(1).enumerate(), |key, out| out.extend(digits(key)));
}

fn letters(rows: &MoveRows<'_>, role: fn(Move) -> Option<Role>, out: &mut ColumnBuffer) {
    let roles = rows.played().enumerate().filter_map(|(index, played)| Some((index, role(played.mv)?)));
    out.push_sparse(roles, |role, out| out.push(role.letter()));
}

fn squares(rows: &MoveRows<'_>, pick: fn((Square, Square)) -> Square, out: &mut ColumnBuffer) {
    let squares = rows.played().enumerate().filter_map(|(index, played)| Some((index, pick(played.mv.squares()?))));
    out.push_sparse(squares, |square, out| out.extend_from_slice(&square.name()));
}

/// A move belongs to the phase of the position that it is played in.
fn phases(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let phases = rows.map_positions(Phase::of).take(rows.len()).enumerate();
    out.push_sparse(phases, |phase, out| out.extend_from_slice(Phase::NAMES[phase].as_bytes()));
}

/// Adds the `cell` of one of two `tags`, White's or Black's, for each move of that side.
fn of_mover<'a>(rows: &MoveRows<'a>, tags: [&str; 2], cell: fn(Option<&'a str>) -> Value<'a>, out: &mut ColumnBuffer) {
    let cells = rows.movers().map(|side| cell(rows.game.tag(side.pick(tags[0], tags[1]))));
    (0..rows.len()).for_each(|index| out.push_repeated(cells[index % 2], 1));
}

fn quiet_positions(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    out.booleans.extend(rows.map_positions(Position::is_quiet).skip(1));
    out.is_valid.resize(out.booleans.len(), true);
}

fn judgements(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let judge = |(index, scores): (usize, Option<[Score; 2]>)| Some((index, judge::judge(scores?[0], scores?[1])?));
    let judgements = rows.score_changes().into_iter().enumerate().filter_map(judge);
    out.push_sparse(judgements, |judgement, out| out.extend_from_slice(judgement.name().as_bytes()));
}

fn accuracies(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let accuracy = |[before, after]: [Score; 2]| rounded_accuracy(judge::move_accuracy(before, after));
    out.push_floats(Vec::from_iter(rows.score_changes().into_iter().map(|scores| scores.map(accuracy))).into_iter());
}

fn endings(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let endings = rows.standings().iter().enumerate().filter_map(|(index, it)| Some((index, it.ending?)));
    out.push_sparse(endings, |ending, out| out.extend_from_slice(ending.code().as_bytes()));
}

fn nags(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let push_number = |nag: u8, out: &mut Vec<u8>| out.extend_from_slice(itoa::Buffer::new().format(nag).as_bytes());
    let with_nags = rows.annotations().enumerate().filter(|(_, notes)| notes.nags().next().is_some());
    out.push_sparse(with_nags, |notes, out| _ = push_spaced(notes.nags(), push_number, out));
}

/// Appends a move's comments, and says whether it has any.
fn comments(notes: Annotations<'_>, out: &mut Vec<u8>) -> bool {
    push_spaced(notes.all_comments(), |comment, out| out.extend_from_slice(comment.as_bytes()), out)
}

/// Appends `items` with spaces between them, and says whether there are any.
#[inline(always)]
fn push_spaced<T>(items: impl Iterator<Item = T>, push: impl Fn(T, &mut Vec<u8>), out: &mut Vec<u8>) -> bool {
    let mut has_any = false;
    for item in items {
        if std::mem::replace(&mut has_any, true) {
            out.push(b' ');
        }
        push(item, out);
    }
    has_any
}
