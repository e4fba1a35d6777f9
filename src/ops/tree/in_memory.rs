//! The finished table of moves, for a tree that fits in memory.

use std::{hint::black_box, io};

use crate::analysis::opening_tree::{Entry, MoveTable, Word, unpack};

/// So many of a key's top bits choose its shard.
const SHARD_BITS: u32 = 8;
pub const SHARDS: usize = 1 << SHARD_BITS;
/// About how many words a look-up has to scan.
const WORDS_PER_BUCKET: usize = 4;

pub fn shard_of(key: u64) -> usize {
    (key >> (64 - SHARD_BITS)) as usize
}

/// A finished shard. Its keys are divided evenly among *buckets*, in order.
pub struct IndexedShard {
    entries: Vec<Word>,
    /// Where each bucket starts in `entries`, and then where the last one ends.
    starts: Vec<u32>,
}

pub fn bucket_of(key: u64, buckets: usize) -> usize {
    ((u128::from(key << SHARD_BITS) * buckets as u128) >> 64) as usize
}

impl IndexedShard {
    pub fn new(entries: Vec<Word>) -> IndexedShard {
        let buckets = entries.len() / WORDS_PER_BUCKET + 1;
        let mut starts = Vec::with_capacity(buckets + 1);
        let mut offset = 0;
        while let Some(word) = entries.get(offset) {
            starts.resize(bucket_of(word.key(), buckets) + 1, offset as u32);
            offset += word.entry_length();
        }
        starts.resize(buckets + 1, offset as u32);
        IndexedShard { entries, starts }
    }
}

pub struct TableInMemory(pub Vec<IndexedShard>);

impl TableInMemory {
    #[inline]
    fn bucket(&self, key: u64) -> &[Word] {
        let IndexedShard { entries, starts } = &self.0[shard_of(key)];
        let bucket = bucket_of(key, starts.len() - 1);
        &entries[starts[bucket] as usize..starts[bucket + 1] as usize]
    }
}

impl MoveTable for TableInMemory {
    fn read(&self, key: u64, found: &mut Vec<Entry>) -> io::Result<()> {
        found.extend(entries_of(key, self.bucket(key)));
        Ok(())
    }

    fn prefetch(&self, keys: &[u64]) {
        // Safe code has no prefetch instruction, but loads on which no branch depends overlap just as well.
        let ends =
            |bucket: &[Word]| bucket.first().zip(bucket.last()).map_or(0, |(first, last)| first.key() ^ last.key());
        black_box(keys.iter().fold(0, |all, &key| all ^ ends(self.bucket(key))));
    }
}

/// The entries for `key` among the packed `words`, which are in order.
pub fn entries_of(key: u64, mut words: &[Word]) -> impl Iterator<Item = Entry> {
    while let Some(word) = words.first().filter(|word| word.key() < key) {
        words = words.get(word.entry_length()..).unwrap_or_default();
    }
    unpack(words).take_while(move |entry| entry.key() == key)
}
