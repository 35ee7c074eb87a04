//! A game in play, with its type erased.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use thiserror::Error;

use super::agents::{self, Playable};
use super::engine::{self, AnyAgent};
use super::registry::Variant;
use super::solver::{self, AnySolver};
use crate::agents::Catalogue;
use crate::platform::cpu::Tier;
use crate::rules::diagram::Diagram;
use crate::rules::notation::quoted;
use crate::rules::perft::perft;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{FenError, Illegal, Move, Outcome, Side, Square};

/// Any of the games, at some position. It is cheap to clone.
pub struct Board {
    variant: Arc<(Variant, String)>,
    position: ErasedPosition,
}

/// A word that is not a legal move where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{} is illegal in {game}: {cause}{}", quoted(.word), legal_hint(.legal))]
pub struct MoveError {
    pub word: String,
    pub game: &'static str,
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
    /// The start position of the game that `spec` names.
    pub fn new(spec: &str) -> Result<Self, SpecError> {
        Self::on_tier(spec, Tier::chosen())
    }

    pub(super) fn on_tier(spec: &str, tier: Tier) -> Result<Self, SpecError> {
        let variant = Variant::parse(spec)?;
        let (position, spec) = (variant.open(tier), variant.spec());
        Ok(Self { variant: Arc::new((variant, spec)), position })
    }

    /// The game's plain spec. Two boards hold the same game exactly when their specs are equal.
    pub fn spec(&self) -> &str {
        &self.variant.1
    }

    /// The game's main name, without parameters.
    pub fn name(&self) -> &'static str {
        self.variant.0.entry.name
    }

    /// The value of one of the game's parameters; a flag is 0 or 1.
    pub fn parameter(&self, key: &str) -> Option<u32> {
        let Variant { entry, values } = &self.variant.0;
        entry.parameters.iter().position(|parameter| parameter.key == key).map(|at| values[at])
    }

    /// Goes back to the start position.
    pub fn reset(&mut self) {
        self.position.reset();
    }

    /// Goes to the position of a fen in any letter case. On an error nothing changes.
    pub fn set_fen(&mut self, fen: &str) -> Result<(), FenError> {
        self.position.set_fen(&fen.trim().to_ascii_lowercase())
    }

    pub fn fen(&self) -> String {
        self.position.fen()
    }

    pub fn diagram(&self) -> Diagram {
        self.position.diagram()
    }

    pub fn side(&self) -> Side {
        self.position.side()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    /// Empty exactly when the game is over.
    pub fn moves(&self) -> Vec<Move> {
        self.position.legal_moves()
    }

    /// The pass that the mover has to play, if any.
    pub fn forced_pass(&self) -> Option<Move> {
        self.position.forced_pass()
    }

    /// Splits a lower-case word into the moves that are run together in it.
    pub fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, MoveError> {
        self.position.split_moves(word).map_err(|cause| self.move_error(word, cause))
    }

    /// Reads one move in any letter case, and checks that it is legal here.
    pub fn parse_move(&self, word: &str) -> Result<Move, MoveError> {
        let parsed = match self.outcome() {
            Some(_) => Err(Illegal::GameOver),
            None => self.position.parse_move(&word.to_ascii_lowercase()),
        };
        parsed.map_err(|cause| self.move_error(word, cause))
    }

    fn move_error(&self, word: &str, cause: Illegal) -> MoveError {
        let legal = self.moves().into_iter().map(|mv| self.format_move(mv)).collect();
        MoveError { word: word.to_owned(), game: self.name(), cause, legal }
    }

    /// The plain form of a move, which does not depend on the position.
    pub fn format_move(&self, mv: Move) -> String {
        self.position.format_move(mv)
    }

    /// The cell that the legal move `mv` fills, if it fills one.
    pub fn target(&self, mv: Move) -> Option<Square> {
        self.position.target(mv)
    }

    /// Plays `mv`, which must be legal.
    pub fn make(&mut self, mv: Move) {
        self.position.play(mv);
    }

    /// A hash that is the same for positions that differ only by symmetry.
    pub fn canonical_key(&self) -> u64 {
        self.position.canonical_key()
    }

    /// The number of move sequences of exactly `depth` moves, or `None` if `stop` was raised.
    pub fn perft(&self, depth: u32, stop: &AtomicBool) -> Option<u64> {
        self.position.perft(depth, stop)
    }

    /// The game's evaluators, and the agents that only it has.
    pub fn catalogue(&self) -> Catalogue {
        self.position.catalogue()
    }

    pub(super) fn position(&self) -> &dyn AnyGame {
        &*self.position
    }

    /// The game and the position with their types, if the game is a `G`.
    pub(super) fn typed<G: Playable>(&self) -> Option<(&G, &G::Position)> {
        let in_play: &InPlay<G> = (self.position() as &dyn Any).downcast_ref()?;
        Some((&in_play.game, &in_play.position))
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { variant: Arc::clone(&self.variant), position: self.position.boxed_clone() }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.spec(), self.fen())
    }
}

pub(super) type ErasedPosition = Box<dyn AnyGame>;

/// Erases the type of `game`, at its start position.
pub(super) fn erase<G: Playable>(game: G) -> ErasedPosition {
    Box::new(InPlay { position: game.start(), game: Arc::new(game) })
}

/// The object-safe face of a game at a position. [`Board`] documents each method.
pub(super) trait AnyGame: Any + Send + Sync {
    fn boxed_clone(&self) -> ErasedPosition;
    fn reset(&mut self);
    fn set_fen(&mut self, fen: &str) -> Result<(), FenError>;
    fn fen(&self) -> String;
    fn diagram(&self) -> Diagram;
    fn side(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    fn legal_moves(&self) -> Vec<Move>;
    fn forced_pass(&self) -> Option<Move>;
    fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, Illegal>;
    fn parse_move(&self, word: &str) -> Result<Move, Illegal>;
    fn format_move(&self, mv: Move) -> String;
    fn target(&self, mv: Move) -> Option<Square>;
    fn play(&mut self, mv: Move);
    fn canonical_key(&self) -> u64;
    fn perft(&self, depth: u32, stop: &AtomicBool) -> Option<u64>;
    fn agent(&self, spec: Spec, bytes: usize) -> Result<Box<dyn AnyAgent>, SpecError>;
    fn catalogue(&self) -> Catalogue;
    fn solver(&self) -> Box<dyn AnySolver>;
}

struct InPlay<G: Playable> {
    game: Arc<G>,
    position: G::Position,
}

impl<G: Playable> AnyGame for InPlay<G> {
    fn boxed_clone(&self) -> ErasedPosition {
        Box::new(Self { game: Arc::clone(&self.game), position: self.position })
    }
    fn reset(&mut self) {
        self.position = self.game.start();
    }
    fn set_fen(&mut self, fen: &str) -> Result<(), FenError> {
        self.position = self.game.parse_fen(fen)?;
        Ok(())
    }
    fn fen(&self) -> String {
        self.game.fen(&self.position)
    }
    fn diagram(&self) -> Diagram {
        self.game.diagram(&self.position)
    }
    fn side(&self) -> Side {
        self.game.side(&self.position)
    }
    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome(&self.position)
    }
    fn legal_moves(&self) -> Vec<Move> {
        self.game.moves(&self.position).collect()
    }
    fn forced_pass(&self) -> Option<Move> {
        self.game.forced_pass(&self.position)
    }
    fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, Illegal> {
        self.game.split_moves(word)
    }
    fn parse_move(&self, word: &str) -> Result<Move, Illegal> {
        self.game.parse_move(&self.position, word)
    }
    fn format_move(&self, mv: Move) -> String {
        self.game.format_move(mv)
    }
    fn target(&self, mv: Move) -> Option<Square> {
        self.game.target(&self.position, mv)
    }
    fn play(&mut self, mv: Move) {
        self.position = self.game.play(&self.position, mv);
    }
    fn canonical_key(&self) -> u64 {
        self.game.key(&self.game.canonical(&self.position))
    }
    fn perft(&self, depth: u32, stop: &AtomicBool) -> Option<u64> {
        perft(&*self.game, &self.position, depth, stop)
    }
    fn agent(&self, spec: Spec, bytes: usize) -> Result<Box<dyn AnyAgent>, SpecError> {
        agents::build(&*self.game, spec, bytes).map(engine::erase)
    }
    fn catalogue(&self) -> Catalogue {
        G::CATALOGUE
    }
    fn solver(&self) -> Box<dyn AnySolver> {
        solver::erase(&*self.game)
    }
}
