//! Python's inputs as the library's sources.

use std::{
    io::{self, Read},
    path::PathBuf,
};

use pgnkit::Source;
use pyo3::{prelude::*, pybacked::PyBackedBytes};

use crate::errors::InputNotFoundError;

/// How much is asked of a file object at a time. Each call must wait for the GIL.
const READ_BYTES: usize = 1 << 20;

/// An input as `pgnkit/_inputs.py` has prepared it.
#[derive(FromPyObject)]
pub enum Input {
    Bytes(String, PyBackedBytes),
    /// A name, and a function that reads up to about so many bytes.
    Reader(String, Py<PyAny>),
    Path(PathBuf),
}

impl Input {
    pub fn source(self) -> PyResult<Source> {
        Ok(match self {
            Input::Bytes(name, bytes) => Source::bytes(&name, &*bytes),
            Input::Reader(name, read) => Source::reader(&name, FileObject { read, unread: io::Cursor::default() }),
            // A data frame library would hide the type of an exception from inside a stream, so this is raised early.
            Input::Path(path) if path.as_os_str() != "-" && matches!(path.try_exists(), Ok(false)) => {
                return Err(InputNotFoundError::new_err(format!(
                    "cannot read {}: there is no such file",
                    path.display()
                )));
            }
            Input::Path(path) => Source::path(path),
        })
    }
}

struct FileObject {
    read: Py<PyAny>,
    unread: io::Cursor<Vec<u8>>,
}

impl Read for FileObject {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let read = |py: Python<'_>| -> PyResult<Vec<u8>> {
                Ok(self.read.bind(py).call1((READ_BYTES,))?.extract::<PyBackedBytes>()?.to_vec())
            };
            let bytes = Python::try_attach(read).ok_or_else(|| io::Error::other("Python is shutting down"))?;
            self.unread = io::Cursor::new(bytes.map_err(io::Error::other)?);
        }
        self.unread.read(buffer)
    }
}
