//! Connect-N: stones drop down columns, and a line of N wins.

mod changes;
mod classic;
mod curriculum;
mod encoding;
mod evaluation;
mod features;
mod notation;
mod rules;
mod solver;

pub use curriculum::ConnectCurriculum;
use evaluation::Evaluation;
pub use rules::Connect;

use crate::agents::{Agent, Best, BestParts};
use crate::learn::book::Scope;
use crate::learn::network::Network;
use crate::platform::cpu::Tier;
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};
use crate::search::alphabeta::parameters::Parameters;
use crate::search::alphabeta::style::Style;

pub const BOOK_SCOPE: Scope = Scope { plies: 42, easy_nodes: 25_000 };

/// The game that the book is for.
pub fn standard() -> impl BestParts {
    Connect::<u64>::new(solver::STANDARD_SIZE, Tier::chosen())
}

impl<B: Bits> BestParts for Connect<B> {
    type Evaluator = Evaluation;
    type Solver = solver::ThreatSolver<B>;

    const STYLE: Style = Style::selective(Parameters {
        aspiration: 20,
        double_step_depth: 5,
        reduction_base: 55,
        reduction_slope: 98,
        reduction_rank: 140,
        root_lateness: 100,
        reduction_pv: 20,
        futility_depth: 6,
        futility_base: 55,
        futility_slope: 60,
        razor_base: 80,
        counter_bonus: 20,
        correction_weight: 70,
        razor_slope: 100,
        late_base: 35,
        late_slope: 20,
        ..Parameters::PLAIN
    });

    fn evaluator(&self) -> Self::Evaluator {
        Evaluation::new(self, evaluation::built_in_network())
    }

    fn solver(&self) -> Self::Solver {
        solver::ThreatSolver::new(self)
    }

    fn best(&self, spec: &mut Spec, bytes: usize) -> Result<Box<dyn Agent<Self>>, SpecError> {
        let network = Network::named_in(&features::ARCHITECTURE, spec)?
            .unwrap_or_else(evaluation::built_in_network);
        Best::boxed(Evaluation::new(self, network), self.solver(), Self::STYLE, spec, bytes)
    }
}

/// The `landings` that do not let the opponent win at once, given its `threats`.
#[inline(always)]
fn safe_landings<B: Bits>(landings: B, threats: B) -> B {
    let urgent = landings & threats;
    let choices = if urgent.several() {
        B::EMPTY
    } else if urgent.any() {
        urgent
    } else {
        landings
    };
    choices & !threats.down(1)
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;
    use crate::games::lines::Size;
    use crate::learn::book::{Progress, complete};
    use crate::search::proof::book::Book;

    #[test]
    fn a_book_taken_up_at_any_save_ends_as_one_that_never_stopped() {
        let game = Connect::<u64>::new(Size { width: 6, height: 4, line: 4 }, Tier::chosen());
        let saves_from = |book: Book| {
            let mut saves = Vec::new();
            let on_progress = &mut |progress: Progress| -> io::Result<()> {
                saves.push(progress.file.to_vec());
                Ok(())
            };
            complete(&game, Scope { plies: 4, easy_nodes: 100 }, book, 1 << 20, on_progress)
                .unwrap();
            saves
        };
        let saves = saves_from(Book::default());
        let (whole, earlier) = saves.split_last().unwrap();
        assert_eq!(earlier.len(), 3);
        for save in earlier {
            assert_eq!(saves_from(Book::read(save).unwrap()).last(), Some(whole));
        }
        // Tromp: the second player wins on this board.
        let start = crate::rules::Game::start(&game);
        assert_eq!(Book::read(whole).unwrap().look_up(&game, &start).unwrap().result, -1);
    }
}
