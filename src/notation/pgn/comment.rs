//! Where a brace comment ends.

use memchr::{memchr2, memchr3_iter};

use super::{
    LOOKAHEAD,
    space::{line_end, skip, starts_line},
    tag::find_section,
    window,
};

/// How many braces after a comment, and how deep, may decide whether it nests. The limits keep reading linear.
const DECIDING_BRACES: usize = 256;
const DECIDING_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// At the `}` here.
    Closed(usize),
    /// Nowhere: the next game, or the end of the text, comes here first.
    Unclosed(usize),
}

/// The end of the comment that opens at `open`.
pub fn end(text: &str, open: usize) -> End {
    let inside = &text.as_bytes()[open + 1..];
    match memchr2(b'{', b'}', inside) {
        Some(length) if length < LOOKAHEAD && inside[length] == b'}' => End::Closed(open + 1 + length),
        _ => doubtful_end(text, open),
    }
}

/// The end of a comment that is very long, holds a `{`, or never closes.
#[cold]
fn doubtful_end(text: &str, open: usize) -> End {
    let mut inner_opens = 0;
    for at in memchr3_iter(b'{', b'}', b'[', &text.as_bytes()[open + 1..]).map(|found| open + 1 + found) {
        match text.as_bytes()[at] {
            b'{' => inner_opens += 1,
            b'}' => return End::Closed(at + surplus_close(window(text, at), inner_opens)),
            _ if find_section(text, at, at + 1).is_some() => return End::Unclosed(at),
            _ => {}
        }
    }
    End::Unclosed(text.len())
}

/// In text that starts at a `}`: the last of up to `wanted` later `}` in the same game that nothing there opens.
fn surplus_close(text: &str, mut wanted: usize) -> usize {
    let bytes = text.as_bytes();
    let (mut close, mut depth, mut at) = (0, 0_usize, 1);
    for _ in 0..DECIDING_BRACES {
        let Some(found) = memchr3_iter(b'{', b'}', b';', &bytes[at..]).next().filter(|_| wanted > 0) else { break };
        let passed = &text[at..at + found];
        if find_section(text, at, at + found).is_some() || depth == 0 && has_end_of_game(passed) {
            break;
        }
        at += found;
        if passed.rsplit_once(['\n', '\r']).is_some_and(|(_, line)| line.starts_with('%')) {
            at = line_end(text, at);
            continue;
        }
        match bytes[at] {
            b'{' if depth == DECIDING_DEPTH => break,
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            b'}' => (close, wanted) = (at, wanted - 1),
            // In prose a semicolon follows a word. One that stands alone starts a comment, whose braces are its own.
            _ if starts_line(text, at) || depth == 0 && bytes[at - 1] == b' ' => at = line_end(text, at) - 1,
            _ => {}
        }
        at += 1;
    }
    close
}

/// Whether a result ends a line, and a blank line follows.
fn has_end_of_game(text: &str) -> bool {
    let ends_here = |end: usize| {
        let last_word = text[..end].rsplit(|c: char| c.is_ascii_whitespace()).next().unwrap_or_default();
        matches!(last_word, "1-0" | "0-1" | "1/2-1/2" | "*") && skip(text, end).has_blank_line()
    };
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).any(ends_here)
}
