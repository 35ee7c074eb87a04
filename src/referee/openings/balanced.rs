//! Balanced openings. Each is a random opening, called a draft, followed by whichever of several
//! random continuations leaves the position most even.

use super::random::{RandomOpenings, play_any, suitable_length};
use super::solved::Solved;
use crate::api::{Board, Engine, Options, Solution, Solver, Stop};
use crate::referee::error::Error;
use crate::referee::game::MoveList;
use crate::referee::halt::Halt;
use crate::rules::Outcome;
use crate::rules::random::{Rng, derive_seed, seeded};
use crate::search::proof::root::Goal;
use crate::search::{Limits, Score};

/// The plies that are added to a draft, unless the solver needs more.
const CONTINUATION: usize = 2;
/// If a game is proven drawn within this many nodes, every opening of it is solved.
const SMALL_GAME_NODES: u64 = 50_000;
const SOLVER_NODES: u64 = 20_000_000;
const SEARCH_NODES: u64 = 3000;
/// The advantage given to a forced win, before its length in plies is subtracted.
const FORCED: u64 = 1 << 40;

pub struct Balancer {
    start: Board,
    seed: u64,
    draft_plies: Option<usize>,
    continuation: usize,
    judge: Judge,
}

enum Judge {
    /// Keeps only the drafts that the solver proves to be draws.
    Sieve,
    /// Takes the first continuation that leads to a draw, or to a win only with the winner's last
    /// stone.
    Solver(Solved),
    /// Searches a few continuations, and takes the one whose score is nearest to zero.
    Search,
}

impl Balancer {
    pub fn new(start: &Board, plies: Option<usize>, seed: u64) -> Result<Self, Error> {
        let (usual, cells) = (suitable_length(start), start.diagram().grid.cells().count());
        // The first ply at which the solver is fast enough to judge openings, if the game has one.
        let solvable_from = start.quickly_solved_empties().map(|it| cells.saturating_sub(it));
        let length = plies.unwrap_or(match solvable_from {
            Some(ply) if ply <= cells / 3 => ply.max(usual + CONTINUATION),
            _ => usual + CONTINUATION,
        });
        let (judge, continuation) = if is_small_and_drawn(start)? {
            (Judge::Sieve, 0)
        } else {
            let judge = match solvable_from.is_some_and(|ply| length + CONTINUATION >= ply) {
                true => Judge::Solver(Solved::open(start.spec(), seed, length)),
                false => Judge::Search,
            };
            (judge, length.saturating_sub(usual).max(CONTINUATION.min(length / 2)))
        };
        let draft_plies = plies.map(|plies| plies - continuation);
        Ok(Self { start: start.clone(), seed, draft_plies, continuation, judge })
    }

    pub fn drafts<'a>(&'a self, halt: &'a Halt) -> impl Iterator<Item = MoveList> + Send {
        let drafts = RandomOpenings::new(&self.start, self.draft_plies, self.seed, halt);
        let is_kept = |board: &Board| {
            !matches!(self.judge, Judge::Sieve) || is_small_and_drawn(board).unwrap_or(false)
        };
        drafts.filter(move |it| is_kept(it.board())).map(|history| MoveList::from(&history))
    }

    /// Extends `draft` to a balanced opening, the same for the same seed and `number`. `None` if
    /// halted.
    pub fn complete(&self, number: u64, draft: &MoveList, halt: &Halt) -> Option<MoveList> {
        let mut rng = seeded(derive_seed(!self.seed, number));
        match &self.judge {
            Judge::Sieve => Some(draft.clone()),
            Judge::Search => {
                let mut engine = Engine::new(&self.start, &options(1)).ok();
                self.most_even(draft, (8, 0), &mut rng, halt, &mut |board| {
                    Some(
                        match engine
                            .as_mut()?
                            .search(board, &Limits::nodes(SEARCH_NODES))
                            .ok()?
                            .score?
                        {
                            Score::Centi(value) => value.unsigned_abs(),
                            Score::Mate(plies) => FORCED - u64::from(plies.unsigned_abs()),
                        },
                    )
                })
            }
            Judge::Solver(solved) => {
                let is_open = |it: &MoveList| {
                    it.replay(&self.start).is_ok_and(|it| it.board().outcome().is_none())
                };
                solved.find(number, draft).filter(is_open).or_else(|| {
                    let mut solver = Solver::new(&self.start, &options(4)).ok();
                    let opening = self.most_even(draft, (60, 1), &mut rng, halt, &mut |board| {
                        let solution = solve(solver.as_mut()?, board, Goal::Value, SOLVER_NODES)?;
                        Some(solution.score?.unsigned_abs().into())
                    });
                    opening.inspect(|opening| solved.keep(number, opening))
                })
            }
        }
    }

    /// Tries up to `tries` continuations, and stops at one whose advantage is at most `enough`.
    fn most_even(
        &self,
        draft: &MoveList,
        (tries, enough): (u32, u64),
        rng: &mut Rng,
        halt: &Halt,
        advantage: &mut dyn FnMut(&Board) -> Option<u64>,
    ) -> Option<MoveList> {
        let drafted = draft.replay(&self.start).ok()?;
        let mut best = (u64::MAX, Vec::new());
        for _ in 0..tries {
            let mut board = drafted.board().clone();
            let moves: Vec<_> =
                (0..self.continuation).map_while(|_| play_any(&mut board, rng)).collect();
            let found = board.outcome().is_none().then(|| advantage(&board)).flatten();
            if let Some(found) = found.filter(|&found| found < best.0) {
                best = (found, moves);
            }
            if halt.is_set() {
                return None;
            }
            if best.0 <= enough {
                break;
            }
        }
        Some(MoveList {
            fen: None,
            moves: [draft.moves.clone(), self.start.format_moves(&best.1)].concat(),
        })
    }
}

fn options(hash_mib: usize) -> Options {
    Options { hash_mib, proof_book: false, ..Options::default() }
}

fn solve(solver: &mut Solver, board: &Board, goal: Goal, nodes: u64) -> Option<Solution> {
    solver.solve_with(board, goal, &Limits::nodes(nodes), &Stop::default()).ok()
}

/// Whether the solver proves a draw at once, as it does in tic-tac-toe.
pub fn is_small_and_drawn(board: &Board) -> Result<bool, Error> {
    let mut solver = Solver::new(board, &options(1)).map_err(Error::input)?;
    let solution = solve(&mut solver, board, Goal::Result, SMALL_GAME_NODES);
    Ok(solution.is_some_and(|solution| solution.outcome == Outcome::Draw))
}
