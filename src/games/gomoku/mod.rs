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

/// Larger margins for razoring matter more as the time grows, since razoring hides long attacks.
pub const STYLE: Style = Style::selective(Parameters {
    aspiration: 40,
    reduction_base: 50,
    reduction_slope: 70,
    reduction_rank: 85,
    reduction_root_rank: 45,
    reduction_extended: 100,
    reduction_pv: 70,
    futility_depth: 9,
    futility_base: 0,
    futility_slope: 65,
    razor_base: 150,
    razor_slope: 160,
    late_base: 14,
    late_slope: 9,
    killer_bonus: 200,
    counter_bonus: 330,
    correction_weight: 100,
    ..Parameters::PLAIN
});

/// Whether a board plays like gomoku's, with room for lines that are open at both ends.
pub const fn suits(size: Size) -> bool {
    size.line == 5 && size.width >= 9 && size.height >= 9
}
