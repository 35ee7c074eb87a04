//! The strongest agent: a heuristic search and an exact solver, taking turns.

mod certainty;
mod move_search;
mod swindle;

use move_search::MoveSearch;

use super::Agent;
use crate::rules::Game;
use crate::rules::random::seeded;
use crate::rules::spec::{Spec, SpecError};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::statistics::Statistics;
use crate::search::alphabeta::style::Style;
use crate::search::opening_book::OpeningBook;
use crate::search::proof::root::{Proof, SolverHandle};
use crate::search::proof::solver::{Solvability, Solver};
use crate::search::tables::{Phase, Tables};
use crate::search::{Bound, Budget, Choice, Limits, Line, Score, Stopped, Task};
use certainty::Certifier;

/// What a game offers to [`Best`].
pub trait BestParts: Game + Sized {
    type Evaluator: Evaluator<Self> + Send + 'static;
    type Solver: Solver<Self>;

    const STYLE: Style = Style::FULL_WIDTH;

    fn evaluator(&self) -> Self::Evaluator;
    fn solver(&self) -> Self::Solver;

    fn opening_book(&self) -> OpeningBook<'static> {
        OpeningBook::default()
    }

    /// The time to spend on a move in `position`, as a percentage of an even share of the clock.
    fn time_share(&self, _position: &Self::Position) -> u32 {
        100
    }

    /// The agent `best` with at most `bytes` of tables. A game may take parameters from `spec`.
    fn best(&self, spec: &mut Spec, bytes: usize) -> Result<Box<dyn Agent<Self>>, SpecError> {
        Best::<Self>::boxed(self.evaluator(), self.solver(), Self::STYLE, spec, bytes)
    }
}

/// A depth that the heuristic search seldom passes. If a proof would be out of reach even at this
/// depth, the solver's table gets the smaller share of memory.
const HORIZON_DEPTH: u32 = 26;

pub struct Best<G: BestParts, E = <G as BestParts>::Evaluator> {
    evaluator: E,
    solver: G::Solver,
    style: Style,
    tables: Tables,
    /// The move statistics, carried over from the game's last search.
    statistics: Box<Statistics>,
}

impl<G: BestParts, E: Evaluator<G> + Send + 'static> Best<G, E> {
    /// An agent whose tables take `bytes` in all.
    pub fn boxed(
        evaluator: E,
        solver: G::Solver,
        style: Style,
        spec: &mut Spec,
        bytes: usize,
    ) -> Result<Box<dyn Agent<G>>, SpecError> {
        let tables = Tables::new(bytes).map_err(SpecError::out_of_memory)?;
        let style = tuned(style, spec)?;
        Ok(Box::new(Self {
            evaluator,
            solver,
            style,
            tables,
            statistics: Box::new(Statistics::new()),
        }))
    }
}

/// `style` with the search parameters that `spec` sets.
#[cfg(feature = "tuning")]
fn tuned(mut style: Style, spec: &mut Spec) -> Result<Style, SpecError> {
    for (name, range, value) in style.parameters.fields() {
        *value = spec.number(name, range)?.unwrap_or(*value);
    }
    Ok(style)
}

#[cfg(not(feature = "tuning"))]
fn tuned(style: Style, _: &mut Spec) -> Result<Style, SpecError> {
    Ok(style)
}

impl<G: BestParts, E: Evaluator<G> + Send> Agent<G> for Best<G, E> {
    fn new_game(&mut self, threads: usize) {
        self.tables.forget(threads);
        *self.statistics = Statistics::new();
    }

    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice {
        let (mut style, remaining) = (self.style, game.remaining(position));
        // With no time or nodes to save, search every depth, since a caller may be waiting for one.
        if matches!(task.limits, Limits { movetime: None, clock: None, nodes: None, .. }) {
            let from = &mut style.parameters.double_step_depth;
            *from = (*from).max(remaining as i32);
        }
        if let Some(book) = book_in_use(game, task) {
            if let Some(choice) = opening_move(game, book, position, task) {
                return choice;
            }
            // Randomise the search parameters slightly, so that games differ even when they leave
            // the book by the same line.
            style.parameters = style.parameters.varied(&mut seeded(task.seed));
        }
        let is_remote =
            self.solver.solvability(game, position, HORIZON_DEPTH) == Solvability::Remote;
        self.tables.begin_search(if is_remote { Phase::Midgame } else { Phase::Ending });
        let Tables { transpositions, proofs, .. } = &self.tables;
        let handle = SolverHandle { game, solver: &self.solver, table: proofs };
        let mut deepening =
            Deepening::new(game, &self.evaluator, transpositions, style, position, task);
        deepening.set_statistics(&self.statistics);
        let mut budget = Budget::with_time_share(task, remaining, game.time_share(position));
        let mut search = MoveSearch {
            task,
            handle,
            evaluator: &self.evaluator,
            transpositions,
            style,
            position,
            certifier: Certifier {
                scale: MoveSearch::<G, E>::SCALE,
                remaining,
                max_depth: task.limits.depth.unwrap_or(u32::MAX),
            },
            proof: Some(Proof::new(handle, position, &deepening.moves())),
            deepening,
            solved: Vec::new(),
            followed: Vec::new(),
        };
        if let Some(line) = search.book_line() {
            return Choice { mv: line.moves[0], line: Some(line), nodes: 1 };
        }
        let _: Result<(), Stopped> = search.run(&mut budget);
        let line = search.conclusion(&mut budget);
        let mv = line.as_ref().map_or(search.deepening.best_move(), |line| line.moves[0]);
        *self.statistics = search.deepening.statistics();
        Choice { mv, line, nodes: budget.nodes() }
    }
}

/// The game's opening book, if the task allows a book and asks for a move rather than an analysis.
fn book_in_use<G: BestParts>(game: &G, task: &Task) -> Option<OpeningBook<'static>> {
    (task.own_book && task.multi_pv == 1 && task.limits != Limits::default())
        .then(|| game.opening_book())
        .filter(|book| !book.is_empty())
}

fn opening_move<G: Game>(
    game: &G,
    book: OpeningBook,
    position: &G::Position,
    task: &Task,
) -> Option<Choice> {
    let (mv, value) =
        book.choose(game, position, &task.root_moves(game, position), &mut seeded(task.seed))?;
    let line = Line {
        depth: 1,
        seldepth: 1,
        score: Score::Centi(value),
        bound: Bound::Exact,
        certainty: None,
        moves: vec![mv],
    };
    Some(Choice { mv, line: Some(line), nodes: 1 })
}
