//! Breaking PGN movetext into lines, and writing comments so that they read back as comments whatever they hold.
//!
//! The layout is stable: text that was written here comes out the same when it is read and written again.

use crate::{
    formats::has_tags,
    notation::{MoveText, ShortText, pgn::LOOKAHEAD},
};

/// The standard asks for lines of fewer than 80 characters.
const STANDARD_LINE: usize = 79;
/// A width that no line reaches, and that sums do not overflow with.
const UNLIMITED: usize = usize::MAX / 4;

/// Appends words to a buffer, with a space or a line break between them.
pub struct Layout<'a> {
    out: &'a mut Vec<u8>,
    /// The offset in `out` at which the current line starts.
    line_start: usize,
    width: usize,
    /// How many `(` have yet to be written. They wait for the next word, so that no line ends with one.
    pending_brackets: usize,
}

impl<'a> Layout<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Layout<'a> {
        Layout { line_start: out.len(), out, width: STANDARD_LINE, pending_brackets: 0 }
    }

    /// Sets the most bytes in a line, where 0 is no limit and `None` is the standard's.
    pub fn with_width(self, width: Option<usize>) -> Layout<'a> {
        let width = width.map_or(STANDARD_LINE, |width| if width == 0 { UNLIMITED } else { width.min(UNLIMITED) });
        Layout { width, ..self }
    }

    fn column(&self) -> usize {
        self.out.len() - self.line_start
    }

    pub fn end_line(&mut self) {
        if self.column() > 0 {
            self.break_line();
        }
    }

    fn break_line(&mut self) {
        self.out.push(b'\n');
        self.line_start = self.out.len();
    }

    /// Starts a word of `length` bytes on this line if it fits, else on the next.
    #[inline(always)]
    fn start_word(&mut self, length: usize) {
        if self.column() + 1 + self.pending_brackets + length > self.width {
            self.end_line();
        } else if self.column() > 0 {
            self.out.push(b' ');
        }
        if self.pending_brackets > 0 {
            self.out.resize(self.out.len() + std::mem::take(&mut self.pending_brackets), b'(');
        }
    }

    /// Writes `parts` with no line break between them.
    #[inline(always)]
    pub fn word<const N: usize>(&mut self, parts: [&str; N]) {
        self.start_word(parts.iter().map(|part| part.len()).sum());
        for part in parts {
            self.out.extend_from_slice(part.as_bytes());
        }
    }

    #[inline(always)]
    pub fn move_text(&mut self, text: &MoveText) {
        self.start_word(text.as_bytes().len());
        text.push_to(self.out);
    }

    /// Writes a move's number and the move, with no line break between them.
    #[inline(always)]
    pub fn short_move(&mut self, number: ShortText, san: ShortText) {
        self.start_word(number.len() + san.len());
        number.push_to(self.out);
        san.push_to(self.out);
    }

    /// Opens a variation.
    pub fn open(&mut self) {
        self.pending_brackets += 1;
    }

    /// Closes a variation.
    pub fn close(&mut self) {
        if self.pending_brackets > 0 {
            return self.word([")"]);
        }
        if self.column() >= self.width {
            self.break_line();
        }
        self.out.push(b')');
    }

    /// Writes a comment, which must have no carriage return.
    #[inline]
    pub fn comment(&mut self, text: &str) {
        let is_awkward = |byte: u8| matches!(byte, b'{' | b'}' | b'\t'..=b'\x0b');
        if self.pending_brackets + text.len() + 2 <= self.width
            && !text.bytes().fold(false, |found, byte| found | is_awkward(byte))
        {
            self.word(["{", text, "}"]);
        } else {
            self.awkward_comment(text);
        }
    }

    /// Writes a comment that is longer than a line, or has braces, tabs or line breaks.
    #[inline(never)]
    fn awkward_comment(&mut self, text: &str) {
        // The export format allows no tabs.
        if text.contains(['\t', '\x0b']) {
            return self.comment(&text.replace(['\t', '\x0b'], " "));
        }
        if self.width == UNLIMITED && text.contains('\n') {
            return self.comment(&text.replace('\n', " "));
        }
        // Between braces, a comment with `}` would end early, and a long or nested one with a tag in it would be taken
        // for the next game. Such a comment is written after `;`, which runs to the end of the line.
        let is_long = text.len() >= LOOKAHEAD - 2;
        if text.contains('}') || (text.contains('{') || is_long) && has_tags(text) {
            // That form has only one line. Joined into one, the comment may also no longer seem to hold a tag.
            if text.contains('\n') {
                return self.comment(&text.replace('\n', " "));
            }
            if self.pending_brackets > 0 {
                self.start_word(0);
            }
            self.end_line();
            self.word(["; ", text]);
            return self.break_line();
        }
        if !text.contains('\n') && self.pending_brackets + text.len() + 2 <= self.width {
            return self.word(["{", text, "}"]);
        }
        self.start_word(self.width);
        for (index, mut line) in format!("{{{text}}}").split('\n').enumerate() {
            if index > 0 {
                self.break_line();
            }
            while let Some(space) = wrap_point(line, self.width.saturating_sub(self.column())) {
                self.out.extend_from_slice(&line.as_bytes()[..space]);
                self.break_line();
                line = &line[space + 1..];
            }
            self.out.extend_from_slice(line.as_bytes());
        }
    }
}

/// The space at which to break a comment's line that is longer than `room`: the last that fits, or else the first.
fn wrap_point(line: &str, room: usize) -> Option<usize> {
    let bytes = line.as_bytes();
    if bytes.len() <= room {
        return None;
    }
    let (mut best, mut in_command) = (None, false);
    for at in 1..bytes.len() - 1 {
        if at > room && best.is_some() {
            break;
        }
        in_command = in_command && bytes[at] != b']' || bytes[at - 1..].starts_with(b"[%");
        // At the start of a line, other programs take `%` for an escape and `[` for a tag.
        let is_safe = !matches!(bytes[at + 1], b' ' | b'%' | b'[' | b';') || bytes[at + 1..].starts_with(b"[%");
        if bytes[at] == b' ' && bytes[at - 1] != b' ' && is_safe && !in_command {
            best = Some(at);
        }
    }
    best
}
