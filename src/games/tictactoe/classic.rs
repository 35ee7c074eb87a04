//! The classic evaluators of tic-tac-toe, and the agent `lms`.

use super::TicTacToe;
use super::lms::{LineCounts, LineWeights};
use crate::agents::{Built, Catalogue, ClassicParts, Listing, Minimax};
use crate::games::lines::runs::{self, Runs};
use crate::games::lines::{Rule, Stones};
use crate::learn::lms::{self, Features};
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Move, Side};
use crate::search::mcts::Playouts;

const LMS_SUMMARY: &str = "Learned weights for the lines with one, two and three marks; n=3 only";

pub enum ClassicEvaluator<B> {
    Runs(Box<Runs<B>>),
    Lms(LineCounts<B>, LineWeights),
}

impl<B: Bits> TicTacToe<B> {
    fn lms(&self, spec: &mut Spec) -> Result<ClassicEvaluator<B>, SpecError> {
        if self.geometry.size.line != 3 {
            let fitting = "best, random, greedy, minimax and mcts, with the evaluator runs";
            return Err(SpecError::Unusable(format!("lms needs n=3; this game has {fitting}")));
        }
        Ok(ClassicEvaluator::Lms(LineCounts::new(self), LineWeights::from_spec(spec)?))
    }
}

impl<B: Bits> ClassicParts for TicTacToe<B> {
    type ClassicEvaluator = ClassicEvaluator<B>;

    const CATALOGUE: Catalogue = Catalogue {
        evaluators: &[
            runs::LISTING,
            Listing::new("lms", "model=FILE,weights=W0/.../W6", LMS_SUMMARY),
        ],
        for_greedy: "runs",
        for_minimax: "runs",
        agents: &[Listing::new("lms", "model=FILE,weights=W0/.../W6,depth=1", LMS_SUMMARY)],
    };

    fn catalogue(&self) -> Catalogue {
        match self.rule {
            Rule::Renju => {
                Catalogue { evaluators: &[runs::LISTING], agents: &[], ..Self::CATALOGUE }
            }
            Rule::Freestyle | Rule::Exact => Self::CATALOGUE,
        }
    }

    fn evaluator(
        &self,
        name: &str,
        spec: &mut Spec,
    ) -> Result<Option<ClassicEvaluator<B>>, SpecError> {
        Ok(Some(match name {
            "runs" => ClassicEvaluator::Runs(Box::new(Runs::from_spec(&self.geometry, spec)?)),
            "lms" => self.lms(spec)?,
            _ => return Ok(None),
        }))
    }

    #[inline(always)]
    fn estimate(
        &self,
        evaluator: &ClassicEvaluator<B>,
        position: &Stones<B>,
        searcher: Side,
    ) -> f64 {
        match evaluator {
            ClassicEvaluator::Runs(runs) => runs.estimate(position, searcher),
            ClassicEvaluator::Lms(counts, model) => {
                // Evaluate for the side that moved last, since the weights were learned on
                // positions in which the learner has just moved.
                let last_mover = position.side().opponent();
                let value = lms::value(&model.weights, &counts.features(position, last_mover));
                if last_mover == searcher { value } else { -value }
            }
        }
    }

    fn own_agent(&self, spec: &mut Spec, bytes: usize) -> Built<Self> {
        if spec.name() != "lms" {
            return Ok(None);
        }
        let (evaluator, depth) = (self.lms(spec)?, Minimax::<Self>::depth(spec)?);
        Ok(Some(Box::new(Minimax::new(evaluator, depth.or(Some(1)), bytes)?)))
    }
}

impl<B: Bits> Playouts for TicTacToe<B> {
    #[inline(always)]
    fn rank(&self, position: &Stones<B>, mut visit: impl FnMut(Move, u32)) {
        runs::rank_cells(
            &self.geometry,
            position,
            self.playable(position),
            #[inline(always)]
            |cell, level| visit(Move::new(cell), level),
        );
    }
}
