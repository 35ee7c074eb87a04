//! `plyline train`: the learners.

mod classic;
mod connect;
mod fit;
mod games;
mod isolation;
mod lms;
mod network;
mod network_file;
mod pipeline;
mod probcut;
mod quarto;

use std::process::ExitCode;

use clap::Subcommand;

use super::failure::Failure;

#[derive(Debug, Subcommand)]
pub(super) enum Learner {
    /// Play games by a network of `best`, and append them with their labels to a data file
    #[command(
        after_help = "Example:\n  plyline train games --game connect --seed 1 --games 10000 --out 1.games"
    )]
    Games(games::Options),
    /// Fit a network for `best` to data files of `train games`
    #[command(
        after_help = "Example:\n  plyline train fit --game connect --out network.bin 1.games 2.games"
    )]
    Fit(fit::Options),
    /// Train a network for `best` from nothing, by playing games and fitting in turn
    Network(network::Options),
    /// Learn the weights of tic-tac-toe's `lms` by least mean squares
    Lms(lms::Options),
    /// Learn the table of Quarto's `place=rl` from games against `random`
    QuartoRl(quarto::Options),
    /// Tune Connect-N's evaluator `runs` by a genetic search
    ConnectGa(connect::Options),
    /// Tune the Isolation evaluation of `best` by self-play
    Isolation(isolation::Options),
    /// Measure the margins of Othello's Multi-ProbCut by self-play
    Probcut(probcut::Options),
}

impl Learner {
    pub(super) fn run(&self) -> Result<ExitCode, Failure> {
        match self {
            Self::Games(options) => return games::run(options),
            Self::Fit(options) => return fit::run(options),
            Self::Network(options) => return network::run(options),
            Self::Lms(options) => lms::run(options)?,
            Self::QuartoRl(options) => quarto::run(options)?,
            Self::ConnectGa(options) => connect::run(options)?,
            Self::Isolation(options) => isolation::run(options)?,
            Self::Probcut(options) => probcut::run(options)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
