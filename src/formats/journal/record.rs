//! A finished game: a line of the journal.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::game::GameSpec;
pub use super::score::Score;
use crate::api::Board;
use crate::rules::notation::quoted;
use crate::rules::{Move, Outcome, Side};
use crate::text::printable;

/// A generic game is drawn at this length, since its rules may never end it.
pub const MAX_GENERIC_PLIES: usize = 10_000;
pub const MAX_MOVE_BYTES: usize = 100;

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
    /// Only under swap2: whether the engine that placed the first three stones went on to play `o`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub swapped: Option<bool>,
    pub result: GameResult,
    pub reason: Reason,
    /// `times_ms`, `scores`, `depths` and `nodes` have an entry for each move, `None` if unknown.
    #[serde(default)]
    pub times_ms: Vec<Option<f64>>,
    #[serde(default)]
    pub scores: Vec<Option<Score>>,
    #[serde(default)]
    pub depths: Vec<Option<u32>>,
    #[serde(default)]
    pub nodes: Vec<Option<u64>>,
    /// The selective depth of each move, for a PGN that is written during play. Journals omit it.
    #[serde(skip)]
    pub seldepths: Vec<Option<u32>>,
    /// Under `--record-pv`, the moves that the mover expected, its own first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pvs: Vec<Option<Vec<String>>>,
    /// The first and the second player's expected lines that held an illegal move.
    #[serde(default, skip_serializing_if = "are_absent")]
    pub bad_pvs: [Option<BadLines>; 2],
    /// The first and the second player's word for a pass, if it is not `pass`.
    #[serde(default, skip_serializing_if = "are_absent")]
    pub pass_words: [Option<String>; 2],
    /// In a generic game, `x` or `o` for each move after the opening.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub movers: Option<String>,
    /// In a generic game, whether anyone checked that the first and the second player's moves
    /// were legal. Journals of version 0.2 do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked: Option<[bool; 2]>,
    /// The CPU time and memory of the first and the second player. Not every game has a reading.
    #[serde(default, skip_serializing_if = "are_absent")]
    pub usage: [Option<Usage>; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// A checksum of each engine of the event. It is recorded on the first game after any of them
    /// has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builds: Option<Vec<String>>,
    /// Where the game was played. Only shards and tasks record it, and only under a time limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadLines {
    pub count: u32,
    /// Describes the first of them, up to its illegal move.
    pub first: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    /// The machine's speed at the start of the run, in millions of Othello positions counted per
    /// second.
    pub speed: f64,
}

/// The CPU time and memory that an engine and its children have used since the last reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub moves: u32,
    pub cpu_us: u64,
    pub peak_kib: u64,
    /// The measured wall time during which the engine's opponent was thinking.
    pub waiting_us: u64,
    /// The engine's CPU time during `waiting_us`.
    pub waiting_cpu_us: u64,
}

fn are_absent<T>(of_players: &[Option<T>; 2]) -> bool {
    of_players.iter().all(Option::is_none)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    P1Win,
    P2Win,
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Rules,
    IllegalMove,
    /// No move within the time limit and the margin.
    Timeout,
    /// No answer to a command that has no time limit.
    Stall,
    Crash,
    /// More resident memory than the engine is allowed.
    Memory,
    Resign,
    Adjudication,
}

/// What the loser of a forfeited game did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// What happened, such as `exited with status 3`. Reports put the engine's name before it.
    pub detail: String,
    /// The position in which it happened, as a fen.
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

impl Fault {
    pub(super) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let Self { detail, position, evidence: Evidence { transcript, stderr } } = self;
        transcript.iter_mut().chain(stderr).chain([detail, position])
    }
}

impl GameRecord {
    /// The opening moves that both games of the pair share. Under swap2 there are none.
    pub fn shared_opening(&self) -> &[String] {
        let plies = if self.swapped.is_some() { 0 } else { self.opening_plies };
        &self.moves[..plies.min(self.moves.len())]
    }

    pub fn has_swapped(&self) -> bool {
        self.swapped == Some(true)
    }

    /// The side that made move number `ply`, counting from 0.
    pub fn mover(&self, ply: usize) -> Side {
        let named =
            |movers: &String| movers.as_bytes().get(ply.checked_sub(self.opening_plies)?).copied();
        if let Some(symbol) = self.movers.as_ref().and_then(named) {
            return if char::from(symbol) == Side::First.symbol() {
                Side::First
            } else {
                Side::Second
            };
        }
        let second_starts =
            self.fen.as_ref().is_some_and(|fen| fen.ends_with(Side::Second.symbol()));
        Side::after((ply % 2) as u32 + u32::from(second_starts))
    }

    /// Replays the game by the rules. Gives the moves, and the position before and after each.
    pub fn replay(&self, start: &Board) -> Result<(Vec<Move>, Vec<Board>), String> {
        let mut board = self.first_position(start)?;
        let (mut moves, mut positions) = (Vec::new(), vec![board.clone()]);
        for (ply, word) in self.moves.iter().enumerate() {
            moves.push(play(&mut board, ply, word)?);
            positions.push(board.clone());
        }
        Ok((moves, positions))
    }

    fn first_position(&self, start: &Board) -> Result<Board, String> {
        let mut board = start.clone();
        if let Some(fen) = &self.fen {
            board.set_fen(fen).map_err(|cause| format!("its fen is bad: {cause}"))?;
        }
        Ok(board)
    }

    /// Checks a record from a file against the rules, and escapes any control characters in it.
    pub fn verify(&mut self, game: &GameSpec) -> Result<(), String> {
        let plies = self.moves.len();
        if self.opening_plies > plies {
            return Err("its opening is longer than it".to_owned());
        }
        let lengths = [self.times_ms.len(), self.scores.len(), self.depths.len(), self.nodes.len()];
        if lengths.into_iter().chain([self.pvs.len()]).any(|it| it != 0 && it != plies) {
            return Err("its times, scores, depths, nodes or pvs do not match its moves".to_owned());
        }
        if self.times_ms.iter().flatten().any(|millis| !(0.0..1e12).contains(millis)) {
            return Err("a time is out of range".to_owned());
        }
        let Self { result, reason, .. } = *self;
        if self.fault.is_some() && self.offender().is_none() {
            return Err(format!("it has a fault, but ends in {result} by {reason}"));
        }
        let is_borne_out = match game {
            GameSpec::Known(start) => self.verify_by_rules(start)?,
            GameSpec::Generic(_) => self.verify_generic()?,
        };
        if !is_borne_out {
            return Err(format!("its moves do not end in its result, {result} by {reason}"));
        }
        let machine = self.machine.iter_mut().map(|machine| &mut machine.name);
        let lines = self.bad_pvs.iter_mut().flatten().map(|lines| &mut lines.first);
        for text in self.fault.iter_mut().flat_map(Fault::texts).chain(machine).chain(lines) {
            *text = printable(text);
        }
        Ok(())
    }

    /// Replays the game, and returns whether its last position agrees with its result.
    fn verify_by_rules(&mut self, start: &Board) -> Result<bool, String> {
        let mut board = self.first_position(start)?;
        self.fen = self.fen.as_ref().map(|_| board.fen());
        for (ply, word) in self.moves.iter_mut().enumerate() {
            *word = start.format_move(play(&mut board, ply, word)?);
        }
        self.movers = None;
        let is_unplayed = self.moves.len() == self.opening_plies;
        Ok(match (self.reason, board.outcome()) {
            (Reason::Rules, outcome) => outcome.map(GameResult::from) == Some(self.result),
            (_, Some(_)) => false,
            (Reason::Adjudication, _) => true,
            // Before the first move, either engine can forfeit by failing to get ready.
            (Reason::Crash | Reason::Stall | Reason::Memory, _) if is_unplayed => {
                self.loser().is_some()
            }
            _ => self.loser() == Some(board.side()),
        })
    }

    /// Checks the form of a generic game's record. Its moves cannot be checked without the rules.
    fn verify_generic(&self) -> Result<bool, String> {
        let movers = self.movers.as_deref().unwrap_or_default();
        let is_side = |symbol| [Side::First, Side::Second].iter().any(|it| it.symbol() == symbol);
        if movers.len() != self.moves.len() - self.opening_plies || !movers.chars().all(is_side) {
            return Err("its movers do not match its moves".to_owned());
        }
        if let Some(word) = self.moves.iter().find(|word| !is_opaque_move(word)) {
            return Err(format!("{} cannot be a move", quoted(word)));
        }
        if self.fen.as_ref().is_some_and(|fen| *fen != printable(fen)) {
            return Err("its fen holds control characters".to_owned());
        }
        Ok(matches!(self.reason, Reason::Rules | Reason::Adjudication) || self.loser().is_some())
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
        let is_fair = matches!(self.reason, Reason::Rules | Reason::Resign | Reason::Adjudication);
        if is_fair { None } else { self.loser() }
    }

    pub fn name(&self, side: Side) -> &str {
        [&self.first, &self.second][side.index()]
    }
}

/// Plays `word`, which is move number `ply` of a record, counting from 0.
fn play(board: &mut Board, ply: usize, word: &str) -> Result<Move, String> {
    let mv = board.parse_move(word).map_err(|error| format!("move {} {error}", ply + 1))?;
    board.make(mv);
    Ok(mv)
}

/// Whether `word` has the form of a generic game's move.
pub fn is_opaque_move(word: &str) -> bool {
    (1..=MAX_MOVE_BYTES).contains(&word.len())
        && !word.contains(char::is_whitespace)
        && word == printable(word)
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

/// Writes indented lines, each starting with a line break, to append to a fault's message.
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
