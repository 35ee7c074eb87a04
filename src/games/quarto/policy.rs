//! The agent `policy`: a rule for placing, and a rule for giving.

use std::borrow::Cow;
use std::path::Path;

use super::classic::any_member;
use super::placement::PlacementValues;
use super::rules::{Pieces, Quarto, Turn, members};
use crate::agents::Agent;
use crate::learn::model;
use crate::rules::random::{Rng, seeded};
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Game, Outcome};
use crate::search::alphabeta::value;
use crate::search::alphabeta::value::Value;
use crate::search::{Choice, Task, mcts};

/// The most free squares, after the placement, at which `Giving::Tree` looks ahead by minimax.
const TREE_SQUARES: u32 = 4;
/// The most free squares, after the placement, at which `Giving::MonteCarlo` runs playouts.
const MONTE_CARLO_SQUARES: u32 = 6;
const PLAYOUTS_PER_PIECE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Placing {
    Random,
    Greedy,
    Learned,
}

#[derive(Clone, Copy)]
enum Giving {
    Random,
    Greedy,
    Tree,
    MonteCarlo,
}

const PLACINGS: [(&str, Placing); 3] =
    [("greedy", Placing::Greedy), ("random", Placing::Random), ("rl", Placing::Learned)];
const GIVINGS: [(&str, Giving); 4] = [
    ("greedy", Giving::Greedy),
    ("random", Giving::Random),
    ("tree", Giving::Tree),
    ("montecarlo", Giving::MonteCarlo),
];

pub struct Policy {
    place: Placing,
    give: Giving,
    /// Only for [`Placing::Learned`].
    values: Option<Cow<'static, PlacementValues>>,
}

impl Policy {
    pub const GREEDY: Self = Self { place: Placing::Greedy, give: Giving::Greedy, values: None };

    pub fn from_spec(spec: &mut Spec) -> Result<Self, SpecError> {
        let place = spec.choice("place", &PLACINGS)?.unwrap_or(Placing::Greedy);
        let give = spec.choice("give", &GIVINGS)?.unwrap_or(Giving::Greedy);
        let values = match (place, spec.text("model")) {
            (Placing::Learned, Some(path)) => Some(Cow::Owned(model::load(Path::new(path))?)),
            (Placing::Learned, None) => Some(Cow::Borrowed(PlacementValues::built_in())),
            (_, Some(_)) => return Err(SpecError::Unusable("model needs place=rl".to_owned())),
            (_, None) => None,
        };
        Ok(Self { place, give, values })
    }

    fn placement_merit(&self, game: &Quarto, position: &Pieces, cell: u32, piece: u32) -> Value {
        match &self.values {
            Some(values) => values.worth(position, cell, piece).into(),
            None => (self.place == Placing::Greedy && game.wins(position, cell, piece)).into(),
        }
    }

    /// How good it is to have given the piece that is in hand in `next`.
    fn gift_merit(&self, game: &Quarto, next: &Pieces, piece: u32, rng: &mut Rng) -> Value {
        let free = next.taken.count_zeros();
        match self.give {
            Giving::Greedy => -Value::from(game.winning_squares(next, piece)),
            Giving::Tree if free <= TREE_SQUARES => -minimax(game, next),
            Giving::MonteCarlo if free <= MONTE_CARLO_SQUARES => {
                let mut ends = [*next; PLAYOUTS_PER_PIECE];
                mcts::Policy::Uniform.play_out(game, &mut ends, rng);
                let margin = |end| match game.outcome(end) {
                    Some(Outcome::Win(winner)) if winner == game.side(next) => -1,
                    Some(Outcome::Win(_)) => 1,
                    _ => 0,
                };
                ends.iter().map(margin).sum()
            }
            _ => 0,
        }
    }
}

fn minimax(game: &Quarto, position: &Pieces) -> Value {
    let best = game.moves(position).map(|mv| -minimax(game, &game.play(position, mv))).max();
    let outcome = || game.outcome(position).unwrap_or(Outcome::Draw);
    best.unwrap_or_else(|| value::of_outcome(game, position, outcome()))
}

/// The members of `set` that have the highest `merit`.
pub(super) fn best_members<T: PartialOrd>(set: u16, mut merit: impl FnMut(u32) -> T) -> u16 {
    let (mut best, mut highest) = (0, None);
    for member in members(set) {
        let merit = Some(merit(member));
        if merit > highest {
            (best, highest) = (1 << member, merit);
        } else if merit == highest {
            best |= 1 << member;
        }
    }
    best
}

impl Agent<Quarto> for Policy {
    fn choose(&mut self, game: &Quarto, position: &Pieces, task: &Task) -> Choice {
        let mut rng = seeded(task.seed);
        let turns: Vec<Turn> = task.root_moves(game, position).into_iter().map(Turn::of).collect();
        let add = |set: u16, member: u32| set | 1 << member;

        let cells = turns.iter().filter_map(|turn| turn.cell).fold(0, add);
        let in_hand = position.hand.unwrap_or_default().into();
        let cells = best_members(cells, |cell| self.placement_merit(game, position, cell, in_hand));
        let cell = any_member(cells, &mut rng);

        let gifts = turns.iter().filter(|it| it.cell == cell).filter_map(|it| it.gift).fold(0, add);
        let gifts = best_members(gifts, |piece| {
            let next = game.play(position, Turn { cell, gift: Some(piece) }.to_move());
            self.gift_merit(game, &next, piece, &mut rng)
        });
        let mv = Turn { cell, gift: any_member(gifts, &mut rng) }.to_move();
        Choice { mv, line: None, nodes: 1 }
    }
}
