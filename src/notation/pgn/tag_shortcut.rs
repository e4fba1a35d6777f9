//! Reading tags as programs write them. It is a shortcut only: whatever it reads, the grammar reads the same.

use fearless_simd::{Level, Simd, dispatch};

use super::{RawTag, Reader, Span, scan};

impl Reader<'_> {
    /// Reads up to `most` tags that are written `[Name "value"]`, a line each, with no inner quote. Stops at a second
    /// `Event`. False if it has read none.
    pub(super) fn common_tags(&mut self, most: usize, has_event: &mut bool) -> bool {
        let start = self.at;
        dispatch!(Level::new(), simd => self.common_tags_with(simd, most, has_event));
        self.at > start
    }

    #[inline(always)]
    fn common_tags_with(&mut self, simd: impl Simd, most: usize, has_event: &mut bool) -> Option<()> {
        let (bytes, mut at) = (self.text.as_bytes(), self.at);
        for _ in 0..most {
            let line = bytes[at..].first_chunk::<{ 2 * 64 + 4 }>().filter(|line| line[0] == b'[')?;
            // The end is found apart from the name, so that the next line need not wait for that.
            let stops = scan::quotes_and_line_ends(simd, line.first_chunk()?);
            let mut value_end = (stops & stops.wrapping_sub(1)).trailing_zeros() as usize;
            if value_end == 64 {
                value_end += scan::quotes_and_line_ends(simd, line[64..].first_chunk()?).trailing_zeros() as usize;
            }
            let name_end = 1 + scan::letters(simd, line[1..].first_chunk()?).trailing_ones() as usize;
            let value = name_end + 2;
            let line_end = match line[value_end.checked_sub(1)?..] {
                [b'\\', ..] => return None,
                [_, b'"', b']', b'\n', ..] => 1,
                [_, b'"', b']', b'\r', b'\n', ..] => 2,
                _ => return None,
            };
            let is_event = line[1] | 0x20 == b'e' && line[1..name_end].eq_ignore_ascii_case(b"Event");
            if name_end == 1 || line[name_end..value] != *b" \"" || is_event && std::mem::replace(has_event, true) {
                return None;
            }
            let (name, value) = (Span::new(at + 1, at + name_end), Span::new(at + value, at + value_end));
            self.records.tags.push(RawTag { name, value, is_regular: true });
            self.at = at + value_end + 2;
            at = self.at + line_end;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::notation::pgn::{Reader, Records, tag::loose_tag};

    #[test]
    fn the_shortcut_agrees_with_the_grammar() {
        let parts = ["a", " ", "\"", "]", "[", "\\", "é", "\n", "\r", "\"]\n", "0123456789012345678901234567"];
        let (mut random, mut read) = (fastrand::Rng::with_seed(4), 0);
        for _ in 0..20_000 {
            let value: String = (0..random.usize(..9)).map(|_| parts[random.usize(..parts.len())]).collect();
            let text = format!("[{} \"{value}\"]\n{:200}", "N".repeat(random.usize(..36)), "");
            let mut records = Records::default();
            let mut reader = Reader::new(&text, 0, &mut records);
            if reader.common_tags(1, &mut false) {
                let (end, loose) = (reader.at, loose_tag(&text, 0).unwrap());
                assert_eq!((records.tags[0], end), (loose.tag, loose.end), "{text:?}");
                read += 1;
            }
        }
        assert!(read > 1000);
    }
}
