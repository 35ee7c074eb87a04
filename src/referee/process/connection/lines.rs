//! Splits an engine's output into lines, in bounded memory.

use std::borrow::Cow;

/// Only this much of a line is read; the rest of it is dropped.
const MAX_LINE_BYTES: usize = 8192;

/// An engine's output that has been received but not yet returned as lines.
#[derive(Debug, Default)]
pub struct LineBuffer {
    bytes: Vec<u8>,
    /// The offset of the first line that has not been returned yet.
    taken: usize,
    /// The length so far of the last, unfinished line.
    open_length: usize,
    /// How many bytes past `MAX_LINE_BYTES` a line may have.
    allowance: usize,
    /// Whether a carriage return ends a line by itself.
    pub ends_at_return: bool,
}

impl LineBuffer {
    pub fn allow_lines_of(&mut self, bytes: usize) {
        self.allowance = self.allowance.max(bytes.saturating_sub(MAX_LINE_BYTES));
    }

    /// Appends output. To keep the buffer small, take all complete lines before calling it again.
    pub fn push(&mut self, chunk: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.taken));
        let is_end = |&byte: &u8| byte == b'\n' || self.ends_at_return && byte == b'\r';
        for piece in chunk.split_inclusive(is_end) {
            let text = &piece[..piece.len() - usize::from(piece.last().is_some_and(is_end))];
            let kept = text.len().min(MAX_LINE_BYTES + self.allowance - self.open_length);
            self.bytes.extend_from_slice(&text[..kept]);
            self.open_length += kept;
            // When a line feed follows a carriage return, only the carriage return ends a line.
            if text.len() < piece.len() && (self.open_length > 0 || !self.ends_at_return) {
                self.bytes.push(b'\n');
                self.open_length = 0;
            }
        }
    }

    /// The next whole line, without its line end or a byte-order mark.
    pub fn take_line(&mut self) -> Option<Cow<'_, str>> {
        let unread = &self.bytes[self.taken..];
        let line = &unread[..unread.iter().position(|&byte| byte == b'\n')?];
        self.taken += line.len() + 1;
        Some(decode(line.strip_suffix(b"\r").unwrap_or(line)))
    }

    /// The text so far of the last, unfinished line.
    pub fn open_line(&self) -> Cow<'_, str> {
        decode(&self.bytes[self.bytes.len() - self.open_length..])
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(bytes).0
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rules::random::seeded;

    #[test]
    fn lines_are_the_same_however_the_output_is_cut() {
        let long = "x".repeat(3 * MAX_LINE_BYTES);
        let output = [b"\xef\xbb\xbfone\r\n\ncaf\xe9\n", long.as_bytes(), b"\nlast\nopen"].concat();
        let mut rng = seeded(1);
        for _ in 0..200 {
            let (mut buffer, mut lines) = (LineBuffer::default(), Vec::new());
            let size = rng.random_range(1..=20_000usize) >> rng.random_range(0..14);
            for chunk in output.chunks(size.max(1)) {
                buffer.push(chunk);
                assert!(buffer.bytes.len() <= chunk.len() + MAX_LINE_BYTES);
                while let Some(line) = buffer.take_line() {
                    lines.push(line.into_owned());
                }
            }
            assert_eq!(lines, ["one", "", "caf\u{fffd}", &long[..MAX_LINE_BYTES], "last"]);
            assert_eq!(buffer.open_line(), "open");
        }
    }
}
