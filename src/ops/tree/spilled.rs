//! The table of moves in a temporary file, for a tree that is larger than memory.

use std::io;

use super::in_memory::entries_of;
use crate::{
    analysis::opening_tree::{Entry, MoveTable, Word, unpack},
    io::sorter::{SortBuffer, SortRecord, Sorter, SpillFile},
};

const WORD_BYTES: usize = size_of::<Word>();
/// A look-up reads one *block* of about so many words. Smaller blocks are quicker, but need a larger index.
const BLOCK_WORDS: usize = 128;

fn to_bytes(words: &[Word], bytes: &mut Vec<u8>) {
    bytes.clear();
    words.iter().for_each(|word| bytes.extend(word.0.to_le_bytes()));
}

fn to_words(bytes: &[u8]) -> impl Iterator<Item = Word> {
    bytes.as_chunks().0.iter().map(|&word| Word(u128::from_le_bytes(word)))
}

/// Packed entries as records for a sorter. Each has its position's key as its id, so a position's records come together.
pub fn to_records(mut entries: &[Word]) -> SortBuffer {
    let (mut records, mut payload) = (SortBuffer::default(), Vec::new());
    while let Some(first) = entries.first() {
        let entry;
        (entry, entries) = entries.split_at(first.entry_length());
        to_bytes(entry, &mut payload);
        records.push(SortRecord { key: &[], id: first.key(), payload: &payload });
    }
    records
}

/// Adds up the entries of some positions. Gives them packed, with the first key and the offset of each block.
fn add_up(records: &[SortRecord<'_>]) -> (Vec<u8>, Vec<(u64, u64)>) {
    let (mut packed, mut blocks) = (Vec::new(), Vec::new());
    let (mut words, mut entries) = (Vec::new(), Vec::<Entry>::new());
    let mut block_end = 0;
    for position in records.chunk_by(|a, b| a.id == b.id) {
        if packed.len() >= block_end {
            blocks.push((position[0].id, (packed.len() * WORD_BYTES) as u64));
            block_end = packed.len() + BLOCK_WORDS;
        }
        words.clear();
        words.extend(position.iter().flat_map(|record| to_words(record.payload)));
        entries.clear();
        entries.extend(unpack(&words));
        entries.sort_unstable_by_key(Entry::code);
        for same in entries.chunk_by(|a, b| a.code() == b.code()) {
            let mut total = same[0];
            same[1..].iter().for_each(|entry| total.add(entry));
            total.pack(&mut packed);
        }
    }
    let mut bytes = Vec::with_capacity(packed.len() * WORD_BYTES);
    to_bytes(&packed, &mut bytes);
    (bytes, blocks)
}

#[derive(Default)]
pub struct SpilledTable {
    file: SpillFile,
    length: u64,
    /// The first key and the offset of each block. A position's entries are all in one.
    blocks: Vec<(u64, u64)>,
}

impl SpilledTable {
    /// The table of all that `sorter` has been given by way of [`to_records`].
    pub fn new(sorter: Sorter<'_>) -> io::Result<SpilledTable> {
        let mut table = SpilledTable::default();
        let append = |(bytes, blocks): (Vec<u8>, Vec<(u64, u64)>)| {
            let start = table.file.append(&bytes)?;
            table.length = start + bytes.len() as u64;
            table.blocks.extend(blocks.into_iter().map(|(key, offset)| (key, start + offset)));
            Ok(())
        };
        sorter.drain(|records| Ok(add_up(records)), append)?;
        Ok(table)
    }
}

impl MoveTable for SpilledTable {
    fn read(&self, key: u64, found: &mut Vec<Entry>) -> io::Result<()> {
        let next = self.blocks.partition_point(|&(first, _)| first <= key);
        let Some(&(_, start)) = self.blocks[..next].last() else { return Ok(()) };
        let end = self.blocks.get(next).map_or(self.length, |&(_, offset)| offset);
        let mut bytes = vec![0; (end - start) as usize];
        self.file.read(&mut bytes, start)?;
        found.extend(entries_of(key, &to_words(&bytes).collect::<Vec<_>>()));
        Ok(())
    }
}
