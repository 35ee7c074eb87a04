//! Where dynamic dispatch ends: the object-safe forms of a position, an agent and a solver.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::agents::{self, Playable};
use super::erased_solver::{AnySolver, SolverOf};
use crate::agents::{Agent, Catalogue};
use crate::rules::diagram::Diagram;
use crate::rules::encoding::{Layout, Planes};
use crate::rules::perft::perft;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{FenError, Illegal, Move, Outcome, Side, Square};
use crate::search::{Choice, Task};

pub(super) type ErasedPosition = Box<dyn AnyGame>;

/// Erases the type of `game`, at its start position.
pub(super) fn erase<G: Playable>(game: G) -> ErasedPosition {
    Box::new(InPlay { position: game.start(), game: Arc::new(game) })
}

/// The object-safe form of a game at a position. [`super::Board`] documents each method.
pub(super) trait AnyGame: AnyEncoding + Any + Send + Sync {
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
    fn canonical_fen(&self) -> String;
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
    fn canonical_fen(&self) -> String {
        self.game.fen(&self.game.canonical(&self.position))
    }
    fn perft(&self, depth: u32, stop: &AtomicBool) -> Option<u64> {
        perft(&*self.game, &self.position, depth, stop)
    }
    fn agent(&self, spec: Spec, bytes: usize) -> Result<Box<dyn AnyAgent>, SpecError> {
        Ok(Box::new(agents::build(&*self.game, spec, bytes)?))
    }
    fn catalogue(&self) -> Catalogue {
        self.game.catalogue()
    }
    fn solver(&self) -> Box<dyn AnySolver> {
        Box::new(SolverOf::<G>(self.game.solver()))
    }
}

/// The operations that a batch needs on each of its boards. Only `layout` allocates.
#[cfg_attr(not(feature = "python"), allow(dead_code))]
pub(super) trait AnyEncoding {
    fn layout(&self) -> Layout;
    fn observe(&self, planes: &mut Planes);
    /// Sets `mask[actions[index]]` to 1 for the index of each legal move.
    fn mark_legal(&self, actions: &[usize], mask: &mut [u8]);
    fn is_legal(&self, mv: Move) -> bool;
    /// Plays a legal move, and returns the outcome if it ends the game.
    fn play_and_judge(&mut self, mv: Move) -> Option<Outcome>;
    /// The most moves that the game can still last, not counting passes.
    fn remaining(&self) -> u32;
}

impl<G: Playable> AnyEncoding for InPlay<G> {
    fn layout(&self) -> Layout {
        self.game.layout()
    }
    fn observe(&self, planes: &mut Planes) {
        self.game.observe(&self.position, planes);
    }
    fn mark_legal(&self, actions: &[usize], mask: &mut [u8]) {
        self.game.compiled_once(
            #[inline(always)]
            || {
                for mv in self.game.moves(&self.position) {
                    mask[actions[mv.index() as usize]] = 1;
                }
            },
        );
    }
    fn is_legal(&self, mv: Move) -> bool {
        self.game.compiled_once(
            #[inline(always)]
            || self.game.is_legal(&self.position, mv),
        )
    }
    fn play_and_judge(&mut self, mv: Move) -> Option<Outcome> {
        let Self { game, position } = self;
        game.compiled_once(
            #[inline(always)]
            || {
                *position = game.play(position, mv);
                game.outcome(position)
            },
        )
    }
    fn remaining(&self) -> u32 {
        self.game.remaining(&self.position)
    }
}

impl dyn AnyGame {
    /// The game and the position with their types, if the game is a `G`.
    pub fn typed<G: Playable>(&self) -> Option<(&G, &G::Position)> {
        let in_play: &InPlay<G> = (self as &dyn Any).downcast_ref()?;
        Some((&in_play.game, &in_play.position))
    }
}

/// The object-safe form of an agent. Its methods return `None` for a position of another game.
pub(super) trait AnyAgent: Send {
    fn new_game(&mut self, threads: usize);
    fn choose(&mut self, position: &dyn AnyGame, task: &Task) -> Option<Choice>;
}

impl<G: Playable> AnyAgent for Box<dyn Agent<G>> {
    fn new_game(&mut self, threads: usize) {
        (**self).new_game(threads);
    }

    fn choose(&mut self, position: &dyn AnyGame, task: &Task) -> Option<Choice> {
        let (game, position) = position.typed::<G>()?;
        Some((**self).choose(game, position, task))
    }
}
