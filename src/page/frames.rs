//! Positions as the JSON that `board.js` draws. Every position is computed here, so that the scripts
//! need no game rules.

use serde_json::{Value, json};

use crate::api::Board;
use crate::formats::journal::record::{GameRecord, Score};
use crate::review::side_name;
use crate::rules::{Move, Side, Square};

/// What an engine said about its move.
#[derive(Clone, Copy, Default)]
pub struct Remark {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub ms: Option<f64>,
}

/// The move that led to a position.
pub struct Step {
    pub text: String,
    pub side: Side,
    pub target: Option<Square>,
    pub remark: Remark,
}

impl Step {
    fn new(before: &Board, mv: Move, remark: Remark) -> Self {
        Self {
            text: before.format_move(mv),
            side: before.side(),
            target: before.target(mv),
            remark,
        }
    }
}

/// What stays the same throughout a game: how its board looks, its labels and the names of its sides.
pub fn layout(board: &Board) -> Value {
    let diagram = board.diagram();
    let frame = diagram.grid.frame;
    let look = match board.free_line_length() {
        Some(5..) => "go",
        Some(_) => "noughts",
        None => board.name(),
    };
    json!({
        "look": look,
        "columns": Vec::from_iter((0..frame.width).map(|column| diagram.column_label(column))),
        "rows": Vec::from_iter((0..frame.height).map(|line| frame.row_on(line) + 1)),
        "sides": ([Side::First, Side::Second].map(|side| side_name(board, side))),
    })
}

/// A function from the squares of `board` to their numbers, which count in reading order.
pub fn cell_numbers(board: &Board) -> impl Fn(Square) -> u32 + use<> {
    let frame = board.diagram().grid.frame;
    move |square| frame.row_on(square.row) * frame.width + square.column
}

/// Encodes a position and the move that led to it as an array, in the order of `FIELDS` in
/// `board.js`.
pub fn frame(board: Option<&Board>, step: Option<Step>) -> Value {
    let (diagram, number) = (board.map(Board::diagram), board.map(cell_numbers));
    let (diagram, step) = (diagram.as_ref(), step.as_ref());
    let cells = |squares: &[Square]| {
        let number = number.as_ref()?;
        (!squares.is_empty()).then(|| Vec::from_iter(squares.iter().map(|&it| number(it))))
    };
    let reserve = diagram.and_then(|it| it.reserve.as_ref());
    let remark = step.map(|step| step.remark).unwrap_or_default();
    let mut fields = vec![
        json!(board.map(Board::fen)),
        json!(step.map(|step| &step.text)),
        json!(step.map(|step| step.side.index())),
        json!(step.and_then(|step| Some(number.as_ref()?(step.target?)))),
        json!(remark.score),
        json!(remark.depth),
        json!(remark.ms),
        json!(diagram.and_then(|it| it.points)),
        json!(reserve.map(|it| (it.in_hand, String::from_iter(&it.unused)))),
        json!(diagram.and_then(|it| cells(&it.winning))),
        json!(diagram.and_then(|it| cells(&it.forbidden))),
    ];
    while fields.pop_if(|field| field.is_null()).is_some() {}
    fields.into()
}

/// Encodes `start`, and the position after each of the legal `moves`.
pub fn frames(start: &Board, moves: &[Move], remark: &dyn Fn(usize) -> Remark) -> Vec<Value> {
    let (mut board, mut frames) = (start.clone(), vec![frame(Some(start), None)]);
    for (ply, &mv) in moves.iter().enumerate() {
        let step = Step::new(&board, mv, remark(ply));
        board.make(mv);
        frames.push(frame(Some(&board), Some(step)));
    }
    frames
}

/// The frames of a game whose rules we do not know.
pub fn frames_without_board(record: &GameRecord, remark: &dyn Fn(usize) -> Remark) -> Vec<Value> {
    let step = |ply: usize| Step {
        text: record.moves[ply].clone(),
        side: record.mover(ply),
        target: None,
        remark: remark(ply),
    };
    (0..=record.moves.len()).map(|plies| frame(None, plies.checked_sub(1).map(step))).collect()
}
