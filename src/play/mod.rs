//! A game in progress, against the built-in engine (the *CPU*) or a friend. It has no screen: a front end shows a
//! [`Session`] and passes it the player's moves, and a [`SaveFile`] keeps it on disk.
//!
//! ```
//! use pgnkit::{Color, Level, Position, play::{Session, Settings}};
//!
//! let mut session = Session::new(Settings::new(Some(Color::White), Level::Easy, 1), Position::default());
//! session.play(session.parse_move("e4")?)?;
//! if let Some(reply) = session.cpu_move() {
//!     session.play(reply)?;
//! }
//! assert_eq!(session.moves().len(), 2);
//! # Ok::<(), pgnkit::play::PlayError>(())
//! ```

mod advice;
mod book;
mod coaching;
mod end;
mod error;
mod lock;
mod record;
mod save;
mod session;
mod settings;

pub use advice::MoveHint;
pub use end::GameEnd;
pub use error::{PlayError, SaveError};
pub use save::{KeptCopy, SaveFile};
pub use session::Session;
pub use settings::Settings;
