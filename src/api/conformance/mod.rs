//! One suite that every game must pass, at sizes that cover each kind of bitboard.

mod books;
mod claims;
mod classic;
mod evaluators;
mod models;
mod playing;
mod rules;
mod solving;

use rand::seq::IndexedRandom;

use super::Board;
use crate::rules::Move;
use crate::rules::random::Rng;

const SPECS: [&str; 22] = [
    "renju",
    "tictactoe",
    "tictactoe:w=1,h=1,n=1",
    "tictactoe:w=5,h=1,n=2",
    "tictactoe:w=4,h=3,n=19",
    "tictactoe:w=9,h=9,n=4",
    "tictactoe:w=19,h=19,n=6",
    "tictactoe:w=5,h=4,n=3,exact=true",
    "tictactoe:w=20,h=20,n=5,exact=true",
    "connect",
    "connect:w=1,h=19,n=2",
    "connect:w=8,h=7,n=5",
    "connect:w=4,h=4,n=3",
    "connect:w=10,h=8,n=5",
    "connect:w=19,h=19,n=7",
    "othello",
    "quarto",
    "quarto:squares=true",
    "isolation",
    "isolation:w=3,h=3",
    "isolation:w=5,h=4",
    "isolation:w=11,h=11",
];

/// Every position of a random game, from the start to the end.
fn random_game(start: &Board, rng: &mut Rng) -> Vec<Board> {
    let next = |board: &Board| Some(after(board, *board.moves().choose(rng)?));
    std::iter::successors(Some(start.clone()), next).collect()
}

fn after(board: &Board, mv: Move) -> Board {
    let mut board = board.clone();
    board.make(mv);
    board
}

fn board(spec: &str, position: &str) -> Board {
    let mut board = Board::new(spec).unwrap();
    board.set_up(position).unwrap();
    board
}

/// The rows of a table under `tests/data`, without its header.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}
