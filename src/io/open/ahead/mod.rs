//! Reading and unpacking files on every thread, ahead of the one that takes their bytes in order.
//!
//! A *frame* is a part of a file that can be unpacked on its own: a range of a plain file, some whole streams of a zstd,
//! gzip or bzip2 file, a member of a zip, a row group of a Parquet table, or else a whole compressed file. `planner` lists the frames of a run. Any thread
//! may unpack the next buffer of a frame, and the buffers wait here for their turn. What has no frames, such as a pipe
//! or a 7z archive, is read by the calling thread alone.

mod byte_shard;
mod file_range;
mod frame;
mod planner;
mod stream_starts;

use std::{
    collections::VecDeque,
    io,
    sync::{Mutex, MutexGuard},
};

#[cfg(feature = "parquet")]
pub use self::file_range::{FileRange, bytes_at};
pub use self::planner::{FileKey, FileLayout};
use self::{
    frame::{Frame, Portion},
    planner::Planner,
};
use super::meter::Meter;
use crate::{
    io::{
        buffers::{BUFFER_BYTES, Buffers, Next, Rope, Spares},
        inputs::Input,
    },
    threads::{locked, timing},
};

/// The memory for each job's share of waiting buffers and decoders. A frame of a Lichess dump unpacks to 32 MiB.
const BYTES_PER_JOB: usize = 32 << 20;

/// How many frames each job may have under way or waiting.
const FRAMES_PER_JOB: usize = 4;

/// Each frame may hold a file open, and systems allow few of those.
const MOST_FRAMES: usize = 192;

/// Which frames a thread is willing to work on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Only the first, and only if little of it is ready. Everything else waits for that one.
    Urgent,
    /// The earliest that is free, as far as memory allows.
    Any,
}

/// How the calling thread shares the work with the others.
pub trait Helpers {
    /// Tells them that there may be more to do.
    fn wake(&self);
    /// Does some other work, or else sleeps until another thread has done some. It fails if one has panicked.
    fn work_or_wait(&self) -> io::Result<()>;
}

pub struct ReadAhead {
    planner: Mutex<Planner>,
    frames: Mutex<FrameQueue>,
    spares: Spares,
    jobs: usize,
}

#[derive(Default)]
struct FrameQueue {
    /// In reading order.
    slots: VecDeque<FrameSlot>,
    /// How many slots have left the queue. A slot's number is this plus its index.
    passed: usize,
    /// The file that is being read. Those before it are no longer wanted.
    wanted: FileKey,
    is_fully_planned: bool,
}

struct FrameSlot {
    layout: FileLayout,
    start: u64,
    /// `None` while a thread works on it, and once it has ended.
    frame: Option<Frame>,
    /// What its decoder holds, from when it is started until it ends.
    decoder_bytes: usize,
    ready: VecDeque<Portion>,
}

impl FrameQueue {
    fn pass_first(&mut self) {
        self.passed += usize::from(self.slots.pop_front().is_some());
    }

    fn pass_while(&mut self, is_unwanted: impl Fn(&FrameSlot) -> bool) {
        while self.slots.front().is_some_and(&is_unwanted) {
            self.pass_first();
        }
    }

    /// Takes the frame at `index` to work on it, and gives its slot's number too.
    fn take(&mut self, index: usize) -> Option<(usize, Frame)> {
        let slot = &mut self.slots[index];
        let frame = slot.frame.take()?;
        slot.decoder_bytes = frame.memory;
        Some((self.passed + index, frame))
    }
}

impl ReadAhead {
    /// Reads the regular files among `inputs`, each with its place in the run. `shard` is a byte shard's index and count.
    pub fn new<'a>(
        inputs: impl Iterator<Item = (usize, &'a Input)>,
        shard: Option<(u64, u64)>,
        jobs: usize,
    ) -> ReadAhead {
        let planner = Mutex::new(Planner::new(inputs, shard));
        ReadAhead { planner, frames: Mutex::default(), spares: Spares::default(), jobs }
    }

    /// Unpacks one buffer. False if there is none to unpack for now.
    pub fn work(&self, need: Need) -> bool {
        let Some((number, mut frame)) = self.claim(need) else { return false };
        let (portion, frame) = timing::shared(|| {
            let portion = frame.next_portion(&self.spares);
            let unfinished = portion.end.is_none().then_some(frame);
            (portion, unfinished)
        });
        let mut frames = locked(&self.frames);
        if let Some(slot) = number.checked_sub(frames.passed).and_then(|index| frames.slots.get_mut(index)) {
            slot.decoder_bytes = frame.as_ref().map_or(0, |frame| frame.memory);
            slot.frame = frame;
            slot.ready.push_back(portion);
        }
        true
    }

    fn claim(&self, need: Need) -> Option<(usize, Frame)> {
        loop {
            let mut frames = locked(&self.frames);
            if let Some(first) = frames.slots.front() {
                // The first frame is exempt from the limit on memory, which later ones may have used up.
                if first.frame.is_some() && first.ready.len() <= self.jobs {
                    return frames.take(0);
                }
                if need == Need::Urgent {
                    return None;
                }
                let held = frames.slots.iter().map(|slot| slot.decoder_bytes + slot.ready.len() * BUFFER_BYTES);
                let room = self.jobs.saturating_mul(BYTES_PER_JOB).checked_sub(held.fold(0, usize::saturating_add))?;
                let free = frames.slots.iter().enumerate().find_map(|(index, slot)| {
                    slot.frame.as_ref().map(|frame| (index, frame.memory - slot.decoder_bytes))
                });
                if let Some((index, further_bytes)) = free {
                    return if further_bytes < room { frames.take(index) } else { None };
                }
            }
            if frames.is_fully_planned || frames.slots.len() >= (self.jobs * FRAMES_PER_JOB).min(MOST_FRAMES) {
                return None;
            }
            drop(frames);
            self.plan(locked(&self.planner));
        }
    }

    /// Adds the next frame to the queue. The planner stays locked until it is there, which keeps the frames in order.
    fn plan(&self, mut planner: MutexGuard<'_, Planner>) {
        let wanted = locked(&self.frames).wanted;
        let planned = planner.next(wanted);
        let mut frames = locked(&self.frames);
        let Some((layout, frame)) = planned else {
            frames.is_fully_planned = true;
            return;
        };
        let mut slot = FrameSlot { layout, start: u64::MAX, frame: None, decoder_bytes: 0, ready: VecDeque::new() };
        match frame {
            Ok(frame) => {
                slot.start = frame.start;
                slot.frame = Some(frame);
            }
            Err(error) => {
                slot.ready.push_back(Portion { bytes: Rope::default(), packed_bytes: 0, end: Some(Err(error)) })
            }
        }
        frames.slots.push_back(slot);
    }

    /// The bytes of the file `key`, if it has frames. Files must be asked for in order.
    pub(super) fn open<'a>(
        &'a self,
        key: FileKey,
        helpers: &'a dyn Helpers,
        meter: &'a Meter<'a>,
    ) -> Option<FrameBuffers<'a>> {
        loop {
            let mut frames = locked(&self.frames);
            frames.wanted = key;
            frames.pass_while(|slot| slot.layout.key < key);
            if frames.is_fully_planned || !frames.slots.is_empty() {
                let layout = frames.slots.front().map(|slot| slot.layout).filter(|layout| layout.key == key)?;
                let skip = layout.part_skip.unwrap_or(0);
                return Some(FrameBuffers { ahead: self, helpers, meter, layout, position: 0, skip, failure: None });
            }
            drop(frames);
            self.plan(locked(&self.planner));
        }
    }
}

/// The bytes of one file's frames, in order.
pub struct FrameBuffers<'a> {
    ahead: &'a ReadAhead,
    helpers: &'a dyn Helpers,
    meter: &'a Meter<'a>,
    pub layout: FileLayout,
    /// The offset in the file at which the last frame has ended.
    position: u64,
    /// How many more bytes are to be dropped.
    skip: u64,
    /// The error that follows the bytes which were given last.
    failure: Option<io::Error>,
}

impl FrameBuffers<'_> {
    /// The next portion, or `None` at the end of the file.
    fn next_portion(&mut self) -> io::Result<Option<Portion>> {
        let key = self.layout.key;
        loop {
            let mut frames = locked(&self.ahead.frames);
            // A frame that starts inside the last one was a wrong guess.
            frames.pass_while(|slot| slot.layout.key == key && slot.start < self.position);
            if frames.slots.front().map_or(frames.is_fully_planned, |slot| slot.layout.key != key) {
                return Ok(None);
            }
            if let Some(portion) = frames.slots.front_mut().and_then(|slot| slot.ready.pop_front()) {
                if portion.end.is_some() {
                    frames.pass_first();
                }
                return Ok(Some(portion));
            }
            let is_empty = frames.slots.is_empty();
            drop(frames);
            if is_empty {
                self.ahead.plan(locked(&self.ahead.planner));
            } else if !self.ahead.work(Need::Urgent) {
                self.helpers.work_or_wait()?;
            }
        }
    }
}

impl Buffers for FrameBuffers<'_> {
    fn next(&mut self) -> io::Result<Next> {
        loop {
            if let Some(failure) = self.failure.take() {
                return Err(failure);
            }
            let Some(Portion { mut bytes, packed_bytes, end }) = self.next_portion()? else { return Ok(Next::End) };
            match end {
                Some(Ok(position)) => self.position = position,
                Some(Err(failure)) => self.failure = Some(failure),
                None => {}
            }
            self.meter.count_packed(packed_bytes);
            self.skip -= bytes.take_front(self.skip.try_into().unwrap_or(usize::MAX)).len() as u64;
            // An input of one small file is over before another thread could have started.
            if bytes.len() >= BUFFER_BYTES / 2 {
                self.helpers.wake();
            }
            if !bytes.is_empty() {
                return Ok(Next::Bytes(bytes));
            }
        }
    }
}
