//! Games and training arrays, a few at a time.

use std::num::NonZero;

use numpy::{Element, IntoPyArray, PyArrayMethods};
use pgnkit::{
    Options,
    ops::{PlaneBatch, Planes, ReadGame, ReadGames},
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    game::Game,
    run::Run,
    settings::{Keywords, Settings},
};

#[pyclass(module = "pgnkit._native")]
pub struct GameStream(Run<Vec<ReadGame>>, Options);

#[pymethods]
impl GameStream {
    #[new]
    fn new(settings: &Settings, monitor: &Bound<'_, PyAny>) -> PyResult<GameStream> {
        Run::start(settings, monitor, |batch, outlet, watcher| {
            ReadGames::new(batch).run(|games| outlet.send(games), watcher)
        })
        .map(|run| GameStream(run, settings.options.clone()))
    }

    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Game>>> {
        Ok(self.0.next(py)?.map(|games| games.into_iter().map(|game| Game::of(game, &self.1)).collect()))
    }

    fn close(&mut self, py: Python<'_>) {
        self.0.stop(py);
    }
}

#[pyclass(module = "pgnkit._native")]
pub struct PlaneStream(Run<PlaneBatch>);

#[pymethods]
impl PlaneStream {
    #[new]
    fn new(settings: &Settings, monitor: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<PlaneStream> {
        let keywords = Keywords(keywords);
        let size = keywords.get("batch_size")?.unwrap_or(NonZero::<usize>::MAX);
        let has_legal_moves = keywords.flag("legal_moves")?;
        let run = Run::start(settings, monitor, move |batch, outlet, watcher| {
            Planes::new(batch).batch_size(size).legal_moves(has_legal_moves).run(|rows| outlet.send(rows), watcher)
        });
        run.map(PlaneStream)
    }

    /// The next batch's arrays by name. NumPy takes over their memory.
    fn next<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        fn add<T: Element>(arrays: &Bound<'_, PyDict>, name: &str, values: Vec<T>, row: &[usize]) -> PyResult<()> {
            let shape = [&[values.len() / row.iter().product::<usize>()], row].concat();
            arrays.set_item(name, values.into_pyarray(arrays.py()).reshape(shape)?)
        }
        // Without this, the numpy crate would panic.
        py.import("numpy")?;
        let Some(rows) = self.0.next(py)? else { return Ok(None) };
        let arrays = PyDict::new(py);
        add(&arrays, "boards", rows.boards.into_flattened(), &[8, 8])?;
        add(&arrays, "turns", rows.turns, &[])?;
        add(&arrays, "castling", rows.castling.into_flattened(), &[4])?;
        add(&arrays, "en_passant", rows.en_passant, &[])?;
        add(&arrays, "halfmove_clocks", rows.halfmove_clocks, &[])?;
        add(&arrays, "moves", rows.moves.into_flattened(), &[3])?;
        add(&arrays, "ratings", rows.ratings.into_flattened(), &[2])?;
        add(&arrays, "clocks", rows.clocks, &[])?;
        add(&arrays, "scores", rows.scores, &[])?;
        add(&arrays, "results", rows.results, &[])?;
        add(&arrays, "games", rows.games, &[])?;
        add(&arrays, "game_indexes", rows.game_indexes, &[])?;
        add(&arrays, "plies", rows.plies, &[])?;
        if !rows.legal_ends.is_empty() {
            let offsets = [0].into_iter().chain(rows.legal_ends).map(|end| end as i64).collect();
            add(&arrays, "legal_moves", rows.legal_moves.into_flattened(), &[3])?;
            add(&arrays, "legal_offsets", offsets, &[])?;
        }
        Ok(Some(arrays))
    }

    fn close(&mut self, py: Python<'_>) {
        self.0.stop(py);
    }
}
