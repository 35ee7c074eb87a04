//! Helpers that talk to an engine, from which the tests of `rules.rs` are built.

use std::fmt::Display;
use std::time::{Duration, Instant};

use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::protocol::native::{Command, Flavor, Reply};
use crate::referee::dialects::Setting;
use crate::referee::error::Failure;
use crate::referee::game::history::History;
use crate::referee::openings::random_move;
use crate::referee::process::connection::Connection;
use crate::referee::process::system::Exit;
use crate::rules::Move;
use crate::rules::notation::quoted;
use crate::rules::random::seeded;

/// While waiting for an answer, only this many lines are kept from each end of the output.
const KEPT_AT_EACH_END: usize = 500;

/// Why an engine failed a rule.
pub enum Finding {
    /// What the engine did, as a sentence without its subject. The report puts "it" before it.
    Wrong(String),
    Failure(Failure),
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

pub type Checked<T = ()> = Result<T, Finding>;

pub fn require(holds: bool, otherwise: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Finding::Wrong(otherwise.to_string())) }
}

pub struct Probe<'a> {
    pub engine: Connection<'a>,
    config: &'a EngineConfig,
    pub start: &'a Board,
    margin: Duration,
    stall: Duration,
}

/// The lines that an engine sent, ending with the answer that was awaited.
pub struct Heard(pub Vec<String>);

impl Heard {
    pub fn replies(&self) -> impl DoubleEndedIterator<Item = Reply<'_>> {
        self.0.iter().filter_map(|line| Reply::parse(line))
    }

    pub fn errors(&self) -> usize {
        self.replies().filter(|reply| matches!(reply, Reply::Error(_))).count()
    }

    pub fn has_move(&self) -> bool {
        self.replies().any(|reply| matches!(reply, Reply::BestMove(_)))
    }

    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// The word after `bestmove` in the last line.
    pub fn best_move(&self) -> &str {
        self.last().split_whitespace().nth(1).unwrap_or_default()
    }

    /// Requires the last line's move to be legal on `board`.
    pub fn require_legal(&self, board: &Board) -> Checked<Move> {
        let mv = board.parse_move(self.best_move());
        mv.map_err(|cause| Finding::Wrong(format!("broke the rules: {cause}")))
    }
}

impl<'a> Probe<'a> {
    pub fn new(
        engine: Connection<'a>,
        config: &'a EngineConfig,
        start: &'a Board,
        margin: Duration,
        stall: Duration,
    ) -> Self {
        Self { engine, config, start, margin, stall }
    }

    pub fn send(&mut self, line: impl Display) -> Checked {
        Ok(self.engine.send(line)?)
    }

    /// Reads until a line starts with `answer`. If `millis` is given, waits that long plus the
    /// margin.
    pub fn until(&mut self, answer: &str, millis: Option<u64>) -> Checked<Heard> {
        let limit = millis.map(|millis| Duration::from_millis(millis) + self.margin);
        let mut lines = Vec::new();
        self.engine.expect(answer, limit, |line| {
            if lines.len() == 2 * KEPT_AT_EACH_END {
                lines.remove(KEPT_AT_EACH_END);
            }
            lines.push(line.to_owned());
            line.split_whitespace().next()?.eq_ignore_ascii_case(answer).then_some(())
        })?;
        Ok(Heard(lines))
    }

    pub fn ask(&mut self, line: impl Display, answer: &str) -> Checked<Heard> {
        self.send(line)?;
        self.until(answer, None)
    }

    pub fn synchronize(&mut self) -> Checked<Heard> {
        self.ask(Command::IsReady, "readyok")
    }

    /// Does what the referee does before a game.
    pub fn begin(&mut self) -> Checked {
        let greeting = self.ask(Command::Handshake(Flavor::Ugi), "ugiok")?;
        for mut setting in self.config.options.iter().map(Setting::new) {
            for reply in greeting.replies() {
                if let Reply::Option(option) = reply {
                    setting.compare(&option);
                }
            }
            self.engine.send(setting.command())?;
        }
        self.synchronize()?;
        self.send(Command::NewGame(Some(self.start.spec())))?;
        require(self.synchronize()?.errors() == 0, "refused the game")
    }

    pub fn set_position(&mut self, history: &History) -> Checked {
        let keyword = if history.fen().is_some() { "fen " } else { "" };
        self.send(format_args!("position {keyword}{history}"))
    }

    /// Asks for a move after `history`, and requires one legal move, within `millis` if given.
    pub fn search(
        &mut self,
        history: &History,
        limits: &str,
        millis: Option<u64>,
    ) -> Checked<Heard> {
        self.set_position(history)?;
        self.send(format_args!("go {limits}"))?;
        let heard = self.until("bestmove", millis)?;
        heard.require_legal(history.board())?;
        require(!self.synchronize()?.has_move(), "sent two bestmove lines for one go")?;
        Ok(heard)
    }

    pub fn query(&mut self, what: &str) -> Checked<String> {
        self.send(format_args!("query {what}"))?;
        let response = self.synchronize()?.replies().find_map(|reply| match reply {
            Reply::Response(text) => Some(text.to_owned()),
            _ => None,
        });
        response.ok_or_else(|| Finding::Wrong(format!("gave no response to query {what}")))
    }

    pub fn require_response(&mut self, what: &str, expected: impl Display) -> Checked {
        let (found, expected) = (self.query(what)?, expected.to_string());
        require(
            found == expected,
            format_args!("answered query {what} with {}, not {expected:?}", quoted(&found)),
        )
    }

    pub fn await_exit(&mut self, occasion: &str) -> Checked<Exit> {
        let exit = self.engine.await_exit(Instant::now() + self.stall);
        exit.ok_or_else(|| Finding::Wrong(format!("went on running {occasion}")))
    }

    pub fn require_exit(&mut self, occasion: &str) -> Checked {
        let exit = self.await_exit(occasion)?;
        require(exit == Exit::Status(0), format_args!("{exit} {occasion}"))
    }

    pub fn opening(&self) -> History {
        History::new(self.start.clone(), None)
    }

    /// All positions of a random game, in order. In games that have passes, it tries to include
    /// one.
    pub fn sample_game(&self) -> Vec<History> {
        const TRIES: usize = 20;
        let mut rng = seeded(1);
        let mut play_out = || {
            let mut game = vec![self.opening()];
            while let Some(mv) = random_move(game[game.len() - 1].board(), &mut rng) {
                let mut next = game[game.len() - 1].clone();
                next.play(mv);
                game.push(next);
            }
            game
        };
        let has_pass =
            |game: &Vec<History>| game.iter().any(|it| it.board().forced_pass().is_some());
        std::iter::repeat_with(&mut play_out).take(TRIES).find(has_pass).unwrap_or_else(play_out)
    }
}
