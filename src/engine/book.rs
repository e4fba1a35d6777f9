//! Reading an opening book in the Polyglot format.
//!
//! A book is a list of 16-byte entries in the order of their positions' keys. Each has the key in eight bytes, a move and
//! its weight in two each, and four that only engines which learn use.

use std::{
    cmp::Reverse,
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use fastrand::Rng;

use crate::rules::{Move, Position};

const ENTRY_BYTES: usize = 16;

/// An opening book in the Polyglot format (`.bin`). It is held in memory, which its clones share.
///
/// ```
/// use pgnkit::{Batch, Book, Position, ops::{Tree, TreeFormat}};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("book.bin");
/// Tree::new(Batch::new(["testdata/sample.pgn"])).format(TreeFormat::Polyglot).write(&path, &mut ())?;
/// let start = Position::default();
/// assert_eq!(Book::open(&path)?.moves(&start)[0].0, start.parse_move("e4")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Book {
    path: PathBuf,
    bytes: Arc<Vec<u8>>,
}

/// Why a file cannot be used as a [`Book`]. It displays as a sentence that names the file and the cause.
///
/// ```
/// assert!(pgnkit::Book::open("testdata/sample.pgn").unwrap_err().to_string().contains("no Polyglot book"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot use the book {}: {cause}", path.display())]
pub struct BookError {
    path: PathBuf,
    cause: String,
}

impl BookError {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn key_of(entry: &[u8; ENTRY_BYTES]) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

impl Book {
    /// Reads the book at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Book, BookError> {
        let path = path.as_ref().to_owned();
        let refusal = |cause: String| BookError { path: path.clone(), cause };
        // A device could be read for ever.
        if !path.metadata().map_err(|cause| refusal(cause.to_string()))?.is_file() {
            return Err(refusal("it is not a regular file".to_owned()));
        }
        let bytes = fs::read(&path).map_err(|cause| refusal(cause.to_string()))?;
        // The format has no header, so its length and its order are all that can tell another kind of file.
        let cause = match bytes.as_chunks::<ENTRY_BYTES>() {
            ([], []) => "it is empty",
            (_, [_, ..]) => {
                "it is cut short, compressed or no Polyglot book, since its length is no multiple of 16 bytes"
            }
            (entries, _) if !entries.is_sorted_by_key(key_of) => {
                "it is no Polyglot book, since its keys are not in order"
            }
            _ => return Ok(Book { path, bytes: Arc::new(bytes) }),
        };
        Err(refusal(cause.to_owned()))
    }

    /// The file that it was read from, as that was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The book's moves in `position` with their weights, the heaviest first. A move that is not legal is left out, and so
    /// is one of weight 0, by which a book says that it must not be played.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let (entries, key) = (self.bytes.as_chunks::<ENTRY_BYTES>().0, position.polyglot_key());
        let first = entries.partition_point(|entry| key_of(entry) < key);
        let mut moves: Vec<(Move, u16)> = Vec::new();
        for entry in entries[first..].iter().take_while(|entry| key_of(entry) == key) {
            let [code, weight] = [8, 10].map(|offset| u16::from_be_bytes([entry[offset], entry[offset + 1]]));
            let Some(mv) = position.move_of_polyglot_code(code).filter(|mv| weight > 0 && !mv.is_null()) else {
                continue;
            };
            // Books that have been joined may list a move twice.
            match moves.iter_mut().find(|(own, _)| *own == mv) {
                Some((_, total)) => *total = total.saturating_add(weight),
                None => moves.push((mv, weight)),
            }
        }
        moves.sort_by_key(|&(_, weight)| Reverse(weight));
        moves
    }

    /// One of the moves in `position` that `is_allowed`, with chances in proportion to their weights. It depends only on
    /// `seed` and the position.
    pub(crate) fn choose(&self, position: &Position, seed: u64, is_allowed: impl Fn(Move) -> bool) -> Option<Move> {
        let mut moves = self.moves(position);
        moves.retain(|&(mv, _)| is_allowed(mv));
        let total: u32 = moves.iter().map(|&(_, weight)| u32::from(weight)).sum();
        let mut lot = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ position.polyglot_key()).u32(..total.max(1));
        let is_drawn = |&(_, weight): &(Move, u16)| lot.checked_sub(weight.into()).map(|rest| lot = rest).is_none();
        moves.into_iter().find(is_drawn).map(|(mv, _)| mv)
    }
}

/// Shows the path, where a derived `Debug` would show every byte.
impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Book").field(&self.path).finish()
    }
}
