//! The Gomocup protocol for gomoku engines.

use std::time::{Duration, Instant};

use super::dialect::Dialect;
use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::{Reason, Score};
use crate::protocol::gomocup::{Cell, Command, Key, List, Owner, Reply, UNLIMITED, cells_of};
use crate::protocol::native::Flavor;
use crate::referee::error::Failure;
use crate::referee::game::history::History;
use crate::referee::game::{Answer, Swap2Answer, Thought, Turn};
use crate::referee::process::connection::Connection;
use crate::rules::grid::Frame;
use crate::rules::notation::quoted;
use crate::rules::{Side, Square};

/// Some engines lose a command that arrives immediately after they have moved.
const PAUSE_AFTER_A_MOVE: Duration = Duration::from_millis(5);

pub struct Gomocup<'a> {
    config: &'a EngineConfig,
    frame: Frame,
    rule: Option<u64>,
    knows_restart: bool,
    /// Whether the engine has refused swap2's stones without their owners, as Rapfi does.
    needs_swap2_owners: bool,
    /// When the engine last moved. `None` until its first move of the game.
    moved_at: Option<Instant>,
    /// How many of the game's moves the engine already knows.
    told: usize,
}

impl<'a> Gomocup<'a> {
    pub fn new(config: &'a EngineConfig, game: &Board) -> Self {
        let (frame, rule) = (game.diagram().grid.frame, game.gomocup_rule());
        Self {
            config,
            frame,
            rule,
            knows_restart: true,
            needs_swap2_owners: false,
            moved_at: None,
            told: 0,
        }
    }

    /// The cell in our notation. A cell that is off the board stays in Gomocup's notation, so it is
    /// rejected as an illegal move.
    fn name_of(&self, cell: Cell) -> String {
        cell.square(self.frame).map_or_else(|| cell.to_string(), |square| square.to_string())
    }

    fn pause(&self) {
        if let Some(moved_at) = self.moved_at {
            std::thread::sleep(PAUSE_AFTER_A_MOVE.saturating_sub(moved_at.elapsed()));
        }
    }

    /// Sends `command`, which sets up an empty board, and returns whether the engine knows it. Then
    /// sends the rule and the limits, which some engines reset at this point.
    fn start(&mut self, engine: &mut Connection, command: Command) -> Result<bool, Failure> {
        (self.moved_at, self.told) = (None, 0);
        let is_known = is_known(engine, command)?;
        let EngineConfig { limits, options, memory_mib, .. } = self.config;
        let base_ms = limits.tc.map(|tc| tc.start_ms());
        let settings = [
            (Key::Rule, self.rule),
            (Key::TimeoutTurn, Some(limits.movetime_ms.or(base_ms).unwrap_or(UNLIMITED))),
            (Key::TimeoutMatch, Some(base_ms.unwrap_or(0))),
            (Key::TimeIncrement, limits.tc.map(|tc| tc.increment_ms).filter(|&ms| ms > 0)),
            (Key::MaxMemory, memory_mib.map(|mib| mib.saturating_mul(1 << 20))),
            (Key::MaxDepth, limits.depth.map(u64::from)),
            (Key::MaxNode, limits.nodes),
        ];
        for (key, value) in settings {
            value.map_or(Ok(()), |value| engine.send(Command::Info(key, value)))?;
        }
        options
            .iter()
            .try_for_each(|(key, value)| engine.send(Command::OtherInfo { key, value }))?;
        Ok(is_known)
    }

    fn tell_time(&self, engine: &mut Connection, turn: &Turn) -> Result<(), Failure> {
        let left = turn.clocks.map(|clocks| clocks[turn.side.index()].left().as_millis() as u64);
        if let (Some(left), None) = (left, self.config.limits.movetime_ms) {
            engine.send(Command::Info(Key::TimeoutTurn, left))?;
        }
        engine.send(Command::Info(Key::TimeLeft, left.unwrap_or(UNLIMITED)))
    }

    /// Asks for a move with the shortest command that brings the engine's board up to date.
    fn ask(&self, engine: &mut Connection, history: &History) -> Result<(), Failure> {
        let stones = stones(history);
        match (&stones[..], &history.plies()[self.told..]) {
            ([], _) => engine.send(Command::Begin),
            (&[.., (last, _)], [_]) if self.told > 0 || stones.len() == 1 => {
                engine.send(Command::Turn(Cell::of(last, self.frame)))
            }
            _ => self.send_list(engine, List::Board, history),
        }
    }

    fn send_list(
        &self,
        engine: &mut Connection,
        list: List,
        history: &History,
    ) -> Result<(), Failure> {
        engine.send(Command::List(list))?;
        let has_owners = list != List::Swap2 || self.needs_swap2_owners;
        for (square, side) in stones(history) {
            let owner = if side == history.board().side() { Owner::Own } else { Owner::Opponent };
            engine
                .send(Command::Stone(Cell::of(square, self.frame), has_owners.then_some(owner)))?;
        }
        engine.send(Command::Done)
    }
}

/// The stones and their owners, in playing order. A fen has no order, so one is made up: the sides
/// alternate while both have stones left, and the side to move does not come last.
fn stones(history: &History) -> Vec<(Square, Side)> {
    let (grid, mover) = (history.start().diagram().grid, history.start().side());
    let mut unplaced = [mover.opponent(), mover]
        .map(|side| grid.holding(side.symbol()).map(|square| (square, side)).collect::<Vec<_>>());
    let mut stones = Vec::new();
    while unplaced.iter().any(|own| !own.is_empty()) {
        stones.extend(unplaced.iter_mut().filter_map(Vec::pop));
    }
    stones.reverse();
    stones.extend(history.plies().iter().filter_map(|ply| Some((ply.target?, ply.side))));
    stones
}

/// Sends `command`. Returns true if the engine answers `OK`, and false if it answers `UNKNOWN`.
fn is_known(engine: &mut Connection, command: Command) -> Result<bool, Failure> {
    engine.send(command)?;
    engine.expect("OK", None, |line| match Reply::parse(line)? {
        Reply::Ok => Some(Ok(true)),
        Reply::Unknown(_) => Some(Ok(false)),
        Reply::Error(cause) => {
            let detail = format!("refused the board or its settings: {}", quoted(cause));
            Some(Err(Failure::Fault(Reason::Crash, detail)))
        }
        _ => None,
    })?
}

impl Dialect for Gomocup<'_> {
    fn objection(&self, game: &Board, _openings_have_fens: bool) -> Option<String> {
        if self.rule.is_none() {
            return Some(format!("Gomocup carries only five in a row, not {}", game.spec()));
        }
        self.config.options.iter().find_map(|(name, _)| match Key::named(name) {
            _ if name.contains(' ') => Some(format!("Gomocup's keys are one word, unlike {name}")),
            Some(Key::Rule) => {
                Some("the rule is the game's: gomoku, gomoku:exact=true or renju".into())
            }
            None | Some(Key::MaxMemory | Key::ThreadNum | Key::HashSize) => None,
            Some(_) => Some(format!("{name} is set by movetime, tc, depth and nodes")),
        })
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        engine.end_lines_at_return();
        let start = Command::Start { width: self.frame.width, height: self.frame.height };
        if !self.start(engine, start)? {
            return Err(Failure::Fault(Reason::Crash, format!("does not know \"{start}\"")));
        }
        // `INFO` gets no answer. Restarting lets us see any error from it, and waits for the engine
        // to allocate its tables.
        self.knows_restart = self.start(engine, Command::Restart)?;
        let limits = &self.config.limits;
        let warning = "is told depth and nodes as max_depth and max_node, which few engines read";
        let needs_extensions = limits.depth.is_some() || limits.nodes.is_some();
        Ok(needs_extensions.then(|| warning.to_owned()).into_iter().collect())
    }

    fn start_game(&mut self, engine: &mut Connection, _: &History, _: u64) -> Result<(), Failure> {
        self.pause();
        if self.moved_at.is_some() && !self.start(engine, Command::Restart)? {
            return Err(Failure::Fault(Reason::Crash, "no longer knows \"RESTART\"".to_owned()));
        }
        Ok(())
    }

    fn needs_new_process(&self) -> bool {
        self.moved_at.is_some() && !self.knows_restart
    }

    fn choose_swap2(
        &mut self,
        engine: &mut Connection,
        turn: &Turn,
    ) -> Result<Swap2Answer, Failure> {
        self.pause();
        engine.skip_unasked()?;
        self.tell_time(engine, turn)?;
        self.send_list(engine, List::Swap2, turn.history)?;
        let answer = engine.expect("answer to SWAP2BOARD", turn.allowance, |line| {
            match Reply::parse(line)? {
                Reply::Swap => Some(Ok(Vec::new())),
                Reply::Move(_) => Some(Ok(cells_of(line))),
                Reply::Error(_) | Reply::Unknown(_) => Some(Err(quoted(line))),
                _ => None,
            }
        })?;
        if answer.is_err() && self.knows_restart && !self.needs_swap2_owners {
            self.needs_swap2_owners = true;
            // Skip whatever else the engine makes of the list that it refused.
            engine.send(Command::Restart)?;
            engine.expect("OK", None, |line| (Reply::parse(line)? == Reply::Ok).then_some(()))?;
            self.start(engine, Command::Restart)?;
            return self.choose_swap2(engine, turn);
        }
        // `told` stays 0, so the first request for a move sends the whole board.
        self.moved_at = Some(Instant::now());
        let cells = answer.map_err(|cause| {
            Failure::Fault(Reason::IllegalMove, format!("refused to play swap2: {cause}"))
        })?;
        Ok(Swap2Answer {
            stones: cells.into_iter().map(|cell| self.name_of(cell)).collect(),
            elapsed: engine.answer_time(),
        })
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        self.pause();
        engine.skip_unasked()?;
        self.tell_time(engine, turn)?;
        self.ask(engine, turn.history)?;
        let (mut score, mut depth, mut last_depth) = (None, None, None);
        let answer = engine.expect("move", turn.allowance, |line| match Reply::parse(line)? {
            Reply::Move(cell) => Some(Ok((cell, false))),
            Reply::Suggest(cell) => Some(Ok((cell, true))),
            Reply::Error(cause) | Reply::Unknown(cause) => Some(Err(quoted(cause))),
            Reply::Progress { depth: plies, score: found } => {
                // `INFO` gives the depth on one line, and its score on a later one.
                last_depth = plies.or(last_depth);
                if found.is_some() || score.is_none() {
                    (score, depth) =
                        (found.map(|it| Score::from_info(it, Flavor::Ugi)), last_depth);
                }
                (turn.on_thought)(Thought { score, bound: None, depth, line: "" });
                None
            }
            _ => None,
        })?;
        let elapsed = engine.answer_time();
        let (cell, is_suggestion) = answer.map_err(|cause| {
            Failure::Fault(Reason::IllegalMove, format!("refused to move: {cause}"))
        })?;
        if is_suggestion {
            engine.send(Command::Play(cell))?;
            let is_echo = |line: &str| (Reply::parse(line)? == Reply::Move(cell)).then_some(());
            engine.expect("answer to PLAY", None, is_echo)?;
        }
        (self.moved_at, self.told) = (Some(Instant::now()), turn.history.plies().len() + 1);
        Ok(Answer { word: self.name_of(cell), elapsed, score, depth, ..Answer::default() })
    }

    fn farewell(&self) -> String {
        Command::End.to_string()
    }
}
