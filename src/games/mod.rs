//! The games, a folder each, and `lines`, which several of them share.

pub mod connect;
pub mod gomoku;
pub mod isolation;
pub mod lines;
pub mod othello;
pub mod quarto;
pub mod tictactoe;
