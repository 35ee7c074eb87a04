//! The exact solver for Connect-N.

mod guide;
mod node;
mod ordering;
mod search;

use guide::{Advice, Guide};
use node::Layout;
use search::prove;

use super::Connect;
use crate::games::lines::{Geometry, Size, Stones};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::ordering::MoveQueue;
use crate::search::proof::book::Book;
use crate::search::proof::solver::{Solvability, Solver, SolverContext, Survey};
use crate::search::proof::table::{Bounds, KeyForm, hash_of};
use crate::search::{Stopped, Worker};

pub const STANDARD_SIZE: Size = Size { width: 7, height: 6, line: 4 };
const MAX_COLUMNS: usize = 19;
/// With fewer empty cells, the root's moves are not guided. Many such roots have a quick win, which
/// the threats alone find sooner.
const GUIDED_ROOT_CELLS: u32 = 44;
/// On a board of more cells than this, a proof is seldom quick. There, `best` gives the solver only
/// `FAR_SHARE` until the heuristic search sees to within `NEAR_PLIES` of the end. That gains 14 Elo.
const SMALL_CELLS: u32 = 48;
/// In percent of the heuristic search's nodes.
const FAR_SHARE: u64 = 15;
const NEAR_PLIES: u32 = 12;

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

/// The same stones in words of another width, which must be wide enough for them.
fn converted<A: Bits, B: Bits>(&Stones { own, taken, count, lost }: &Stones<A>) -> Stones<B> {
    Stones { own: B::of(own.cells()), taken: B::of(taken.cells()), count, lost }
}

/// Solves by bitboards of threats.
pub struct ThreatSolver<B> {
    layout: Layout<B>,
    guide: Guide,
}

impl<B: Bits> ThreatSolver<B> {
    pub fn new(game: &Connect<B>) -> Self {
        Self { layout: Layout::new(game.geometry), guide: Guide::default() }
    }
}

impl<B: Bits> Solver<Connect<B>> for ThreatSolver<B> {
    fn prove(
        &self,
        game: &Connect<B>,
        context: SolverContext,
        position: &Stones<B>,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        if game.geometry.size != STANDARD_SIZE {
            let guide = |position: &_, cells, worker: &mut Worker| {
                self.guide.advice(game, position, cells, worker)
            };
            return prove(game.tier, self.layout, &guide, context, position, alpha);
        }
        let guide = |position: &_, cells: u64, worker: &mut Worker| {
            self.guide.advice(game, &converted(position), B::of(cells.cells()), worker)
        };
        prove(game.tier, Standard, &guide, context, &converted(position), alpha)
    }

    fn survey(
        &self,
        game: &Connect<B>,
        context: SolverContext,
        position: &Stones<B>,
    ) -> Result<Survey, Stopped> {
        let (mut queue, mut advice) = (MoveQueue::<MAX_COLUMNS>::new(), Advice::default());
        let column_of = |cell| Move::new(self.layout.geometry.size.square(cell).column);
        if let Ok(node) = self.layout.node(position) {
            if node.empty_cells >= GUIDED_ROOT_CELLS
                && guide::pays(game.geometry.size, node.empty_cells, 0)
            {
                advice = self.guide.advice(game, position, node.safe, context.worker)?;
            }
            for (place, cell) in node.safe.cells().enumerate() {
                let rank = self.layout.rank(&node, &self.layout.child(&node, B::cell(cell)), cell);
                queue.push(column_of(cell), rank + advice.bonuses.get(place).unwrap_or(&0));
            }
        } else {
            let urgent = self.layout.landings(position.taken)
                & self.layout.geometry.completions(position.theirs());
            urgent.cells().for_each(|cell| queue.push(column_of(cell), 0));
        }
        Ok(Survey { favourites: queue.into_sorted(), guess: advice.expects_win.into() })
    }

    fn static_bounds(&self, _: &Connect<B>, position: &Stones<B>) -> Bounds {
        self.layout.node(position).map_or_else(Bounds::exactly, |node| Bounds {
            lower: if self.layout.is_shut_out(node.own) { 0 } else { Bounds::UNKNOWN.lower },
            upper: self.layout.ceiling(&node),
        })
    }

    fn book(&self) -> Book<'static> {
        let is_standard = self.layout.geometry.size == STANDARD_SIZE;
        if is_standard {
            Book::read(include_bytes!("../data/book.bin")).unwrap_or_default()
        } else {
            Book::default()
        }
    }

    fn key_form(&self, _: &Connect<B>) -> KeyForm {
        KeyForm { words: B::WORDS, hash: hash_of }
    }

    fn solvability(&self, game: &Connect<B>, position: &Stones<B>, depth: u32) -> Solvability {
        let remaining = game.remaining(position);
        let is_far = game.geometry.size.area() > SMALL_CELLS && remaining > depth + NEAR_PLIES;
        match remaining {
            49.. => Solvability::Remote,
            _ if is_far => Solvability::Possible(FAR_SHARE),
            37.. => Solvability::Possible(100),
            _ => Solvability::Possible(600),
        }
    }

    fn customary_score(&self, value: i32) -> Option<i32> {
        Some(value)
    }
}
