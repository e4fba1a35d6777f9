//! Running a job over many games, on every core and in bounded memory.
//!
//! A *chunk* is a piece of one file's text that holds only whole games. The calling thread cuts the input into chunks
//! (`feed`) and queues them (`work_queue`). A *worker* reads a chunk's games and gives each to the operation's *job*
//! (`worker`, `job`), on whichever thread is free (`scheduler`). The calling thread then takes the chunks' results in input order (`ordered_results`), so they are
//! the same for any number of threads. [`Batch`] holds a run's settings, and [`Games`] turns a run into an iterator.

mod batch;
mod callbacks;
mod cancellation;
mod delivery;
mod feed;
mod file_findings;
mod games;
mod job;
mod ordered_results;
mod scheduler;
mod work_queue;
mod worker;

pub use batch::Batch;
pub use callbacks::Event;
pub use cancellation::Cancellation;
pub use delivery::{Delivery, Progress};
pub use games::{Games, ReadError};
pub use job::{Job, MapJob, PendingGame, ValidateJob};
