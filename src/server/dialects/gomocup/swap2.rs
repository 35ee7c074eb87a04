//! The first three stones under the swap2 rule. The opponent then picks its colour, so they should
//! favour neither side.

use rand::RngExt;

use crate::api::Board;
use crate::rules::random::Rng;
use crate::rules::spec::SpecError;
use crate::rules::{Move, Square};
use crate::search::{Limits, Score};
use crate::server::state::{SearchRequest, Server};

/// The number of random openings that share the time of one move.
const CANDIDATES: u32 = 16;
/// On a clock, the opening takes the time left divided by this.
const CLOCK_PARTS: u32 = 25;
/// How far each stone may lie from the opening's middle, in columns and in rows.
const SPREAD: u32 = 2;

/// The most balanced of several random openings. The server's board must be empty.
pub fn propose(
    server: &mut Server,
    limits: &Limits,
    rng: &mut Rng,
) -> Result<Vec<Move>, SpecError> {
    let by_clock = limits.clock.map(|clock| clock.remaining / CLOCK_PARTS);
    let limits = Limits {
        // Keep one share of the time in reserve for the work between the searches.
        movetime: limits
            .movetime
            .into_iter()
            .chain(by_clock)
            .min()
            .map(|time| time / (CANDIDATES + 1)),
        nodes: limits.nodes.map(|nodes| nodes.div_ceil(CANDIDATES.into())),
        clock: None,
        ..*limits
    };
    let mut most_level = (u64::MAX, Vec::new());
    for _ in 0..CANDIDATES {
        let (moves, board) = random_opening(&server.board, rng);
        let found = server.search_aside(board, SearchRequest::new(limits.clone()))?;
        let lead = match found.and_then(|(choice, _)| choice.line).map(|line| line.score) {
            Some(Score::Centi(value)) => value.unsigned_abs(),
            _ => u64::MAX - 1,
        };
        most_level = most_level.min((lead, moves));
    }
    Ok(most_level.1)
}

fn random_opening(start: &Board, rng: &mut Rng) -> (Vec<Move>, Board) {
    let (frame, mut board, mut moves) = (start.diagram().grid.frame, start.clone(), Vec::new());
    let middle = [frame.width, frame.height].map(|side| rng.random_range(SPREAD..side - SPREAD));
    while moves.len() < 3 {
        let [column, row] = middle.map(|at| rng.random_range(at - SPREAD..=at + SPREAD));
        if let Ok(mv) = board.parse_move(&Square { column, row }.to_string()) {
            board.make(mv);
            moves.push(mv);
        }
    }
    (moves, board)
}
