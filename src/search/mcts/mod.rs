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
const PLIES_PER_POLL: u32 = 256;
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
        path: Vec::new(),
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
    /// The nodes from the root to the present leaf.
    path: Vec<Index>,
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
        while self.iterations < limit && !self.tree.is_proven(ROOT) {
            let leaf = self.descend();
            let half_points = self.simulate(&leaf)?;
            self.tree.back_up(&self.path, half_points, self.parameters.rollouts);
            self.iterations += 1;
        }
        Ok(())
    }

    /// Follows UCB1 to a node that has not been visited or cannot have children, and gives its position.
    #[inline(always)]
    fn descend(&mut self) -> G::Position {
        let (mut node, mut position) = (ROOT, *self.root);
        self.path.clear();
        self.path.push(ROOT);
        while let Some(child) = self.tree.select(node, self.parameters.exploration) {
            node = child;
            position = self.game.play(&position, self.tree.mv(node));
            self.path.push(node);
            if self.tree.is_ripe(node) && self.path.len() <= self.max_depth {
                self.tree.expand(node, self.game.moves(&position), &mut self.rng);
            }
        }
        self.seldepth = self.seldepth.max(self.path.len() as u32 - 1);
        position
    }

    /// The half points that playouts from `leaf` earn the side that moved into it.
    #[inline(always)]
    fn simulate(&mut self, leaf: &G::Position) -> Result<u32, Stopped> {
        let mover = self.game.side(leaf).opponent();
        if self.parameters.solver
            && let Some(Outcome::Win(winner)) = self.game.outcome(leaf)
        {
            self.tree.prove(&self.path, winner == mover);
        }
        let mut half_points = 0;
        for _ in 0..self.parameters.rollouts {
            let (outcome, plies) = self.parameters.policy.play_out(self.game, leaf, &mut self.rng);
            half_points += match outcome {
                Outcome::Win(winner) => 2 * u32::from(winner == mover),
                Outcome::Draw => 1,
            };
            self.plies_since_poll += plies + self.path.len() as u32;
            if self.plies_since_poll >= PLIES_PER_POLL {
                self.poll()?;
            }
        }
        Ok(half_points)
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
