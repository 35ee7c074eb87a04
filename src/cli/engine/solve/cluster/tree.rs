//! What the finished tasks prove, combined by minimax over the positions that were split.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::time::Duration;

use super::work::{Goal, Input, Proven};
use crate::api::{Attempt, Board, Question, Solver, Valuation};
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::cli::engine::solve::Prover;
use crate::rules::Move;
use crate::search::proof::table::Bounds;
use crate::tasks::{PlanError, Round, Task};

/// What tasks have shown of one position.
#[derive(Clone, Copy)]
struct Fact {
    bounds: Bounds,
    nodes: u64,
    ms: u64,
}

/// Positions are named by the fens of their canonical forms, so mirror images share their facts.
pub struct Tree {
    pub game: Board,
    /// Used only for the bounds that need no search.
    solver: Solver,
    facts: HashMap<String, Fact>,
    /// The positions whose bounds also follow from those of their children.
    expanded: HashSet<String>,
    /// The fewest moves left in any position that was split in the first round.
    pub least_split: Option<u32>,
    known: HashMap<String, Bounds>,
    /// The questions that could not be answered, each with its window.
    pub open: Vec<(Board, Bounds)>,
}

impl Tree {
    pub fn load(game: &str, rounds: &[Round]) -> Result<Self, Failure> {
        let game = Board::new(game)?;
        let (facts, expanded, known, open) = Default::default();
        let mut tree =
            Self { solver: game.solver(1)?, game, facts, expanded, least_split: None, known, open };
        for round in rounds {
            let fens: Vec<String> = round.outline()?;
            if tree.least_split.is_none() {
                let remaining = |fen: &String| Some(tree.valuation(&tree.board_of(fen)?).remaining);
                tree.least_split = fens.iter().filter_map(remaining).min();
            }
            tree.expanded.extend(fens);
            round.tasks().filter(Task::is_done).try_for_each(|task| tree.add_result(&task))?;
        }
        Ok(tree)
    }

    fn board_of(&self, fen: &str) -> Option<Board> {
        let mut board = self.game.clone();
        board.set_fen(fen).ok().map(|()| board)
    }

    /// Checks a task's result against the positions that the task was given, and adds it.
    fn add_result(&mut self, task: &Task) -> Result<(), Failure> {
        let (Input { goals, .. }, path) = (task.input()?, task.result());
        let text = fs::read_to_string(&path).map_err(|cause| checkpoint::unusable(&path, cause))?;
        let mut lines = text.lines();
        for goal in goals {
            let proven = lines.next().and_then(|line| serde_json::from_str(line).ok());
            if proven.and_then(|proven| self.add_proven(&goal, proven)).is_none() {
                let cause =
                    format_args!("it is no proof for {}; remove it, and plan again", goal.fen);
                return Err(PlanError::damaged(&path, cause).into());
            }
        }
        Ok(())
    }

    /// `None` if `proven` does not answer `goal`, or contradicts what is known.
    fn add_proven(&mut self, goal: &Goal, proven: Proven) -> Option<()> {
        let Proven { bounds, nodes, ms, .. } = proven;
        let is_answer = proven.fen == goal.fen
            && proven.checksum == proven.expected_checksum(self.game.spec())
            && bounds.settle(goal.window);
        let board = is_answer.then(|| self.board_of(&goal.fen))??;
        let best = board.parse_move(&proven.best).ok()?;
        self.add_fact(&board, Fact { bounds, nodes, ms })?;
        let achieved = bounds.lower.min(goal.window.upper);
        if achieved > goal.window.lower {
            let bounds = Bounds { upper: -achieved, ..Bounds::UNKNOWN };
            self.add_fact(&board.after(best), Fact { bounds, nodes: 0, ms: 0 })?;
        }
        Some(())
    }

    fn add_fact(&mut self, board: &Board, added: Fact) -> Option<()> {
        let evident = Fact { bounds: self.valuation(board).evident, nodes: 0, ms: 0 };
        let fact = self.facts.entry(board.canonical_fen()).or_insert(evident);
        fact.bounds = fact.bounds.narrowed(added.bounds);
        (fact.nodes, fact.ms) =
            (fact.nodes.saturating_add(added.nodes), fact.ms.saturating_add(added.ms));
        (fact.bounds.lower <= fact.bounds.upper).then_some(())
    }

    pub fn is_expanded(&self, board: &Board) -> bool {
        self.expanded.contains(&board.canonical_fen())
    }

    /// What is proven of a position's value.
    pub fn bounds(&mut self, board: &Board) -> Bounds {
        let fen = board.canonical_fen();
        if let Some(&bounds) = self.known.get(&fen) {
            return bounds;
        }
        let mut bounds =
            self.facts.get(&fen).map_or_else(|| self.valuation(board).evident, |fact| fact.bounds);
        if self.expanded.contains(&fen) {
            let moves = board.moves().into_iter().map(|mv| self.move_bounds(board, mv));
            bounds = moves.reduce(Bounds::greater).map_or(bounds, |best| bounds.narrowed(best));
        }
        self.known.insert(fen, bounds);
        bounds
    }

    /// What is proven of a move's value, for the side that makes it.
    pub fn move_bounds(&mut self, board: &Board, mv: Move) -> Bounds {
        self.bounds(&board.after(mv)).negated()
    }

    /// A move that achieves the position's value, with that value, as far as `window` asks for it.
    pub fn best_move(&mut self, board: &Board, window: Bounds) -> Option<(Move, i32)> {
        let bounds = self.bounds(board).clamped(window);
        let achieves =
            |&mv: &Move| self.move_bounds(board, mv).clamped(window).lower >= bounds.upper;
        board.moves().into_iter().find(achieves).map(|mv| (mv, bounds.upper))
    }

    /// The nodes and the milliseconds of all the tasks below `board`. Each position counts once.
    fn cost(&self, board: &Board, is_root: bool, counted: &mut HashSet<String>) -> [u64; 2] {
        let fen = board.canonical_fen();
        let mut cost = self.facts.get(&fen).map_or([0; 2], |fact| [fact.nodes, fact.ms]);
        let has_children = is_root || self.expanded.contains(&fen);
        if !counted.insert(fen) {
            return [0; 2];
        }
        for mv in if has_children { board.moves() } else { Vec::new() } {
            let below = self.cost(&board.after(mv), false, counted);
            cost = [0, 1].map(|at| cost[at].saturating_add(below[at]));
        }
        cost
    }
}

impl Prover for Tree {
    fn valuation(&self, board: &Board) -> Valuation {
        self.solver.valuation(board)
    }

    fn attempt(
        &mut self,
        _line: usize,
        board: &Board,
        question: Question,
    ) -> Result<(Attempt, Duration), Failure> {
        let (window, already_open, mut values) = (question.goal(), self.open.len(), Vec::new());
        if question.every_move {
            for mv in board.moves() {
                match self.move_bounds(board, mv).clamped(window) {
                    Bounds { lower, upper } if lower == upper => values.push((mv, lower)),
                    _ => self.open.push((board.after(mv), window)),
                }
            }
        } else if let Some(best) = self.best_move(board, window) {
            values.push(best);
        } else if board.outcome().is_none() {
            self.open.push((board.clone(), window));
        }
        let [nodes, ms] = self.cost(board, true, &mut HashSet::new());
        let attempt = if self.open.len() == already_open {
            Attempt::finished(&self.valuation(board), question, values, nodes)
        } else {
            Attempt::unfinished(self.bounds(board), nodes)
        };
        Ok((attempt, Duration::from_millis(ms)))
    }
}
