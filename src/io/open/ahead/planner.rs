//! Listing the frames of a run's files, in order and only as they are needed.

use std::{collections::VecDeque, fs::File, io, path::PathBuf, sync::Arc};

use zip::read::ZipFileEntry;

use super::{
    byte_shard::{Divider, TextPlace},
    file_range::bytes_at,
    frame::Frame,
    stream_starts,
};
use crate::io::{
    buffers::BUFFER_BYTES,
    inputs::{self, Input},
    open::{zip::sound_entries, zip_data::MemberData},
    sniff::{self, Compression, Wrapping},
};

/// Streams that are smaller than this are joined into one frame.
const LEAST_PACKED_BYTES: u64 = 64 << 10;

/// How far the end of a stream is looked for. A longer one unpacks to more than may wait in memory, so the rest of its
/// file is left as one frame.
const MOST_PACKED_BYTES: u64 = 8 << 20;

/// A smaller gzip file is not searched for members if other inputs follow it. Few have any, and the search takes time.
const SEARCHED_GZIP_BYTES: u64 = 64 << 20;

/// Which file a frame belongs to. The order is that of reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileKey {
    /// The input's place in the run.
    pub input: usize,
    /// A member's place in the list of a zip.
    pub member: Option<usize>,
}

/// What the reader of a file's frames must know.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileLayout {
    pub key: FileKey,
    /// Whether the frames take off a compression around the whole file.
    pub is_compressed: bool,
    /// Whether they give the rows of a Parquet table, as CSV.
    pub is_parquet: bool,
    /// If the frames are only a byte shard's part of the file: how many of their first bytes belong to the shard before.
    pub part_skip: Option<u64>,
}

pub struct Planner {
    /// The regular files that are still to come, each with its place in the run and its size.
    files: VecDeque<(usize, PathBuf, u64)>,
    /// The index and the count of the byte shard, if there is one.
    shard: Option<(u64, u64)>,
    current: Option<FilePlan>,
}

struct FilePlan {
    file: Arc<File>,
    layout: FileLayout,
    rest: Rest,
}

/// What is left of one file.
enum Rest {
    Range(RangePlan),
    Members(VecDeque<(usize, ZipFileEntry<'static>)>),
    #[cfg(feature = "parquet")]
    RowGroups(Box<dyn Iterator<Item = Frame> + Send>),
}

struct RangePlan {
    compression: Option<Compression>,
    is_searched: bool,
    /// `None` once the last frame has been given.
    next: Option<u64>,
    /// `None` is the end of the file.
    end: Option<TextPlace>,
    size: u64,
}

impl Planner {
    pub fn new<'a>(inputs: impl Iterator<Item = (usize, &'a Input)>, shard: Option<(u64, u64)>) -> Planner {
        let files = inputs.filter(|(_, input)| input.content.is_none() && !input.is_empty_folder);
        let files = files.filter_map(|(index, input)| Some((index, input.path.clone(), input.size?))).collect();
        Planner { files, shard, current: None }
    }

    /// The next frame that belongs to the file `wanted` or a later one. A file that cannot be opened has none, and is
    /// left to the reader that reports why. Any later failure takes the place of a frame.
    pub fn next(&mut self, wanted: FileKey) -> Option<(FileLayout, io::Result<Frame>)> {
        loop {
            if let Some(plan) = self.current.as_mut().filter(|plan| plan.layout.key.input >= wanted.input)
                && let Some(frame) = plan.next(wanted).transpose()
            {
                return Some((plan.layout, frame));
            }
            self.current = None;
            let (input, path, size) = self.files.pop_front()?;
            let Some(file) = (input >= wanted.input).then(|| File::open(&path).ok()).flatten() else { continue };
            let layout = FileLayout { key: FileKey { input, member: None }, ..FileLayout::default() };
            match self.plan(Arc::new(file), &path.display().to_string(), size, layout) {
                Ok(plan) => self.current = plan,
                Err(error) => return Some((layout, Err(error))),
            }
        }
    }

    fn plan(&self, file: Arc<File>, name: &str, size: u64, mut layout: FileLayout) -> io::Result<Option<FilePlan>> {
        // Some special files cannot be read by offset.
        let Ok(start) = bytes_at(&file, 0, sniff::TAR_BLOCK) else { return Ok(None) };
        let compression = match sniff::wrapping(&start, name) {
            None | Some(Wrapping::Tar) => None,
            Some(Wrapping::Compression(compression)) => Some(compression),
            Some(Wrapping::SevenZip) => return Ok(None),
            Some(Wrapping::Parquet) => return plan_row_groups(file, size, layout),
            Some(Wrapping::Zip) => {
                let members = sound_entries(&mut &*file).into_iter().enumerate().collect();
                return Ok(Some(FilePlan { file, layout, rest: Rest::Members(members) }));
            }
        };
        layout.is_compressed = compression.is_some();
        let is_small_gzip = compression == Some(Compression::Gzip) && size < SEARCHED_GZIP_BYTES;
        let is_searched = !is_small_gzip || self.files.is_empty();
        let mut range = RangePlan { compression, is_searched, next: Some(0), end: None, size };
        let divider = Divider { file: &file, size, compression };
        if let Some((index, count)) = self.shard
            && divider.can_divide(MOST_PACKED_BYTES)?
        {
            let start = divider.place_after(index, count)?;
            layout.part_skip = Some(start.unwrap_or_default().skip);
            range.next = Some(start.map_or(size, |start| start.frame));
            range.end = match start {
                Some(_) => divider.place_after(index + 1, count)?,
                None => Some(TextPlace { frame: size, skip: 0 }),
            };
        }
        Ok(Some(FilePlan { file, layout, rest: Rest::Range(range) }))
    }
}

impl FilePlan {
    fn next(&mut self, wanted: FileKey) -> io::Result<Option<Frame>> {
        let members = match &mut self.rest {
            Rest::Range(range) => return range.next(&self.file),
            Rest::Members(members) => members,
            #[cfg(feature = "parquet")]
            Rest::RowGroups(frames) => return Ok(frames.next()),
        };
        while let Some((index, entry)) = members.pop_front() {
            self.layout.key.member = Some(index);
            if let Some(frame) = (self.layout.key >= wanted).then(|| member_frame(&self.file, entry)).flatten() {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }
}

impl RangePlan {
    fn next(&mut self, file: &Arc<File>) -> io::Result<Option<Frame>> {
        let Some(start) = self.next.take() else { return Ok(None) };
        let last_end = self.end.map_or(u64::MAX, |end| end.frame);
        let limit = last_end.min(self.size);
        let Some(compression) = self.compression else {
            self.next = Some(start + BUFFER_BYTES as u64).filter(|&next| next < limit);
            return Ok(Some(Frame::plain(file, start, self.next.unwrap_or(last_end))));
        };
        // A byte shard's last game ends inside the next shard's first frame.
        if let Some(end) = self.end.filter(|end| start >= end.frame) {
            return Ok(Some(Frame::compressed(file, compression, start, u64::MAX, u64::MAX)?.up_to(end.skip)));
        }
        if self.is_searched {
            let limit = limit.min(start + MOST_PACKED_BYTES);
            self.next = stream_starts::next(file, compression, start, start + LEAST_PACKED_BYTES, limit)?;
        }
        self.next = self.next.or(self.end.map(|end| end.frame));
        Frame::compressed(file, compression, start, self.next.unwrap_or(u64::MAX), last_end).map(Some)
    }
}

/// The frame of a member that is named as a game file, and is stored or deflated as nearly all are.
fn member_frame(file: &Arc<File>, entry: ZipFileEntry<'static>) -> Option<Frame> {
    inputs::expectation(&entry.name().ok()?)?;
    if !MemberData::supports(&entry) {
        return None;
    }
    Some(Frame::zip_member(file, MemberData::locate(entry, &mut &**file).ok()?))
}

#[cfg(feature = "parquet")]
fn plan_row_groups(file: Arc<File>, size: u64, layout: FileLayout) -> io::Result<Option<FilePlan>> {
    let (own_file, mut offset) = (file.clone(), 0_u64);
    let frames = crate::io::open::parquet::ParquetFile::open(&file, size)?.parts().map(move |(text, size)| {
        let start = offset;
        offset = start.saturating_add(size);
        Frame::table_part(&own_file, Box::new(text), start, offset)
    });
    let layout = FileLayout { is_parquet: true, ..layout };
    Ok(Some(FilePlan { file, layout, rest: Rest::RowGroups(Box::new(frames)) }))
}

/// The reader that takes a file without frames says why this one cannot be read.
#[cfg(not(feature = "parquet"))]
fn plan_row_groups(_: Arc<File>, _: u64, _: FileLayout) -> io::Result<Option<FilePlan>> {
    Ok(None)
}
