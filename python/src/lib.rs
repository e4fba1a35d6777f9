//! The native part of the Python package. It turns arguments into calls of the library, runs those on a thread of their
//! own, and hands back the results. The documented API is the Python code in `package/pgnkit/`.

mod engine;
mod errors;
mod findings;
mod game;
mod game_move;
mod operations;
mod position;
mod run;
mod settings;
mod sources;
mod streams;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::{ffi::OsString, io::Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        game::Game,
        game_move::Move,
        operations::{annotate, repair, standings, stats, tree, validate},
        position::Position,
        settings::Settings,
        streams::{GameStream, PlaneStream},
        table::Table,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `pgnkit` program, and gives its exit status.
    #[pyfunction]
    fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        crate::errors::guarded(|| {
            let status = py.detach(|| pgnkit_program::run(arguments));
            // A program's own start-up code would do this at its end. A reader that has gone is no failure.
            let _ = std::io::stdout().flush();
            Ok(status)
        })
    }
}
