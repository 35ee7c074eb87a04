//! Lets a human player choose a move with a cursor: first a cell and then, in Quarto, a piece to
//! give.

use ratatui::layout::Position;

use super::board::Marks;
use super::layout::{Layout, SLOTS_IN_A_ROW};
use crate::api::appraisal::Value;
use crate::api::{Board, MoveError};
use crate::rules::{Move, Square};

pub struct Chooser {
    /// All the pieces in Quarto's reserve at the start of a game.
    pub slots: Vec<char>,
    square: Square,
    slot: usize,
    /// Where the piece in hand is to go, once that is chosen.
    placed: Option<Square>,
    hint: Option<Move>,
}

/// The piece that `mv` hands to the opponent.
fn piece_given(board: &Board, mv: Move) -> Option<char> {
    let mut after = board.clone();
    after.make(mv);
    after.diagram().reserve?.in_hand
}

fn moves_onto(board: &Board, target: Option<Square>) -> Vec<Move> {
    board.moves().into_iter().filter(|&mv| board.target(mv) == target).collect()
}

fn targets(board: &Board) -> Vec<Square> {
    board.moves().into_iter().filter_map(|mv| board.target(mv)).collect()
}

fn complaint(MoveError { word, cause, .. }: MoveError) -> String {
    format!("Not {word}: {cause}")
}

impl Chooser {
    pub fn new(board: &Board) -> Self {
        let mut start = board.clone();
        start.reset();
        let diagram = start.diagram();
        let frame = diagram.grid.frame;
        let mut chooser = Self {
            slots: diagram.reserve.map(|reserve| reserve.unused).unwrap_or_default(),
            square: Square { column: frame.width / 2, row: frame.height / 2 },
            slot: 0,
            placed: None,
            hint: None,
        };
        chooser.begin_turn(board);
        chooser
    }

    pub fn begin_turn(&mut self, board: &Board) {
        (self.placed, self.hint) = (None, None);
        self.settle(board);
    }

    /// In Connect-N, moves the cursor to the cell where a stone dropped in its column would land.
    fn settle(&mut self, board: &Board) {
        let landing = targets(board).into_iter().find(|it| it.column == self.square.column);
        if board.diagram().numbered_columns {
            self.square = landing.unwrap_or(self.square);
        }
    }

    fn is_giving(&self, board: &Board) -> bool {
        self.placed.is_some() || board.diagram().reserve.is_some_and(|it| it.in_hand.is_none())
    }

    pub fn advice(&self, board: &Board) -> &'static str {
        match self.is_giving(board) {
            true => "give a piece. Click, or arrows and Enter, or type it",
            false => "click, or arrows and Enter, or type the move",
        }
    }

    /// Takes back a Quarto placement if no piece has been given yet. Returns whether there was one.
    pub fn take_back(&mut self) -> bool {
        self.placed.take().is_some()
    }

    /// Highlights `mv` as a hint, and moves the cell and piece cursors to it.
    pub fn suggest(&mut self, board: &Board, mv: Move) {
        (self.hint, self.placed) = (Some(mv), None);
        self.square = board.target(mv).unwrap_or(self.square);
        self.slot =
            piece_given(board, mv).and_then(|piece| self.slot_of(piece)).unwrap_or(self.slot);
    }

    fn slot_of(&self, piece: char) -> Option<usize> {
        self.slots.iter().position(|&other| other == piece)
    }

    /// Moves the cursor by `across` columns and `down` rows, stopping at the edge.
    pub fn shift(&mut self, board: &Board, across: i32, down: i32) {
        let step = |at: u32, by, length: u32| at.saturating_add_signed(by).min(length - 1);
        if self.is_giving(board) {
            let (slot, width) = (self.slot as u32, SLOTS_IN_A_ROW as u32);
            let line = step(slot / width, down, self.slots.len() as u32 / width);
            self.slot = (line * width + step(slot % width, across, width)) as usize;
        } else {
            let frame = board.diagram().grid.frame;
            let row = frame.row_on(step(frame.row_on(self.square.row), down, frame.height));
            self.square = Square { column: step(self.square.column, across, frame.width), row };
            self.settle(board);
        }
    }

    /// Moves the cursor to the next legal choice in reading order, wrapping around at the end.
    pub fn next_choice(&mut self, board: &Board) {
        fn after<T: Copy + PartialEq>(all: &[T], present: T, legal: &[T]) -> T {
            let later = all.iter().chain(all).skip_while(|&&it| it != present).skip(1);
            later.copied().find(|it| legal.contains(it)).unwrap_or(present)
        }
        let diagram = board.diagram();
        if self.is_giving(board)
            && let Some(reserve) = diagram.reserve
        {
            let piece = after(&self.slots, self.slots[self.slot], &reserve.unused);
            self.slot = self.slot_of(piece).unwrap_or(self.slot);
        } else {
            let squares: Vec<Square> = diagram.grid.frame.squares().collect();
            self.square = after(&squares, self.square, &targets(board));
        }
    }

    /// Moves the cursor to whatever is drawn at `at`. Returns whether that can be chosen.
    pub fn point_at(&mut self, board: &Board, layout: &Layout, at: Position) -> bool {
        if self.is_giving(board) {
            let slot = (0..self.slots.len()).find(|&slot| layout.slot(slot).contains(at));
            return slot.map(|slot| self.slot = slot).is_some();
        }
        let top = |column| Square { column, row: layout.frame.row_on(0) };
        let square = match board.diagram().numbered_columns {
            true => layout.column_at(at).map(top),
            false => layout.square_at(at),
        };
        self.square = square.unwrap_or(self.square);
        self.settle(board);
        square.is_some()
    }

    /// Chooses what was `typed` or, if nothing was, the item under the cursor. Returns the move
    /// once it is complete; a Quarto move takes two choices.
    pub fn choose(&mut self, board: &Board, typed: &str) -> Result<Option<Move>, String> {
        let typed = typed.to_ascii_lowercase();
        let diagram = board.diagram();
        let word = match typed.trim_start_matches(':') {
            "" if self.is_giving(board) => return self.give(board, self.slots[self.slot]),
            piece
                if self.is_giving(board)
                    && let Ok(piece) = piece.parse() =>
            {
                return self.give(board, piece);
            }
            "" if diagram.numbered_columns => diagram.column_label(self.square.column),
            "" => self.square.to_string(),
            _ => typed,
        };
        board.parse_move(&word).map(Some).or_else(|error| {
            // In Quarto, typing a cell without naming a piece gives the first half of a move.
            self.placed = targets(board).into_iter().find(|square| square.to_string() == word);
            self.placed.ok_or_else(|| complaint(error))?;
            let unused = diagram.reserve.map(|reserve| reserve.unused).unwrap_or_default();
            if self.slots.get(self.slot).is_some_and(|piece| !unused.contains(piece)) {
                self.next_choice(board);
            }
            Ok(None)
        })
    }

    fn give(&self, board: &Board, piece: char) -> Result<Option<Move>, String> {
        let mut moves = moves_onto(board, self.placed).into_iter();
        let found = moves.find(|&mv| piece_given(board, mv) == Some(piece));
        found.map(Some).ok_or_else(|| format!("Not {piece}: it is not among the unused pieces"))
    }

    pub fn marks(&self, board: &Board) -> Marks {
        let is_giving = self.is_giving(board);
        Marks {
            legal: if is_giving { Vec::new() } else { targets(board) },
            hint: if is_giving { None } else { self.hint.and_then(|mv| board.target(mv)) },
            cursor: (!is_giving).then_some(self.square),
            placed: self.placed,
            hinted_piece: self.hint.and_then(|mv| piece_given(board, mv)),
            piece_cursor: if is_giving { self.slots.get(self.slot).copied() } else { None },
            ..Marks::default()
        }
    }

    /// Labels the cells or pieces that the player can choose next with the values of `moves`, which
    /// are sorted best first.
    pub fn mark_values(&self, board: &Board, moves: &[(Move, Value)], marks: &mut Marks) {
        for &(mv, value) in moves {
            let target = board.target(mv);
            if !self.is_giving(board) {
                marks.values.extend(target.map(|square| (square, value)));
            } else if target == self.placed {
                marks.piece_values.extend(piece_given(board, mv).map(|piece| (piece, value)));
            }
        }
    }
}
