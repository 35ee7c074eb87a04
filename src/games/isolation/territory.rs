//! Describes each knight's territory: the cells that it reaches first, and how well they are
//! linked.
//!
//! A knight changes colour with every move. So whenever both knights are on the same colour, it is
//! always the same knight's turn. That knight, the hunter, can take the cell that the other, the
//! prey, wants next. The prey can never do that.

use serde::{Deserialize, Serialize};

use super::colours::{Halves, Spot, linked, spread};
use crate::learn::model::{self, Model};

/// The number of counts in a [`description`].
pub(super) const FEATURES: usize = 15;
const MAX_WEIGHT: i32 = 1000;

/// What each count of a [`description`] is worth to its knight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weights {
    pub hunter: [i32; FEATURES],
    pub prey: [i32; FEATURES],
}

impl Model for Weights {
    const LEARNER: &'static str = "isolation";

    fn is_sound(&self) -> bool {
        self.hunter.iter().chain(&self.prey).all(|it| (-MAX_WEIGHT..=MAX_WEIGHT).contains(it))
    }
}

/// The cells that one knight reaches first.
#[derive(Clone, Copy, Default)]
pub struct Claim {
    pub cells: Halves,
    /// The cells that the knight reaches in one, two and three moves.
    pub rings: [u64; 3],
}

impl Weights {
    /// Weights that count only the cells, all equally.
    pub const PLAIN: Self = {
        let mut weights = [0; FEATURES];
        weights[0] = 40;
        Self { hunter: weights, prey: weights }
    };

    pub fn built_in() -> Self {
        model::built_in(include_bytes!("data/weights.json"))
    }

    /// The worth of the mover's territory less the opponent's. `knights` has the mover first.
    #[inline(always)]
    pub fn lead(&self, open: Halves, knights: [Spot; 2]) -> i32 {
        let bits = knights.map(Spot::bit);
        // With constant colours, every shift and index below is a constant.
        match knights.map(Spot::colour) {
            [0, 0] => self.lead_on(open, bits, [0, 0]),
            [0, _] => self.lead_on(open, bits, [0, 1]),
            [_, 0] => self.lead_on(open, bits, [1, 0]),
            [_, _] => self.lead_on(open, bits, [1, 1]),
        }
    }

    #[inline(always)]
    fn lead_on(&self, open: Halves, knights: [u64; 2], colours: [usize; 2]) -> i32 {
        let claims = claims(open, knights, colours);
        let open_links = [linked(open[1], 1), linked(open[0], 0)];
        let mut lead = 0;
        for (side, sign) in [(0, 1), (1, -1)] {
            let is_hunter = (colours[0] == colours[1]) == (side == 0);
            let weights = if is_hunter { &self.hunter } else { &self.prey };
            let targets = spread(knights[side], colours[side]) & open[1 - colours[side]];
            let in_two = spread(targets, 1 - colours[side]) & open[colours[side]];
            let counts = description(&claims[side], &open_links, in_two, side == 0);
            for (count, weight) in counts.into_iter().zip(weights) {
                lead += sign * count as i32 * weight;
            }
        }
        lead
    }
}

/// Floods the open cells from both knights in turn, the mover first.
#[inline(always)]
pub fn claims(mut free: Halves, mut fronts: [u64; 2], colours: [usize; 2]) -> [Claim; 2] {
    let mut claims = [Claim::default(); 2];
    let mut grow = {
        #[inline(always)]
        |moves_made: usize| {
            for side in 0..2 {
                let from = (colours[side] + moves_made) % 2;
                fronts[side] = spread(fronts[side], from) & free[1 - from];
                free[1 - from] ^= fronts[side];
                claims[side].cells[1 - from] |= fronts[side];
            }
            fronts
        }
    };
    let rings = [grow(0), grow(1), grow(2)];
    while grow(1) != [0; 2] && grow(0) != [0; 2] {}
    for (side, claim) in claims.iter_mut().enumerate() {
        claim.rings = [rings[0][side], rings[1][side], rings[2][side]];
    }
    claims
}

/// The counts that describe one knight's territory. `in_two` has all the cells two moves from the
/// knight.
#[inline(always)]
fn description(
    &Claim { cells, rings }: &Claim,
    open_links: &[[u64; 5]; 2],
    in_two: u64,
    is_mover: bool,
) -> [u32; FEATURES] {
    let own_links: [[u64; 4]; 2] = [linked(cells[1], 1), linked(cells[0], 0)];
    let among =
        |even: u64, odd: u64| (cells[0] & even).count_ones() + (cells[1] & odd).count_ones();
    let with_open_links = |links: usize| among(open_links[0][links - 1], open_links[1][links - 1]);
    let with_own_links = |links: usize| among(own_links[0][links - 1], own_links[1][links - 1]);
    [
        among(!0, !0),
        // A walk alternates colours, so the scarcer colour limits its length.
        cells[0].count_ones().min(cells[1].count_ones()),
        rings[0].count_ones(),
        rings[1].count_ones(),
        rings[2].count_ones(),
        in_two.count_ones(),
        with_open_links(2),
        with_open_links(3),
        with_open_links(4),
        with_open_links(5),
        with_own_links(2),
        with_own_links(3),
        with_own_links(4),
        // The flags are scaled to vary about as much as the counts, so that they are tuned as fast.
        4 * u32::from(rings[0].count_ones() <= 1),
        4 * u32::from(is_mover),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::isolation::colours::Colouring;
    use crate::games::isolation::rules::Isolation;
    use crate::platform::cpu::Tier;
    use crate::rules::Game;
    use crate::rules::bits::Bits;
    use crate::rules::random::{random_move, seeded};

    /// The description of each knight, the mover first, worked out cell by cell from the rules.
    fn by_the_rules(game: &Isolation, open: u128, knights: [u8; 2]) -> [[u32; FEATURES]; 2] {
        let beyond =
            |cells: u128| cells.cells().fold(0, |all, it| all | game.jumps(it as u8)) & open;
        let (mut rings, mut free) = (knights.map(|cell| vec![1_u128 << cell]), open);
        for side in [0, 1].repeat(60) {
            let ring = beyond(*rings[side].last().unwrap()) & free;
            free ^= ring;
            rings[side].push(ring);
        }
        [0, 1].map(|side| {
            let rings = &rings[side];
            let from = |first: usize| rings[first..].iter().step_by(2).fold(0, |all, it| all | it);
            let own = from(1) | from(2);
            let linked = |links, to: u128| {
                own.cells().filter(|&it| (game.jumps(it as u8) & to).count() >= links).count()
                    as u32
            };
            let mut counts = vec![own.count(), from(1).count().min(from(2).count())];
            counts
                .extend([rings[1], rings[2], rings[3], beyond(beyond(rings[0]))].map(Bits::count));
            counts.extend((2..=5).map(|links| linked(links, open)));
            counts.extend((2..=4).map(|links| linked(links, own)));
            counts.extend([4 * u32::from(rings[1].count() <= 1), 4 * u32::from(side == 0)]);
            counts.try_into().unwrap()
        })
    }

    #[test]
    fn the_lead_is_the_weighted_difference_of_what_the_rules_give() {
        let weights = Weights {
            hunter: std::array::from_fn(|at| 7 * at as i32 + 1),
            prey: std::array::from_fn(|at| 200 - (at * at) as i32),
        };
        for (seed, (width, height)) in (0..).zip([(11, 9), (11, 11), (8, 5), (3, 11)].repeat(4)) {
            let game = Isolation::new(width, height, Tier::Portable);
            let (colouring, rng) = (Colouring::new(&game), &mut seeded(seed));
            let next = |at: &_| Some(game.play(at, random_move(&game, at, rng)?));
            for position in std::iter::successors(Some(game.start()), next).skip(2) {
                let knights = [position.own, position.theirs];
                let [a, b] = knights.map(|cell| game.square(cell.into()));
                let mut roles = [weights.hunter, weights.prey];
                roles.rotate_left((a.row + a.column + b.row + b.column) as usize % 2);
                let counts = by_the_rules(&game, position.open, knights);
                let [own, theirs] = [0, 1].map(|side| {
                    counts[side].iter().zip(roles[side]).map(|(&n, by)| n as i32 * by).sum::<i32>()
                });
                let open = colouring.halves(position.open);
                assert_eq!(weights.lead(open, knights.map(|it| colouring.spot(it))), own - theirs);
            }
        }
    }
}
