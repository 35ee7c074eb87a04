//! The `bench` command: fixed searches, whose total node count identifies the build (its
//! signature).

use std::io::{self, Write};
use std::time::Duration;

use super::failure::Failure;
use crate::api::{Analysis, Board, Engine, Options};
use crate::platform::cpu::Tier;
use crate::search::{Limits, per_second};

const HASH_MIB: usize = 16;
/// A depth beyond the end of any game, which makes the engine use its exact solver.
const TO_THE_END: u32 = 400;

/// (game, depth, position): a middle game and an ending for each game, each taking about 0.2 s.
///
/// The limit is a depth, because a node limit would give every build the same signature.
const SEARCHES: &[(&str, u32, &str)] = &[
    ("othello", 26, "f5d6c3d3c4f4"),
    (
        "othello",
        TO_THE_END,
        "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2",
    ),
    ("connect:w=10,h=8,n=5", 18, "5 6 5 6"),
    ("connect", TO_THE_END, "44455554"),
    ("quarto", 5, ":8 a3:b a2:6 b3:2"),
    ("quarto", TO_THE_END, ":8 a3:b a2:6 b3:2 d1:0"),
    ("isolation", 28, "f5 e4"),
    ("isolation:w=7,h=7", TO_THE_END, "c3 e4 d5 c5 f4 a4"),
    ("gomoku", 14, "h8 i9 g9 i7"),
    ("tictactoe:w=5,h=5,n=4", TO_THE_END, "startpos"),
];

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    writeln!(out, "cpu tier: {}", Tier::chosen().name())?;
    let options = Options { hash_mib: HASH_MIB, proof_book: false, ..Options::default() };
    let (mut total_nodes, mut total_time) = (0, Duration::ZERO);
    for &(game, depth, position) in SEARCHES {
        let mut board = Board::new(game)?;
        board.set_position(position)?;
        let mut engine = Engine::new(&board, &options)?;
        engine.new_game();
        let Analysis { best: mv, nodes, elapsed: time, .. } =
            engine.search(&board, &Limits::depth(depth))?;
        let nps = per_second(nodes, time);
        writeln!(out, "{game:<21} depth {depth:<3} bestmove {mv:<5} nodes {nodes:<8} nps {nps}")?;
        total_nodes += nodes;
        total_time += time;
    }
    Ok(writeln!(out, "{total_nodes} nodes {} nps", per_second(total_nodes, total_time))?)
}
