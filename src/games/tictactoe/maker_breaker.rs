//! Proves that one side can never make a line, in the Maker-Breaker game: the other side only blocks.
//!
//! It rests on pairing strategies and relevancy zones, as Hsu and others used them (Theoretical Computer Science 815, 2020).
//! A proof comes with its *zone*: it would hold even if Maker had every empty cell outside that. So one answer
//! refutes at once all of Maker's moves outside its zone.

use std::collections::HashMap;

use arrayvec::ArrayVec;

use crate::games::lines::segments::Segments;
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::search::ordering::MoveQueue;
use crate::search::{Stopped, Worker};

/// A set of segments, by their numbers.
type Set = u128;
const MOST_CELLS: usize = 128;
/// The most positions that one attempt remembers, and so the most that it expands.
const MOST_POSITIONS: usize = 400_000;
/// How many of Breaker's best-ranked moves are tested for an immediate pairing.
const PAIRED_BLOCKS: usize = 10;
/// How many of Breaker's best-ranked moves are searched.
const SEARCHED_BLOCKS: usize = 3;
/// The potential of a segment that lacks no stone.
const FULL_POTENTIAL: u32 = 1 << 20;

/// The segments of a board, as a hypergraph.
pub struct Hypergraph {
    /// Each segment's cells. Those of one line come together, in order.
    segments: Vec<u128>,
    through: [Set; MOST_CELLS],
}

impl Hypergraph {
    /// `None` if the board is too large for a proof to be in reach.
    pub fn new<B: Bits>(all: &Segments<B>) -> Option<Self> {
        if B::CELLS as usize > MOST_CELLS || all.all.len() > Set::BITS as usize {
            return None;
        }
        let mut queue = <MoveQueue>::new();
        for (number, segment) in (0..).zip(&all.all) {
            let (first, step) = (u32::from(segment.first), u32::from(segment.step.max(1)));
            queue.push(Move::new(number), step << 14 | (first % step) << 7 | first);
        }
        let segments: Vec<u128> = queue
            .into_sorted()
            .iter()
            .map(|number| narrow(all.all[number.index() as usize].cells))
            .collect();
        let mut through = [0; MOST_CELLS];
        for (number, cells) in segments.iter().enumerate() {
            cells.cells().for_each(|cell| through[cell as usize] |= 1 << number);
        }
        Some(Self { segments, through })
    }

    /// Whether the side with `maker`'s stones is proven unable to make a line.
    pub fn is_blocked<B: Bits>(
        &self,
        [maker, breaker]: [B; 2],
        is_makers_turn: bool,
        worker: &mut Worker,
    ) -> Result<bool, Stopped> {
        self.blocks([narrow(maker), narrow(breaker)], is_makers_turn, worker)
    }

    fn blocks(
        &self,
        [maker, breaker]: [u128; 2],
        is_makers_turn: bool,
        worker: &mut Worker,
    ) -> Result<bool, Stopped> {
        let all = Set::of(0..self.segments.len() as u32);
        let live = breaker.cells().fold(all, |live, cell| live & !self.through[cell as usize]);
        let mut search = Search { graph: self, worker, known: HashMap::new() };
        let position = Position { maker, live };
        if search.empties(position).any(|empty| empty == 0) {
            return Ok(false);
        }
        Ok(if is_makers_turn {
            search.maker_moves(position)?
        } else {
            search.breaker_moves(position)?
        }
        .is_some())
    }
}

fn narrow<B: Bits>(cells: B) -> u128 {
    (0..B::WORDS.min(2)).fold(0, |all, at| all | u128::from(cells.word(at)) << (64 * at))
}

/// Maker's stones, and the segments without one of Breaker's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    maker: u128,
    live: Set,
}

/// Breaker's proof, as its zone; `None` if none was found.
type Proof = Option<u128>;

/// The potentials of Erdős and Selfridge.
struct Potentials {
    total: u32,
    by_cell: [u32; MOST_CELLS],
    /// The empty cells of the live segments.
    cells: u128,
    /// The empty cells that would complete a live segment.
    completions: u128,
}

struct Search<'a, 'w> {
    graph: &'a Hypergraph,
    worker: &'a mut Worker<'w>,
    /// Cached results for positions with Maker to move.
    known: HashMap<Position, Proof>,
}

impl Search<'_, '_> {
    fn empties(&self, position: Position) -> impl Iterator<Item = u128> {
        position
            .live
            .cells()
            .map(move |number| self.graph.segments[number as usize] & !position.maker)
    }

    fn potentials(&self, position: Position) -> Potentials {
        let mut sums = Potentials { total: 0, by_cell: [0; MOST_CELLS], cells: 0, completions: 0 };
        for empty in self.empties(position) {
            let potential = FULL_POTENTIAL >> empty.count();
            sums.total += potential;
            sums.cells |= empty;
            sums.completions |= if empty.several() { 0 } else { empty };
            empty.for_each_cell(|cell| sums.by_cell[cell as usize] += potential);
        }
        sums
    }

    fn live_through(&self, position: Position, cell: u32) -> Set {
        self.graph.through[cell as usize] & position.live
    }

    /// Looks for a pairing strategy, in which Breaker answers each cell of a pair with the other.
    /// Returns the cells of a set of pairs that blocks every live segment.
    fn pairing(&self, position: Position) -> Proof {
        // Neighbouring segments of a line share a pair while they have two empty cells in common.
        let mut needs = ArrayVec::<u128, MOST_CELLS>::new();
        for empty in self.empties(position) {
            match needs.last_mut() {
                _ if !empty.several() => return None,
                Some(last) if (*last & empty).several() => *last &= empty,
                _ => needs.push(empty),
            }
        }
        let mut matching = Matching { needs: &needs, owners: [0; MOST_CELLS], taken: 0 };
        (0..2 * needs.len())
            .all(|half| matching.augment(half / 2, &mut 0))
            .then_some(matching.taken)
    }

    /// Pairs off cells that lie in exactly the same segments, which costs Breaker nothing. Returns
    /// the paired cells.
    fn pair_twins(&self, position: &mut Position) -> u128 {
        let mut paired = 0;
        loop {
            let before = paired;
            for number in position.live.cells() {
                let empty = self.graph.segments[number as usize] & !position.maker;
                let mut seen = ArrayVec::<(Set, u32), 20>::new();
                for cell in empty.cells().take_while(|_| position.live.has(number)) {
                    let segments = self.live_through(*position, cell);
                    if let Some(&(_, twin)) = seen.iter().find(|&&(others, _)| others == segments) {
                        paired |= u128::cell(cell) | u128::cell(twin);
                        position.live &= !segments;
                        break;
                    }
                    seen.push((segments, cell));
                }
            }
            if paired == before {
                return paired;
            }
        }
    }

    fn maker_moves(&mut self, mut position: Position) -> Result<Proof, Stopped> {
        let paired = self.pair_twins(&mut position);
        position.maker &=
            position.live.cells().fold(0, |all, number| all | self.graph.segments[number as usize]);
        let proof = match self.known.get(&position) {
            Some(&proof) => proof,
            None if self.known.len() >= MOST_POSITIONS => None,
            None => {
                let proof = self.refute_every_move(position)?;
                self.known.insert(position, proof);
                proof
            }
        };
        Ok(proof.map(|zone| zone | paired))
    }

    fn refute_every_move(&mut self, position: Position) -> Result<Proof, Stopped> {
        self.worker.tick()?;
        let potentials = self.potentials(position);
        if potentials.completions != 0 {
            return Ok(None);
        }
        let at_once = self
            .pairing(position)
            .or((2 * potentials.total < FULL_POTENTIAL).then_some(potentials.cells));
        if at_once.is_some() {
            return Ok(at_once);
        }
        let (mut open, mut zone) = (potentials.cells, 0);
        while let Some(cell) = open.cells().max_by_key(|&cell| potentials.by_cell[cell as usize]) {
            let Some(needed) =
                self.breaker_moves(Position { maker: position.maker | 1 << cell, ..position })?
            else {
                return Ok(None);
            };
            (open, zone) = (open & needed, zone | needed);
            // Any cell whose live segments all pass through `cell` is refuted by the same proof,
            // with the two cells swapped.
            let segments = self.live_through(position, cell);
            let dominated = u128::of(
                open.cells().filter(|&other| self.live_through(position, other) & !segments == 0),
            );
            open ^= dominated;
            zone |= u128::from(dominated != 0) << cell;
        }
        Ok(Some(zone))
    }

    fn breaker_moves(&mut self, position: Position) -> Result<Proof, Stopped> {
        self.worker.tick()?;
        let potentials = self.potentials(position);
        if potentials.completions.several() {
            return Ok(None);
        }
        if position.live == 0 {
            return Ok(Some(0));
        }
        let choices =
            if potentials.completions != 0 { potentials.completions } else { potentials.cells };
        let mut queue = MoveQueue::<MOST_CELLS>::new();
        choices.for_each_cell(|cell| {
            queue.push(Move::new(cell), potentials.by_cell[cell as usize] >> 2)
        });
        let likeliest: ArrayVec<u32, PAIRED_BLOCKS> = std::iter::from_fn(|| queue.pop())
            .map(|it| it.mv().index())
            .take(PAIRED_BLOCKS)
            .collect();
        let after = |cell: u32| Position {
            live: position.live & !self.graph.through[cell as usize],
            ..position
        };
        let paired =
            likeliest.iter().filter_map(|&cell| Some(self.pairing(after(cell))? | 1 << cell));
        if let Some(zone) = paired.min_by_key(|zone| zone.count()) {
            return Ok(Some(zone));
        }
        for &cell in likeliest.iter().take(SEARCHED_BLOCKS) {
            let live = position.live & !self.graph.through[cell as usize];
            if let Some(zone) = self.maker_moves(Position { live, ..position })? {
                return Ok(Some(zone | 1 << cell));
            }
        }
        Ok(None)
    }
}

/// A bipartite matching of cells to `needs`, built by augmenting paths.
struct Matching<'a> {
    needs: &'a [u128],
    owners: [u8; MOST_CELLS],
    taken: u128,
}

impl Matching<'_> {
    /// Finds one more cell for `need`, reassigning other needs' cells if necessary, but none of the
    /// `visited` cells.
    fn augment(&mut self, need: usize, visited: &mut u128) -> bool {
        let free = self.needs[need] & !self.taken;
        let cell = if free != 0 {
            self.taken |= 1 << free.first();
            Some(free.first())
        } else {
            let rivals = self.needs[need] & !*visited;
            *visited |= rivals;
            rivals.cells().find(|&cell| {
                let owner = usize::from(self.owners[cell as usize]);
                owner != need && self.augment(owner, visited)
            })
        };
        cell.inspect(|&cell| self.owners[cell as usize] = need as u8).is_some()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::games::lines::{Geometry, Size};
    use crate::rules::random::seeded;
    use crate::search::{Budget, Limits, Task};

    fn maker_wins(
        geometry: &Geometry<u64>,
        [maker, breaker]: [u64; 2],
        is_makers_turn: bool,
        known: &mut HashMap<[u64; 2], bool>,
    ) -> bool {
        if let Some(wins) =
            known.get(&[maker, breaker]).copied().or(geometry.has_line(maker).then_some(true))
        {
            return wins;
        }
        let mut empty = (geometry.board & !maker & !breaker).cells();
        let wins = geometry.has_line(geometry.board & !breaker)
            && match is_makers_turn {
                true => empty
                    .any(|cell| maker_wins(geometry, [maker | 1 << cell, breaker], false, known)),
                false => empty
                    .all(|cell| maker_wins(geometry, [maker, breaker | 1 << cell], true, known)),
            };
        *known.entry([maker, breaker]).or_insert(wins)
    }

    #[test]
    fn it_never_claims_a_block_that_trying_every_move_refutes_and_seldom_misses_one() {
        let (mut rng, task, mut outcomes) = (seeded(1), Task::new(Limits::default()), [[0; 2]; 2]);
        for (width, height, line) in
            [(4, 4, 3), (5, 4, 4), (5, 5, 4), (6, 3, 3), (6, 5, 5)].repeat(60)
        {
            let geometry = Geometry::<u64>::new(Size { width, height, line });
            let (graph, mut stones) = (Hypergraph::new(&Segments::new(&geometry)).unwrap(), [0, 0]);
            while (geometry.board & !stones[0] & !stones[1]).count() > 11 {
                let cell = geometry.board & !stones[0] & !stones[1] & 1 << rng.random_range(0..64);
                stones[usize::from(rng.random_bool(0.6))] |= cell;
            }
            let is_makers_turn = rng.random();
            let claim = Budget::new(&task, 1)
                .solo(|worker| graph.is_blocked(stones, is_makers_turn, worker))
                .unwrap();
            outcomes[usize::from(maker_wins(
                &geometry,
                stones,
                is_makers_turn,
                &mut HashMap::new(),
            ))][usize::from(claim)] += 1;
        }
        let [[missed, found], [refused, false_claims]] = outcomes;
        assert!(
            false_claims == 0 && refused > 30 && found > 30 && 20 * missed < found,
            "{outcomes:?}"
        );
    }
}
