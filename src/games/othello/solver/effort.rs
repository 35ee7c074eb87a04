//! Ranks the moves of a large node by how many nodes their proofs are likely to take.
//!
//! The prover needs only one of its own moves but must answer every reply, so the estimate is a sum
//! where the opponent moves and a minimum where the prover does. A move that may well fail counts
//! as a costly one. Each move gets a static estimate, a [`Glance`], and the best, the candidates,
//! then get a shallow search. The constants were tuned on the time that endings from self-play take
//! to solve.

use arrayvec::ArrayVec;

use super::ordering::beside;
use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::Lookahead;
use crate::games::othello::patterns::Indices;
use crate::games::othello::rules::{BORDER, CORNERS, Discs, MAX_PLACEMENTS};
use crate::games::othello::weights::UNIT;
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::search::ordering::MoveQueue;

/// The base-2 logarithm of a number of nodes, times 128. Only differences matter.
type LogSize = i32;

/// What each of the opponent's legal moves adds to the size: with the opponent to move, and with
/// the prover to move.
const REPLY_SIZES: [LogSize; 2] = [68, 36];
/// A move counts as roomy if its [`room`] exceeds the least by more than this. The margin grows by
/// `ROOM_SPAN_PER_CELL` for each empty cell beyond 12.
const ROOM_SPAN: LogSize = 90;
const ROOM_SPAN_PER_CELL: LogSize = 20;
/// With a move that leads by this many discs, the roomy moves are not evaluated.
const SAFE_LEAD: i32 = 12;
/// Inside the shallow search, a prover's move is skipped if its static estimate exceeds the
/// cheapest move's by more than this.
const RIVAL_SPAN: LogSize = 70;
/// The same margin for the moves being ranked. It grows by `SPAN_PER_PLY` for each ply of the
/// shallow search.
const CANDIDATE_SPAN: LogSize = 190;
const SPAN_PER_PLY: LogSize = 30;
/// A candidate's search stops once its estimate exceeds this multiple of the cheapest candidate's.
const HOPELESS: f32 = 1.7;
/// When a search stops early, each unsearched reply adds this fraction of the sum so far.
const UNSEEN_SHARE: f32 = 0.4;
/// If every move falls this many discs short of the target, all will have to be searched, so their
/// order does not matter.
const LOST_CAUSE: i32 = 4;
const MAX_DEPTH: i32 = 6;
// The base ranks of moves that were not evaluated, that have only a static estimate, and that were
// searched. Each kind ranks above the one before.
const UNEVALUATED_RANK: i32 = 1 << 16;
const GLANCED_RANK: i32 = 1 << 18;
const CANDIDATE_RANK: i32 = 1 << 20;

/// The static estimate of a position, made without a search.
#[derive(Clone, Copy)]
struct Glance {
    /// By how much the prover is likely to beat its target, in 128ths of a disc.
    lead: i32,
    size: LogSize,
}

/// Approximates the logarithm of `nodes` by the float's leading bits. That is within 7%, and the
/// same on every machine.
#[inline(always)]
fn log_of(nodes: f32) -> LogSize {
    (nodes.to_bits() as i32 - 1_f32.to_bits() as i32) >> 16
}

#[inline(always)]
fn nodes_of(size: LogSize) -> f32 {
    f32::from_bits(1_f32.to_bits().wrapping_add_signed(size << 16))
}

pub struct Effort<'a, 'm, K> {
    lookahead: &'a mut Lookahead<'m, K>,
    /// The margin that the prover has to beat, in 128ths of a disc.
    target: i32,
}

impl<'a, 'm, K: Kernel> Effort<'a, 'm, K> {
    /// For a proof that the mover's half margin exceeds `alpha`.
    #[inline(always)]
    pub fn new(lookahead: &'a mut Lookahead<'m, K>, alpha: i32) -> Self {
        Self { lookahead, target: (2 * alpha + 1) * UNIT }
    }

    /// Queues the index of each of the `children` of `discs`. The larger the expected proof, the
    /// deeper the shallow search.
    #[inline(always)]
    pub fn rank(
        &mut self,
        discs: Discs,
        indices: &Indices,
        children: &[(Move, Discs)],
        queue: &mut MoveQueue<MAX_PLACEMENTS>,
    ) {
        match children {
            [] => return,
            [_] => return queue.push(Move::new(0), 0),
            _ => {}
        }
        let mut glanced = MoveQueue::<MAX_PLACEMENTS>::new();
        let lead = self.glance_at_moves(discs, indices, children, &mut glanced);
        let Some(first) = glanced.pop() else { return };
        let depth = depth_for(discs.empty().count(), lead);
        let span = (CANDIDATE_SPAN + SPAN_PER_PLY * depth as i32) as u32;
        let mut candidates = ArrayVec::<_, MAX_PLACEMENTS>::new();
        candidates.push(first);
        while let Some(picked) = glanced.pop() {
            if depth > 0 && picked.rank() + span >= first.rank() {
                candidates.push(picked);
            } else {
                queue.push(picked.mv(), picked.rank());
            }
        }
        if candidates.len() == 1 {
            return queue.push(first.mv(), first.rank());
        }
        let mut least = f32::INFINITY;
        for picked in candidates {
            let child = children[picked.mv().index() as usize].1;
            let indices = indices.advanced(discs, child);
            let nodes = self.against_all(child, &indices, depth, HOPELESS * least);
            least = least.min(nodes);
            // Rank by the searched size, plus the static estimate's rank with a weight of one
            // sixth.
            let rank = CANDIDATE_RANK + picked.rank() as i32 / 6 - log_of(nodes);
            queue.push(picked.mv(), rank as u32);
        }
    }

    /// Queues the index of each child by its static estimate, and returns the greatest lead. The
    /// moves that leave the opponent least [`room`] are evaluated first. If one of them has a safe
    /// lead, the others are not evaluated at all.
    #[inline(always)]
    fn glance_at_moves(
        &mut self,
        discs: Discs,
        indices: &Indices,
        children: &[(Move, Discs)],
        queue: &mut MoveQueue<MAX_PLACEMENTS>,
    ) -> i32 {
        let (mut rooms, mut least) = (ArrayVec::<_, MAX_PLACEMENTS>::new(), LogSize::MAX);
        for &(_, child) in children {
            let room =
                room(child.theirs, self.lookahead.game.placements(child), child.empty(), false);
            least = least.min(room);
            rooms.push(room);
        }
        let limit = least + ROOM_SPAN + ROOM_SPAN_PER_CELL * (discs.empty().count() as i32 - 12);
        let mut lead = i32::MIN;
        for are_roomy in [false, true] {
            let is_decided = lead > SAFE_LEAD * UNIT;
            for ((place, &(_, child)), &room) in (0..).zip(children).zip(&rooms) {
                if (room > limit) != are_roomy {
                    continue;
                }
                let rank = if is_decided {
                    UNEVALUATED_RANK - room
                } else {
                    let glance = self.glance(child, &indices.advanced(discs, child), false);
                    lead = lead.max(glance.lead);
                    GLANCED_RANK - glance.size
                };
                queue.push(Move::new(place), rank as u32);
            }
        }
        lead
    }

    #[inline(always)]
    fn glance(&mut self, discs: Discs, indices: &Indices, is_provers_turn: bool) -> Glance {
        let (margin, placements) = self.lookahead.assess(discs, indices);
        let (own, margin) =
            if is_provers_turn { (discs.own, margin) } else { (discs.theirs, -margin) };
        let lead = margin - self.target;
        // A wide lead makes the proof cheaper, since more moves will do. A lead under 13 discs may
        // not hold.
        let risk = 33 * (13 * UNIT - lead).max(0) - 25 * lead.min(0) - 15 * lead.min(40 * UNIT);
        let replies = placements[usize::from(is_provers_turn)];
        Glance { lead, size: risk / UNIT + room(own, replies, discs.empty(), is_provers_turn) }
    }

    /// The position after the first of `placements`, or after a pass if there is none.
    #[inline(always)]
    fn first_child(&self, discs: Discs, placements: u64) -> Discs {
        if placements == 0 {
            return discs.passed();
        }
        discs.played(placements.first(), self.lookahead.game.flips(discs, placements.first()))
    }

    /// The estimated nodes needed to answer every move of the opponent, who is to move. Past
    /// `limit`, the rest is extrapolated.
    fn against_all(&mut self, discs: Discs, indices: &Indices, depth: u32, limit: f32) -> f32 {
        self.lookahead.game.kernel.run(
            #[inline(always)]
            || {
                let (mut replies, mut sum) = (self.lookahead.game.placements(discs), 0.0);
                loop {
                    let child = self.first_child(discs, replies);
                    let indices = indices.advanced(discs, child);
                    sum += if depth == 1 || self.lookahead.is_spent() {
                        nodes_of(self.glance(child, &indices, true).size)
                    } else {
                        self.by_cheapest(child, &indices, depth - 1, limit - sum)
                    };
                    replies = replies.without_first();
                    if replies == 0 || sum > limit {
                        return sum * (1.0 + UNSEEN_SHARE * replies.count() as f32);
                    }
                }
            },
        )
    }

    /// The estimated nodes that the proof takes after the cheapest move of the prover, who is to
    /// move.
    #[inline(always)]
    fn by_cheapest(&mut self, discs: Discs, indices: &Indices, depth: u32, limit: f32) -> f32 {
        let mut children = ArrayVec::<(LogSize, Discs), MAX_PLACEMENTS>::new();
        let (mut placements, mut smallest) = (self.lookahead.game.placements(discs), LogSize::MAX);
        while placements != 0 || children.is_empty() {
            let child = self.first_child(discs, placements);
            let size = self.glance(child, &indices.advanced(discs, child), false).size;
            children.push((size, child));
            (placements, smallest) = (placements.without_first(), smallest.min(size));
        }
        if depth == 1 {
            return nodes_of(smallest);
        }
        let mut least = f32::INFINITY;
        for &(_, child) in children.iter().filter(|(size, _)| *size <= smallest + RIVAL_SPAN) {
            let indices = indices.advanced(discs, child);
            least = least.min(self.against_all(child, &indices, depth - 1, least.min(limit)));
        }
        least
    }
}

/// The part of a proof's size that is due to the opponent's freedom. `own` are the prover's discs,
/// and `replies` are the opponent's moves.
#[inline(always)]
fn room(own: u64, replies: u64, empty: u64, is_provers_turn: bool) -> LogSize {
    let holes = empty & !beside(empty);
    REPLY_SIZES[usize::from(is_provers_turn)] * replies.count() as i32
        + 20 * (replies & CORNERS).count() as i32
        // An empty cell beside the prover's discs may become a move for the opponent later.
        + 28 * (beside(own & !BORDER) & empty).count() as i32
        + 8 * (beside(own) & empty).count() as i32
        + 22 * (holes & replies).count() as i32
        - 12 * (holes & !replies).count() as i32
}

/// The plies to look ahead from each candidate, given the `lead` after the best-looking move.
#[inline(always)]
fn depth_for(empties: u32, lead: i32) -> u32 {
    // The proof's size, in 16ths of an empty cell. A wide lead shrinks a proof just as fewer empty
    // cells do.
    let largeness = 16 * (empties as i32 - 12) - 2 * lead.abs().min(40 * UNIT) / UNIT;
    if largeness < 4 || lead < -LOST_CAUSE * UNIT {
        return 0;
    }
    (1 + largeness / 58).min(MAX_DEPTH) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::kernel::Portable;
    use crate::games::othello::model::Model;
    use crate::games::othello::rules::Othello;
    use crate::learn::training::random_opening;
    use crate::rules::random::seeded;

    #[test]
    fn sizes_and_nodes_convert_within_7_percent() {
        for size in -2000..15_000 {
            let ratio = f64::from(nodes_of(size)) / (f64::from(size) / 128.0).exp2();
            assert!((1.0..1.07).contains(&ratio), "{size}");
            assert_eq!(log_of(nodes_of(size)), size);
        }
    }

    #[test]
    fn every_move_is_queued_once_whatever_is_to_be_proven() {
        let (game, model) = (Othello { kernel: Portable }, Model::built_in());
        for (seed, alpha) in (0..).zip([-33, -20, -6, -1, 0, 5, 19, 32].repeat(12)) {
            let discs = random_opening(&game, 40 + seed as u32 % 9, &mut seeded(seed)).discs;
            let child = |cell| (Move::new(cell), discs.played(cell, game.flips(discs, cell)));
            let children: Vec<_> = game.placements(discs).cells().map(child).collect();
            let (lookahead, mut queue) =
                (&mut Lookahead::unlimited(game, &model), MoveQueue::new());
            Effort::new(lookahead, alpha).rank(discs, &Indices::of(discs), &children, &mut queue);
            let mut places: Vec<_> = queue.into_sorted().into_iter().map(Move::index).collect();
            places.sort_unstable();
            assert!(places.into_iter().eq(0..children.len() as u32), "seed {seed}");
        }
    }
}
