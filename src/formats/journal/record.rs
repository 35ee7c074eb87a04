//! A finished game: a line of the journal.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::api::Board;
use crate::protocol::native;
use crate::rules::{Move, Outcome, Side};
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// Games `2k` and `2k + 1` are a pair.
    pub index: u64,
    /// The name of the engine that plays `x`.
    pub first: String,
    pub second: String,
    /// Where `moves` begin; `None` is the start.
    pub fen: Option<String>,
    pub moves: Vec<String>,
    pub opening_plies: usize,
    pub result: GameResult,
    pub reason: Reason,
    /// This and the next two run beside `moves`, with `None` where the player gave nothing.
    #[serde(default)]
    pub times_ms: Vec<Option<f64>>,
    #[serde(default)]
    pub scores: Vec<Option<Score>>,
    #[serde(default)]
    pub depths: Vec<Option<u32>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// A checksum of each engine of the event, on the first game after any of them has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builds: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    P1Win,
    P2Win,
    Draw,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Rules,
    IllegalMove,
    /// No move within the time limit and the margin.
    Timeout,
    /// No answer to something that has no time limit.
    Stall,
    Crash,
    Resign,
}

/// The mover's own opinion. A mate is counted in plies in every dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Cp(i64),
    Mate(i32),
}

/// What the loser of a forfeited game did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Completes a sentence that begins with the engine's name.
    pub detail: String,
    /// The fen at the time.
    pub position: String,
    #[serde(flatten)]
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The last protocol lines: `<` to the engine, `>` from it.
    pub transcript: Vec<String>,
    pub stderr: Vec<String>,
}

impl GameRecord {
    /// The side that made move number `ply`, from 0. A fen ends with the side to move.
    pub fn mover(&self, ply: usize) -> Side {
        let second_starts =
            self.fen.as_ref().is_some_and(|fen| fen.ends_with(Side::Second.symbol()));
        Side::after((ply % 2) as u32 + u32::from(second_starts))
    }

    /// Replays the game by the rules. Gives the moves, and the position before and after each.
    pub fn replay(&self, start: &Board) -> Result<(Vec<Move>, Vec<Board>), String> {
        let mut board = start.clone();
        if let Some(fen) = &self.fen {
            board.set_fen(fen).map_err(|cause| format!("its fen is bad: {cause}"))?;
        }
        let (mut moves, mut positions) = (Vec::new(), vec![board.clone()]);
        for (ply, word) in (1..).zip(&self.moves) {
            let mv = board.parse_move(word).map_err(|error| format!("move {ply} {error}"))?;
            board.make(mv);
            moves.push(mv);
            positions.push(board.clone());
        }
        Ok((moves, positions))
    }

    /// Checks a record that was read against the rules, and makes all its text plain.
    pub fn verify(&mut self, start: &Board) -> Result<(), String> {
        let (moves, positions) = self.replay(start)?;
        if self.opening_plies > moves.len() {
            return Err("its opening is longer than it".to_owned());
        }
        let lengths = [self.times_ms.len(), self.scores.len(), self.depths.len()];
        if lengths.iter().any(|&length| length != 0 && length != moves.len()) {
            return Err("its times, scores or depths do not match its moves".to_owned());
        }
        if self.times_ms.iter().flatten().any(|millis| !(0.0..1e12).contains(millis)) {
            return Err("a time is out of range".to_owned());
        }
        self.check_ending(&positions[moves.len()])?;
        self.fen = self.fen.as_ref().map(|_| positions[0].fen());
        self.moves = moves.into_iter().map(|mv| start.format_move(mv)).collect();
        if let Some(Fault { detail, position, evidence }) = &mut self.fault {
            let lines = evidence.transcript.iter_mut().chain(&mut evidence.stderr);
            lines.chain([detail, position]).for_each(|text| *text = printable(text));
        }
        Ok(())
    }

    fn check_ending(&self, last: &Board) -> Result<(), String> {
        let Self { result, reason, .. } = *self;
        if self.fault.is_some() && self.offender().is_none() {
            return Err(format!("it has a fault, but ends in {result} by {reason}"));
        }
        let is_borne_out = match (reason, last.outcome()) {
            (Reason::Rules, outcome) => outcome.map(GameResult::from) == Some(result),
            (_, Some(_)) => false,
            // Either engine can fail to get ready.
            (Reason::Crash | Reason::Stall, _) if self.moves.len() == self.opening_plies => {
                self.loser().is_some()
            }
            _ => self.loser() == Some(last.side()),
        };
        let contradiction = || format!("its moves do not end in its result, {result} by {reason}");
        is_borne_out.then_some(()).ok_or_else(contradiction)
    }

    pub fn loser(&self) -> Option<Side> {
        match self.result {
            GameResult::P1Win => Some(Side::Second),
            GameResult::P2Win => Some(Side::First),
            GameResult::Draw => None,
        }
    }

    /// The side that forfeited, if one did.
    pub fn offender(&self) -> Option<Side> {
        self.loser().filter(|_| !matches!(self.reason, Reason::Rules | Reason::Resign))
    }

    pub fn name(&self, side: Side) -> &str {
        [&self.first, &self.second][side.index()]
    }
}

impl GameResult {
    /// 2 if `side` won, 1 for a draw, else 0.
    pub fn half_points(self, side: Side) -> u8 {
        match (self, side) {
            (Self::Draw, _) => 1,
            (Self::P1Win, Side::First) | (Self::P2Win, Side::Second) => 2,
            _ => 0,
        }
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Side::First) => Self::P1Win,
            Outcome::Win(Side::Second) => Self::P2Win,
            Outcome::Draw => Self::Draw,
        }
    }
}

impl Score {
    pub fn from_info(score: native::Score, flavor: native::Flavor) -> Self {
        match (score, flavor) {
            (native::Score::Cp(value), _) => Self::Cp(value),
            (native::Score::Mate(plies), native::Flavor::Ugi) => Self::Mate(plies),
            (native::Score::Mate(moves), native::Flavor::Uci) => {
                Self::Mate(moves.saturating_mul(2) - i32::from(moves > 0))
            }
        }
    }
}

impl From<crate::search::Score> for Score {
    fn from(score: crate::search::Score) -> Self {
        match score {
            crate::search::Score::Centi(value) => Self::Cp(value),
            crate::search::Score::Mate(plies) => Self::Mate(plies),
        }
    }
}

/// In whole units such as `+0.85`, or as a forced end such as `-M4`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cp(value) => write!(f, "{:+.2}", value as f64 / 100.0),
            Self::Mate(plies) => {
                write!(f, "{}M{}", if plies > 0 { '+' } else { '-' }, plies.unsigned_abs())
            }
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Indented lines, each begun by a line break, to follow a sentence about the fault.
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, lines) in [("last lines", &self.transcript), ("standard error", &self.stderr)] {
            if !lines.is_empty() {
                write!(f, "\n  {title}:")?;
                lines.iter().try_for_each(|line| write!(f, "\n    {line}"))?;
            }
        }
        Ok(())
    }
}
