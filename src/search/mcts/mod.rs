//! Monte Carlo tree search: UCT with UCB1, and optionally the solver extension.

mod playout;
mod tree;

use std::time::Duration;

use arrayvec::ArrayVec;
pub use playout::{MAX_LEVEL, Playouts, Policy};
pub use tree::Tree;

use self::tree::{Index, ROOT};
use super::{Budget, Choice, Report, Stopped, Task};
use crate::rules::Outcome;
use crate::rules::random::{Rng, seeded};

/// The most playouts in one search, so that a node's half points fit 32 bits.
const MAX_PLAYOUTS: u64 = u32::MAX as u64 / 2;
/// MCTS has no depth of its own, so a depth limit stands for this many iterations per ply.
const ITERATIONS_PER_PLY: u64 = 1000;
/// The number of moves played between checks of the clock and the stop flag.
const PLIES_PER_POLL: u32 = 400;
/// The number of iterations that are interleaved move by move, to hide the latency of memory and of
/// making a move.
const DESCENTS: usize = 8;
/// A small tree is searched one iteration at a time, since results that are still pending would distort it.
const ITERATIONS_ONE_BY_ONE: u64 = 10_000;
const FIRST_REPORT: u64 = 1 << 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub iterations: Option<u64>,
    /// Playouts from each new leaf.
    pub rollouts: u32,
    /// UCB1's constant.
    pub exploration: f32,
    pub policy: Policy,
    /// Whether proven wins and losses are backed up.
    pub solver: bool,
}

/// Searches a position whose game is not over. Each iteration counts as one node.
pub fn search<G: Playouts>(
    game: &G,
    position: &G::Position,
    parameters: Parameters,
    tree: &mut Tree,
    task: &Task,
) -> Choice {
    let mut rng = seeded(task.seed);
    let moves = task.root_moves(game, position);
    let has_no_choice = task.has_no_choice(game, position);
    tree.plant(moves, &mut rng);
    let depth = task.limits.depth.map(|depth| depth.max(1));
    let by_depth = depth.map(|depth| u64::from(depth) * ITERATIONS_PER_PLY);
    let limit = [parameters.iterations.or(by_depth), task.limits.nodes, has_no_choice.then_some(1)]
        .into_iter()
        .flatten()
        .fold(MAX_PLAYOUTS / u64::from(parameters.rollouts), u64::min);
    let mut search = Search {
        game,
        root: position,
        parameters,
        tree,
        task,
        budget: Budget::new(task, game.remaining(position)),
        rng,
        max_depth: depth.map_or(usize::MAX, |depth| depth as usize),
        seldepth: 1,
        iterations: 0,
        plies_since_poll: 0,
        next_report: (FIRST_REPORT, LONGEST_SILENCE),
    };
    let _: Result<(), Stopped> = game.compiled_once(
        #[inline(always)]
        || search.run(limit),
    );
    search.report();
    let (mv, line) = search.tree.lines(1, search.seldepth).swap_remove(0);
    Choice { mv, line, nodes: search.iterations }
}

/// An iteration under way.
struct Descent<G: Playouts> {
    /// The nodes from the root to `position`.
    path: Vec<Index>,
    position: G::Position,
    has_arrived: bool,
}

struct Search<'a, G: Playouts> {
    game: &'a G,
    root: &'a G::Position,
    parameters: Parameters,
    tree: &'a mut Tree,
    task: &'a Task<'a>,
    budget: Budget<'a>,
    rng: Rng,
    max_depth: usize,
    seldepth: u32,
    iterations: u64,
    plies_since_poll: u32,
    /// A report is due at this many iterations, or at this time.
    next_report: (u64, Duration),
}

impl<G: Playouts> Search<'_, G> {
    #[inline(always)]
    fn run(&mut self, limit: u64) -> Result<(), Stopped> {
        let descent = |_| Descent { path: Vec::new(), position: *self.root, has_arrived: false };
        let mut descents: [Descent<G>; DESCENTS] = std::array::from_fn(descent);
        while self.iterations < limit && !self.tree.is_proven(ROOT) {
            let count = if self.iterations < ITERATIONS_ONE_BY_ONE { 1 } else { DESCENTS as u64 };
            let descents = &mut descents[..count.min(limit - self.iterations) as usize];
            self.iterations += descents.len() as u64;
            self.descend(descents);
            self.simulate(descents)?;
            for _ in 1..self.parameters.rollouts {
                descents
                    .iter()
                    .flat_map(|descent| &descent.path)
                    .for_each(|&node| self.tree.visit(node));
                self.simulate(descents)?;
            }
        }
        Ok(())
    }

    /// Takes each descent from the root to a node that is new or cannot have children.
    #[inline(always)]
    fn descend(&mut self, descents: &mut [Descent<G>]) {
        for descent in descents.iter_mut() {
            (descent.position, descent.has_arrived) = (*self.root, false);
            descent.path.clear();
            descent.path.push(ROOT);
            self.tree.visit(ROOT);
        }
        while descents.iter().any(|descent| !descent.has_arrived) {
            for descent in descents.iter_mut().filter(|descent| !descent.has_arrived) {
                self.step(descent);
            }
        }
    }

    /// Moves to the child that UCB1 picks.
    #[inline(always)]
    fn step(&mut self, Descent { path, position, has_arrived }: &mut Descent<G>) {
        let node = self.tree.select(path[path.len() - 1], self.parameters.exploration);
        *position = self.game.play(position, self.tree.mv(node));
        path.push(node);
        if self.tree.is_ripe(node) && path.len() <= self.max_depth {
            self.tree.expand(node, self.game.moves(position), &mut self.rng);
        }
        self.tree.visit(node);
        *has_arrived = self.tree.is_leaf(node);
        if *has_arrived
            && self.parameters.solver
            && let Some(Outcome::Win(winner)) = self.game.outcome(position)
        {
            self.tree.prove(path, winner != self.game.side(position));
        }
    }

    /// Plays each descent's leaf out once, and credits its path with the result.
    #[inline(always)]
    fn simulate(&mut self, descents: &[Descent<G>]) -> Result<(), Stopped> {
        let mut ends: ArrayVec<_, DESCENTS> =
            descents.iter().map(|descent| descent.position).collect();
        self.plies_since_poll +=
            self.parameters.policy.play_out(self.game, &mut ends, &mut self.rng);
        for (Descent { path, position, .. }, end) in descents.iter().zip(&ends) {
            let half_points = match self.game.outcome(end) {
                Some(Outcome::Win(winner)) => 2 * u32::from(winner != self.game.side(position)),
                _ => 1,
            };
            self.tree.credit(path, half_points);
            self.seldepth = self.seldepth.max(path.len() as u32 - 1);
            self.plies_since_poll += path.len() as u32;
        }
        if self.plies_since_poll < PLIES_PER_POLL { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.plies_since_poll = 0;
        let (iterations, time) = self.next_report;
        if self.iterations >= iterations || self.task.started.elapsed() >= time {
            self.report();
            self.next_report = (2 * self.iterations, self.task.started.elapsed() + LONGEST_SILENCE);
        }
        if self.budget.allows_more() { Ok(()) } else { Err(Stopped) }
    }

    fn report(&self) {
        let lines = self.tree.lines(self.task.multi_pv, self.seldepth);
        let (nodes, elapsed) = (self.iterations, self.task.started.elapsed());
        for (rank, line) in (1..).zip(lines.into_iter().map_while(|(_, line)| line)) {
            (self.task.on_report)(&Report { rank, line, nodes, elapsed });
        }
    }
}
