//! Gomocup's openings: a line of moves, each as its offset from the centre, as in `0,0, -1,2`.

use super::{Cause, Record};
use crate::api::Board;
use crate::protocol::gomocup::Cell;
use crate::protocol::words::integer;

/// Reads a line in which the commas have already been replaced by spaces. Returns `None` if it is
/// not a Gomocup opening.
pub(super) fn read(board: &Board, line: &str) -> Option<Result<Record, Cause>> {
    board.gomocup_rule()?;
    let words = line.split([' ', '\t', ';']).filter(|word| !word.is_empty());
    let offsets: Vec<i128> = words.map(integer).collect::<Option<_>>()?;
    Some(moves(board, &offsets).and_then(|moves| Record::new(board, &moves.join(" "))))
}

fn moves(board: &Board, offsets: &[i128]) -> Result<Vec<String>, Cause> {
    let (pairs, []) = offsets.as_chunks() else { return Err(Cause::OddOffsets) };
    let frame = board.diagram().grid.frame;
    let from_centre =
        |offset: i128, size: u32| offset.checked_add((size / 2).into())?.try_into().ok();
    let square = |[x, y]: [i128; 2]| {
        Cell { x: from_centre(x, frame.width)?, y: from_centre(y, frame.height)? }.square(frame)
    };
    let name = |(number, &pair)| square(pair).map(|it| it.to_string()).ok_or(Cause::Offset(number));
    (1..).zip(pairs).map(name).collect()
}
