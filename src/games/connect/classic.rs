//! The classic evaluator of Connect-N.

use super::Connect;
use crate::agents::{Catalogue, ClassicParts};
use crate::games::lines::Stones;
use crate::games::lines::runs::{self, Runs};
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Move, Side};
use crate::search::mcts::Playouts;

impl<B: Bits> ClassicParts for Connect<B> {
    type ClassicEvaluator = Runs<B>;

    const CATALOGUE: Catalogue = Catalogue {
        evaluators: &[runs::LISTING],
        for_greedy: "runs",
        for_minimax: "runs",
        agents: &[],
    };

    fn evaluator(&self, name: &str, spec: &mut Spec) -> Result<Option<Runs<B>>, SpecError> {
        (name == "runs").then(|| Runs::from_spec(&self.geometry, spec)).transpose()
    }

    #[inline(always)]
    fn estimate(&self, runs: &Runs<B>, position: &Stones<B>, searcher: Side) -> f64 {
        runs.estimate(position, searcher)
    }
}

impl<B: Bits> Playouts for Connect<B> {
    #[inline(always)]
    fn rank(&self, position: &Stones<B>, mut visit: impl FnMut(Move, u32)) {
        let cells = if position.lost { B::EMPTY } else { self.landings(position) };
        runs::rank_cells(
            &self.geometry,
            position,
            cells,
            #[inline(always)]
            |cell, level| visit(Move::new(self.geometry.size.square(cell).column), level),
        );
    }
}
