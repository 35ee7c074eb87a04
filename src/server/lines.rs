//! Splits the engine's input into lines of bounded length.

use std::io::{self, BufRead, Read};

/// The longest line that is read, without its line end.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// One line of input.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// The line, trimmed. Bytes that are not UTF-8 become U+FFFD, which no command accepts.
    pub text: String,
    /// Whether the line was past the limit, so that `text` holds only its first few words.
    pub too_long: bool,
}

/// Reads the next line, or `None` at the end of input. A line ends with a line feed or a carriage
/// return, so the two together also give an empty line. The last line needs no line end.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    for byte in input.bytes() {
        match byte? {
            b'\n' | b'\r' => return Ok(Some(line_of(bytes))),
            byte if bytes.len() <= MAX_LINE_BYTES => bytes.push(byte),
            _ => {}
        }
    }
    Ok((!bytes.is_empty()).then(|| line_of(bytes)))
}

fn line_of(mut bytes: Vec<u8>) -> Line {
    const KEPT_OF_A_LONG_LINE: usize = 64;
    let too_long = bytes.len() > MAX_LINE_BYTES;
    if too_long {
        bytes.truncate(KEPT_OF_A_LONG_LINE);
    }
    let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.trim().to_owned();
    Line { text, too_long }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_exact_and_the_next_line_survives() {
        for (excess, ending) in [(0, "\n"), (0, "\r"), (1, "\n"), (1, "\r"), (5000, "\n")] {
            let input = format!("{}{ending}next", "a".repeat(MAX_LINE_BYTES + excess));
            let mut input = input.as_bytes();
            assert_eq!(read_line(&mut input).unwrap().unwrap().too_long, excess > 0);
            assert_eq!(read_line(&mut input).unwrap().unwrap().text, "next");
            assert_eq!(read_line(&mut input).unwrap(), None);
        }
    }
}
