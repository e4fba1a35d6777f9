//! `pgnkit.Move`

use pgnkit::{GameTree, NodeId, Score, TreeError, TreeNode};
use pyo3::prelude::*;

use crate::{
    errors::{ChessError, of_tree},
    game::{Game, MoveData, move_words},
    position::{Position, side_name},
};

/// One move of a game or of a variation, through which the game is edited. It draws its position in a notebook, and `str`
/// gives its SAN.
#[pyclass(frozen, module = "pgnkit")]
pub struct Move {
    game: Py<Game>,
    node: NodeId,
}

impl Move {
    pub fn new(game: &Bound<'_, Game>, node: NodeId) -> Move {
        Move { game: game.clone().unbind(), node }
    }

    /// Plays `moves` from `node`, and gives the last.
    pub fn add_line(game: &Bound<'_, Game>, node: NodeId, moves: &str) -> PyResult<Move> {
        if move_words(moves).next().is_none() {
            return Err(ChessError::new_err("there is no move to play"));
        }
        let last = game.try_borrow_mut()?.edit(|tree| tree.add_line(node, move_words(moves)))?;
        Ok(Move::new(game, last))
    }

    /// What `read` makes of its node and of the one before.
    fn read<T>(&self, py: Python<'_>, read: impl FnOnce(TreeNode<'_>, TreeNode<'_>) -> T) -> PyResult<T> {
        let mut game = self.game.try_borrow_mut(py)?;
        let node = game.tree()?.node(self.node).map_err(of_tree)?;
        Ok(read(node, node.parent().unwrap_or(node)))
    }

    fn edit(&self, py: Python<'_>, edit: impl FnOnce(&mut GameTree, NodeId) -> Result<(), TreeError>) -> PyResult<()> {
        self.game.try_borrow_mut(py)?.edit(|tree| edit(tree, self.node))
    }

    fn data(&self, py: Python<'_>) -> PyResult<MoveData> {
        self.game.try_borrow_mut(py)?.move_data(self.node)
    }
}

#[pymethods]
impl Move {
    /// The move in standard algebraic notation, such as "Nf3".
    #[getter]
    fn san(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |node, _| node.san().unwrap_or_default())
    }

    /// The move in UCI, such as "g1f3".
    #[getter]
    fn uci(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |node, before| node.mv().map(|mv| before.position().uci(mv)).unwrap_or_default())
    }

    /// Its number in the game, from 1, with each side's move counted.
    #[getter]
    fn ply(&self, py: Python<'_>) -> PyResult<usize> {
        self.read(py, |node, _| std::iter::successors(node.parent(), |node| node.parent()).count())
    }

    /// The side that makes it: "white" or "black".
    #[getter]
    fn side(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.read(py, |_, before| side_name(before.position().turn()))
    }

    /// The position in which it is played.
    #[getter]
    fn before(&self, py: Python<'_>) -> PyResult<Position> {
        self.read(py, |_, before| Position(before.position().clone()))
    }

    /// The position that it leads to.
    #[getter]
    fn after(&self, py: Python<'_>) -> PyResult<Position> {
        self.read(py, |node, _| Position(node.position().clone()))
    }

    /// The comments after it. Assign a list to change them.
    #[getter]
    fn comments(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, |node, _| node.comments().map(str::to_owned).collect())
    }

    #[setter]
    fn set_comments(&self, py: Python<'_>, comments: Vec<String>) -> PyResult<()> {
        self.edit(py, |tree, node| tree.set_comments(node, &Vec::from_iter(comments.iter().map(String::as_str))))
    }

    /// The comments before it, with which a variation may open. Assign a list to change them. Inside a line, PGN
    /// cannot tell them from the comments after the move before.
    #[getter]
    fn starting_comments(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, |node, _| node.starting_comments().map(str::to_owned).collect())
    }

    #[setter]
    fn set_starting_comments(&self, py: Python<'_>, comments: Vec<String>) -> PyResult<()> {
        self.edit(py, |tree, node| {
            tree.set_starting_comments(node, &Vec::from_iter(comments.iter().map(String::as_str)))
        })
    }

    /// Its numeric annotation glyphs, such as 1 for "!" and 4 for "??". Assign a list to change them.
    #[getter]
    fn nags(&self, py: Python<'_>) -> PyResult<Vec<u32>> {
        self.read(py, |node, _| node.nags().map(u32::from).collect())
    }

    #[setter]
    fn set_nags(&self, py: Python<'_>, nags: Vec<i64>) -> PyResult<()> {
        let nags: Result<Vec<u8>, _> = nags.into_iter().map(u8::try_from).collect();
        let nags = nags.map_err(|_| ChessError::new_err("a NAG is a number from 0 to 255"))?;
        self.edit(py, |tree, node| tree.set_nags(node, &nags))
    }

    /// The lines that are given in its place, each as a list of moves. The move that they replace has them all,
    /// and their own first moves have none.
    #[getter]
    fn variations(&self, py: Python<'_>) -> PyResult<Vec<Vec<Move>>> {
        let game = self.game.bind(py);
        self.read(py, |node, before| {
            let mut siblings = before.children();
            let continues_line = siblings.next().is_some_and(|first| first.id() == node.id());
            let line = |first: TreeNode<'_>| {
                [first].into_iter().chain(first.continuation()).map(|node| Move::new(game, node.id())).collect()
            };
            siblings.filter(|_| continues_line).map(line).collect()
        })
    }

    /// The seconds on the mover's clock after it, or None. This and the next three are read in the main line only.
    #[getter]
    fn clock(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        Ok(self.data(py)?.clock)
    }

    /// The seconds that it took, as written or else from the clocks, or None.
    #[getter]
    fn time_spent(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        Ok(self.data(py)?.time_spent)
    }

    /// The score after it in centipawns from White's side, or None.
    #[getter]
    fn eval_cp(&self, py: Python<'_>) -> PyResult<Option<i32>> {
        Ok(self.data(py)?.score.and_then(Score::centipawns))
    }

    /// The moves to mate after it, negative if Black mates, or None.
    #[getter]
    fn eval_mate(&self, py: Python<'_>) -> PyResult<Option<i32>> {
        Ok(self.data(py)?.score.and_then(Score::mate))
    }

    /// Adds moves after it, and gives the last. They continue its line if that ends here, and are otherwise a variation.
    fn play(&self, py: Python<'_>, moves: &str) -> PyResult<Move> {
        Move::add_line(self.game.bind(py), self.node, moves)
    }

    /// Adds a line in its place, such as "c5 Nf3", and gives that line's last move.
    fn add_variation(&self, py: Python<'_>, moves: &str) -> PyResult<Move> {
        Move::add_line(self.game.bind(py), self.read(py, |_, before| before.id())?, moves)
    }

    /// Makes the line that leads to it the main line.
    fn promote(&self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, GameTree::promote_to_main_line)
    }

    /// Removes it and all that follows it. If it has variations, the first takes its place.
    fn remove(&self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, GameTree::delete)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.after(py)?.svg())
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        self.san(py)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let line = self.read(py, |node, before| before.position().numbered_line(node.mv().as_slice()));
        format!("<Move {}>", line.as_deref().unwrap_or("that has been removed"))
    }

    fn __eq__(&self, other: &Move) -> bool {
        self.game.is(&other.game) && self.node == other.node
    }

    fn __hash__(&self) -> u64 {
        use std::hash::BuildHasher;
        std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(self.node)
    }
}
