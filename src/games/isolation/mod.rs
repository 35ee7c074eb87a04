//! Knight's Isolation: two knights block every cell they visit, and the first that cannot move loses.

mod classic;
mod colours;
mod evaluation;
mod notation;
mod reach;
mod rules;
mod solver;
mod territory;
pub mod tuning;

use evaluation::Territory;
pub use rules::Isolation;
use solver::Regions;
pub use territory::Weights;

use crate::agents::{Best, BestParts, Built};
use crate::learn::model;
use crate::rules::spec::Spec;
use crate::search::alphabeta::deepening::Style;

/// `best` with the weights in a file, if that is what `spec` asks for.
fn best_with_model(game: &Isolation, spec: &mut Spec, bytes: usize) -> Built<Isolation> {
    Best::with_model(spec, bytes, |path| {
        let weights = model::load(path)?;
        Ok((Territory::new(game, weights), Regions::new(game, weights)))
    })
}

impl BestParts for Isolation {
    type Evaluator = Territory;
    type Solver = Regions;

    const STYLE: Style = Style { reductions: true, ..Style::PRINCIPAL };

    fn evaluator(&self) -> Territory {
        Territory::new(self, Weights::built_in())
    }

    fn solver(&self) -> Regions {
        Regions::new(self, Weights::built_in())
    }
}
