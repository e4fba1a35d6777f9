//! `pgnkit.Game`
//!
//! The library has a flat form of a game, which is quick to read and write, and a tree for editing. A game here makes
//! each from the other only when it is needed.

use std::{borrow::Cow, collections::HashMap};

use pgnkit::{
    Batch, GameTree, NodeId, Options, Score, Snapshot, Source, TreeError,
    ops::{Convert, Destination, ReadGame, ReadGames},
};
use pyo3::{
    prelude::*,
    types::{PyDict, PyType},
};

use crate::{
    errors::{self, ChessError, guarded, of_tree},
    findings,
    game_move::Move,
    position::Position,
    settings::{Keywords, keywords_of},
};

/// What a main-line move's comments say.
#[derive(Clone, Copy, Default)]
pub struct MoveData {
    pub clock: Option<f64>,
    pub time_spent: Option<f64>,
    pub score: Option<Score>,
}

/// A game that can be edited, and draws its last position in a notebook. `str` gives its PGN.
///
/// `Game()` is a new game, `Game(pgn)` reads one, and `Game(start=position)` starts from a position.
///
/// A broken game has its findings and the moves up to where it breaks, and its PGN has the moves as they were written.
/// An edit of its moves or notes makes it the part that could be played, with the written text in a last comment.
#[pyclass(module = "pgnkit")]
pub struct Game {
    /// The game as it was read, or as it was when it was last looked at.
    flat: pgnkit::Game,
    tree: Option<GameTree>,
    /// Whether the tree has edits that `flat` lacks.
    is_edited: bool,
    /// The text of a broken game whose moves and notes have not been edited.
    as_written: Option<String>,
    /// That text once they have been, for the last comment.
    unplayed: Option<String>,
    /// How that text is read.
    options: Options,
    move_data: Option<HashMap<NodeId, MoveData>>,
    /// What an unpickled game has from its original, since its text does not say.
    origin: Option<Origin>,
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Origin {
    file: Option<String>,
    number: u64,
    /// `None` once they are outdated by an edit.
    findings: Option<Vec<Py<PyAny>>>,
}

/// A game's text, the keywords with which that is read, and its origin.
type Pickled<'py> = (String, Bound<'py, PyDict>, Origin);

/// The moves in a text, without their numbers.
pub fn move_words(text: &str) -> impl Iterator<Item = &str> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit()) && word != "0000";
    text.split(|c: char| c.is_whitespace() || c == '.').filter(move |word| !is_number(word))
}

fn batch_of(pgn: &str, options: &Options) -> Batch {
    Batch::from_sources([Source::bytes("<text>", pgn)]).options(options.clone()).jobs(1)
}

fn read_one(py: Python<'_>, pgn: &str, options: &Options) -> PyResult<Game> {
    let mut games = Vec::new();
    let take = |some: Vec<ReadGame>| {
        games.extend(some);
        Ok(())
    };
    ReadGames::new(batch_of(pgn, options)).run(take, &mut ()).map_err(|error| errors::of_operation(py, error))?;
    match <[ReadGame; 1]>::try_from(games) {
        Ok([game]) => Ok(Game::of(game, options)),
        Err(games) => {
            Err(ChessError::new_err(format!("the text has {} games; pgnkit.games reads any number", games.len())))
        }
    }
}

impl Game {
    fn of_flat(flat: pgnkit::Game, options: Options) -> Game {
        Game {
            flat,
            tree: None,
            is_edited: false,
            as_written: None,
            unplayed: None,
            options,
            move_data: None,
            origin: None,
        }
    }

    pub fn of(ReadGame { game, as_written, .. }: ReadGame, options: &Options) -> Game {
        Game { as_written, ..Game::of_flat(game, options.clone()) }
    }

    pub fn flat(&mut self) -> PyResult<&pgnkit::Game> {
        if let Some(tree) = self.tree.as_ref().filter(|_| self.is_edited) {
            let mut tree = Cow::Borrowed(tree);
            // The comment is added only here, where no later edit of the last move's comments can erase it.
            if let Some(text) = &self.unplayed {
                let end = tree.end();
                tree.to_mut().add_comment(end, &format!("As written: {text}")).map_err(of_tree)?;
            }
            self.flat = guarded(|| tree.to_game().map_err(of_tree))?;
            self.is_edited = false;
        }
        Ok(&self.flat)
    }

    pub fn tree(&mut self) -> PyResult<&mut GameTree> {
        match &mut self.tree {
            Some(tree) => Ok(tree),
            none => Ok(none.insert(guarded(|| GameTree::from_game(&self.flat).map_err(of_tree))?)),
        }
    }

    /// Makes an edit. One that fails leaves the game as it was.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut GameTree) -> Result<T, TreeError>) -> PyResult<T> {
        let tree = self.tree()?;
        let outcome = guarded(|| edit(tree).map_err(of_tree))?;
        (self.is_edited, self.move_data) = (true, None);
        self.unplayed = self.unplayed.take().or(self.as_written.take());
        self.origin.iter_mut().for_each(|origin| origin.findings = None);
        Ok(outcome)
    }

    pub fn move_data(&mut self, node: NodeId) -> PyResult<MoveData> {
        if self.move_data.is_none() {
            let data = |ply: pgnkit::Ply<'_>| MoveData {
                clock: ply.clock(),
                time_spent: ply.time_spent(),
                score: ply.score(),
            };
            let data: Vec<MoveData> = self.flat()?.plies().map(data).collect();
            self.move_data = Some(self.tree()?.main_line().map(pgnkit::TreeNode::id).zip(data).collect());
        }
        Ok(self.move_data.as_ref().and_then(|all| all.get(&node)).copied().unwrap_or_default())
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (pgn = None, *, start = None))]
    fn new(py: Python<'_>, pgn: Option<&str>, start: Option<&Position>) -> PyResult<Game> {
        guarded(|| match (pgn, start) {
            (Some(_), Some(_)) => Err(ChessError::new_err("a game has either its PGN or a start")),
            (Some(pgn), None) => read_one(py, pgn, &Options::default()),
            (None, start) => {
                let tree = GameTree::from_position(start.map(|start| start.0.clone()).unwrap_or_default());
                let flat = tree.to_game().map_err(of_tree)?;
                Ok(Game { tree: Some(tree), ..Game::of_flat(flat, Options::default()) })
            }
        })
    }

    /// The tags, as a mapping that edits the game. Names are matched in any case.
    #[getter]
    fn tags<'py>(slf: Bound<'py, Game>) -> PyResult<Bound<'py, PyAny>> {
        static CLASS: pyo3::sync::PyOnceLock<Py<PyType>> = pyo3::sync::PyOnceLock::new();
        CLASS.import(slf.py(), "pgnkit.tags", "Tags")?.call1((slf,))
    }

    fn _tag_names(&self) -> Vec<&str> {
        self.tree
            .as_ref()
            .map_or_else(|| self.flat.tags().map(|it| it.0).collect(), |tree| tree.tags().map(|it| it.0).collect())
    }

    fn _tag(&self, name: &str) -> Option<&str> {
        self.tree.as_ref().map_or_else(|| self.flat.tag(name), |tree| tree.tag(name))
    }

    /// Sets a tag, or with `None` removes it.
    fn _set_tag(&mut self, py: Python<'_>, name: &str, value: Option<&str>) -> PyResult<()> {
        let edit = |tree: &mut GameTree| match value {
            Some(value) => tree.set_tag(name, value),
            None => tree.remove_tag(name),
        };
        let Some(text) = &self.as_written else { return self.edit(edit) };
        // A broken game's tags are edited in its text, as `convert` does, so that its moves stay as they were written.
        let (convert, mut edited) = (Convert::new(batch_of(text, &self.options)), Vec::new());
        let convert = if let Some(value) = value { convert.set_tag(name, value) } else { convert.drop_tags([name]) };
        convert.write(Destination::writer(&mut edited), &mut ()).map_err(|it| ChessError::new_err(it.to_string()))?;
        let (mut edited, old_result) = (String::from_utf8_lossy(&edited).into_owned(), self.result());
        match self.flat.start() {
            Some(_) => edit(self.tree()?).map_err(of_tree)?,
            None => self.flat = read_one(py, &edited, &self.options)?.flat,
        }
        // The result also stands after the moves.
        if let Some(moves) = edited.trim_end().strip_suffix(&old_result) {
            edited = format!("{moves}{}\n\n", self.result());
        }
        self.as_written = Some(edited);
        Ok(())
    }

    /// The moves of the main line.
    #[getter]
    fn moves(slf: &Bound<'_, Game>) -> PyResult<Vec<Move>> {
        let mut game = slf.try_borrow_mut()?;
        if game.flat.start().is_none() {
            return Ok(Vec::new());
        }
        Ok(game.tree()?.main_line().map(|node| Move::new(slf, node.id())).collect())
    }

    /// The comments before the first move. Assign a list to change them.
    #[getter]
    fn comments(&mut self) -> PyResult<Vec<&str>> {
        Ok(self.flat()?.plies().starting_comments().collect())
    }

    #[setter]
    fn set_comments(&mut self, comments: Vec<String>) -> PyResult<()> {
        self.edit(|tree| tree.set_comments(tree.root(), &Vec::from_iter(comments.iter().map(String::as_str))))
    }

    /// "1-0", "0-1", "1/2-1/2" or "*". Assign to change it, with its tag.
    #[getter]
    fn result(&self) -> String {
        self.tree.as_ref().map_or(self.flat.result(), GameTree::result).to_string()
    }

    #[setter]
    fn set_result(&mut self, py: Python<'_>, result: &str) -> PyResult<()> {
        self._set_tag(py, "Result", Some(result))
    }

    /// How the last position stands, such as "checkmate" or "threefold-repetition", or None.
    #[getter]
    fn ending(&mut self) -> PyResult<Option<&'static str>> {
        Ok(self.flat()?.ending().map(pgnkit::Ending::code))
    }

    /// Whether it replays without an error, variations and all.
    #[getter]
    fn is_valid(&mut self) -> PyResult<bool> {
        Ok(self.flat()?.is_valid())
    }

    /// Its errors and warnings. After an edit, they are those of the edited game.
    #[getter]
    fn findings<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        if let Some(findings) = self.origin.as_ref().and_then(|origin| origin.findings.as_ref()) {
            return Ok(findings.iter().map(|finding| finding.bind(py).clone()).collect());
        }
        self.flat()?;
        self.flat.findings().iter().map(|it| findings::finding(py, self.file(), Some(self.number()), it)).collect()
    }

    /// The name of the input that it came from, or None.
    #[getter]
    fn file(&self) -> Option<&str> {
        self.origin.as_ref().map_or(self.flat.file(), |origin| origin.file.as_deref())
    }

    /// Its place in that input, from 1.
    #[getter]
    fn number(&self) -> u64 {
        self.origin.as_ref().map_or(self.flat.number(), |origin| origin.number)
    }

    /// The starting position. A game with a bad FEN or of an unsupported variant has None.
    #[getter]
    fn start(&self) -> Option<Position> {
        self.flat.start().cloned().map(Position)
    }

    /// The position after the last move of the main line, or None if there is no start.
    #[getter]
    fn end(&mut self) -> PyResult<Option<Position>> {
        Ok(self.flat()?.final_position().cloned().map(Position))
    }

    /// Adds moves in SAN or UCI, such as "Nf3" or "1. e4 e5", to the end of the main line, and gives the last. If one
    /// cannot be played, none is added and ChessError says why.
    fn play(slf: &Bound<'_, Game>, moves: &str) -> PyResult<Move> {
        let end = slf.try_borrow_mut()?.tree()?.end();
        Move::add_line(slf, end, moves)
    }

    /// The last position as an SVG image, or None if there is no start.
    fn svg(&mut self) -> PyResult<Option<String>> {
        let game = self.flat()?;
        Ok(Snapshot::of(game, game.moves().count()).map(|snapshot| snapshot.svg()))
    }

    fn _repr_svg_(&mut self) -> PyResult<Option<String>> {
        self.svg()
    }

    /// The game as one JSON object, as `pgnkit convert --format jsonl` writes it.
    #[pyo3(name = "to_json")]
    fn json(&mut self) -> PyResult<String> {
        let mut json = Vec::new();
        let Some(text) = &self.as_written else { return Ok(self.flat()?.to_json()) };
        let output = pgnkit::ops::GameOutput::new(Destination::writer(&mut json)).format(pgnkit::Format::Jsonl);
        Convert::new(batch_of(text, &self.options))
            .write(output, &mut ())
            .map_err(|it| ChessError::new_err(it.to_string()))?;
        Ok(String::from_utf8_lossy(json.trim_ascii_end()).into_owned())
    }

    fn __str__(&mut self) -> PyResult<String> {
        match &self.as_written {
            Some(text) => Ok(text.clone()),
            None => guarded(|| Ok(self.flat()?.to_pgn())),
        }
    }

    fn __repr__(&self) -> String {
        let [white, black] = ["White", "Black"].map(|tag| pgnkit::text::printable(self._tag(tag).unwrap_or("?")));
        format!("<Game {white} - {black}, {}>", self.result())
    }

    fn __reduce__<'py>(&mut self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (), Pickled<'py>)> {
        let mut options = self.options.clone();
        // JSON adds no placeholder tags, as PGN would. Its piece letters are English.
        let text = match &self.as_written {
            Some(text) => text.clone(),
            None => {
                options.language = None;
                self.flat()?.to_json()
            }
        };
        let findings = Some(self.findings(py)?.into_iter().map(Bound::unbind).collect());
        let origin = Origin { file: self.file().map(str::to_owned), number: self.number(), findings };
        Ok((py.get_type::<Game>(), (), (text, keywords_of(py, &options)?, origin)))
    }

    fn __setstate__(&mut self, state: Pickled<'_>) -> PyResult<()> {
        let (text, keywords, origin) = state;
        let game = guarded(|| read_one(keywords.py(), &text, &Keywords(&keywords).options()?))?;
        *self = Game { origin: Some(origin), ..game };
        Ok(())
    }
}
