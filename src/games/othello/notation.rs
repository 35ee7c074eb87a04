//! Parses and prints Othello's moves and positions.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{multispace0, one_of};
use nom::multi::count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::kernel::Kernel;
use super::rules::{Discs, Othello, PASS, Position};
use crate::rules::bits::Bits;
use crate::rules::diagram::Diagram;
use crate::rules::grid::{EMPTY, FirstRow, Frame, Grid};
use crate::rules::notation::{ROWS_AND_SIDE, fen_fields, split_with, square_word, whole};
use crate::rules::{FenError, Illegal, Move, Notation, Side, Square};

pub(super) const FRAME: Frame = Frame { width: 8, height: 8, first_row: FirstRow::Top };

pub(super) fn index(square: Square) -> u32 {
    8 * square.row + square.column
}

fn square(mv: Move) -> Option<Square> {
    (mv != PASS).then_some(Square { column: mv.index() % 8, row: mv.index() / 8 })
}

fn pass(input: &str) -> IResult<&str, &str> {
    alt((tag("pass"), tag("pa"), tag("ps"), tag("0000"))).parse(input)
}

/// Recognises one move. It takes only one digit for the row, so that `f50000` splits into `f5` and
/// the pass `0000`.
fn one_move(input: &str) -> IResult<&str, &str> {
    alt((pass, |input| match square_word(input)? {
        (_, word) if word.get(2..).is_some_and(|rest| rest.starts_with("0000")) => {
            Ok((&input[2..], &input[..2]))
        }
        square => Ok(square),
    }))
    .parse(input)
}

/// OBF: 64 cells, then the side to move. GGF's boards are the same, with `*` for Black and spaces.
fn obf(input: &str) -> IResult<&str, (Vec<Option<Side>>, Side)> {
    let side = || alt((one_of("x*b").map(|_| Side::First), one_of("ow").map(|_| Side::Second)));
    let cell = alt((side().map(Some), one_of("-.").map(|_| None)));
    (count(preceded(multispace0, cell), 64), preceded(multispace0, side())).parse(input)
}

impl<K: Kernel> Notation for Othello<K> {
    fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, Illegal> {
        split_with(one_move, word)
    }

    fn parse_move(&self, position: &Position, word: &str) -> Result<Move, Illegal> {
        if whole(pass, word).is_ok() {
            return self
                .forced_pass(position)
                .ok_or(Illegal::Breaks("a side may pass only when it has no move"));
        }
        match index(Square::parse(word, 8, 8)?) {
            cell if !position.discs.empty().has(cell) => Err(Illegal::Occupied),
            cell if self.flips(position.discs, cell) == 0 => {
                Err(Illegal::Breaks("it flips no disc"))
            }
            cell => Ok(Move::new(cell)),
        }
    }

    fn format_move(&self, mv: Move) -> String {
        square(mv).map_or_else(|| "pass".to_owned(), |square| square.to_string())
    }

    fn target(&self, _: &Position, mv: Move) -> Option<Square> {
        square(mv)
    }

    fn forced_pass(&self, position: &Position) -> Option<Move> {
        self.choices(position.discs).1.then_some(PASS)
    }

    fn parse_fen(&self, fen: &str) -> Result<Position, FenError> {
        let (cells, side) = if fen.contains('/') {
            let ([rows], side) = fen_fields(fen, ROWS_AND_SIDE)?;
            let owner = |(_, cell)| {
                [Side::First, Side::Second].into_iter().find(|side| side.symbol() == cell)
            };
            (Grid::parse(rows, FRAME, "xo")?.cells().map(owner).collect(), side)
        } else {
            whole(obf, fen).map_err(|_| {
                FenError::Expected("rows joined by /, or 64 of X, O and -; then the side")
            })?
        };
        let discs_of = |side| u64::of((0..64).filter(|&cell| cells[cell as usize] == Some(side)));
        Ok(Position {
            discs: Discs { own: discs_of(side), theirs: discs_of(side.opponent()) },
            side,
        })
    }

    fn diagram(&self, position: &Position) -> Diagram {
        let grid = Grid::from_fn(FRAME, |square| match index(square) {
            cell if position.discs.own.has(cell) => position.side.symbol(),
            cell if position.discs.theirs.has(cell) => position.side.opponent().symbol(),
            _ => EMPTY,
        });
        let points = ['x', 'o'].map(|symbol| grid.holding(symbol).count() as u32);
        Diagram { points: Some(points), ..Diagram::plain(grid) }
    }
}
