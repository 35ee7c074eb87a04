//! A game in play, with its type erased.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::erased::{AnyGame, ErasedPosition};
use super::registry::Variant;
use super::{Error, Setup};
use crate::agents::Catalogue;
use crate::platform::cpu::Tier;
use crate::rules::diagram::Diagram;
use crate::rules::notation::quoted;
use crate::rules::spec::SpecError;
use crate::rules::{FenError, Illegal, Move, Outcome, Side, Square};

/// Any of the games, at some position. It is cheap to clone, and displays as its diagram.
///
/// Moves and fens are text, in the notation of `protocol.md`.
///
/// ```
/// use plyline::{Board, Outcome, Side};
///
/// let mut board = Board::new("connect")?;
/// board.set_position("445566")?;
/// assert!(board.play("8").is_err());
/// board.play("7")?;
/// assert_eq!(board.outcome(), Some(Outcome::Win(Side::First)));
/// assert_eq!(board.undo().as_deref(), Some("7"));
/// assert_eq!(board.legal_moves().len(), 7);
/// # Ok::<(), plyline::Error>(())
/// ```
pub struct Board {
    variant: Arc<(Variant, String)>,
    position: ErasedPosition,
    /// The board before the last move, and that move, if it can be undone.
    previous: Option<Arc<(Board, Move)>>,
}

/// A word in a move list that is not legal in its position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is illegal in {game}: {cause}{}", quoted(.word), legal_hint(.legal))]
pub struct MoveError {
    pub word: String,
    /// The game's name for people, without parameters.
    pub game: String,
    pub cause: Illegal,
    pub legal: Vec<String>,
}

fn legal_hint(legal: &[String]) -> String {
    const MOST_SHOWN: usize = 12;
    match legal.len() {
        0 => String::new(),
        1..=MOST_SHOWN => format!(" (legal: {})", legal.join(" ")),
        _ => format!(" (legal: {} ...)", legal[..MOST_SHOWN].join(" ")),
    }
}

impl Board {
    /// The start position of the game that `spec` names, such as `othello` or `connect:w=9,h=7`.
    pub fn new(spec: &str) -> Result<Self, Error> {
        Self::open(spec).map_err(|error| Error::Game(error.to_string()))
    }

    /// Goes to a fen, to a list of moves from the start, or to a fen followed by `moves ...`.
    /// Those moves can be undone.
    pub fn set_position(&mut self, text: &str) -> Result<(), Error> {
        let Setup { fen, moves } = self.set_up(text).map_err(Error::position)?;
        self.set_up_from(fen.as_deref(), "").map_err(Error::position)?;
        moves.into_iter().for_each(|mv| self.make_undoable(mv));
        Ok(())
    }

    /// The game's plain spec. Two boards hold the same game exactly when their specs are equal.
    pub fn spec(&self) -> &str {
        &self.variant.1
    }

    /// The position as one line of text.
    pub fn fen(&self) -> String {
        self.position.fen()
    }

    /// The side to move. In a finished game, this is the opponent of the player who moved last.
    pub fn side(&self) -> Side {
        self.position.side()
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    /// Empty exactly when the game is over. A side that has to pass has the one move `pass`.
    pub fn legal_moves(&self) -> Vec<String> {
        self.format_moves(&self.moves())
    }

    /// Plays one move, if it is legal.
    pub fn play(&mut self, mv: &str) -> Result<(), Error> {
        self.make_undoable(self.parse_move(mv).map_err(Error::illegal)?);
        Ok(())
    }

    /// Takes the last move back and returns it; `None` at the start or at a fen.
    pub fn undo(&mut self) -> Option<String> {
        let (before, mv) = Arc::unwrap_or_clone(self.previous.take()?);
        *self = before;
        Some(self.format_move(mv))
    }
}

/// Crate-internal methods. Those that change the position discard the undo history.
impl Board {
    pub(crate) fn open(spec: &str) -> Result<Self, SpecError> {
        Self::on_tier(spec, Tier::chosen())
    }

    pub(super) fn on_tier(spec: &str, tier: Tier) -> Result<Self, SpecError> {
        let variant = Variant::parse(spec)?;
        let (position, spec) = (variant.open(tier), variant.spec());
        Ok(Self { variant: Arc::new((variant, spec)), position, previous: None })
    }

    /// The game's main name, without parameters.
    pub(crate) fn name(&self) -> &'static str {
        self.variant.0.entry.name
    }

    /// A spec of the game for people, such as `gomoku` for `tictactoe:w=15,h=15,n=5`.
    pub(crate) fn title(&self) -> String {
        self.variant.0.title()
    }

    /// The value of one of the game's parameters; a flag is 0 or 1.
    pub(crate) fn parameter(&self, key: &str) -> Option<u32> {
        let Variant { entry, values } = &self.variant.0;
        entry.parameters.iter().position(|parameter| parameter.key == key).map(|at| values[at])
    }

    /// Goes back to the start position.
    pub(crate) fn reset(&mut self) {
        self.previous = None;
        self.position.reset();
    }

    /// Goes to the position of a fen in any letter case. On an error nothing changes.
    pub(crate) fn set_fen(&mut self, fen: &str) -> Result<(), FenError> {
        self.position.set_fen(&fen.trim().to_ascii_lowercase())?;
        self.previous = None;
        Ok(())
    }

    pub(crate) fn diagram(&self) -> Diagram {
        self.position.diagram()
    }

    /// Empty exactly when the game is over.
    pub(crate) fn moves(&self) -> Vec<Move> {
        self.position.legal_moves()
    }

    /// The pass that the mover has to play, if any.
    pub(crate) fn forced_pass(&self) -> Option<Move> {
        self.position.forced_pass()
    }

    /// Splits a lower-case word into the moves that are run together in it.
    pub(crate) fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, MoveError> {
        self.position.split_moves(word).map_err(|cause| self.move_error(word, cause))
    }

    /// Reads one move in any letter case, and checks that it is legal here.
    pub(crate) fn parse_move(&self, word: &str) -> Result<Move, MoveError> {
        let parsed = match self.outcome() {
            Some(_) => Err(Illegal::GameOver),
            None if word.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                self.position.parse_move(&word.to_ascii_lowercase())
            }
            None => self.position.parse_move(word),
        };
        parsed.map_err(|cause| self.move_error(word, cause))
    }

    fn move_error(&self, word: &str, cause: Illegal) -> MoveError {
        let (title, legal) = (self.title(), self.legal_moves());
        let game = title.split(':').next().unwrap_or_default().to_owned();
        MoveError { word: word.to_owned(), game, cause, legal }
    }

    /// The plain form of a move, which does not depend on the position.
    pub(crate) fn format_move(&self, mv: Move) -> String {
        self.position.format_move(mv)
    }

    pub(crate) fn format_moves(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&mv| self.format_move(mv)).collect()
    }

    /// The cell that the legal move `mv` fills, if it fills one.
    pub(crate) fn target(&self, mv: Move) -> Option<Square> {
        self.position.target(mv)
    }

    /// Plays `mv`, which must be legal.
    pub(crate) fn make(&mut self, mv: Move) {
        self.previous = None;
        self.position.play(mv);
    }

    /// The position after `mv`, which must be legal.
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut board = self.clone();
        board.make(mv);
        board
    }

    /// Like [`Self::make`], but it can be undone.
    pub(crate) fn make_undoable(&mut self, mv: Move) {
        self.previous = Some(Arc::new((self.clone(), mv)));
        self.position.play(mv);
    }

    /// A hash that is the same for positions that differ only by symmetry.
    pub(crate) fn canonical_key(&self) -> u64 {
        self.position.canonical_key()
    }

    /// One fen for all the positions that differ only by symmetry.
    pub(crate) fn canonical_fen(&self) -> String {
        self.position.canonical_fen()
    }

    /// The number of move sequences of exactly `depth` moves, or `None` if `stop` was raised.
    pub(crate) fn perft(&self, depth: u32, stop: &AtomicBool) -> Option<u64> {
        self.position.perft(depth, stop)
    }

    /// The game's evaluators, and the agents that only it has.
    pub(crate) fn catalogue(&self) -> Catalogue {
        self.position.catalogue()
    }

    pub(super) fn position(&self) -> &dyn AnyGame {
        &*self.position
    }
}

#[cfg(feature = "python")]
impl Board {
    /// Like [`Self::make`], and returns the outcome if the move ends the game.
    pub(super) fn make_and_judge(&mut self, mv: Move) -> Option<Outcome> {
        self.previous = None;
        self.position.play_and_judge(mv)
    }

    /// Keeps the position, and discards the undo history.
    pub(super) fn forget_moves(&mut self) {
        self.previous = None;
    }

    /// The most moves that the game can still last, not counting passes.
    pub(crate) fn remaining(&self) -> u32 {
        self.position.remaining()
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self {
            variant: Arc::clone(&self.variant),
            position: self.position.boxed_clone(),
            previous: self.previous.clone(),
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.spec(), self.fen())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.diagram().fmt(out)
    }
}
