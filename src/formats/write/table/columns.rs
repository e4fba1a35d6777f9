//! Every column of the game table and the move table: its name, its type, and how a cell is made. A new column is one
//! entry here.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch};

use super::{
    CellType::{self, Boolean, Float, Integer, Text},
    Value,
    buffer::ColumnBuffer,
    moves::MoveRows,
};
use crate::{
    analysis::{MoveReview, Openings, Review, motifs},
    formats::write::{export::ExportError, positions, push_number},
    game::{Annotations, Detail, Game, ValueKinds},
    notation::{
        IncrementalFen, Notation, ShortText, fen,
        san::Mark,
        score::Score,
        values::{self, Date, Period},
    },
    rules::{Color, Ending, Position},
};

/// What a table, or a file of positions, has a row for.
///
/// ```
/// use pgnkit::Rows;
///
/// assert_eq!(Rows::Moves.name(), "moves");
/// assert!(Rows::Moves.columns().any(|name| name == "clock"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rows {
    /// Each game.
    Games,
    /// Each move of a game's main line.
    Moves,
}

impl Rows {
    /// Every kind of row.
    pub const ALL: &[Rows] = &[Rows::Games, Rows::Moves];

    /// `games` or `moves`.
    pub fn name(self) -> &'static str {
        match self {
            Rows::Games => "games",
            Rows::Moves => "moves",
        }
    }

    /// The names of the columns that describe such a row, without those that need an engine's review. A table of moves
    /// can have the game's columns too.
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        let lists: [&'static [Column]; 2] = match self {
            Rows::Games => [&GAME_COLUMNS, &EXTRA_GAME_COLUMNS],
            Rows::Moves => [&MOVE_COLUMNS, &EXTRA_MOVE_COLUMNS],
        };
        lists.into_iter().flatten().map(|column| &*column.name)
    }
}

/// Makes a cell. Text that the game does not already hold is written to the buffer, which starts empty.
type GameCell = for<'a> fn(&'a Game, &'a mut Vec<u8>) -> Value<'a>;

/// Adds a cell for each move of a game, of the column's type. It may stop early if the rest are null.
type MoveCells = fn(&MoveRows<'_>, &mut ColumnBuffer);

/// What a column's cells are made from. That decides how much of each game must be read.
#[derive(Clone)]
enum CellSource {
    /// The value of the tag with this name.
    Tag(Cow<'static, str>),
    /// Made from the tags and the verdict.
    Game(GameCell),
    /// Made from all the moves of the main line.
    MainLine(GameCell),
    /// Made from each move and the position after it.
    Move(MoveCells),
    /// Made from each move's comments and NAGs.
    Annotations(MoveCells),
    GameReview(fn(&Review) -> Value<'_>),
    MoveReview(fn(&MoveReview) -> Value<'_>),
    /// Text that the review does not hold ready.
    MoveReviewText(fn(&MoveReview) -> Option<String>),
}

#[derive(Clone)]
pub struct Column {
    pub name: Cow<'static, str>,
    pub cell_type: CellType,
    /// The kind of value that it parses, such as a date. A game may have that in a form that cannot be read, which is
    /// then reported.
    pub uses: ValueKinds,
    source: CellSource,
}

const fn column(name: &'static str, cell_type: CellType, source: CellSource) -> Column {
    Column { name: Cow::Borrowed(name), cell_type, uses: ValueKinds::NONE, source }
}

const fn parsed_column(name: &'static str, cell_type: CellType, uses: ValueKinds, source: CellSource) -> Column {
    Column { name: Cow::Borrowed(name), cell_type, uses, source }
}

const fn tag(name: &'static str, tag: &'static str) -> Column {
    column(name, Text, CellSource::Tag(Cow::Borrowed(tag)))
}

static GAME_COLUMNS: [Column; 27] = [
    column("file", Text, CellSource::Game(|game, _| Value::text(game.file()))),
    column("game", Integer, CellSource::Game(|game, _| Value::integer(Some(game.number())))),
    tag("event", "Event"),
    tag("site", "Site"),
    parsed_column("date", Text, ValueKinds::DATE, CellSource::Game(|game, out| owned(game.date().map(Date::iso), out))),
    tag("round", "Round"),
    tag("white", "White"),
    tag("black", "Black"),
    parsed_column("result", Text, ValueKinds::RESULT, CellSource::Game(|game, _| plain(Some(game.result().as_str())))),
    parsed_column(
        "white_elo",
        Integer,
        ValueKinds::RATING,
        CellSource::Game(|game, _| Value::integer(game.tag("WhiteElo").and_then(values::rating))),
    ),
    parsed_column(
        "black_elo",
        Integer,
        ValueKinds::RATING,
        CellSource::Game(|game, _| Value::integer(game.tag("BlackElo").and_then(values::rating))),
    ),
    tag("time_control", "TimeControl"),
    parsed_column(
        "time_base",
        Float,
        ValueKinds::TIME_CONTROL,
        CellSource::Game(|game, _| Value::float(first_period(game).map(|period| period.base))),
    ),
    parsed_column(
        "time_increment",
        Float,
        ValueKinds::TIME_CONTROL,
        CellSource::Game(|game, _| Value::float(first_period(game).map(|period| period.increment))),
    ),
    parsed_column("speed", Text, ValueKinds::TIME_CONTROL, CellSource::Game(|game, _| plain(game.speed()))),
    tag("termination", "Termination"),
    tag("eco", "ECO"),
    tag("opening", "Opening"),
    column("variant", Text, CellSource::Game(|game, _| Value::text(variant(game)))),
    column("start_fen", Text, CellSource::Game(start_fen)),
    column("plies", Integer, CellSource::Game(|game, _| Value::Integer(game.verdict.plies.into()))),
    column("ending", Text, CellSource::Game(|game, _| plain(game.ending().map(Ending::code)))),
    column(
        "material",
        Integer,
        CellSource::Game(|game, _| Value::integer(game.final_position().map(Position::material))),
    ),
    column(
        "final_fen",
        Text,
        CellSource::Game(|game, out| game.final_position().map_or(Value::Null, |last| fen(last, out))),
    ),
    column(
        "san",
        Text,
        CellSource::MainLine(|game, out| written(out, |out| positions::push_moves(game, Notation::San, out))),
    ),
    column(
        "uci",
        Text,
        CellSource::MainLine(|game, out| written(out, |out| positions::push_moves(game, Notation::Uci, out))),
    ),
    column("error", Text, CellSource::Game(|game, out| owned(game.verdict.error(), out))),
];

/// The game columns that are given only when they are named.
static EXTRA_GAME_COLUMNS: [Column; 1] = [column(
    "family",
    Text,
    CellSource::MainLine(|game, _| Value::text(Openings::shared().of(game).map(|it| it.family()))),
)];

/// By default, the move table has the columns `file` and `game` and then these.
static MOVE_COLUMNS: [Column; 16] = [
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

/// The move columns that are given only when they are named.
static EXTRA_MOVE_COLUMNS: [Column; 1] = [column(
    "nodes",
    Integer,
    CellSource::Annotations(|rows, out| out.push_integers(rows.comment_data().map(|it| it.nodes))),
)];

/// The columns that an engine's review adds to the game table.
static GAME_REVIEW_COLUMNS: [Column; 4] = [
    column("white_accuracy", Float, CellSource::GameReview(|review| Value::float(review.accuracy[0]))),
    column("black_accuracy", Float, CellSource::GameReview(|review| Value::float(review.accuracy[1]))),
    column("white_acpl", Float, CellSource::GameReview(|review| Value::float(review.acpl[0]))),
    column("black_acpl", Float, CellSource::GameReview(|review| Value::float(review.acpl[1]))),
];

/// The columns that an engine's review adds to the move table.
static MOVE_REVIEW_COLUMNS: [Column; 5] = [
    column("best_san", Text, CellSource::MoveReview(|review| Value::text(review.best.as_ref().map(|best| &*best.san)))),
    column("best_uci", Text, CellSource::MoveReview(|review| Value::text(review.best.as_ref().map(|best| &*best.uci)))),
    column(
        "judgement",
        Text,
        CellSource::MoveReview(|review| plain(review.judgement.map(|judgement| judgement.name()))),
    ),
    column("accuracy", Float, CellSource::MoveReview(|review| Value::Float((review.accuracy * 100.0).round() / 100.0))),
    column("reason", Text, CellSource::MoveReview(|review| Value::text(review.reason()))),
];

/// The columns of a review that are given only when they are named.
static EXTRA_MOVE_REVIEW_COLUMNS: [Column; 1] = [column("motifs", Text, CellSource::MoveReviewText(motif_names))];

fn motif_names(review: &MoveReview) -> Option<String> {
    Some(motifs::names(review.motifs())).filter(|names| !names.is_empty())
}

/// A cell of our own text, which needs no escaping.
fn plain(text: Option<&str>) -> Value<'_> {
    text.map_or(Value::Null, |text| Value::Plain(text.as_bytes()))
}

/// A cell of the text that `write` puts in `out`, which must need no escaping.
fn written(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Value<'_> {
    write(out);
    Value::Plain(out)
}

/// A cell of any text. It is copied to `out` so that it outlives this call.
fn owned(text: Option<String>, out: &mut Vec<u8>) -> Value<'_> {
    let Some(text) = text else { return Value::Null };
    out.extend_from_slice(text.as_bytes());
    Value::text(str::from_utf8(out).ok())
}

fn fen<'a>(position: &Position, out: &'a mut Vec<u8>) -> Value<'a> {
    written(out, |out| fen::write(position, out))
}

fn first_period(game: &Game) -> Option<Period> {
    game.time_control().map(|control| control.first())
}

fn variant(game: &Game) -> Option<&str> {
    game.tag("Variant").or(game.is_chess960().then_some("Chess960"))
}

/// The start of a game that has a `FEN` tag. If the tag cannot be read, it is given as written.
fn start_fen<'a>(game: &'a Game, out: &'a mut Vec<u8>) -> Value<'a> {
    match (game.tag("FEN"), game.start()) {
        (Some(_), Some(start)) => fen(start, out),
        (written, _) => Value::text(written),
    }
}

fn sides(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let first = rows.game.start().map_or(Color::White, Position::turn);
    let names = [first, !first].map(|side| side.pick(ShortText::new(b"white"), ShortText::new(b"black")));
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

fn endings(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
    let endings = rows.standings().iter().enumerate().filter_map(|(index, it)| Some((index, it.ending?)));
    out.push_sparse(endings, |ending, out| out.extend_from_slice(ending.code().as_bytes()));
}

fn nags(rows: &MoveRows<'_>, out: &mut ColumnBuffer) {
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

impl Column {
    /// The cell that every row of `game` has, or `None` if each move has its own. `scratch` may come to hold its text.
    #[inline]
    pub(super) fn game_cell<'a>(
        &'a self,
        game: &'a Game,
        review: Option<&'a Review>,
        scratch: &'a mut Vec<u8>,
    ) -> Option<Value<'a>> {
        scratch.clear();
        match &self.source {
            CellSource::Tag(name) => Some(Value::text(game.tag(name))),
            CellSource::Game(cell) | CellSource::MainLine(cell) => Some(cell(game, scratch)),
            CellSource::GameReview(cell) => Some(review.map_or(Value::Null, cell)),
            CellSource::Move(_)
            | CellSource::Annotations(_)
            | CellSource::MoveReview(_)
            | CellSource::MoveReviewText(_) => None,
        }
    }

    /// Adds each move's own cell, if the column has such. It may stop early if the rest are null.
    #[inline]
    pub(super) fn push_move_cells(&self, rows: &MoveRows<'_>, review: Option<&Review>, out: &mut ColumnBuffer) {
        match (&self.source, review) {
            (CellSource::Move(cells) | CellSource::Annotations(cells), _) => cells(rows, out),
            (CellSource::MoveReview(cell), Some(review)) => {
                review.moves.iter().take(rows.len()).for_each(|review| out.push_repeated(cell(review), 1));
            }
            (CellSource::MoveReviewText(cell), Some(review)) => {
                review
                    .moves
                    .iter()
                    .take(rows.len())
                    .for_each(|it| out.push_repeated(Value::text(cell(it).as_deref()), 1));
            }
            _ => {}
        }
    }

    pub(super) fn detail(&self) -> Detail {
        match self.source {
            CellSource::Tag(_) | CellSource::Game(_) => Detail::Tags,
            CellSource::MainLine(_) | CellSource::Move(_) => Detail::Moves,
            _ => Detail::Annotations,
        }
    }
}

/// The columns called `names`, or with no names the default ones. A name given twice counts once.
pub fn choose(names: &[String], rows: Rows, has_review: bool) -> Result<Vec<Column>, ExportError> {
    let game_review = if has_review { &GAME_REVIEW_COLUMNS[..] } else { &[] };
    let move_review = if has_review { &MOVE_REVIEW_COLUMNS[..] } else { &[] };
    let games = [&GAME_COLUMNS, game_review].concat();
    let moves = if rows == Rows::Moves { [&MOVE_COLUMNS, move_review].concat() } else { Vec::new() };
    let mut extras = EXTRA_GAME_COLUMNS.to_vec();
    if rows == Rows::Moves {
        extras
            .extend(EXTRA_MOVE_COLUMNS.iter().chain(EXTRA_MOVE_REVIEW_COLUMNS.iter().filter(|_| has_review)).cloned());
    }
    let default = || games[..if rows == Rows::Moves { 2 } else { games.len() }].iter().chain(&moves).cloned();
    let mut chosen: Vec<Column> = if names.is_empty() { default().collect() } else { Vec::new() };
    for name in names.iter().map(|name| name.trim()) {
        let named = match (
            name.strip_prefix("tag:"),
            moves.iter().chain(&extras).chain(&games).find(|column| column.name.eq_ignore_ascii_case(name)),
        ) {
            _ if name == "default" => default().collect(),
            (Some(tag), _) if !tag.is_empty() => vec![Column {
                name: name.to_owned().into(),
                cell_type: Text,
                uses: ValueKinds::NONE,
                source: CellSource::Tag(tag.to_owned().into()),
            }],
            (_, Some(column)) => vec![column.clone()],
            _ => return Err(why_unavailable(name)),
        };
        for column in named {
            if chosen.iter().all(|earlier| !earlier.name.eq_ignore_ascii_case(&column.name)) {
                chosen.push(column);
            }
        }
    }
    Ok(chosen)
}

/// The error for a column that is not among those on offer.
fn why_unavailable(name: &str) -> ExportError {
    let is_among = |columns: &[Column]| columns.iter().any(|column| column.name == name);
    let error = if is_among(&MOVE_COLUMNS) || is_among(&EXTRA_MOVE_COLUMNS) {
        ExportError::ColumnNeedsMoveRows
    } else if is_among(&GAME_REVIEW_COLUMNS) {
        ExportError::ColumnNeedsReview
    } else if is_among(&MOVE_REVIEW_COLUMNS) || is_among(&EXTRA_MOVE_REVIEW_COLUMNS) {
        ExportError::ColumnNeedsReviewedMoves
    } else {
        ExportError::UnknownColumn
    };
    error(name.to_owned())
}
