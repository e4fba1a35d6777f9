//! The file that a game is saved in, called the *save*.
//!
//! It is plain PGN, which the user may edit at any time, for instance to add *notes*: comments, NAGs and variations.
//! Nothing of theirs is ever lost. If the next write cannot keep an edit, the file is first copied to a numbered name.

use std::{
    fmt,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{SaveError, Session, book::SessionBook, lock::SaveLock, record::SavedGame};

/// A file of more bytes than this is not read, since no game played by hand comes near it.
const LARGEST_SAVE: u64 = 4 << 20;

/// A version of the save that was copied because the next write would have lost some of it. It displays as a sentence
/// that the user should be shown.
///
/// ```
/// use pgnkit::{Level, Position, play::{SaveFile, Session, Settings}};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.pgn");
/// let session = Session::new(Settings::new(None, Level::Easy, 0), Position::default());
/// let (mut save, _) = SaveFile::begin(&path, &session)?;
/// std::fs::write(&path, "A shopping list")?;
/// assert!(save.store(&session)?[0].path().ends_with("game-1.pgn"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptCopy {
    path: PathBuf,
    cause: &'static str,
}

impl KeptCopy {
    /// Where the copy is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl fmt::Display for KeptCopy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, so that version is kept as {}.", self.cause, self.path.display())
    }
}

/// The save as this process last read or wrote it.
#[derive(Debug)]
struct KnownContents {
    bytes: Vec<u8>,
    game: SavedGame,
}

/// The PGN file that one [`Session`] is saved in. No other game can use the file until this is dropped.
///
/// Tags, comments and variations that the user adds to the file are kept, even during play.
///
/// ```
/// use pgnkit::{Level, Position, play::{SaveFile, Session, Settings}};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.pgn");
/// let mut session = Session::new(Settings::new(None, Level::Easy, 0), Position::default());
/// let (mut save, _) = SaveFile::begin(&path, &session)?;
/// session.play(session.parse_move("e4")?)?;
/// save.store(&session)?;
/// drop(save);
/// assert_eq!(SaveFile::resume(&path)?.1, session);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SaveFile {
    /// The path as the user gave it.
    path: PathBuf,
    /// The path with symbolic links followed, so that every name of one save has the same lock.
    target: PathBuf,
    _lock: Option<SaveLock>,
    known: KnownContents,
    /// A copy that has all of the user's notes, so that a second undo needs no second copy.
    copy_with_notes: Option<PathBuf>,
    kept_copies: Vec<KeptCopy>,
}

impl SaveFile {
    /// Opens the save at `path`, and returns it with the game that it holds.
    pub fn resume(path: impl Into<PathBuf>) -> Result<(SaveFile, Session), SaveError> {
        let path = path.into();
        // Checked before locking too, so that a mistyped name makes no folders.
        if contents(&path)?.is_none() {
            return Err(SaveError::Missing(path));
        }
        let (target, lock) = lock(&path)?;
        let bytes = contents(&path)?.ok_or_else(|| SaveError::Missing(path.clone()))?;
        let game = read(&bytes).map_err(|cause| SaveError::Damaged(path.clone(), cause))?;
        let mut session = game.session.clone();
        session.book.iter_mut().for_each(SessionBook::open);
        Ok((SaveFile::new(path, target, lock, KnownContents { bytes, game }), session))
    }

    /// Saves a new game at `path`. If an earlier one there has moves or edits, it is first copied, and the path of
    /// the copy is returned too. A file that is not a saved game is refused.
    pub fn begin(path: impl Into<PathBuf>, session: &Session) -> Result<(SaveFile, Option<PathBuf>), SaveError> {
        let path = path.into();
        // Checked before locking too, so that no lock file is made beside a device or a folder.
        contents(&path)?;
        let (target, lock) = lock(&path)?;
        let game = SavedGame::new(session);
        let mut save = SaveFile::new(path, target, lock, KnownContents { bytes: game.to_pgn().into_bytes(), game });
        let kept = save.begin_again(session)?;
        Ok((save, kept))
    }

    /// Goes on with a new game in the same file, such as a rematch. The earlier one is kept as by [`SaveFile::begin`].
    pub fn begin_again(&mut self, session: &Session) -> Result<Option<PathBuf>, SaveError> {
        let mut kept = None;
        if let Some(bytes) = contents(&self.path)?.filter(|bytes| !bytes.is_empty()) {
            let earlier = read(&bytes).map_err(|cause| SaveError::Damaged(self.path.clone(), cause))?.session;
            if !earlier.moves.is_empty() || bytes != SavedGame::new(&earlier).to_pgn().as_bytes() {
                kept = Some(self.keep_copy(&bytes)?);
            }
        }
        let game = SavedGame::new(session);
        let bytes = game.to_pgn().into_bytes();
        let temporary = self.temporary(&bytes).map_err(|cause| self.unusable(cause))?;
        temporary.persist(&self.target).map_err(|cause| self.unusable(cause.error))?;
        self.known = KnownContents { bytes, game };
        self.copy_with_notes = None;
        Ok(kept)
    }

    fn new(path: PathBuf, target: PathBuf, lock: Option<SaveLock>, known: KnownContents) -> SaveFile {
        SaveFile { path, target, _lock: lock, known, copy_with_notes: None, kept_copies: Vec::new() }
    }

    /// The path of the file, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every copy that [`SaveFile::store`] has reported so far, oldest first.
    pub fn kept_copies(&self) -> &[KeptCopy] {
        &self.kept_copies
    }

    fn unusable(&self, cause: io::Error) -> SaveError {
        SaveError::Unusable(self.path.clone(), cause)
    }

    /// Saves `session`, and returns the copies that this made necessary. The file is replaced in one step, so that a
    /// crash leaves either the old game or the new.
    pub fn store(&mut self, session: &Session) -> Result<&[KeptCopy], SaveError> {
        if session.start != self.known.game.session.start {
            return Err(SaveError::OtherGame(self.path.clone()));
        }
        let earlier_copies = self.kept_copies.len();
        loop {
            let found = contents(&self.path)?;
            let game = self.game_to_update(found.as_deref(), session)?.updated(session);
            let bytes = game.to_pgn().into_bytes();
            let temporary = self.temporary(&bytes).map_err(|cause| self.unusable(cause))?;
            // Writing the temporary file waits for the disk. If an editor has saved meanwhile, start again.
            if contents(&self.path)? == found {
                temporary.persist(&self.target).map_err(|cause| self.unusable(cause.error))?;
                self.known = KnownContents { bytes, game };
                return Ok(&self.kept_copies[earlier_copies..]);
            }
        }
    }

    /// The game whose tags and notes go into the next save, given the bytes that are `found` in the file. Keeps a
    /// copy of anything that will not get there.
    fn game_to_update(&mut self, found: Option<&[u8]>, session: &Session) -> Result<SavedGame, SaveError> {
        if let Some(found) = found.filter(|found| !found.is_empty() && *found != self.known.bytes) {
            match read(found) {
                Ok(game) if game.is_same_session(&self.known.game) => {
                    self.known = KnownContents { bytes: found.to_owned(), game };
                    self.copy_with_notes = None;
                }
                _ => {
                    let copy = self.keep_copy(found)?;
                    self.note_copy("The save was changed during play, and no longer fits this game", &copy);
                }
            }
        }
        let KnownContents { bytes, game } = &self.known;
        let game = game.clone();
        let cause = match () {
            _ if game.loses_notes_to(session) => "The moves taken back had notes",
            _ if game.has_foreign_result() => "The save had a result that this game has not reached",
            _ if str::from_utf8(bytes).is_err() => "The save was not in UTF-8, and was read as Windows-1252",
            _ if loses_escape_lines(bytes, &game) => "The save had lines that start with %",
            _ => return Ok(game),
        };
        let copy =
            self.copy_with_notes.clone().filter(|copy| copy.exists()).map_or_else(|| self.keep_copy(bytes), Ok)?;
        self.note_copy(cause, &copy);
        self.copy_with_notes = Some(copy);
        Ok(game)
    }

    fn note_copy(&mut self, cause: &'static str, copy: &Path) {
        self.kept_copies.push(KeptCopy { path: copy.to_owned(), cause });
    }

    /// Writes `bytes` beside the save, under the first free name such as `game-1.pgn`.
    fn keep_copy(&self, bytes: &[u8]) -> Result<PathBuf, SaveError> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut number = 0_u64;
        loop {
            number += 1;
            let path = self.path.with_file_name(format!("{stem}-{number}.pgn"));
            match File::create_new(&path).and_then(|mut file| self.fill(&mut file, bytes)) {
                Ok(()) => return Ok(path),
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(SaveError::Unusable(path, cause)),
            }
        }
    }

    /// A temporary file with `bytes`, ready to take the place of the save.
    fn temporary(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let folder = folder_of(&self.target);
        fs::create_dir_all(folder)?;
        let mut temporary =
            tempfile::Builder::new().prefix(".pgnkit-").make_in(folder, |path| File::create_new(path))?;
        self.fill(temporary.as_file_mut(), bytes)?;
        Ok(temporary)
    }

    /// Gives a new file its contents, and the permissions of the save.
    fn fill(&self, file: &mut File, bytes: &[u8]) -> io::Result<()> {
        // Some file systems have no permissions to set.
        let _ = self.target.metadata().and_then(|save| file.set_permissions(save.permissions()));
        file.write_all(bytes)?;
        file.sync_all()
    }
}

/// The file that `path` leads to, and the lock on it.
fn lock(path: &Path) -> Result<(PathBuf, Option<SaveLock>), SaveError> {
    let unusable = |cause| SaveError::Unusable(path.to_owned(), cause);
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(unusable)?;
    fs::create_dir_all(folder_of(&target)).map_err(unusable)?;
    match SaveLock::acquire(&target) {
        Ok(lock) => Ok((target, lock)),
        Err(TryLockError::WouldBlock) => Err(SaveError::InUse(path.to_owned())),
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new("."))
}

/// The bytes of the file, or `None` if there is no such file.
fn contents(path: &Path) -> Result<Option<Vec<u8>>, SaveError> {
    if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > LARGEST_SAVE) {
        return Err(SaveError::Damaged(path.to_owned(), "it is not a small file".to_owned()));
    }
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| SaveError::Unusable(path.to_owned(), cause)),
    }
}

/// Reads a save in UTF-8, or failing that in Windows-1252, which chess programs for Windows often write.
fn read(bytes: &[u8]) -> Result<SavedGame, String> {
    match str::from_utf8(bytes) {
        Ok(text) => SavedGame::read(text),
        Err(_) => SavedGame::read(&encoding_rs::WINDOWS_1252.decode(bytes).0),
    }
}

/// Whether `bytes` has lines that start with `%`, which PGN ignores and so are not written back. Such a line inside a
/// comment is kept, so the test is whether any `%` goes missing.
fn loses_escape_lines(bytes: &[u8], game: &SavedGame) -> bool {
    let count = |bytes: &[u8]| memchr::memchr_iter(b'%', bytes).count();
    count(game.to_pgn().as_bytes()) < count(bytes)
}
