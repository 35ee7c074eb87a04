//! The evaluation and the threat search of `best` for five in a row on a large board.

mod board;
mod cells;
mod convolver;
mod curriculum;
mod evaluation;
mod line_table;
mod network;
mod patterns;
mod policy;
mod search;
#[cfg(test)]
mod tests;
mod threat_search;
mod threats;

pub use curriculum::{GomokuCurriculum, RenjuCurriculum};
pub use evaluation::Evaluation;
pub use network::{architecture, built_in_network};
pub use threat_search::ThreatSolver;

use crate::games::lines::Size;
use crate::search::alphabeta::parameters::Parameters;
use crate::search::alphabeta::style::Style;

pub const STANDARD_SIZE: Size = Size { width: 15, height: 15, line: 5 };

pub const STYLE: Style = Style::selective(Parameters {
    aspiration: 40,
    reduction_base: 40,
    reduction_slope: 50,
    reduction_rank: 60,
    reduction_pv: 70,
    futility_depth: 6,
    futility_base: 40,
    futility_slope: 80,
    razor_base: 100,
    razor_slope: 120,
    late_base: 20,
    late_slope: 25,
    ..Parameters::PLAIN
});

/// Whether a board plays like gomoku's, with room for lines that are open at both ends.
pub const fn suits(size: Size) -> bool {
    size.line == 5 && size.width >= 9 && size.height >= 9
}
