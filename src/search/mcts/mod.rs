//! Monte Carlo tree search: UCT with UCB1, and optionally the solver extension.

mod playout;
mod tree;

use std::time::Duration;

pub use playout::{MAX_LEVEL, Playouts, Policy};
pub use tree::Tree;

use self::tree::{Index, ROOT};
use super::{Budget, Choice, Report, Stopped, Task};
use crate::rules::Outcome;
use crate::rules::random::{Rng, seeded};

/// The most playouts in one search, so that a node's half points fit 32 bits.
const MAX_PLAYOUTS: u64 = u32::MAX as u64 / 2;
/// A tree has no depth to finish, so a limit on depth also stands for this many iterations a ply.
const ITERATIONS_PER_PLY: u64 = 1000;
/// The moves played between looks at the clock and the stop flag.
const PLIES_PER_POLL: u32 = 400;
/// Leaves are played out this many at a time, which keeps the processor busy while each waits for its last move.
const BATCH: usize = 4;
/// A small tree would feel the results that a batch holds back.
const ITERATIONS_ONE_BY_ONE: u64 = 4096;
const FIRST_REPORT: u64 = 1 << 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

type Batch<T> = arrayvec::ArrayVec<T, BATCH>;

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

/// Searches a position whose game is not over. Its nodes are its iterations.
pub fn search<G: Playouts>(
    game: &G,
    position: &G::Position,
    parameters: Parameters,
    tree: &mut Tree,
    task: &Task,
) -> Choice {
    let mut rng = seeded(task.seed);
    let moves = task.root_moves(game, position);
    let has_no_choice = moves.len() == 1 && task.limits.clock.is_some();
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
    let _: Result<(), Stopped> = game.accelerated(
        #[inline(always)]
        || search.run(limit),
    );
    search.report();
    let (mv, line) = search.tree.lines(1, search.seldepth).swap_remove(0);
    Choice { mv, line, nodes: search.iterations }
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
        let mut paths: [Vec<Index>; BATCH] = Default::default();
        while self.iterations < limit && !self.tree.is_proven(ROOT) {
            let batch = if self.iterations < ITERATIONS_ONE_BY_ONE { 1 } else { BATCH as u64 };
            let paths = &mut paths[..batch.min(limit - self.iterations) as usize];
            let mut leaves = Batch::new();
            for path in paths.iter_mut() {
                leaves.push(self.descend(path));
            }
            self.iterations += paths.len() as u64;
            for rollout in 0..self.parameters.rollouts {
                if rollout > 0 {
                    paths.iter().for_each(|path| self.tree.visit(path));
                }
                self.simulate(paths, &leaves)?;
            }
        }
        Ok(())
    }

    /// Follows UCB1 to a node that has not been visited or cannot have children, visits it, and gives its position.
    #[inline(always)]
    fn descend(&mut self, path: &mut Vec<Index>) -> G::Position {
        let (mut node, mut position) = (ROOT, *self.root);
        path.clear();
        path.push(ROOT);
        while let Some(child) = self.tree.select(node, self.parameters.exploration) {
            node = child;
            position = self.game.play(&position, self.tree.mv(node));
            path.push(node);
            if self.tree.is_ripe(node) && path.len() <= self.max_depth {
                self.tree.expand(node, self.game.moves(&position), &mut self.rng);
            }
        }
        if self.parameters.solver
            && let Some(Outcome::Win(winner)) = self.game.outcome(&position)
        {
            self.tree.prove(path, winner != self.game.side(&position));
        }
        self.tree.visit(path);
        self.seldepth = self.seldepth.max(path.len() as u32 - 1);
        position
    }

    /// Plays each leaf out once, and credits its path with the result.
    #[inline(always)]
    fn simulate(
        &mut self,
        paths: &[Vec<Index>],
        leaves: &Batch<G::Position>,
    ) -> Result<(), Stopped> {
        let mut ends = leaves.clone();
        self.plies_since_poll +=
            self.parameters.policy.play_out(self.game, &mut ends, &mut self.rng);
        for ((path, leaf), end) in paths.iter().zip(leaves).zip(&ends) {
            let half_points = match self.game.outcome(end) {
                Some(Outcome::Win(winner)) => 2 * u32::from(winner != self.game.side(leaf)),
                _ => 1,
            };
            self.tree.credit(path, half_points);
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
