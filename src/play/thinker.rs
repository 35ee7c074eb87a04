//! Runs an engine on its own thread, so that the interface stays responsive while it thinks.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::{Evidence, Score};
use crate::protocol::native::Bound;
use crate::referee::console::warn;
use crate::referee::engine_player::EnginePlayer;
use crate::referee::error::{Error, Failure};
use crate::referee::game::history::History;
use crate::referee::game::{Clock, Player, Position, Thought, Turn};
use crate::referee::halt::Halt;
use crate::referee::process::connection::Context;
use crate::rules::Move;
use crate::text::printable;

/// The settings of the game that an engine needs in order to play.
#[derive(Clone)]
pub struct Conditions {
    pub game: Board,
    pub seed: u64,
    pub margin: Duration,
    pub stall: Duration,
}

/// The latest score, depth and expected moves that an engine has reported.
#[derive(Clone, Debug, Default)]
pub struct Opinion {
    pub score: Option<Score>,
    pub bound: Option<Bound>,
    pub depth: Option<u32>,
    pub line: String,
}

/// How a search ended.
pub enum Reply {
    /// A legal move, and the time that it took.
    Move(Move, Duration),
    /// The engine forfeited or resigned. The text says how, and is shown after the engine's name.
    GaveUp(String, Evidence),
    Halted,
}

enum Job {
    TryOut(Sender<Result<Vec<String>, Error>>),
    Choose { history: Box<History>, clocks: [Option<Clock>; 2], is_new_game: bool },
}

pub struct Thinker {
    pub config: EngineConfig,
    pub margin: Duration,
    /// `None` tells the thread to end.
    jobs: Sender<Option<Job>>,
    replies: Receiver<Reply>,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    /// When the search in progress was asked for.
    asked: Option<Instant>,
    /// Whether the next position continues the game that the engine last saw, so that no new game
    /// is needed.
    is_in_step: bool,
}

struct Shared {
    halt: Halt,
    opinion: Mutex<Opinion>,
}

impl Thinker {
    /// The engine's process is started when it is first needed.
    pub fn new(config: EngineConfig, conditions: Conditions, halt: Halt) -> Result<Self, Error> {
        let shared = Arc::new(Shared { halt, opinion: Mutex::default() });
        let ((jobs, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let margin = conditions.margin;
        let work = {
            let (config, shared) = (config.clone(), Arc::clone(&shared));
            move || serve(&config, &conditions, &shared, &inbox, &outbox)
        };
        let thread = Some(thread::Builder::new().spawn(work).map_err(Error::System)?);
        Ok(Self { config, margin, jobs, replies, shared, thread, asked: None, is_in_step: false })
    }

    /// Starts the engine before play, so that a failure to start is reported as an error instead of
    /// a forfeit.
    pub fn try_out(&self) -> Result<(), Error> {
        let (sender, result) = mpsc::channel();
        self.send(Some(Job::TryOut(sender)));
        for warning in result.recv().map_err(Error::input)?? {
            warn(format_args!("engine {} {warning}", self.config.name));
        }
        Ok(())
    }

    /// Begins a search, unless one is in progress.
    pub fn ask(&mut self, history: &History, clocks: [Option<Clock>; 2]) {
        if self.asked.is_none() {
            self.shared.with_opinion(|opinion| *opinion = Opinion::default());
            let is_new_game = !std::mem::replace(&mut self.is_in_step, true);
            self.send(Some(Job::Choose { history: history.clone().into(), clocks, is_new_game }));
            self.asked = Some(Instant::now());
        }
    }

    /// How long the search in progress has taken, if there is one.
    pub fn thinking_time(&self) -> Option<Duration> {
        self.asked.map(|asked| asked.elapsed())
    }

    pub fn opinion(&self) -> Opinion {
        self.shared.with_opinion(|opinion| opinion.clone())
    }

    /// Waits up to `timeout` for the search in progress to end.
    pub fn reply(&mut self, timeout: Duration) -> Option<Reply> {
        let reply = self.asked.and_then(|_| self.replies.recv_timeout(timeout).ok())?;
        self.asked = None;
        self.is_in_step = matches!(reply, Reply::Move(..));
        Some(reply)
    }

    /// Abandons any search in progress. The next position will be sent to the engine as a new game.
    pub fn forget(&mut self) {
        if self.asked.take().is_some() {
            self.shared.halt.abort();
            let _ = self.replies.recv();
            self.shared.halt.resume();
        }
        self.is_in_step = false;
    }

    fn send(&self, job: Option<Job>) {
        // The send cannot fail, because the thread runs until it is told to end.
        let _ = self.jobs.send(job);
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.forget();
        self.send(None);
        self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn with_opinion<T>(&self, work: impl FnOnce(&mut Opinion) -> T) -> T {
        work(&mut self.opinion.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn note(&self, Thought { score, bound, depth, line }: Thought) {
        self.with_opinion(|opinion| {
            (opinion.score, opinion.bound, opinion.depth) = (score, bound, depth);
            if !line.is_empty() {
                opinion.line = printable(line).replace('\t', " ");
            }
        });
    }
}

fn serve(
    config: &EngineConfig,
    Conditions { game, seed, margin, stall }: &Conditions,
    shared: &Shared,
    jobs: &Receiver<Option<Job>>,
    replies: &Sender<Reply>,
) {
    let context = Context { halt: &shared.halt, log: None, stall: *stall };
    let mut player = EnginePlayer::new(config, game, *seed, context);
    for (count, job) in (0..).zip(jobs.iter().map_while(|job| job)) {
        match job {
            Job::TryOut(result) => drop(result.send(player.try_out())),
            Job::Choose { history, clocks, is_new_game } => {
                let turn = Turn::new(&history, config.limits, clocks, *margin);
                let turn = Turn { on_thought: &|thought| shared.note(thought), ..turn };
                let reply = choose(&mut player, &turn, is_new_game.then_some(count));
                drop(replies.send(reply.unwrap_or_else(|it| give_up(&mut player, it))));
            }
        }
    }
    player.dismiss();
}

fn choose(player: &mut EnginePlayer, turn: &Turn, new_game: Option<u64>) -> Result<Reply, Failure> {
    new_game.map_or(Ok(()), |index| player.start_game(index, Position::Known(turn.history)))?;
    let answer = player.choose(&turn.about(Position::Known(turn.history)))?;
    Ok(match answer.judge(turn.history.board())? {
        Some(mv) => Reply::Move(mv, answer.elapsed),
        None => Reply::GaveUp("resigned".to_owned(), Evidence::default()),
    })
}

/// Kills the engine's process, which is the only way to stop a search that works in every protocol.
fn give_up(player: &mut EnginePlayer, failure: Failure) -> Reply {
    let evidence = player.forfeit();
    match failure {
        Failure::Fault(_, detail) => Reply::GaveUp(detail, evidence),
        Failure::Fatal(error) => Reply::GaveUp(format!("failed: {error}"), evidence),
        Failure::Halted => Reply::Halted,
    }
}

/// Prints the score and depth, such as `+0.85, depth 12`. The caller prints the expected moves,
/// because it knows how much room there is.
impl std::fmt::Display for Opinion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mark = match self.bound {
            Some(Bound::Lower) => ">=",
            Some(Bound::Upper) => "<=",
            None => "",
        };
        let parts = [
            self.score.map(|score| format!("{mark}{score}")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
