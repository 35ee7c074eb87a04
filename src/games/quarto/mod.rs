//! Quarto: each player places the piece that the other chose, and four alike in a line win.

mod chances;
mod classic;
mod encoding;
mod evaluation;
mod notation;
mod ordering;
mod placement;
mod policy;
mod rules;
mod solver;
mod symmetry;

pub use placement::PlacementValues;
pub use rules::Quarto;

use crate::agents::BestParts;
use crate::learn::book::Scope;
use crate::platform::cpu::Tier;
use crate::rules::grid::Frame;

const FRAME: Frame = Frame::upright(4, 4);

/// The book stops here because, with five pieces placed, proving a draw takes only a few
/// milliseconds.
pub const BOOK_SCOPE: Scope = Scope { plies: 6, easy_nodes: 0 };

/// The game that the book is for.
pub fn standard() -> impl BestParts {
    Quarto::new(false, Tier::chosen())
}

impl BestParts for Quarto {
    type Evaluator = evaluation::SafePieces;
    type Solver = solver::LiveTraits;

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::SafePieces(chances::Incidence::new(self))
    }

    fn solver(&self) -> Self::Solver {
        solver::LiveTraits::new(self)
    }
}
