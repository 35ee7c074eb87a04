//! Quarto: each player places the piece that the other chose, and four alike in a line win.

mod chances;
mod evaluation;
mod notation;
mod ordering;
mod placement;
mod policy;
mod rules;
mod solver;
mod symmetry;
mod textbook;

pub use placement::PlacementValues;
pub use rules::Quarto;

use crate::agents::Expertise;
use crate::learn::book::Scope;
use crate::platform::cpu::Tier;
use crate::rules::grid::Frame;

const FRAME: Frame = Frame::upright(4, 4);

/// With five pieces placed, proving a draw takes a few milliseconds.
pub const BOOK_SCOPE: Scope = Scope { plies: 6, easy_nodes: 0 };

/// The game that the book is for.
pub fn standard() -> impl Expertise {
    Quarto::new(false, Tier::chosen())
}

impl Expertise for Quarto {
    type Evaluator = evaluation::SafePieces;
    type Solver = solver::LiveTraits;

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::SafePieces(chances::Incidence::new(self))
    }

    fn solver(&self) -> Self::Solver {
        solver::LiveTraits::new(self)
    }
}
