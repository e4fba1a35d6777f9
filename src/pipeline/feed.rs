//! The calling thread's part of a run: turning the inputs into chunks, and taking their results in order.

use std::{
    cell::Cell,
    collections::VecDeque,
    io,
    sync::{Arc, OnceLock, mpsc::Receiver},
};

use super::{
    Batch, Delivery, Progress,
    delivery::{Halt, Sink, deliver},
    ordered_results::{Finished, OrderedResults},
    worker::{ChunkResult, ChunkTask, Origin},
};
use crate::{
    analysis::criteria::Shard,
    formats::{InputFormat, Syntax, has_tags},
    game::{Code, Location, Report, Summary},
    io::{
        BatchError, Content,
        chunks::{Chunk, Chunks, NextChunk},
        decode::{self, Decoder},
        inputs::{Expectation, Input, STANDARD_INPUT},
        open::{
            self, Prefetched, Stream, TableOrigin, Visitor,
            ahead::{Helpers, ReadAhead},
        },
        sniff,
    },
    notation::pgn::starts_with_tag,
};

const MANY_FINDINGS: usize = 500;

/// How the feed gets its chunks worked on.
pub trait Workers<T>: Helpers {
    /// Queues a chunk, and gives where its result will arrive. One that `is_urgent` goes before the others.
    fn start(&self, task: ChunkTask, is_urgent: bool) -> Receiver<ChunkResult<T>>;
}

/// Reads all of `inputs`, and hands the results to `sink` until it says to stop. Reading waits while more than
/// `most_bytes` of chunks are queued or in work.
pub fn feed<T>(
    batch: &Batch,
    inputs: Vec<Result<Input, BatchError>>,
    sink: &mut Sink<'_, T>,
    workers: &dyn Workers<T>,
    ahead: &ReadAhead,
    most_bytes: usize,
) -> Result<Summary, BatchError> {
    let bytes_read = Cell::new(0);
    let mut feed = Feed {
        batch,
        workers,
        most_bytes,
        has_many_findings: true,
        results: OrderedResults::new(sink, &batch.allowed),
        queue: VecDeque::new(),
        bytes_in_flight: 0,
        accepted: 0,
        progress: Progress {
            total_bytes: inputs.iter().flatten().map(|input| input.size).sum(),
            ..Progress::default()
        },
        queued_offset: 0,
        bytes_read: &bytes_read,
    };
    match feed.read_all(inputs, ahead) {
        Err(Halt::Failed(error)) => return Err(error),
        Err(Halt::Asked) => {}
        Ok(()) | Err(Halt::LimitReached) => {
            let _ = deliver(feed.results.sink, Delivery::Progress(Progress { is_complete: true, ..feed.progress }));
        }
    }
    Ok(feed.results.summary)
}

/// What the chunks of one file have in common.
struct OpenFile {
    name: Arc<str>,
    syntax: Syntax,
    /// See [`ChunkTask::shard`].
    shard: Option<Shard>,
    /// The origin of its next chunk.
    origin: Arc<OnceLock<Origin>>,
}

impl OpenFile {
    fn new(name: &str, syntax: Syntax, shard: Option<Shard>, location: Location) -> OpenFile {
        OpenFile { name: name.into(), syntax, shard, origin: Arc::new(Origin { location, games: 0 }.into()) }
    }
}

/// Something that waits for its turn to be handed over.
struct Queued<T> {
    state: QueuedState<T>,
    /// Its share of the bytes in flight.
    bytes: usize,
    /// The input offset, in bytes, that the progress bar moves to once it is handed over.
    offset: u64,
}

enum QueuedState<T> {
    Ready(Box<Finished<T>>),
    /// Under a limit the task is kept, since it must be done again if it has chosen games past that limit.
    Running(Receiver<ChunkResult<T>>, Option<Box<ChunkTask>>),
}

struct Feed<'a, 'sink, T> {
    batch: &'a Batch,
    workers: &'a dyn Workers<T>,
    most_bytes: usize,
    /// Whether the last chunk had so many findings that they take more memory than its text.
    has_many_findings: bool,
    results: OrderedResults<'a, 'sink, T>,
    /// In input order.
    queue: VecDeque<Queued<T>>,
    bytes_in_flight: usize,
    /// See [`Visitor::accepted`].
    accepted: u64,
    progress: Progress,
    /// The input offset, in bytes, at which the last queued chunk ends.
    queued_offset: u64,
    /// How many bytes have been read of all inputs. Reading runs ahead of what has been cut into chunks.
    bytes_read: &'a Cell<u64>,
}

impl<T> Feed<'_, '_, T> {
    fn read_all(&mut self, inputs: Vec<Result<Input, BatchError>>, ahead: &ReadAhead) -> Result<(), Halt> {
        for (index, input) in inputs.into_iter().enumerate() {
            match input {
                Ok(Input { path, content: Some(Content::Moves { fen, moves }), .. }) => {
                    let shard = self.batch.selection.byte_shard;
                    let mut file = OpenFile::new(&path.to_string_lossy(), Syntax::Moves(fen), shard, Location::START);
                    self.start(&mut file, Chunk { end: moves.len(), text: moves.into(), ..Chunk::default() })?;
                }
                Ok(input) => {
                    // A pipe may take long to give its first byte, and what came before it should not wait for that.
                    if input.size.is_none() {
                        self.hand_over(0)?;
                    }
                    let prefetched = Prefetched { ahead, helpers: self.workers, input: index };
                    open::visit(&input, Some(prefetched), self.bytes_read, self)?;
                }
                Err(error) => self.announce(Finished::Unreadable(error))?,
            }
        }
        self.hand_over(0)
    }

    /// Queues something that needs no worker, behind the chunks that come before it.
    fn announce(&mut self, finished: Finished<T>) -> Result<(), Halt> {
        self.enqueue(QueuedState::Ready(Box::new(finished)), 1)
    }

    /// How many more games may be chosen, going by the chunks that have been handed over.
    fn games_wanted(&self) -> u64 {
        self.batch.selection.limit.map_or(u64::MAX, |limit| limit - self.results.summary.games)
    }

    /// Queues the next chunk of `file`.
    fn start(&mut self, file: &mut OpenFile, chunk: Chunk) -> Result<(), Halt> {
        // Even a tiny file's chunk holds some memory.
        let bytes = chunk.end.max(self.batch.chunk_bytes / 16).max(1);
        let origin = std::mem::take(&mut file.origin);
        let task = ChunkTask {
            file: file.name.clone(),
            syntax: file.syntax.clone(),
            chunk,
            origin,
            next_origin: file.origin.clone(),
            games_wanted: self.games_wanted(),
            shard: file.shard,
        };
        let kept = self.batch.selection.limit.map(|_| Box::new(task.clone()));
        self.enqueue(QueuedState::Running(self.workers.start(task, false), kept), bytes)
    }

    fn enqueue(&mut self, state: QueuedState<T>, bytes: usize) -> Result<(), Halt> {
        self.queue.push_back(Queued { state, bytes, offset: self.queued_offset });
        self.bytes_in_flight += bytes;
        self.hand_over(if self.has_many_findings { self.most_bytes / 4 } else { self.most_bytes })
    }

    /// Hands over what is ready, and waits for more until at most `most_bytes` are in flight.
    fn hand_over(&mut self, most_bytes: usize) -> Result<(), Halt> {
        while let Some(Queued { state, bytes, offset }) = self.queue.pop_front() {
            let finished = match state {
                QueuedState::Ready(finished) => *finished,
                QueuedState::Running(receiver, task) => match receiver.try_recv() {
                    Ok(result) => Finished::Chunk(self.within_limit(result, task)?),
                    Err(_) if self.bytes_in_flight > most_bytes => {
                        Finished::Chunk(self.within_limit(self.wait_for(&receiver)?, task)?)
                    }
                    Err(_) => {
                        self.queue.push_front(Queued { state: QueuedState::Running(receiver, task), bytes, offset });
                        break;
                    }
                },
            };
            // A chunk that was cut short by a cancellation must not pass for whole.
            self.batch.cancellation.check().map_err(Halt::Failed)?;
            let is_chunk = matches!(finished, Finished::Chunk(_));
            if let Finished::Chunk(result) = &finished {
                self.has_many_findings = result.reports.len() > MANY_FINDINGS;
            }
            self.bytes_in_flight -= bytes;
            self.results.take(finished)?;
            self.progress.bytes = self.progress.bytes.max(offset);
            self.progress.games = self.results.summary.games;
            deliver(self.results.sink, Delivery::Progress(self.progress))?;
            if is_chunk && self.games_wanted() == 0 {
                self.results.summary.leaves_out = true;
                return Err(Halt::LimitReached);
            }
        }
        Ok(())
    }

    /// `result`, unless the limit falls inside its chunk and it may have gone past it. The chunk is then done again.
    fn within_limit(&self, result: ChunkResult<T>, task: Option<Box<ChunkTask>>) -> Result<ChunkResult<T>, Halt> {
        let games_wanted = self.games_wanted();
        match task.filter(|task| result.summary.games >= games_wanted && task.games_wanted > games_wanted) {
            Some(task) => self.wait_for(&self.workers.start(ChunkTask { games_wanted, ..*task }, true)),
            None => Ok(result),
        }
    }

    /// Waits for a chunk's result, and does other work meanwhile.
    fn wait_for(&self, receiver: &Receiver<ChunkResult<T>>) -> Result<ChunkResult<T>, Halt> {
        loop {
            if let Ok(result) = receiver.try_recv() {
                return Ok(result);
            }
            self.workers.work_or_wait().map_err(|cause| Halt::Failed(BatchError::Threads { cause }))?;
        }
    }

    fn read_chunks(&mut self, file: &mut OpenFile, chunks: &mut Chunks<'_>) -> Result<(), Halt> {
        let file_start = self.queued_offset;
        loop {
            let next = chunks.next(&file.syntax);
            // Packed bytes cannot be matched to a chunk exactly, so its share of the text stands in.
            self.queued_offset =
                file_start + (self.bytes_read.get().saturating_sub(file_start) as f64 * chunks.share_cut()) as u64;
            match next {
                NextChunk::Chunk(chunk) => self.start(file, chunk)?,
                NextChunk::Pause(chunk) => {
                    chunk.map_or(Ok(()), |chunk| self.start(file, chunk))?;
                    self.hand_over(0)?;
                }
                NextChunk::End => return Ok(()),
            }
        }
    }

    /// How to read the text that starts with `head`, or why not to.
    fn syntax(&self, head: &str, expectation: Expectation, table: Option<TableOrigin>) -> Result<Syntax, &'static str> {
        if let Some(origin) = table {
            // No spreadsheet opens Parquet, so its cells have no guards to take off.
            return Syntax::detect(
                head,
                Some(InputFormat::Csv),
                self.batch.raw_cells || origin == TableOrigin::Parquet,
            );
        }
        if self.batch.format.is_none()
            && !starts_with_tag(head)
            && sniff::is_binary(head)
            && !head.contains("[Event \"")
        {
            return Err("it is binary data, not text");
        }
        match Syntax::detect(head, self.batch.format, self.batch.raw_cells)? {
            Syntax::Pgn if expectation == Expectation::Maybe && !has_tags(head) => Err("it has no tags"),
            syntax => Ok(syntax),
        }
    }
}

impl<T> Visitor for Feed<'_, '_, T> {
    type Stop = Halt;

    fn stream(&mut self, stream: Stream<'_>) -> Result<(), Halt> {
        let Stream { name, expectation, table, is_part, start, bytes } = stream;
        // A part is known to be PGN with tags, though it may be empty.
        let expectation = if is_part { Expectation::Games } else { expectation };
        let foreign = sniff::foreign_kind(&start, name).filter(|_| decode::utf_16(&start).is_none());
        let encoding = self.batch.encoding.filter(|_| table.is_none());
        let mut chunks = Chunks::new(Decoder::new(bytes, &start, encoding), self.batch.chunk_bytes);
        let syntax = match foreign.map_or_else(|| self.syntax(chunks.head(), expectation, table), Err) {
            Ok(syntax) => syntax,
            Err(cause) => {
                return match (chunks.take_failure(), chunks.damage()) {
                    (Some(failure), _) => self.unreadable(name, failure),
                    (None, Some(damage)) => self.cut_off(name, damage),
                    _ if expectation == Expectation::Games => self.no_games(name, cause),
                    _ => Ok(()),
                };
            }
        };
        self.accepted += 1;
        let looks =
            if syntax.preamble() > 0 { "the table has a header but no rows" } else { sniff::describe(chunks.head()) };
        let location = chunks.skip(syntax.preamble());
        let mut file = match self.batch.selection.byte_shard {
            Some(Shard { number, count }) if is_part => {
                OpenFile::new(&format!("{name}#{number}of{count}"), syntax, None, location)
            }
            shard => OpenFile::new(name, syntax, shard, location),
        };
        self.results.summary.leaves_out |= is_part;
        self.read_chunks(&mut file, &mut chunks)?;
        let failure = chunks.take_failure();
        // An empty pipe or part is no fault, and a file that was not read to its end may yet have games.
        let is_excused = failure.is_some() || is_part || name == STANDARD_INPUT && looks == sniff::EMPTY;
        self.announce(Finished::File { name: file.name, no_games: (!is_excused).then_some(looks) })?;
        failure.map_or(Ok(()), |failure| self.unreadable(name, failure))
    }

    fn no_games(&mut self, name: &str, cause: &'static str) -> Result<(), Halt> {
        self.accepted += 1;
        self.announce(Finished::File { name: name.into(), no_games: Some(cause) })
    }

    fn cut_off(&mut self, name: &str, cause: String) -> Result<(), Halt> {
        self.accepted += 1;
        self.announce(Finished::Report(Box::new(Report::about_file(
            &name.into(),
            Code::Truncated,
            Location::START,
            cause,
        ))))
    }

    fn unreadable(&mut self, name: &str, cause: io::Error) -> Result<(), Halt> {
        self.accepted += 1;
        self.announce(Finished::Unreadable(BatchError::Input { name: name.to_owned(), cause }))
    }

    fn accepted(&self) -> u64 {
        self.accepted
    }
}
