//! The exact solver for Connect-N.

mod node;
mod ordering;
mod search;

pub use node::Layout;
use search::prove;

use super::Connect;
use crate::games::lines::{Geometry, Size, Stones};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::Stopped;
use crate::search::ordering::MoveQueue;
use crate::search::proof::book::Book;
use crate::search::proof::solver::{Solvability, Solver, SolverContext, Survey};
use crate::search::proof::table::{Bounds, KeyForm, hash_of};

pub const STANDARD_SIZE: Size = Size { width: 7, height: 6, line: 4 };
const MAX_COLUMNS: usize = 19;

/// Gives the search its layout, either as a constant or as a value.
pub trait Shape: Copy + Send + Sync {
    type Bits: Bits;

    fn layout(&self) -> Layout<Self::Bits>;
}

impl<B: Bits> Shape for Layout<B> {
    type Bits = B;

    #[inline(always)]
    fn layout(&self) -> Self {
        *self
    }
}

/// Connect 4 on 7x6, for which every shift and mask is compiled in.
#[derive(Clone, Copy)]
struct Standard;

impl Standard {
    const BOTTOM_ROW: u64 = 0x0408_1020_4081;
}

impl Shape for Standard {
    type Bits = u64;

    #[inline(always)]
    fn layout(&self) -> Layout<u64> {
        let (size, bottom_row, first_column) = (STANDARD_SIZE, Self::BOTTOM_ROW, 0b11_1111);
        let geometry =
            Geometry { size, board: bottom_row * first_column, bottom_row, first_column };
        Layout { geometry, followers_rows: bottom_row * 0b10_1010 }
    }
}

impl<B: Bits> Solver<Connect<B>> for Layout<B> {
    fn prove(
        &self,
        game: &Connect<B>,
        context: SolverContext,
        position: &Stones<B>,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        if self.geometry.size != STANDARD_SIZE {
            return prove(game.tier, *self, context, position, alpha);
        }
        let Stones { own, taken, count, lost } = *position;
        prove(
            game.tier,
            Standard,
            context,
            &Stones { own: own.word(0), taken: taken.word(0), count, lost },
            alpha,
        )
    }

    fn survey(
        &self,
        _: &Connect<B>,
        _: SolverContext,
        position: &Stones<B>,
    ) -> Result<Survey, Stopped> {
        let mut queue = MoveQueue::<MAX_COLUMNS>::new();
        let column_of = |cell| Move::new(self.geometry.size.square(cell).column);
        if let Ok(node) = self.node(position) {
            for cell in node.safe.cells() {
                let rank = self.rank(&node, &self.child(&node, B::cell(cell)), cell);
                queue.push(column_of(cell), rank);
            }
        } else {
            let urgent =
                self.landings(position.taken) & self.geometry.completions(position.theirs());
            urgent.cells().for_each(|cell| queue.push(column_of(cell), 0));
        }
        Ok(Survey { favourites: queue.into_sorted(), guess: 0 })
    }

    fn static_bounds(&self, _: &Connect<B>, position: &Stones<B>) -> Bounds {
        self.node(position).map_or_else(Bounds::exactly, |node| Bounds {
            lower: if self.is_shut_out(node.own) { 0 } else { Bounds::UNKNOWN.lower },
            upper: self.ceiling(&node),
        })
    }

    fn book(&self) -> Book<'static> {
        let is_standard = self.geometry.size == STANDARD_SIZE;
        if is_standard {
            Book::read(include_bytes!("../data/book.bin")).unwrap_or_default()
        } else {
            Book::default()
        }
    }

    fn key_form(&self, _: &Connect<B>) -> KeyForm {
        KeyForm { words: B::WORDS, hash: hash_of }
    }

    fn solvability(&self, game: &Connect<B>, position: &Stones<B>, _depth: u32) -> Solvability {
        match game.remaining(position) {
            ..=36 => Solvability::Possible(600),
            37..=48 => Solvability::Possible(100),
            _ => Solvability::Remote,
        }
    }

    fn customary_score(&self, value: i32) -> Option<i32> {
        Some(value)
    }
}
