//! A knight alone: bounds on its longest walk, and the race between two that can never meet.

use super::reach::Flood;
use super::rules::{Isolation, Knights};
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::search::ordering::MoveQueue;

/// The most moves that a placed knight has.
pub const JUMPS: usize = 8;

/// An upper bound on the length of a walk from `cell` within `region`.
///
/// A walk alternates colours. A cell with only one way in can only end the walk, so just one such
/// cell counts.
#[inline(always)]
pub fn walk_bound(flood: &Flood, cell: u8, region: u128) -> u32 {
    let passable = region & flood.linked_twice(region | u128::cell(cell.into()));
    let odd_steps = (passable & flood.next_colour(cell)).count();
    (2 * odd_steps).min(2 * (passable.count() - odd_steps) + 1) + u32::from(passable != region)
}

/// Orders `targets` by Warnsdorff's rule: fewest onward moves first, except for dead ends.
#[inline(always)]
pub fn by_warnsdorff(game: &Isolation, targets: u128, open: u128) -> MoveQueue<JUMPS> {
    let mut queue = MoveQueue::new();
    for target in targets.cells() {
        let ways_on = (game.jumps(target as u8) & open).count();
        queue.push(Move::new(target), (JUMPS as u32 - ways_on) % JUMPS as u32);
    }
    queue
}

/// The plies to the end for knights with these `regions`, which do not touch: odd if the mover
/// wins.
///
/// `walk` gives the length of the longest walk from a cell within a region, capped at a given
/// length.
#[inline(always)]
pub fn race<E>(
    position: &Knights,
    [own_region, their_region]: [u128; 2],
    mut walk: impl FnMut(u8, u128, u32) -> Result<u32, E>,
) -> Result<u32, E> {
    // Only the walk in the smaller region needs an exact length. For the other walk, it is enough
    // to know whether it is longer.
    let (own, theirs) = if own_region.count() <= their_region.count() {
        let own = walk(position.own, own_region, u32::MAX)?;
        (own, walk(position.theirs, their_region, own)?)
    } else {
        let theirs = walk(position.theirs, their_region, u32::MAX)?;
        (walk(position.own, own_region, theirs + 1)?, theirs)
    };
    Ok(if own > theirs { 2 * theirs + 1 } else { 2 * own })
}

/// A search for walks with no table, which gives up after a few nodes.
pub struct ShortSearch<'a> {
    pub game: &'a Isolation,
    pub flood: &'a Flood,
    pub nodes_left: u32,
}

impl ShortSearch<'_> {
    /// As [`race`], for separated knights; `None` if it takes too long.
    #[inline(never)]
    pub fn plies_to_end(mut self, position: &Knights) -> Option<u32> {
        let region =
            |knight| self.flood.region(self.game.jumps(knight) & position.open, position.open);
        let regions = [region(position.own), region(position.theirs)];
        race(position, regions, |cell, region, enough| self.walk(cell, region, enough).ok_or(()))
            .ok()
    }

    fn walk(&mut self, cell: u8, open: u128, enough: u32) -> Option<u32> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let targets = self.game.jumps(cell) & open;
        if targets == 0 || enough <= 1 {
            return Some(u32::from(targets != 0).min(enough));
        }
        let goal =
            if targets.several() { enough.min(walk_bound(self.flood, cell, open)) } else { enough };
        let (mut longest, mut queue) = (0, by_warnsdorff(self.game, targets, open));
        while longest < goal
            && let Some(next) = queue.pop()
        {
            let next = next.mv().index();
            longest = longest.max(1 + self.walk(next as u8, open ^ u128::cell(next), goal - 1)?);
        }
        Some(longest)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::platform::cpu::Tier;
    use crate::rules::random::seeded;

    fn by_trying_all(game: &Isolation, cell: u8, open: u128) -> u32 {
        let lengths = (game.jumps(cell) & open)
            .cells()
            .map(|next| 1 + by_trying_all(game, next as u8, open ^ 1 << next));
        lengths.max().unwrap_or(0)
    }

    #[test]
    fn no_walk_exceeds_the_bound_and_the_search_finds_the_longest() {
        let (mut rng, mut tight) = (seeded(1), 0);
        for (width, height) in [(5, 5), (6, 5), (3, 11), (8, 4)].repeat(150) {
            let game = Isolation::new(width, height, Tier::Portable);
            let (flood, cell) = (&Flood::new(&game), rng.random_range(0..width * height) as u8);
            let open = rng.random::<u128>() & game.board & !(1 << cell);
            let (longest, region) =
                (by_trying_all(&game, cell, open), flood.region(game.jumps(cell) & open, open));
            assert!(longest <= walk_bound(flood, cell, region));
            tight += u32::from(longest > 3 && longest == walk_bound(flood, cell, region));
            assert_eq!(
                ShortSearch { game: &game, flood, nodes_left: u32::MAX }.walk(
                    cell,
                    region,
                    u32::MAX
                ),
                Some(longest)
            );
        }
        assert!(tight > 50, "{tight}");
    }
}
