//! The `--game` flag, for subcommands that need a game whose rules we know.

use clap::Args;

use crate::api::Board;

#[derive(Args, Debug)]
pub struct GameArgs {
    /// The game, such as othello, connect:w=8,h=7, quarto, isolation or tictactoe
    #[arg(long = "game", value_name = "GAME", default_value = "othello", value_parser = Board::new)]
    pub start: Board,
}
