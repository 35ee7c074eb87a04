//! Knight's Isolation: two knights block every cell they visit, and the first that cannot move loses.

mod classic;
mod colours;
mod curriculum;
mod encoding;
mod evaluation;
mod features;
mod notation;
mod reach;
mod room;
mod rules;
mod solver;
mod territory;
pub mod tuning;
mod walk;

pub use curriculum::IsolationCurriculum;
use evaluation::{Evaluation, Model};
pub use rules::Isolation;
use rules::Knights;
use solver::Regions;
pub use territory::Weights;

use crate::agents::{Agent, Best, BestParts};
use crate::learn::model;
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};
use crate::search::alphabeta::parameters::Parameters;
use crate::search::alphabeta::style::Style;

impl BestParts for Isolation {
    type Evaluator = Evaluation;
    type Solver = Regions;

    const STYLE: Style = Style::selective(Parameters {
        aspiration: 6,
        reduction_base: 215,
        reduction_slope: 130,
        reduction_rank: 340,
        root_lateness: 25,
        reduction_pv: 170,
        futility_depth: 10,
        futility_base: 90,
        futility_slope: 40,
        razor_base: 20,
        razor_slope: 35,
        late_base: 69,
        late_slope: 3,
        ..Parameters::PLAIN
    });

    fn evaluator(&self) -> Evaluation {
        Evaluation::new(self, Model::built_in())
    }

    fn solver(&self) -> Regions {
        Regions::new(self, Model::Linear(Weights::built_in()))
    }

    /// Spends little time early on a large board, where the moves hardly differ until a quarter of
    /// it is used. That saves time for the moves just before the solver takes over, which decide
    /// the game.
    fn time_share(&self, position: &Knights) -> u32 {
        let open = position.open.count();
        if open > 60 && 4 * open > 3 * self.board.count() { 25 } else { 250 }
    }

    fn best(&self, spec: &mut Spec, bytes: usize) -> Result<Box<dyn Agent<Self>>, SpecError> {
        let model = match spec.text("model") {
            Some(path) => model::load_with(path.as_ref(), Model::read)?,
            None => Model::built_in(),
        };
        Best::boxed(Evaluation::new(self, model), self.solver(), Self::STYLE, spec, bytes)
    }
}
