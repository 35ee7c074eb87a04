//! The classic evaluator of Quarto, and its ranking of moves.

use rand::RngExt;

use super::policy::Policy;
use super::rules::{Pieces, Quarto, Turn, members};
use crate::agents::{Built, Catalogue, ClassicParts, Listing};
use crate::rules::random::Rng;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Game, Move, Side};
use crate::search::mcts::{MAX_LEVEL, Playouts};

/// The ranking level of a move that hands over a piece which cannot win at once.
const SAFE_LEVEL: u32 = 6;

/// The evaluator `threats`.
pub struct Threats;

impl ClassicParts for Quarto {
    type ClassicEvaluator = Threats;

    const CATALOGUE: Catalogue = Catalogue {
        evaluators: &[Listing::new("threats", "", "The squares on which the piece in hand wins")],
        for_greedy: "threats",
        for_minimax: "threats",
        agents: &[Listing::new(
            "policy",
            "place=greedy|random|rl,give=greedy|random|tree|montecarlo,model=FILE",
            "A placing rule and a giving rule; a bare `greedy` is this with both greedy",
        )],
    };

    fn evaluator(&self, name: &str, _: &mut Spec) -> Result<Option<Threats>, SpecError> {
        Ok((name == "threats").then_some(Threats))
    }

    #[inline(always)]
    fn estimate(&self, _: &Threats, position: &Pieces, searcher: Side) -> f64 {
        let squares = position.hand.map_or(0, |piece| self.winning_squares(position, piece.into()));
        f64::from(squares) * if self.side(position) == searcher { 1.0 } else { -1.0 }
    }

    fn own_agent(&self, spec: &mut Spec, _bytes: usize) -> Built<Self> {
        let is_bare_greedy = spec.name() == "greedy" && spec.text("eval").is_none();
        Ok(match spec.name() {
            "policy" => Some(Box::new(Policy::from_spec(spec)?)),
            _ if is_bare_greedy => Some(Box::new(Policy::GREEDY)),
            _ => None,
        })
    }
}

impl Quarto {
    /// The number of empty cells on which `piece` would win.
    #[inline(always)]
    pub(super) fn winning_squares(&self, position: &Pieces, piece: u32) -> u32 {
        members(!position.taken).filter(|&cell| self.wins(position, cell, piece)).count() as u32
    }

    /// The pieces that would win at once.
    #[inline(always)]
    fn winners(&self, position: &Pieces) -> u16 {
        const HAVING: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];
        let mut winners = 0;
        for placed in self.groups().iter().map(|group| group & position.taken) {
            for (plane, having) in position.planes.iter().zip(HAVING) {
                let is_ripe = placed.count_ones() == 3;
                winners |= if is_ripe && plane & placed == placed { having } else { 0 };
                winners |= if is_ripe && plane & placed == 0 { !having } else { 0 };
            }
        }
        winners
    }
}

/// A uniformly chosen member of `set`, if it has any.
#[inline(always)]
pub(super) fn any_member(set: u16, rng: &mut Rng) -> Option<u32> {
    members(set).nth(rng.random_range(0..set.count_ones().max(1)) as usize)
}

impl Playouts for Quarto {
    /// Wins, then the moves that give a safe piece.
    #[inline(always)]
    fn rank(&self, position: &Pieces, mut visit: impl FnMut(Move, u32)) {
        let (mut last_cell, mut winners) = (None, 0);
        for mv in self.moves(position) {
            let Turn { cell, gift } = Turn::of(mv);
            if cell != last_cell
                && let Some((square, piece)) = cell.zip(position.hand)
            {
                (last_cell, winners) = (cell, self.winners(&position.with(square, piece.into())));
            }
            visit(mv, gift.map_or(MAX_LEVEL, |gift| SAFE_LEVEL * u32::from(!winners >> gift & 1)));
        }
    }

    /// Plays a random square and then gives a random piece, as the agent `random` does.
    #[inline(always)]
    fn random_step(&self, position: &Pieces, rng: &mut Rng) -> Option<Pieces> {
        if self.outcome(position).is_some() {
            return None;
        }
        let cell = position.hand.and_then(|_| any_member(!position.taken, rng));
        let gift = any_member(self.gifts(position, cell), rng);
        Some(self.play(position, Turn { cell, gift }.to_move()))
    }
}
