//! Turns a [`Board`] into the numbers that a learning agent sees.

use super::Board;
use crate::rules::encoding::{Layout, Planes};
use crate::rules::{Move, Side};

/// The observations and actions of one game at one size.
pub struct Encoder {
    pub layout: Layout,
    /// For each move's index, its action.
    actions: Vec<usize>,
}

impl Encoder {
    pub fn new(board: &Board) -> Self {
        let layout = board.position().layout();
        let mut actions = vec![0; Move::LIMIT];
        for (action, mv) in layout.moves.iter().enumerate() {
            actions[mv.index() as usize] = action;
        }
        Self { layout, actions }
    }

    /// The planes, rows and columns of an observation. After the game's own planes comes one that
    /// tells the side to move.
    pub fn shape(&self) -> [usize; 3] {
        let Layout { planes, frame, .. } = self.layout;
        [planes + 1, frame.height as usize, frame.width as usize]
    }

    pub fn observation_bytes(&self) -> usize {
        self.shape().iter().product()
    }

    pub fn action_count(&self) -> usize {
        self.layout.moves.len()
    }

    pub fn action(&self, mv: Move) -> usize {
        self.actions[mv.index() as usize]
    }

    /// Writes the observation of `board` into [`Self::observation_bytes`] zeros.
    pub fn observe(&self, board: &Board, zeros: &mut [u8]) {
        let mut planes = Planes::new(&self.layout, zeros);
        board.position().observe(&mut planes);
        planes.push_flag(board.side() == Side::Second);
    }

    /// Writes a 1 for each legal action of `board` into [`Self::action_count`] zeros.
    pub fn mark_legal(&self, board: &Board, zeros: &mut [u8]) {
        board.position().mark_legal(&self.actions, zeros);
    }
}
