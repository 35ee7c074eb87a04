//! Gathers the line that an engine expects after each of its moves, to check it and to keep it.

use std::cell::RefCell;

use super::player::Thought;
use crate::formats::journal::record::{BadLines, is_opaque_move};
use crate::protocol::uci::landing_square;
use crate::rules::Side;
use crate::rules::notation::quoted;

const MAX_MOVES_IN_A_LINE: usize = 128;
/// A game keeps no more lines than fit in this, so that its line in the journal stays readable.
const MAX_BYTES_IN_A_GAME: usize = 1 << 19;

#[derive(Default)]
pub struct ExpectedLines {
    /// The last line of the current search.
    latest: RefCell<String>,
    bytes: usize,
    /// Under `--record-pv`, one for each move after the opening.
    pub kept: Vec<Option<Vec<String>>>,
    /// The first and the second player's lines that held an illegal move.
    pub bad: [Option<BadLines>; 2],
}

impl ExpectedLines {
    pub fn hear(&self, thought: Thought) {
        if !thought.line.is_empty() {
            thought.line.clone_into(&mut self.latest.borrow_mut());
        }
    }

    /// The line that was heard last. With `has_drops`, its moves were written as in `P@d1`.
    pub fn take(&mut self, has_drops: bool) -> Vec<String> {
        let text = self.latest.take();
        let words = text.split_whitespace().take_while(|word| is_opaque_move(word));
        let moves = words.map(|word| if has_drops { landing_square(word) } else { word });
        moves.take(MAX_MOVES_IN_A_LINE).map(str::to_owned).collect()
    }

    /// Keeps `line` as that of the move `played`. If the engine changed its mind after that line,
    /// only the move is kept.
    pub fn keep(&mut self, mut line: Vec<String>, played: &str) {
        if line.first().is_some_and(|first| !first.eq_ignore_ascii_case(played)) {
            line = vec![played.to_owned()];
        }
        self.bytes += line.iter().map(|word| word.len() + r#""","#.len()).sum::<usize>();
        self.kept.push((!line.is_empty() && self.bytes <= MAX_BYTES_IN_A_GAME).then_some(line));
    }

    /// Counts a `line` that ends in an illegal move. It was given after `plies` plies.
    pub fn count_bad(&mut self, side: Side, plies: usize, line: &[String]) {
        let Some(illegal) = line.last() else { return };
        let first = || BadLines {
            count: 0,
            first: format!("move {}: {} in pv {}", plies + 1, quoted(illegal), line.join(" ")),
        };
        self.bad[side.index()].get_or_insert_with(first).count += 1;
    }
}
