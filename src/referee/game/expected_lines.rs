//! Gathers the line that an engine expects after each of its moves, for `--record-pv`.

use std::cell::RefCell;

use super::player::Thought;
use crate::formats::journal::engine::Proto;
use crate::formats::journal::record::is_opaque_move;
use crate::protocol::uci::landing_square;

const MAX_MOVES_IN_A_LINE: usize = 128;
/// The most bytes of expected lines that a game keeps, so that its journal record stays readable.
const MAX_BYTES_IN_A_GAME: usize = 1 << 19;

#[derive(Default)]
pub struct ExpectedLines {
    /// The last line of the current search.
    latest: RefCell<String>,
    bytes: usize,
    /// One for each move after the opening.
    pub lines: Vec<Option<Vec<String>>>,
}

impl ExpectedLines {
    pub fn hear(&self, thought: Thought) {
        if !thought.line.is_empty() {
            thought.line.clone_into(&mut self.latest.borrow_mut());
        }
    }

    /// Keeps the last line that the engine reported as the expected line of the move `played`. If
    /// that line begins with another move, only `played` is kept.
    pub fn end_move(&mut self, played: &str, proto: Proto) {
        let text = self.latest.take();
        let words = text.split_whitespace().take_while(|word| is_opaque_move(word));
        let moves = words.map(|word| if proto == Proto::Uci { landing_square(word) } else { word });
        let mut line: Vec<String> = moves.take(MAX_MOVES_IN_A_LINE).map(str::to_owned).collect();
        if line.first().is_some_and(|first| !first.eq_ignore_ascii_case(played)) {
            line = vec![played.to_owned()];
        }
        self.bytes += line.iter().map(|word| word.len() + r#""","#.len()).sum::<usize>();
        self.lines.push((!line.is_empty() && self.bytes <= MAX_BYTES_IN_A_GAME).then_some(line));
    }
}
