//! Passing over movetext that cannot end its game, without reading its words.

use fearless_simd::{Level, Simd, dispatch};

use super::{LOOKAHEAD, scan};

/// Each bit says whether an odd number of `bits` are set up to and including it.
#[inline(always)]
fn parity(bits: u32) -> u32 {
    [1, 2, 4, 8, 16].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

/// From `start`, the end of a word in a game that has tags: a later place where words can be read from just as well.
///
/// Letters, digits and simple comments are passed. Every result has some other character, and prose can end a game
/// only after a blank line or a drawn rule.
pub fn skim(bytes: &[u8], start: usize) -> usize {
    dispatch!(Level::new(), simd => skim_with(simd, bytes, start))
}

#[inline(always)]
fn skim_with(simd: impl Simd, bytes: &[u8], start: usize) -> usize {
    let (mut at, mut in_comment, mut comment_start) = (start, false, start);
    let stop = loop {
        let Some(block) = bytes[at..].first_chunk::<33>() else { break at };
        let (Some(here), Some(next)) = (block.first_chunk::<32>(), block.last_chunk::<32>()) else { break at };
        let (opens, closes) = (scan::equal(simd, here, b'{'), scan::equal(simd, here, b'}'));
        let inside = parity(opens | closes) ^ u32::from(in_comment).wrapping_neg();
        let mut doubtful = !(inside | closes | scan::plain(simd, here)) | opens & !inside | closes & inside;
        if doubtful != 0 {
            doubtful &= !(scan::equal(simd, here, b'\n') & scan::word_starts(simd, next)
                | scan::equal(simd, here, b'\r') & scan::equal(simd, next, b'\n'));
        }
        if doubtful != 0 {
            let before = (1 << doubtful.trailing_zeros()) - 1;
            in_comment ^= ((opens | closes) & before).count_ones() % 2 == 1;
            comment_start = (opens & before).checked_ilog2().map_or(comment_start, |open| at + open as usize);
            break at + doubtful.trailing_zeros() as usize;
        }
        in_comment = inside >> 31 == 1;
        comment_start = opens.checked_ilog2().map_or(comment_start, |open| at + open as usize);
        at += 32;
        if in_comment && at - comment_start > LOOKAHEAD / 2 {
            break at;
        }
    };
    if in_comment {
        return comment_start;
    }
    // Back to before the doubtful word, and the word before it too, in case they are one: `1 - 0`.
    let back_over = |end: usize, passes: fn(u8) -> bool| {
        bytes[start..end].iter().rposition(|&byte| !passes(byte)).map_or(start, |last| start + last + 1)
    };
    let (is_word, is_gap) = (|byte| byte > b' ' && byte != b'}', |byte| byte <= b' ');
    let word = back_over(stop, is_word);
    if word < stop { word } else { back_over(back_over(word, is_gap), is_word) }
}
