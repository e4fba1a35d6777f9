//! The library's errors as Python's exceptions, which `pgnkit/errors.py` defines.

use std::{
    any::Any,
    error::Error as _,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
};

use pgnkit::{
    BatchError, ExportError, Rows, TreeError,
    ops::{Error, OutputError},
};
use pyo3::{exceptions::PyException, import_exception, prelude::*};

import_exception!(pgnkit.errors, ChessError);
import_exception!(pgnkit.errors, EngineError);
import_exception!(pgnkit.errors, InputError);
import_exception!(pgnkit.errors, InputNotFoundError);
import_exception!(pgnkit.errors, InternalError);
import_exception!(pgnkit.errors, OptionError);

mod python {
    pyo3::import_exception!(pgnkit.errors, OutputError);
}

/// What `work` gives. A panic becomes an ordinary exception, where PyO3's own would pass through `except Exception`.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(of_panic(&*panic)))
}

pub fn of_panic(panic: &(dyn Any + Send)) -> PyErr {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    InternalError::new_err(format!("this is a bug in pgnkit: {}", message.unwrap_or("it has panicked")))
}

pub fn of_operation(py: Python<'_>, error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Unreadable { first: cause, .. } | Error::Batch(cause) | Error::UnreadableOpenings(cause) => {
            of_batch(py, cause)
        }
        Error::Output(cause @ OutputError::Write { .. }) => {
            python::OutputError::new_err(cause.source().map_or(message.clone(), |it| format!("{message}: {it}")))
        }
        Error::Output(_) | Error::InputNotCarried { .. } => python::OutputError::new_err(message),
        Error::Engine(_) => EngineError::new_err(message),
        Error::Export(ExportError::UnknownColumn(_)) => {
            let [of_games, of_moves] = [Rows::Games, Rows::Moves].map(|rows| Vec::from_iter(rows.columns()).join(", "));
            OptionError::new_err(format!("{message}; games have {of_games} and tag:NAME, and moves also {of_moves}"))
        }
        Error::Export(ExportError::ColumnNeedsMoveRows(_)) => {
            OptionError::new_err(format!("{message} (rows=\"moves\")"))
        }
        Error::Export(ExportError::ColumnNeedsReview(_) | ExportError::ColumnNeedsReviewedMoves(_)) => {
            OptionError::new_err(format!("{message} (hints=True)"))
        }
        _ => OptionError::new_err(message),
    }
}

pub fn of_batch(py: Python<'_>, error: BatchError) -> PyErr {
    let message = error.to_string();
    match error {
        BatchError::Input { cause, .. } if cause.kind() == io::ErrorKind::NotFound => {
            InputNotFoundError::new_err(message)
        }
        BatchError::Input { cause, .. } => {
            // What a file object has raised is the cause of the exception, unless it is Ctrl-C or an exit.
            let cause = match cause.downcast::<PyErr>() {
                Ok(raised) if !raised.is_instance_of::<PyException>(py) => return raised,
                cause => cause.ok(),
            };
            let error = InputError::new_err(message);
            error.set_cause(py, cause);
            error
        }
        BatchError::UnknownEncoding { .. } => OptionError::new_err(message),
        _ => InternalError::new_err(message),
    }
}

pub fn of_tree(error: TreeError) -> PyErr {
    match error {
        TreeError::UnknownNode => ChessError::new_err("the move has been removed from its game"),
        _ => ChessError::new_err(error.to_string()),
    }
}
