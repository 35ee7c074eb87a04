//! What evaluates an Othello position: a network, or the plain tables of pattern weights.

use std::sync::Arc;

use super::network::ARCHITECTURE;
use super::weights::{Features, Weights};
use crate::learn::network::{Aligned, Network, is_network};

pub fn built_in_network() -> Arc<Network> {
    static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("data/network.bin"));
    Network::built_in(&ARCHITECTURE, FILE)
}

#[derive(Clone)]
pub enum Model {
    Network(Arc<Network>),
    Tables(Weights),
}

impl Model {
    pub fn built_in() -> Self {
        Self::Network(built_in_network())
    }

    pub fn read(file: &[u8]) -> Result<Self, String> {
        if is_network(file) {
            Network::read(&ARCHITECTURE, file).map(Self::Network).map_err(|error| error.to_string())
        } else {
            Weights::read(file.to_vec()).map(Self::Tables).map_err(|error| error.to_string())
        }
    }

    /// The network whose policy goes with this model: its own, or the built-in one if it has none.
    pub fn policy(&self) -> Arc<Network> {
        match self {
            Self::Network(network) if !network.policy().is_blank() => Arc::clone(network),
            _ => built_in_network(),
        }
    }

    /// The mover's expected final margin, in 128ths of a disc.
    #[inline(always)]
    pub fn margin(&self, features: &Features) -> i32 {
        match self {
            Self::Network(network) => features.margin_by(network),
            Self::Tables(weights) => weights.margin(features),
        }
    }
}
