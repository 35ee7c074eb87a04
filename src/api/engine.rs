//! An agent for the game on a [`Board`].

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::erased::AnyAgent;
use super::{Board, Error, GAMES, Options, Stop};
use crate::agents::level::Handicap;
use crate::platform::memory::MIB;
use crate::rules::random::derive_seed;
use crate::rules::spec::{Spec, SpecError};
use crate::search::parallel::stack::on_search_stack;
use crate::search::{Bound, Choice, Limits, Line, Report, Score, Task};

/// Chooses moves in one game. It keeps its tables from one search to the next.
///
/// ```
/// use plyline::{Board, Engine, Limits, Options, Score};
///
/// let mut board = Board::new("connect")?;
/// board.set_position("445566")?;
/// let mut engine = Engine::new(&board, &Options::default())?;
/// let analysis = engine.search(&board, &Limits::nodes(10_000))?;
/// assert_eq!((analysis.score, analysis.proven), (Some(Score::Mate(1)), true));
/// board.play(&analysis.best)?;
/// # Ok::<(), plyline::Error>(())
/// ```
pub struct Engine {
    game: String,
    agent: Box<dyn AnyAgent>,
    has_own_limit: bool,
    /// Whether the agent is `best`, which alone has levels.
    has_levels: bool,
    options: Options,
    /// The number of searches so far, from which each search's seed is derived.
    searches: u64,
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move to play.
    pub best: String,
    /// The expected moves, from `best` on.
    pub pv: Vec<String>,
    /// For the side to move; `None` if the agent gave none.
    pub score: Option<Score>,
    /// Whether the score is exact and proven, and not an estimate or a bound.
    pub proven: bool,
    /// In plies.
    pub depth: u32,
    /// The positions visited.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Analysis {
    fn of(board: &Board, Choice { mv, line, nodes }: Choice, elapsed: Duration) -> Self {
        let line = line.as_ref();
        Self {
            best: board.format_move(mv),
            pv: board.format_moves(line.map_or(&[mv], |line| &line.moves)),
            score: line.map(|line| line.score),
            proven: line.is_some_and(|it| it.certainty == Line::PROVEN && it.bound == Bound::Exact),
            depth: line.map_or(0, |line| line.depth),
            nodes,
            elapsed,
        }
    }
}

impl Engine {
    /// An engine for the game on `board`. Its tables take no memory until they are used.
    pub fn new(board: &Board, options: &Options) -> Result<Self, Error> {
        options.check()?;
        let engine = board.engine(&options.agent, options.hash_mib).map_err(Error::options)?;
        Ok(Self { options: options.clone(), ..engine })
    }

    /// Forgets every earlier search. The first call also allocates the tables' memory, so that no
    /// search waits for it.
    pub fn new_game(&mut self) {
        self.new_game_on(self.options.threads);
    }

    /// [`Engine::new_game`], for searches that will use `threads` threads.
    pub(crate) fn new_game_on(&mut self, threads: usize) {
        self.agent.new_game(threads);
    }

    /// Searches until a limit is reached, or nothing is left to find.
    pub fn search(&mut self, board: &Board, limits: &Limits) -> Result<Analysis, Error> {
        self.search_with(board, limits, &Stop::default(), |_| ())
    }

    /// Like [`Engine::search`], but `stop` also ends it, with the best move so far. `progress` is
    /// called at each depth, possibly on another thread.
    pub fn search_with(
        &mut self,
        board: &Board,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis) + Send,
    ) -> Result<Analysis, Error> {
        Error::unless_same_game(board.spec(), &self.game)?;
        let progress = Mutex::new(progress);
        let on_report = &|Report { line, nodes, elapsed, .. }: &Report| {
            let choice = Choice { mv: line.moves[0], line: Some(line.clone()), nodes: *nodes };
            progress.lock().unwrap_or_else(PoisonError::into_inner)(&Analysis::of(
                board, choice, *elapsed,
            ));
        };
        let seed = self.next_seed();
        let search = || {
            let task = Task { seed, on_report, ..self.options.task(limits, stop) };
            let choice = self.choose(board, &task).ok_or(Error::GameOver)?;
            Ok(Analysis::of(board, choice, task.started.elapsed()))
        };
        on_search_stack(search).map_err(|error| Error::System(error.to_string()))?
    }

    fn next_seed(&mut self) -> u64 {
        self.searches += 1;
        derive_seed(self.options.seed, self.searches - 1)
    }

    /// Whether the agent's spec limits every search, as a limit given to `go` would.
    pub(crate) fn has_own_limit(&self) -> bool {
        self.has_own_limit || self.handicap().is_some()
    }

    pub(crate) fn set_level(&mut self, level: usize) {
        self.options.level = level;
    }

    fn handicap(&self) -> Option<Handicap> {
        if self.has_levels { Handicap::of_level(self.options.level) } else { None }
    }

    /// Runs a task on this thread, which needs a search stack. `None` if the game is over or is not
    /// this engine's game.
    pub(crate) fn choose(&mut self, board: &Board, task: &Task) -> Option<Choice> {
        if board.spec() != self.game || board.outcome().is_some() {
            return None;
        }
        let handicap = self.handicap();
        let mut search = |task: &Task| self.agent.choose(board.position(), task);
        match handicap {
            Some(handicap) => handicap.choose(board.moves(), task, &mut search),
            None => search(task),
        }
    }
}

#[cfg(feature = "python")]
impl Engine {
    /// Starts the engine's random choices again, from `seed`.
    pub(crate) fn reseed(&mut self, seed: u64) {
        (self.options.seed, self.searches) = (seed, 0);
    }

    /// Searches for the `count` best moves (MultiPV) on this thread, which needs a search stack.
    /// The move to play comes first. The others follow, as far as the agent has ranked them.
    pub(crate) fn search_lines(
        &mut self,
        board: &Board,
        limits: &Limits,
        count: usize,
        stop: &Stop,
    ) -> Result<Vec<Analysis>, Error> {
        let ranking = std::cell::RefCell::new(Vec::<Line>::new());
        let on_report = &|Report { rank, line, .. }: &Report| {
            let mut ranking = ranking.borrow_mut();
            ranking.retain(|earlier| earlier.moves[0] != line.moves[0]);
            let place = ranking.len().min(rank - 1);
            ranking.insert(place, line.clone());
        };
        let seed = self.next_seed();
        let task = Task { seed, multi_pv: count, on_report, ..self.options.task(limits, stop) };
        let choice = self.choose(board, &task).ok_or(Error::GameOver)?;
        let (chosen, nodes, elapsed) = (choice.mv, choice.nodes, task.started.elapsed());
        let others = ranking.take().into_iter().filter(|line| line.moves[0] != chosen);
        let others = others.map(|line| Choice { mv: line.moves[0], line: Some(line), nodes });
        let choices = std::iter::once(choice).chain(others).take(count);
        Ok(choices.map(|choice| Analysis::of(board, choice, elapsed)).collect())
    }
}

/// Checks that some game has the agent that `spec` names. If none has, returns the error from the
/// game that accepted most of the spec.
pub fn fits_some_game(spec: &str, hash_mib: usize) -> Result<(), SpecError> {
    let remoteness = |built: &Result<(), SpecError>| match built {
        Ok(()) => 0,
        Err(SpecError::Unfit { .. }) => 3,
        Err(SpecError::Unknown { .. }) => 2,
        Err(_) => 1,
    };
    // Try the presets too, since tic-tac-toe accepts a network only on gomoku's board.
    let presets = GAMES.iter().flat_map(|game| game.presets).map(|&(name, _)| name);
    let names = GAMES.iter().map(|game| game.name).chain(presets);
    let tries = names.map(|name| Board::open(name)?.engine(spec, hash_mib).map(drop));
    tries.min_by_key(remoteness).unwrap_or(Ok(()))
}

impl Board {
    /// The agent that `spec` names, for this game.
    pub(crate) fn engine(&self, spec: &str, hash_mib: usize) -> Result<Engine, SpecError> {
        self.engine_of(spec.parse()?, hash_mib)
    }

    /// [`Board::engine`], for a spec that has been parsed.
    pub(crate) fn engine_of(&self, spec: Spec, hash_mib: usize) -> Result<Engine, SpecError> {
        let has_own_limit =
            ["depth", "iterations"].iter().any(|key| spec.clone().text(key).is_some());
        let has_levels = spec.name() == "best";
        let agent = self.position().agent(spec, hash_mib.saturating_mul(MIB))?;
        let game = self.spec().to_owned();
        Ok(Engine {
            game,
            agent,
            has_own_limit,
            has_levels,
            options: Options::default(),
            searches: 0,
        })
    }
}
