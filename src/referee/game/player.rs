//! The `Player` trait, and what passes between a player and the game on each turn.

use std::time::Duration;

use super::clock::Clock;
use super::history::History;
use super::position::{MoveList, Position, Status};
use super::swap2::Swap2Answer;
use crate::api::Board;
use crate::formats::journal::engine::{EngineConfig, Limits};
use crate::formats::journal::record::{Evidence, Reason, Score};
use crate::protocol::native::Bound;
use crate::referee::error::{Error, Failure};
use crate::referee::process::meter::Meter;
use crate::rules::{Move, Side};

pub trait Player {
    fn config(&self) -> &EngineConfig;

    /// Gets ready for game `index`, which goes on from `opening`.
    fn start_game(&mut self, index: u64, opening: Position) -> Result<(), Failure>;

    /// Chooses a move, or fails with a timeout once `turn.allowance` has passed.
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Answer, Failure>;

    /// Makes a decision in the swap2 opening, under the same limits as a move.
    fn choose_swap2(&mut self, _turn: &Turn) -> Result<Swap2Answer, Failure> {
        Err(Error::input("this player cannot play swap2").into())
    }

    /// Starts to think as if the opponent had played `reply` in the position of `turn`.
    fn ponder(&mut self, _turn: &Turn<Position>, _reply: &str) {}

    /// Ends any pondering, once the game is over. An engine that does not stop is restarted.
    fn stop_pondering(&mut self) {}

    /// Asks the player whose turn it is in a generic game, or who has won.
    fn status(&mut self, game: &MoveList) -> Result<Status, Failure>;

    /// The player's list of legal moves after `game` or, without `game`, in the last position sent
    /// to it. `None` if the player does not list moves.
    fn legal_moves(&mut self, _game: Option<&MoveList>) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// The meter for the player's CPU time and memory, if its process is running.
    fn meter(&mut self) -> Option<&mut Meter>;

    /// The player's word for a pass, if it is not `pass`.
    fn pass_word(&self) -> Option<String> {
        None
    }

    /// Called when the player has forfeited. Returns its last protocol lines and standard error.
    fn forfeit(&mut self) -> Evidence;
}

/// What a player is told when it is to move.
#[derive(Clone, Copy)]
pub struct Turn<'a, Game = &'a History> {
    pub history: Game,
    pub side: Side,
    /// Both clocks, if the mover has one. An opponent without a clock gets a copy of the mover's.
    pub clocks: Option<[Clock; 2]>,
    /// The longest that the move may take, margin included.
    pub allowance: Option<Duration>,
    /// Called with each progress report that the player gives while it searches.
    pub on_thought: &'a dyn Fn(Thought),
}

/// A player's score and best line, part of the way through a search.
#[derive(Clone, Copy, Debug)]
pub struct Thought<'a> {
    pub score: Option<Score>,
    /// Set if the score is only a bound.
    pub bound: Option<Bound>,
    pub depth: Option<u32>,
    /// The moves that the player expects, in its own notation; may be empty.
    pub line: &'a str,
}

impl<'a> Turn<'a> {
    /// The turn of the side to move in `history`, with no `on_thought` callback.
    pub fn new(
        history: &'a History,
        limits: Limits,
        clocks: [Option<Clock>; 2],
        margin: Duration,
    ) -> Self {
        Turn::of(history, history.board().side(), limits, clocks, margin)
    }
}

impl<'a, Game> Turn<'a, Game> {
    pub fn of(
        history: Game,
        side: Side,
        limits: Limits,
        clocks: [Option<Clock>; 2],
        margin: Duration,
    ) -> Self {
        let own_clock = clocks[side.index()];
        let by_move = limits.movetime().map(|movetime| movetime + margin);
        Self {
            history,
            side,
            clocks: own_clock.map(|own| clocks.map(|clock| clock.unwrap_or(own))),
            allowance: by_move.into_iter().chain(own_clock.map(|own| own.until_forfeit)).min(),
            on_thought: &|_| (),
        }
    }

    /// The same turn with another representation of the game, such as a list of moves.
    pub fn about<Other>(&self, history: Other) -> Turn<'a, Other> {
        let Self { side, clocks, allowance, on_thought, .. } = *self;
        Turn { history, side, clocks, allowance, on_thought }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// The player's move as text, not yet checked, or `resign`.
    pub word: String,
    /// The reply on which the player would like to ponder, not yet checked.
    pub reply: Option<String>,
    pub elapsed: Duration,
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub seldepth: Option<u32>,
    pub nodes: Option<u64>,
}

impl Answer {
    pub fn is_resignation(&self) -> bool {
        self.word.eq_ignore_ascii_case("resign")
    }

    /// Parses the move on `board`. An illegal move is a fault, and a resignation gives `None`.
    pub fn judge(&self, board: &Board) -> Result<Option<Move>, Failure> {
        (!self.is_resignation()).then(|| board.parse_move(&self.word)).transpose().map_err(illegal)
    }
}

pub fn illegal(cause: impl std::fmt::Display) -> Failure {
    Failure::Fault(Reason::IllegalMove, format!("broke the rules: {cause}"))
}
