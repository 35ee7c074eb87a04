//! The five games, a folder each.

pub mod connect;
pub mod isolation;
pub mod lines;
pub mod othello;
pub mod quarto;
pub mod tictactoe;
