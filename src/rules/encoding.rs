//! Positions as planes of zeros and ones, and moves as numbered actions: a learning agent's view.

use super::bits::Bits;
use super::grid::Frame;
use super::{Game, Move, Square};

/// How a game is shown to a learning agent. `docs/python-training.md` describes each game's encoding.
pub trait Encoding: Game {
    fn layout(&self) -> Layout;

    /// Adds [`Layout::planes`] planes, from the mover's side. Together with the side to move, they
    /// must determine the position.
    fn observe(&self, position: &Self::Position, planes: &mut Planes);
}

/// The shapes of a game's observations and actions.
pub struct Layout {
    pub frame: Frame,
    pub planes: usize,
    /// For each bit of the game's bitboards, the index of its cell in reading order.
    pub places: Vec<usize>,
    /// The move of each action.
    pub moves: Vec<Move>,
    /// The symmetries of the frame that the rules share, numbered as in [`Frame::image`].
    pub symmetries: Vec<u32>,
    pub actions: Actions,
}

/// How actions are numbered, which decides how a symmetry changes them.
#[derive(Clone, Copy)]
pub enum Actions {
    /// One for each column, from the left.
    Columns,
    /// This many for each cell, in reading order. Any further actions name no cell.
    PerCell(usize),
}

impl Layout {
    /// The layout of a game that has one move for each cell, numbered like the cell's bit, and all
    /// the symmetries of its frame.
    pub fn of_cells(frame: Frame, planes: usize, bit_of: &dyn Fn(Square) -> u32) -> Self {
        let moves: Vec<Move> = frame.squares().map(|square| Move::new(bit_of(square))).collect();
        let mut places = vec![0; Move::LIMIT];
        for (place, mv) in moves.iter().enumerate() {
            places[mv.index() as usize] = place;
        }
        let symmetries = frame.symmetries().collect();
        Self { frame, planes, places, moves, symmetries, actions: Actions::PerCell(1) }
    }

    pub fn area(&self) -> usize {
        (self.frame.width * self.frame.height) as usize
    }

    /// For each cell, the index in reading order of its image under `symmetry`.
    pub fn cell_images(&self, symmetry: u32) -> Vec<usize> {
        let frame = self.frame;
        // `row_on` is its own inverse, so it also gives the line that a row is drawn on.
        let place = |square: Square| frame.row_on(square.row) * frame.width + square.column;
        frame.squares().map(|square| place(frame.image(square, symmetry)) as usize).collect()
    }

    /// The action into which `symmetry` turns each action.
    pub fn action_images(&self, symmetry: u32) -> Vec<usize> {
        let cells = self.cell_images(symmetry);
        let image = |action: usize| match self.actions {
            Actions::Columns => cells[action] % self.frame.width as usize,
            Actions::PerCell(count) => {
                cells.get(action / count).map_or(action, |cell| cell * count + action % count)
            }
        };
        (0..self.moves.len()).map(image).collect()
    }
}

/// Writes one observation, plane by plane, into memory that is all zeros.
pub struct Planes<'a> {
    layout: &'a Layout,
    unwritten: &'a mut [u8],
}

impl<'a> Planes<'a> {
    pub fn new(layout: &'a Layout, zeros: &'a mut [u8]) -> Self {
        Self { layout, unwritten: zeros }
    }

    /// Adds a plane with ones on `cells`.
    #[inline(never)]
    pub fn push(&mut self, cells: impl Bits) {
        let (places, plane) = (&self.layout.places, self.next_plane());
        cells.for_each_cell(|bit| plane[places[bit as usize]] = 1);
    }

    /// Adds a plane that has the same value on every cell.
    pub fn push_flag(&mut self, flag: bool) {
        self.next_plane().fill(flag.into());
    }

    fn next_plane(&mut self) -> &'a mut [u8] {
        self.unwritten.split_off_mut(..self.layout.area()).expect("the layout counts every plane")
    }
}
