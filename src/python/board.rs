//! The Python class `Board`.

use pyo3::prelude::*;
use pyo3::types::PyType;

use super::arguments::move_text;
use super::{exception, value_error};
use crate::{Board, Outcome, Side, formats};

/// A game at some position: `Board("connect", "4453")`.
///
/// The game is a spec such as `othello` or `connect:w=9,h=7`. The position is a fen, a list of
/// moves, or one game in any format that plyline reads. A board prints as its diagram.
#[pyclass(name = "Board", module = "plyline")]
pub struct PyBoard(pub Board);

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(signature = (game, position = None))]
    fn new(game: &str, position: Option<&str>) -> PyResult<Self> {
        let start = Board::new(game).map_err(exception)?;
        let Some(position) = position else { return Ok(Self(start)) };
        let record = formats::position(&start, position).map_err(value_error)?;
        let mut board = record.start();
        record.moves.iter().for_each(|&mv| board.make_undoable(mv));
        Ok(Self(board))
    }

    /// The game's name and any non-default parameters, such as "connect:w=9".
    #[getter]
    fn game(&self) -> &str {
        self.0.spec()
    }

    /// The side to move: "x", which moves first, or "o".
    #[getter]
    fn turn(&self) -> char {
        self.0.side().symbol()
    }

    /// The legal moves; none once the game is over. A side that has to pass has the one move "pass".
    fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Plays a move. One that is not legal raises ValueError, and changes nothing.
    #[pyo3(signature = (r#move))]
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        self.0.play(move_text(r#move)?).map_err(exception)
    }

    /// Takes the last move back, and returns it. With no move to take back it raises ValueError.
    fn undo(&mut self) -> PyResult<String> {
        self.0.undo().ok_or_else(|| value_error("there is no move to take back"))
    }

    /// Returns an independent copy of the board, including its history for `undo`.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The position as one line of text.
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// "p1win", "p2win" or "draw"; None while the game goes on.
    fn result(&self) -> Option<&'static str> {
        self.0.outcome().map(|outcome| match outcome {
            Outcome::Win(Side::First) => "p1win",
            Outcome::Win(Side::Second) => "p2win",
            Outcome::Draw => "draw",
        })
    }

    /// The rows as drawn, top first. A cell is "x", "o" or "."; in Isolation "*" is a visited cell,
    /// and in Quarto a hex digit is a piece.
    fn cells(&self) -> Vec<Vec<char>> {
        self.0.diagram().grid.rows().map(<[char]>::to_vec).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}', '{}')", self.0.spec(), self.0.fen())
    }

    fn __eq__(&self, other: PyRef<Self>) -> bool {
        (self.0.spec(), self.0.fen()) == (other.0.spec(), other.0.fen())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, String)) {
        let mut start = self.0.clone();
        let mut moves: Vec<String> = std::iter::from_fn(|| start.undo()).collect();
        moves.reverse();
        let position = format!("{} moves {}", start.fen(), moves.join(" "));
        (py.get_type::<Self>(), (start.spec().to_owned(), position))
    }
}
