//! Takes an engine's place in a replay. It keeps each line that it is sent, and gives the shortest
//! answer that the protocol allows. The moves come from the journal, so any move will do.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::formats::journal::engine::Proto;
use crate::formats::journal::record::{GameRecord, GameResult};
use crate::referee::game::Status;
use crate::rules::Side;

pub struct StandIn {
    proto: Proto,
    pass_word: String,
    /// Whether the engine answered `query moves` in a generic game.
    lists_moves: bool,
    state: Mutex<State>,
}

struct State {
    lines: Vec<String>,
    status: Status,
}

impl StandIn {
    /// Stands in for the engine that had `side` in this game.
    pub fn new(proto: Proto, record: &GameRecord, side: Side) -> Self {
        Self {
            proto,
            pass_word: record.pass_words[side.index()].clone().unwrap_or_else(|| "pass".to_owned()),
            lists_moves: record.checked.is_some_and(|checked| checked[side.opponent().index()]),
            state: Mutex::new(State { lines: Vec::new(), status: Status::ToMove(Side::First) }),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sets the status with which it answers the queries of a generic game.
    pub fn believe(&self, status: Status) {
        self.state().status = status;
    }

    pub fn into_lines(self) -> Vec<String> {
        std::mem::take(&mut self.state().lines)
    }

    pub fn respond(&self, line: &str) -> Option<String> {
        self.state().lines.push(line.to_owned());
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        Some(match (self.proto, command) {
            (Proto::Gtp, "genmove") => "= a1".to_owned(),
            (Proto::Gtp, _) => "=".to_owned(),
            (Proto::Nboard, "ping") => format!("pong {rest}"),
            (Proto::Nboard, "go") => "=== a1".to_owned(),
            (Proto::Gomocup, "START" | "RECTSTART" | "RESTART") => "OK".to_owned(),
            (Proto::Gomocup, "BEGIN" | "TURN" | "DONE") => "0,0".to_owned(),
            (_, "ugi" | "uci" | "uai") => format!("{command}ok"),
            (_, "isready") => "readyok".to_owned(),
            // A dialect reads this move only to learn the engine's word for a pass.
            (_, "go") => format!("bestmove {}", self.pass_word),
            (_, "query") => format!("response {}", self.answer_query(rest)?),
            _ => return None,
        })
    }

    fn answer_query(&self, query: &str) -> Option<String> {
        match (query, self.state().status) {
            ("gameover", status) => Some(matches!(status, Status::Over(_)).to_string()),
            ("p1turn", status) => Some((status == Status::ToMove(Side::First)).to_string()),
            ("result", Status::Over(outcome)) => Some(GameResult::from(outcome).to_string()),
            ("moves", _) => self.lists_moves.then(|| "a1".to_owned()),
            _ => None,
        }
    }
}
