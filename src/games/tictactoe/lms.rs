//! The features and the model of the agent `lms`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::TicTacToe;
use crate::games::lines::runs::unopposed;
use crate::games::lines::segments::Segments;
use crate::games::lines::{Rule, Size, Stones};
use crate::learn::lms::{Course, Features, Learner};
use crate::learn::model::{self, Model};
use crate::platform::cpu::Tier;
use crate::rules::Side;
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};

/// The number of features: a constant, then each side's counts of lines with one mark, with two,
/// and with three.
const TERMS: usize = 7;

/// Counts the lines that hold only one side's marks, in a game of three in a row.
pub struct LineCounts<B>(Segments<B>);

impl<B: Bits> LineCounts<B> {
    pub fn new(game: &TicTacToe<B>) -> Self {
        Self(Segments::new(&game.geometry))
    }
}

impl<B: Bits> Features<TicTacToe<B>, TERMS> for LineCounts<B> {
    fn features(&self, position: &Stones<B>, learner: Side) -> [f64; TERMS] {
        let mut features = [0.0; TERMS];
        for [owns, others] in unopposed(&self.0, position, learner) {
            features[if owns > 0 { 2 * owns - 1 } else { 2 * others }] += 1.0;
        }
        features[0] = 1.0;
        features
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineWeights {
    pub weights: [f64; TERMS],
}

impl Model for LineWeights {
    const LEARNER: &str = "lms";

    fn is_sound(&self) -> bool {
        self.weights.iter().all(|weight| weight.abs() <= 1e6)
    }
}

impl LineWeights {
    /// The weights that `spec` gives or names, or else the built-in ones.
    pub(super) fn from_spec(spec: &mut Spec) -> Result<Self, SpecError> {
        let model = match spec.text("model") {
            Some(path) => model::load(Path::new(path))?,
            None => model::built_in(include_bytes!("data/lms.json")),
        };
        let given = spec.value("weights", "seven numbers within ±1e6, joined by /", |text| {
            let weights = text.split('/').map(|weight| weight.trim().parse().ok());
            let weights = weights.collect::<Option<Vec<f64>>>()?.try_into().ok()?;
            Some(Self { weights }).filter(Self::is_sound)
        })?;
        Ok(given.unwrap_or(model))
    }

    /// Learns on the 3x3 board, and calls `on_game` after each game. `None` if the weights diverge.
    pub fn learn(course: &Course, mut on_game: impl FnMut(Option<Self>)) -> Option<Self> {
        let game = TicTacToe::<u64>::new(
            Size { width: 3, height: 3, line: 3 },
            Rule::Freestyle,
            Tier::chosen(),
        );
        let to_model = |weights: [f64; _]| {
            Some(Self { weights: weights.map(model::rounded) }).filter(Self::is_sound)
        };
        to_model(
            Learner::new(&game, LineCounts::new(&game), course)
                .run(|weights| on_game(to_model(weights))),
        )
    }
}
