//! The classic evaluation of a game of lines. It scores each segment that holds only one side's
//! stones.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::segments::Segments;
use super::{Geometry, Stones};
use crate::agents::Listing;
use crate::learn::model::{self, Model};
use crate::rules::Side;
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};
use crate::search::mcts::MAX_LEVEL;

/// One more than the stones in the longest line.
const COUNTS: usize = 21;
pub const MAX_WEIGHT: f64 = 1e18;

pub const LISTING: Listing = Listing::new(
    "runs",
    "weights=10/50/5000,defensiveness=0.65,model=FILE|tuned",
    "A weight for each segment that only one side has stones in",
);

/// The tunable parameters of the evaluation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunWeights {
    /// The weights of segments with one stone, two, and so on. Past the end of the list, each
    /// weight is 1000 times the previous one.
    pub weights: Vec<f64>,
    /// The share of the opponent's segments in the score, from 0 to 1.
    pub defensiveness: f64,
}

impl Default for RunWeights {
    fn default() -> Self {
        Self { weights: vec![10.0, 50.0, 5000.0, 1e6], defensiveness: 0.65 }
    }
}

impl Model for RunWeights {
    const LEARNER: &str = "connect-ga";

    fn is_sound(&self) -> bool {
        are_weights(&self.weights) && (0.0..=1.0).contains(&self.defensiveness)
    }
}

fn are_weights(weights: &[f64]) -> bool {
    (1..COUNTS).contains(&weights.len())
        && weights.iter().all(|weight| (0.0..=MAX_WEIGHT).contains(weight))
}

impl RunWeights {
    /// The model that `spec` names, or the defaults, overridden by any parameters in `spec`.
    fn from_spec(spec: &mut Spec) -> Result<Self, SpecError> {
        let base = match spec.text("model") {
            None => Self::default(),
            Some(name) if name.eq_ignore_ascii_case("tuned") => {
                model::built_in(include_bytes!("data/tuned.json"))
            }
            Some(path) => model::load(Path::new(path))?,
        };
        let expected = "up to 20 numbers from 0 to 1e18, joined by /";
        let weights = spec.value("weights", expected, |text| {
            let weights = text.split('/').map(|weight| weight.trim().parse().ok());
            weights.collect::<Option<Vec<f64>>>().filter(|weights| are_weights(weights))
        })?;
        Ok(Self {
            weights: weights.unwrap_or(base.weights),
            defensiveness: spec.number("defensiveness", 0.0..=1.0)?.unwrap_or(base.defensiveness),
        })
    }

    /// A segment's weight, indexed by its number of stones.
    pub fn by_count(&self) -> [f64; COUNTS] {
        let mut weights = [0.0; COUNTS];
        for count in 1..COUNTS {
            let further = f64::min(1000.0 * weights[count - 1], MAX_WEIGHT);
            weights[count] = self.weights.get(count - 1).copied().unwrap_or(further);
        }
        weights
    }

    /// The parameters that set these weights in a spec.
    pub fn as_parameters(&self) -> String {
        let weights: Vec<String> = self.weights.iter().map(f64::to_string).collect();
        format!("weights={},defensiveness={}", weights.join("/"), self.defensiveness)
    }
}

/// The evaluator `runs`.
pub struct Runs<B> {
    segments: Segments<B>,
    weights: [f64; COUNTS],
    defensiveness: f64,
}

impl<B: Bits> Runs<B> {
    pub fn from_spec(geometry: &Geometry<B>, spec: &mut Spec) -> Result<Self, SpecError> {
        let model = RunWeights::from_spec(spec)?;
        let (weights, defensiveness) = (model.by_count(), model.defensiveness);
        Ok(Self { segments: Segments::new(geometry), weights, defensiveness })
    }

    #[inline(always)]
    pub fn estimate(&self, position: &Stones<B>, searcher: Side) -> f64 {
        let (mut own, mut theirs) = (0.0, 0.0);
        for [owns, others] in unopposed(&self.segments, position, searcher) {
            own += self.weights[owns];
            theirs += self.weights[others];
        }
        (1.0 - self.defensiveness) * own - self.defensiveness * theirs
    }
}

/// For each segment, the stones of `side` in it and the opponent's; 0 and 0 if it holds some of both.
#[inline(always)]
pub fn unopposed<B: Bits>(
    segments: &Segments<B>,
    position: &Stones<B>,
    side: Side,
) -> impl Iterator<Item = [usize; 2]> {
    let own = position.of(side);
    let theirs = own ^ position.taken;
    segments.all.iter().map(
        #[inline(always)]
        move |segment| {
            let [owns, others] = [own, theirs].map(|it| (it & segment.cells).count() as usize);
            [owns * usize::from(others == 0), others * usize::from(owns == 0)]
        },
    )
}

/// Calls `visit` with each of `cells` and its level: wins rank highest, then blocking moves, then
/// the rest by their adjacent stones.
#[inline(always)]
pub fn rank_cells<B: Bits>(
    geometry: &Geometry<B>,
    position: &Stones<B>,
    cells: B,
    mut visit: impl FnMut(u32, u32),
) {
    let (wins, blocks) =
        (geometry.completions(position.own), geometry.completions(position.theirs()));
    let (mut beside_one, mut beside_two) = (B::EMPTY, B::EMPTY);
    for step in geometry.size.steps() {
        for beside in [position.taken.up(step), position.taken.down(step)] {
            (beside_one, beside_two) = (beside_one | beside, beside_two | (beside_one & beside));
        }
    }
    for cell in cells.cells() {
        let level = match (wins.has(cell), blocks.has(cell)) {
            (true, _) => MAX_LEVEL,
            (_, true) => MAX_LEVEL - 4,
            _ => 2 * u32::from(beside_one.has(cell)) + u32::from(beside_two.has(cell)),
        };
        visit(cell, level);
    }
}
