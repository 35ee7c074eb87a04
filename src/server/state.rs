//! The session state that all protocols share: a board, an engine and their settings.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::bot::Bot;
use super::inbox::Extent;
use super::lines::Line;
use super::link::Link;
use super::settings::Settings;
use crate::api::{Board, DEFAULT_GAME, Engine, fits_some_game};
use crate::protocol::native::Reply;
use crate::rules::Move;
use crate::rules::random::derive_seed;
use crate::rules::spec::SpecError;
use crate::search::{Choice, Clock, Limits, Report, Task};

const NAME: &str = env!("CARGO_PKG_NAME");
const AUTHOR: &str = concat!("the ", env!("CARGO_PKG_NAME"), " developers");
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The node limit for finding a move to ponder on, when the principal variation has no reply.
const GUESS_NODES: u64 = 500;

/// The chosen move and the time taken, or `None` if the game is over.
pub type Found = Option<(Choice, Duration)>;

/// The limits of a search. With no limit, the search runs until it is stopped.
#[derive(Clone)]
pub struct SearchRequest {
    pub limits: Limits,
    /// The moves to choose among. Empty means all legal moves.
    pub search_moves: Vec<Move>,
    pub multi_pv: usize,
}

impl SearchRequest {
    pub fn new(limits: Limits) -> Self {
        Self { limits, search_moves: Vec::new(), multi_pv: 1 }
    }
}

/// The state of one protocol session.
pub struct Server<'a> {
    /// The position that searches start from. Its game changes only through [`Server::choose_game`].
    pub board: Board,
    pub bot: Option<Bot<'a>>,
    link: &'a Link,
    settings: Settings,
    game_is_chosen: bool,
    /// Built when first needed, and rebuilt when the game, the agent or the hash size changes.
    engine: Option<Engine>,
    /// Combined with the seed to give each search its own random numbers.
    searches_since_seeding: u64,
    /// Whether the last search was ended by a command, and not by its own limits.
    was_stopped: bool,
    /// When the clock started for the current command: at its arrival, or when the preceding search
    /// or new-game command finished.
    turn_began: Instant,
}

impl<'a> Server<'a> {
    pub fn new(link: &'a Link, game: Option<Board>, settings: Settings) -> Result<Self, SpecError> {
        let mut server = Self {
            game_is_chosen: game.is_some(),
            board: game.map_or_else(|| Board::open(DEFAULT_GAME), Ok)?,
            bot: None,
            link,
            settings,
            engine: None,
            searches_since_seeding: 0,
            was_stopped: false,
            turn_began: Instant::now(),
        };
        server.engine = server.try_engine(&server.settings)?;
        Ok(server)
    }

    /// Waits for the next command.
    pub fn next_line(&mut self) -> Option<Line> {
        let queued = self.link.inbox.take()?;
        self.turn_began = self.turn_began.max(queued.arrived);
        Some(queued.line)
    }

    pub fn name(&self) -> &'a str {
        self.bot.as_ref().map_or(NAME, |bot| bot.name)
    }

    pub fn author(&self) -> &'a str {
        self.bot.as_ref().map_or(AUTHOR, |bot| bot.author)
    }

    pub fn link(&self) -> &'a Link {
        self.link
    }

    pub fn say(&self, message: impl Display) {
        self.link.say(message);
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Applies new settings. On an error, nothing changes.
    pub fn configure(&mut self, settings: Settings) -> Result<(), SpecError> {
        // Accept a new hash size even if the current agent cannot play the current game.
        let resizes = settings.hash_mib != self.settings.hash_mib && self.prepare();
        if resizes || settings.agent != self.settings.agent {
            self.engine = self.try_engine(&settings)?;
        }
        self.settings = settings;
        Ok(())
    }

    /// Checks `settings` by building an engine from them. Runners may set the agent before the
    /// game, so until a game is chosen, an agent for any game is accepted.
    fn try_engine(&self, settings: &Settings) -> Result<Option<Engine>, SpecError> {
        let built = self.board.engine(&settings.agent, settings.hash_mib);
        if built.is_ok() || self.game_is_chosen {
            return built.map(Some);
        }
        fits_some_game(&settings.agent, settings.hash_mib).map(|()| None)
    }

    pub fn restart_random_stream(&mut self) {
        self.searches_since_seeding = 0;
    }

    pub fn game_is_chosen(&self) -> bool {
        self.game_is_chosen
    }

    /// Changes to the game that `spec` names, at its start position.
    pub fn choose_game(&mut self, spec: &str) -> Result<(), SpecError> {
        let board = Board::open(spec)?;
        self.engine.take_if(|_| board.spec() != self.board.spec());
        (self.board, self.game_is_chosen) = (board, true);
        Ok(())
    }

    /// Sets the default game, which is used until the runner chooses one.
    pub fn presume_game(&mut self, spec: &str) -> Result<(), SpecError> {
        self.choose_game(spec)?;
        self.game_is_chosen = false;
        Ok(())
    }

    /// Goes to the start position and forgets the last game.
    pub fn new_game(&mut self) {
        self.board.reset();
        self.prepare();
        self.engine.iter_mut().for_each(|engine| engine.new_game_on(self.settings.threads));
        self.turn_began = Instant::now();
    }

    /// Builds the engine ahead of the next search, and returns whether that succeeded.
    ///
    /// A failure is not reported until a search is requested, because the runner may still change
    /// the agent.
    pub fn prepare(&mut self) -> bool {
        self.build_engine().is_ok()
    }

    fn build_engine(&mut self) -> Result<(), SpecError> {
        if self.engine.is_none() {
            self.engine = Some(self.board.engine(&self.settings.agent, self.settings.hash_mib)?);
        }
        Ok(())
    }

    /// Builds a clock that keeps `Move Overhead` in reserve.
    pub fn clock(
        &self,
        remaining: Duration,
        increment: Duration,
        moves_to_go: Option<u32>,
    ) -> Clock {
        Clock {
            remaining,
            increment,
            moves_to_go: moves_to_go.filter(|&moves| moves > 0),
            overhead: self.settings.move_overhead(),
        }
    }

    /// Chooses a move within the request's limits.
    pub fn search(
        &mut self,
        request: SearchRequest,
        on_report: impl Fn(&Board, &Report),
    ) -> Result<Found, SpecError> {
        self.think(request, None, &on_report)
    }

    /// Searches another position of the same game, without printing progress.
    pub fn search_aside(
        &mut self,
        board: Board,
        request: SearchRequest,
    ) -> Result<Found, SpecError> {
        let board = std::mem::replace(&mut self.board, board);
        let found = self.think(request, None, &|_, _| ());
        self.board = board;
        found
    }

    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// Searches on the opponent's time until `stop` or `ponderhit`.
    ///
    /// After `ponderhit`, a second search runs under the request's limits and reuses the hash
    /// tables.
    pub fn ponder(
        &mut self,
        request: SearchRequest,
        on_report: impl Fn(&Board, &Report),
    ) -> Result<Found, SpecError> {
        let limits = Limits { movetime: None, clock: None, ..request.limits };
        let untimed = SearchRequest { limits, ..request.clone() };
        let pondered = self.think(untimed, Some(Extent::Pondering), &on_report)?;
        let needs_more = self.was_stopped || request.limits == Limits::default();
        if !(needs_more && self.link.inbox.has_ponder_hit()) {
            return Ok(pondered);
        }
        let timed = self.think(request, None, &on_report)?;
        let depth = |(choice, _): &(Choice, _)| choice.line.as_ref().map(|line| line.depth);
        Ok(pondered.into_iter().chain(timed).max_by_key(depth))
    }

    /// The position after `choice`, and the likeliest reply there. `None` if that reply ends the
    /// game.
    pub fn expected_reply(&mut self, choice: &Choice) -> Option<(Board, Move)> {
        let mut board = self.board.clone();
        board.make(choice.mv);
        let reply =
            choice.line.as_ref().and_then(|line| line.moves.get(1).copied()).or_else(|| {
                let request = SearchRequest::new(Limits::nodes(GUESS_NODES));
                Some(self.search_aside(board.clone(), request).ok()??.0.mv)
            })?;
        let mut after = board.clone();
        after.make(reply);
        after.outcome().is_none().then_some((board, reply))
    }

    /// Runs a search. If `extent` is `None`, the search counts as bounded or infinite according to
    /// its limits.
    fn think(
        &mut self,
        request: SearchRequest,
        extent: Option<Extent>,
        on_report: &dyn Fn(&Board, &Report),
    ) -> Result<Found, SpecError> {
        self.build_engine()?;
        let must_search = extent.is_some() || self.board.outcome().is_none();
        let (true, Some(engine)) = (must_search, self.engine.as_mut()) else { return Ok(None) };
        engine.set_level(self.settings.level);
        let SearchRequest { limits, search_moves, multi_pv } = request;
        let is_bounded =
            limits != Limits::default() || (engine.has_own_limit() && self.bot.is_none());
        let extent = extent.unwrap_or(if is_bounded { Extent::Bounded } else { Extent::Infinite });
        let (board, started) = (&self.board, self.turn_began);
        let choice = stoppable(self.link, extent, |stop| {
            let task = Task {
                limits,
                search_moves,
                started,
                stop,
                threads: self.settings.threads,
                multi_pv,
                proof_book: self.settings.proof_book,
                own_book: self.settings.own_book,
                seed: derive_seed(self.settings.seed, self.searches_since_seeding),
                on_report: &|report| on_report(board, report),
                watch: None,
            };
            let choice = match self.bot.as_mut() {
                Some(bot) if board.outcome().is_none() => {
                    let chosen = (bot.choose)(board, &task, self.link.inbox.stop_flag());
                    chosen.map(|mv| Choice { mv, line: None, nodes: 0 }).or_else(|| {
                        self.link.fall_silent();
                        None
                    })
                }
                _ => engine.choose(board, &task),
            };
            self.was_stopped = stop.load(Ordering::Relaxed);
            choice
        });
        self.searches_since_seeding += 1;
        self.turn_began = Instant::now();
        Ok(choice.map(|choice| (choice, self.turn_began - started)))
    }

    /// Counts move sequences, and calls `on_move` with the count for each first move. Returns
    /// `None` if it was stopped.
    pub fn perft(&mut self, depth: u32, on_move: impl Fn(&str, u64)) -> Option<u64> {
        let Some(rest) = depth.checked_sub(1) else { return Some(1) };
        let total = stoppable(self.link, Extent::Bounded, |stop| {
            let share = |mv| {
                let mut board = self.board.clone();
                board.make(mv);
                board.perft(rest, stop).inspect(|&count| on_move(&board.format_move(mv), count))
            };
            self.board.moves().into_iter().map(share).sum()
        });
        self.turn_began = Instant::now();
        total
    }
}

/// Runs `work` as a search: `stop` interrupts it, and `isready` is answered while it runs.
fn stoppable<T>(link: &Link, extent: Extent, work: impl FnOnce(&AtomicBool) -> T) -> T {
    for _ in 0..link.inbox.begin_search(extent) {
        link.say(Reply::ReadyOk);
    }
    let result = work(link.inbox.stop_flag());
    link.inbox.end_search();
    result
}
