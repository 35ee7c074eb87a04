//! The shape of the networks of five in a row, and the built-in ones.

use std::sync::Arc;

use super::patterns::{self, SHAPE_FACTORS, SHAPES};
use super::{cells, policy};
use crate::games::lines::Rule;
use crate::learn::network::{Activation, Aligned, Architecture, Network, PolicyForm, Target};

/// The index of the bias row, which every position uses. It follows both sides' shape rows.
pub const BIAS: usize = 2 * SHAPES;

pub const WIDTH: usize = 32;
/// There is a head for each side to move under each kind of `Pressure`.
const HEADS: usize = 2 * 3;

const ARCHITECTURE: Architecture = Architecture {
    game: "gomoku",
    target: Target::Odds,
    width: WIDTH,
    rows: BIAS + 1,
    activation: Activation::Rectified,
    weight_bytes: 2,
    heads: HEADS,
    buckets: 1,
    policy_weights: policy::WEIGHTS,
    policy_form: PolicyForm::Linear,
    convolution: None,
};

/// Renju has a network of its own. The other two rules share one.
pub const fn architecture(rule: Rule) -> Architecture {
    let game = if matches!(rule, Rule::Renju) { "renju" } else { "gomoku" };
    Architecture { game, convolution: Some(cells::shape(rule, HEADS)), ..ARCHITECTURE }
}

pub fn built_in_network(rule: Rule) -> Arc<Network> {
    static GOMOKU: &Aligned<[u8]> = &Aligned(*include_bytes!("data/network.bin"));
    static RENJU: &Aligned<[u8]> = &Aligned(*include_bytes!("data/renju.bin"));
    Network::built_in(&architecture(rule), if rule == Rule::Renju { RENJU } else { GOMOKU })
}

/// The factors (shared virtual weight rows) of one of the accumulator's rows.
pub fn factors(row: usize) -> Vec<usize> {
    let (side, shape) = (row / SHAPES, row % SHAPES);
    if shape == 0 {
        return Vec::new();
    }
    patterns::factors(shape).map(|factor| ARCHITECTURE.rows + side * SHAPE_FACTORS + factor).into()
}
