//! The opening book of a game. The save names its file, so a game must be able to go on when that has gone.

use std::path::{Path, PathBuf};

use super::Session;
use crate::engine::{Book, BookError};

#[derive(Clone, Debug)]
pub struct SessionBook {
    /// An absolute path, since the game may be resumed from another folder.
    pub path: PathBuf,
    /// What reading the file gave, once that has been tried.
    opened: Option<Result<Book, BookError>>,
}

impl SessionBook {
    /// The book that a save names. It is not yet read.
    pub fn named(path: &str) -> SessionBook {
        SessionBook { path: path.into(), opened: None }
    }

    pub fn open(&mut self) {
        self.opened = Some(Book::open(&self.path));
    }
}

/// A session equals the one that is read back from its save, which has only the path.
impl PartialEq for SessionBook {
    fn eq(&self, other: &SessionBook) -> bool {
        self.path == other.path
    }
}

impl Eq for SessionBook {}

impl Session {
    /// This game with a CPU that plays from `book` while that has a move, by chance in proportion to the weights. The save
    /// keeps the book's path, and [`SaveFile::resume`](super::SaveFile::resume) reads it again.
    pub fn with_book(self, book: Book) -> Session {
        let path = std::path::absolute(book.path()).unwrap_or_else(|_| book.path().to_owned());
        Session { book: Some(SessionBook { path, opened: Some(Ok(book)) }), ..self }
    }

    /// The CPU's book, if it has one that could be read.
    pub fn book(&self) -> Option<&Book> {
        self.book.as_ref()?.opened.as_ref()?.as_ref().ok()
    }

    /// Why the book of a resumed game could not be read, if so. The CPU then plays without it.
    pub fn book_error(&self) -> Option<&BookError> {
        self.book.as_ref()?.opened.as_ref()?.as_ref().err()
    }

    pub(super) fn book_path(&self) -> Option<&Path> {
        self.book.as_ref().map(|book| book.path.as_path())
    }
}
