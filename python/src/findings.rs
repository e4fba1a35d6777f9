//! Findings and totals as the plain classes of `pgnkit/results.py`.

use pgnkit::{Finding, Summary};
use pyo3::{prelude::*, types::PyDict};

fn instance<'py>(class: &str, fields: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    fields.py().import("pgnkit.results")?.getattr(class)?.call((), Some(fields))
}

pub fn finding<'py>(
    py: Python<'py>,
    file: Option<&str>,
    game: Option<u64>,
    it: &Finding,
) -> PyResult<Bound<'py, PyAny>> {
    let suggestion = |suggestion: &pgnkit::Suggestion| {
        let fields = PyDict::new(py);
        fields.set_item("ply", suggestion.ply())?;
        fields.set_item("move", suggestion.san())?;
        fields.set_item("kind", suggestion.kind().as_str())?;
        fields.set_item("joint", suggestion.is_joint())?;
        instance("Suggestion", &fields)
    };
    let fields = PyDict::new(py);
    fields.set_item("file", file)?;
    fields.set_item("line", it.line())?;
    fields.set_item("column", it.column())?;
    fields.set_item("game", game)?;
    fields.set_item("ply", it.ply())?;
    fields.set_item("severity", it.severity().as_str())?;
    fields.set_item("code", it.code().as_str())?;
    fields.set_item("reason", it.reason())?;
    fields.set_item("move", it.written_move())?;
    fields.set_item("fen", it.position().map(pgnkit::Position::fen))?;
    fields.set_item("message", it.message())?;
    fields.set_item("suggestions", it.suggestions().iter().map(suggestion).collect::<PyResult<Vec<_>>>()?)?;
    fields.set_item("variation", it.is_in_variation())?;
    instance("Finding", &fields)
}

pub fn summary<'py>(py: Python<'py>, summary: &Summary) -> PyResult<Bound<'py, PyAny>> {
    let Summary { games, valid, invalid, skipped, plies, errors, warnings, .. } = *summary;
    let (fields, endings) = (PyDict::new(py), PyDict::new(py));
    let names = ["games", "valid", "invalid", "skipped", "plies", "errors", "warnings"];
    let counts = [games, valid, invalid, skipped, plies, errors, warnings];
    names.into_iter().zip(counts).try_for_each(|(name, count)| fields.set_item(name, count))?;
    summary.endings().try_for_each(|(ending, games)| endings.set_item(ending.code(), games))?;
    fields.set_item("endings", endings)?;
    instance("Summary", &fields)
}
