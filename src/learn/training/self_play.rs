//! Plays one training game, and records what the search found in each position.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rand::RngExt;

use super::curriculum::{Curriculum, Position};
use super::data::{GameRecord, Ply};
use super::trainer::Board;
use crate::agents::BestParts;
use crate::platform::memory::MIB;
use crate::rules::random::Rng;
use crate::rules::{Game, Move};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::statistics::Statistics;
use crate::search::alphabeta::value::{self, Value};
use crate::search::proof::root::{Goal, Proof, SolverHandle};
use crate::search::proof::solver::Solver;
use crate::search::tables::{Phase, Tables};
use crate::search::{Budget, Limits, Stopped, Task};

/// An exploring move is chosen among this many of the best.
const EXPLORED_MOVES: usize = 8;
/// The probability that an unbalanced opening is played anyway.
const UNBALANCED_SHARE: f64 = 0.1;
/// An iteration is cut off when the search reaches this multiple of its node limit.
const HARD_LIMIT_FACTOR: u64 = 8;

/// One thread's search limits and tables. Nothing carries over from one game to the next.
pub struct Player<'a> {
    nodes: u64,
    stop: &'a AtomicBool,
    tables: Tables,
    statistics: Statistics,
}

impl<'a> Player<'a> {
    pub fn new(nodes: u32, stop: &'a AtomicBool) -> io::Result<Self> {
        let table_bytes = (nodes as usize).saturating_mul(128).clamp(MIB, 64 * MIB);
        let tables = Tables::new(table_bytes)?;
        Ok(Self { nodes: nodes.into(), stop, tables, statistics: Statistics::new() })
    }
}

struct SearchResult {
    /// Best first.
    moves: Vec<Move>,
    value: Value,
    is_exact: bool,
}

pub(super) fn play_game<C: Curriculum>(
    board: &Board<C>,
    number: u32,
    player: &mut Player,
    rng: &mut Rng,
) -> Result<GameRecord, Stopped> {
    let game = &board.game;
    player.tables.forget(1);
    player.statistics = Statistics::new();
    let (opening, mut position) = loop {
        let moves = C::opening(game, rng);
        let position = moves.iter().fold(game.start(), |at, &mv| game.play(&at, mv));
        if game.outcome(&position).is_none()
            && (rng.random_bool(UNBALANCED_SHARE)
                || search(board, &position, player)?.value.abs() <= C::METHOD.max_opening_value)
        {
            break (moves, position);
        }
    };
    let mut plies = Vec::new();
    while game.outcome(&position).is_none() {
        let SearchResult { moves, value, is_exact } = search(board, &position, player)?;
        let explores = rng.random_bool(C::METHOD.exploration);
        let choices = if explores { moves.len().min(EXPLORED_MOVES) } else { 1 };
        let played = moves[rng.random_range(0..choices as u32) as usize];
        plies.push(Ply { played, best: moves[0], score: Ply::score_of(value), is_exact });
        position = game.play(&position, played);
    }
    Ok(GameRecord { number, board: board.size, opening, plies })
}

fn search<C: Curriculum>(
    Board { game, evaluator, solver, .. }: &Board<C>,
    position: &Position<C>,
    Player { nodes, stop, tables, statistics }: &mut Player,
) -> Result<SearchResult, Stopped> {
    tables.begin_search(Phase::Midgame);
    let (remaining, task) =
        (game.remaining(position), Task { stop, ..Task::new(Limits::default()) });
    let budget = &mut Budget::new(&task, remaining);
    let mut search =
        Deepening::new(game, evaluator, &tables.transpositions, C::STYLE, position, &task);
    search.set_statistics(statistics);
    search.deepen(budget)?;
    if remaining <= C::METHOD.solved_from {
        let scale = <<C::Game as BestParts>::Solver as Solver<C::Game>>::SCALE;
        let handle = SolverHandle { game, solver, table: &tables.proofs };
        let mut proof = Proof::new(handle, position, &search.moves());
        proof.prefer(&search.moves(), scale.nearest(search.best_value()));
        proof.solve(budget, Goal::Value.into())?;
        let value = scale.estimate(proof.bounds().lower);
        return Ok(SearchResult { moves: vec![proof.best().mv], value, is_exact: true });
    }
    budget.slice(HARD_LIMIT_FACTOR * *nodes, |budget| {
        let is_open = |search: &Deepening<_, _>| {
            !search.is_finished() && value::is_estimate(search.best_value())
        };
        while budget.nodes() < *nodes && is_open(&search) && search.deepen(budget).is_ok() {}
    });
    if stop.load(Relaxed) {
        return Err(Stopped);
    }
    *statistics = search.statistics();
    let value = search.best_value();
    Ok(SearchResult { moves: search.moves(), value, is_exact: !value::is_estimate(value) })
}
