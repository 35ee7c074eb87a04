//! Many boards of one game, which are observed and stepped together.

use super::encoder::Encoder;
use super::{Board, Error};
use crate::rules::Move;

pub struct Batch {
    pub encoder: Encoder,
    /// Never empty.
    boards: Vec<Board>,
}

impl Batch {
    /// A batch of `boards`, which must all be of one game. Their earlier moves can no longer be
    /// undone.
    pub fn new(mut boards: Vec<Board>) -> Result<Self, Error> {
        let first = boards.first().ok_or(Error::Game("a batch needs at least one board".into()))?;
        for (index, board) in boards.iter().enumerate() {
            Error::unless_same_game(board.spec(), first.spec())
                .map_err(|error| Error::Game(format!("board {index}: {error}")))?;
        }
        let encoder = Encoder::new(first);
        boards.iter_mut().for_each(Board::forget_moves);
        Ok(Self { encoder, boards })
    }

    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    pub fn set(&mut self, index: usize, mut board: Board) -> Result<(), Error> {
        Error::unless_same_game(board.spec(), self.boards[index].spec())?;
        board.forget_moves();
        self.boards[index] = board;
        Ok(())
    }

    pub fn reset(&mut self) {
        self.boards.iter_mut().for_each(Board::reset);
    }

    /// Writes each board's observation into `zeros`, one after another.
    pub fn observe(&self, zeros: &mut [u8]) {
        let rows = zeros.chunks_exact_mut(self.encoder.observation_bytes());
        self.boards.iter().zip(rows).for_each(|(board, row)| self.encoder.observe(board, row));
    }

    /// Writes each board's mask of legal actions into `zeros`, one after another.
    pub fn mark_legal(&self, zeros: &mut [u8]) {
        let rows = zeros.chunks_exact_mut(self.encoder.action_count());
        self.boards.iter().zip(rows).for_each(|(board, row)| self.encoder.mark_legal(board, row));
    }

    /// Plays one action on each board, unless any is illegal. A board whose game ends starts again,
    /// and gives the result for the side that moved: 1, 0 or -1.
    pub fn step(&mut self, actions: &[i64]) -> Result<Vec<Option<i8>>, Error> {
        assert_eq!(actions.len(), self.boards.len());
        let mut moves = Vec::with_capacity(actions.len());
        for (index, (board, &action)) in self.boards.iter().zip(actions).enumerate() {
            let legal = self.legal_move(board, action);
            moves.push(legal.map_err(|error| Error::Move(format!("board {index}: {error}")))?);
        }
        let step = |(board, mv): (&mut Board, Move)| {
            let mover = board.side();
            let outcome = board.make_and_judge(mv)?;
            board.reset();
            Some(outcome.reward(mover))
        };
        Ok(self.boards.iter_mut().zip(moves).map(step).collect())
    }

    /// The move that `action` stands for, legal or not.
    fn move_of(&self, action: i64) -> Result<Move, Error> {
        let moves = &self.encoder.layout.moves;
        let found = usize::try_from(action).ok().and_then(|action| moves.get(action));
        found.copied().ok_or_else(|| {
            Error::Move(format!("an action must be from 0 to {}, not {action}", moves.len() - 1))
        })
    }

    /// The action of the move that is written as `name`, in any letter case, legal or not.
    pub fn action_named(&self, name: &str) -> Option<usize> {
        let is_named = |&mv: &Move| self.boards[0].format_move(mv).eq_ignore_ascii_case(name);
        self.encoder.layout.moves.iter().position(is_named)
    }

    fn legal_move(&self, board: &Board, action: i64) -> Result<Move, Error> {
        let mv = self.move_of(action)?;
        if board.position().is_legal(mv) {
            return Ok(mv);
        }
        // Only the game's parser knows why a move is illegal.
        let parsed = board.parse_move(&board.format_move(mv));
        parsed.map_err(|error| Error::Move(format!("action {action}: the move {error}")))
    }
}
