//! `plyline train`: the learners.

mod classic;
mod connect;
mod isolation;
mod lms;
mod network;
mod quarto;

use clap::Subcommand;

use super::failure::Failure;

#[derive(Debug, Subcommand)]
pub(super) enum Learner {
    /// Learn the evaluation of `best` by self-play
    Network(network::Options),
    /// Learn the weights of tic-tac-toe's `lms` by least mean squares
    Lms(lms::Options),
    /// Learn the table of Quarto's `place=rl` from games against `random`
    QuartoRl(quarto::Options),
    /// Tune Connect-N's evaluator `runs` by a genetic search
    ConnectGa(connect::Options),
    /// Tune the Isolation evaluation of `best` by self-play
    Isolation(isolation::Options),
}

impl Learner {
    pub(super) fn run(&self) -> Result<(), Failure> {
        match self {
            Self::Network(options) => network::run(options),
            Self::Lms(options) => lms::run(options),
            Self::QuartoRl(options) => quarto::run(options),
            Self::ConnectGa(options) => connect::run(options),
            Self::Isolation(options) => isolation::run(options),
        }
    }
}
