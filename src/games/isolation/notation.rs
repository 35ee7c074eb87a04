//! Parses and prints Isolation's moves and positions.

use super::rules::{Isolation, Knights, UNPLACED};
use crate::rules::bits::Bits;
use crate::rules::diagram::Diagram;
use crate::rules::grid::{EMPTY, Grid};
use crate::rules::notation::{ROWS_AND_SIDE, fen_fields};
use crate::rules::{FenError, Illegal, Move, Notation, Side, Square};

const VISITED: char = '*';

impl Notation for Isolation {
    fn parse_move(&self, position: &Knights, word: &str) -> Result<Move, Illegal> {
        match self.index(Square::parse(word, self.frame.width, self.frame.height)?) {
            index if !position.open.has(index) => {
                Err(Illegal::Breaks("the square is occupied or was visited"))
            }
            index if !self.targets(position).has(index) => {
                Err(Illegal::Breaks("it is not a knight's move"))
            }
            index => Ok(Move::new(index)),
        }
    }

    fn format_move(&self, mv: Move) -> String {
        self.square(mv.index()).to_string()
    }

    fn target(&self, _: &Knights, mv: Move) -> Option<Square> {
        Some(self.square(mv.index()))
    }

    /// Any cells may be marked as visited, so that puzzles can be set up.
    fn parse_fen(&self, fen: &str) -> Result<Knights, FenError> {
        let ([rows], side) = fen_fields(fen, ROWS_AND_SIDE)?;
        let grid = Grid::parse(rows, self.frame, "xo*")?;
        let holding = |symbol| u128::of(grid.holding(symbol).map(|square| self.index(square)));
        let knight = |side: Side| match holding(side.symbol()) {
            0 => Ok(UNPLACED),
            cells if cells.several() => {
                Err(FenError::Impossible("a side has more than one knight"))
            }
            cell => Ok(cell.first() as u8),
        };
        let (own, theirs) = (knight(side)?, knight(side.opponent())?);
        match (side, own, theirs) {
            (Side::First, UNPLACED, UNPLACED) => {}
            (_, _, UNPLACED) | (Side::First, UNPLACED, _) => {
                return Err(FenError::Impossible(
                    "the knights on the board do not fit the side to move",
                ));
            }
            _ => {}
        }
        Ok(Knights { open: holding(EMPTY), own, theirs, side })
    }

    fn diagram(&self, position: &Knights) -> Diagram {
        Diagram::plain(Grid::from_fn(self.frame, |square| match self.index(square) {
            index if index == u32::from(position.own) => position.side.symbol(),
            index if index == u32::from(position.theirs) => position.side.opponent().symbol(),
            index if position.open.has(index) => EMPTY,
            _ => VISITED,
        }))
    }
}
