//! A table as an Arrow stream, which data frame libraries take through Arrow's C interface with no copy.

use std::{io, path::PathBuf};

use arrow_array::{RecordBatch, RecordBatchReader, ffi_stream::FFI_ArrowArrayStream};
use arrow_schema::{ArrowError, SchemaRef, ffi::FFI_ArrowSchema};
use pgnkit::{
    EngineOptions, Rows,
    ops::{Annotate, Convert, Destination, GameOutput},
};
use pyo3::{
    exceptions::PyKeyboardInterrupt,
    prelude::*,
    types::{PyCapsule, PyDict},
};

use crate::{
    errors::{self, InternalError, OptionError},
    run::Run,
    settings::{Keywords, Settings, among},
};

#[pyclass(frozen, module = "pgnkit._native")]
#[derive(Clone)]
pub struct Table {
    settings: Settings,
    rows: Rows,
    columns: Vec<String>,
    engine: Option<EngineOptions>,
    reuses_evals: bool,
    edits: Edits,
    schema: SchemaRef,
}

#[derive(Clone, Default, PartialEq)]
struct Edits {
    names: Option<PathBuf>,
    tags: Vec<(String, String)>,
    first_plies: Option<u32>,
    splits_variations: bool,
}

impl Edits {
    fn read(keywords: &Keywords<'_, '_>) -> PyResult<Edits> {
        Ok(Edits {
            names: keywords.get("names")?,
            tags: keywords.get("set_tags")?.unwrap_or_default(),
            first_plies: keywords.get("first_plies")?,
            splits_variations: keywords.flag("split_variations")?,
        })
    }

    fn add_to(self, convert: Convert) -> Convert {
        let convert = self.names.into_iter().fold(convert, Convert::names_file);
        let convert = self.first_plies.into_iter().fold(convert, Convert::first_plies);
        let convert = self.tags.into_iter().fold(convert, |convert, (name, value)| convert.set_tag(name, value));
        convert.split_variations(self.splits_variations)
    }
}

fn output<'a>(sink: &'a mut io::Sink, rows: Rows, columns: &[String]) -> GameOutput<'a> {
    GameOutput::new(Destination::writer(sink)).rows(rows).columns(columns)
}

#[pymethods]
impl Table {
    #[new]
    fn new(settings: &Settings, keywords: &Bound<'_, PyDict>) -> PyResult<Table> {
        let (py, keywords) = (keywords.py(), Keywords(keywords));
        let rows = keywords.one_by("rows", among(Rows::ALL.iter().map(|&it| (it.name(), it))))?.unwrap_or(Rows::Games);
        let (columns, engine) = (keywords.list("columns", str::parse::<String>)?, keywords.engine()?);
        let schema = output(&mut io::sink(), rows, &columns).arrow_schema(engine.is_some());
        let schema = schema.map_err(|error| errors::of_operation(py, error))?;
        let (edits, reuses_evals) = (Edits::read(&keywords)?, keywords.flag("reuse_evals")?);
        if engine.is_some() && edits != Edits::default() {
            return Err(OptionError::new_err("games cannot be edited and reviewed with hints in one run"));
        }
        Ok(Table { settings: settings.clone(), rows, columns, engine, reuses_evals, edits, schema })
    }

    #[getter]
    fn columns(&self) -> Vec<&String> {
        self.schema.fields().iter().map(|field| field.name()).collect()
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema =
            FFI_ArrowSchema::try_from(&*self.schema).map_err(|cause| InternalError::new_err(cause.to_string()))?;
        PyCapsule::new_with_value(py, schema, c"arrow_schema")
    }

    /// A new stream. Its run starts at its first batch, since DuckDB also takes streams only for their schema. `start`
    /// then gives the run's monitor.
    fn stream<'py>(&self, py: Python<'py>, start: Py<PyAny>) -> PyResult<Bound<'py, PyCapsule>> {
        let reader = Reader { table: self.clone(), start, monitor: None, run: None };
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), c"arrow_array_stream")
    }
}

struct Reader {
    table: Table,
    start: Py<PyAny>,
    monitor: Option<Py<PyAny>>,
    run: Option<Run<RecordBatch>>,
}

impl Reader {
    fn start(&mut self, py: Python<'_>) -> PyResult<Run<RecordBatch>> {
        let Table { settings, rows, columns, engine, reuses_evals, edits, .. } = self.table.clone();
        let monitor = self.monitor.insert(self.start.call0(py)?);
        Run::start(&settings, monitor.bind(py), move |batch, outlet, watcher| {
            let mut sink = io::sink();
            let send = move |rows| outlet.send(rows).map_err(io::Error::other);
            let output = output(&mut sink, rows, &columns).record_batches(Box::new(send));
            match engine {
                Some(engine) => Annotate::new(batch).hints(engine).reuse_evals(reuses_evals).write(output, watcher),
                None => edits.add_to(Convert::new(batch)).write(output, watcher),
            }
        })
    }

    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        let run = self.run.take().map_or_else(|| self.start(py), Ok)?;
        self.run.insert(run).next(py)
    }

    /// The C interface carries only a message. So the monitor keeps the exception itself, and Ctrl-C is signalled again
    /// for when the library that reads the stream returns to Python.
    fn pass_on(&self, py: Python<'_>, error: PyErr) {
        let is_ctrl_c = error.is_instance_of::<PyKeyboardInterrupt>(py);
        // Should either step fail, the message still gets through.
        let _ = self.monitor.as_ref().map(|monitor| monitor.setattr(py, "failure", error.into_value(py)));
        if is_ctrl_c {
            let _ = py.import("_thread").and_then(|module| module.call_method0("interrupt_main"));
        }
    }
}

impl Iterator for Reader {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = |py: Python<'_>| {
            errors::guarded(|| self.next_batch(py)).map_err(|error| {
                let message = error.to_string().replace('\0', " ");
                self.pass_on(py, error);
                message
            })
        };
        let result = Python::try_attach(next).unwrap_or_else(|| Err("Python is shutting down".to_owned()));
        result.map_err(|message| ArrowError::ExternalError(message.into())).transpose()
    }
}

impl RecordBatchReader for Reader {
    fn schema(&self) -> SchemaRef {
        self.table.schema.clone()
    }
}
