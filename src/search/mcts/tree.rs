//! The tree of a Monte Carlo search, in one fixed allocation.

use std::cmp::Reverse;
use std::io;
use std::ops::Range;

use rand::seq::SliceRandom;

use crate::platform::memory::prefetch;
use crate::rules::random::Rng;
use crate::rules::{MAX_MOVES, Move};
use crate::search::{Bound, Line, Score};

pub(super) type Index = u32;
pub(super) const ROOT: Index = 0;

/// A move, and how it has fared for the side that plays it.
#[derive(Clone, Copy)]
struct Node {
    /// The mean score from 0 to 1; +∞ before the first visit, and −∞ once the move is proven to
    /// lose.
    mean: f32,
    /// 1 / √visits.
    spread: f32,
    visits: u32,
    half_points: u32,
    first_child: Index,
    children: u16,
    mv: Move,
    /// The move is proven to win within this many plies, or if negative to lose. 0 if it is not proven.
    proof: i16,
}

impl Node {
    fn new(mv: Move) -> Self {
        Self {
            mean: f32::INFINITY,
            spread: 0.0,
            visits: 0,
            half_points: 0,
            first_child: 0,
            children: 0,
            mv,
            proof: 0,
        }
    }

    #[inline(always)]
    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    #[inline(always)]
    fn update_mean(&mut self) {
        let mean = 0.5 * self.half_points as f32 * (self.spread * self.spread);
        self.mean = if self.proof < 0 { f32::NEG_INFINITY } else { mean };
    }

    /// A sort key that is greater for a better move. Proven wins rank highest (quickest first),
    /// then unproven moves by visits, then proven losses (slowest first).
    fn merit(&self) -> impl Ord + use<> {
        (self.proof.signum(), -self.proof, self.visits, self.half_points)
    }

    /// The move's score. Unless a proven win or loss is immediate, it is only a bound, since the
    /// proof shows one way to win and there may be a quicker one.
    fn score(&self) -> (Score, Bound) {
        let bound = match self.proof {
            ..=-3 => Bound::Upper,
            2.. => Bound::Lower,
            _ => Bound::Exact,
        };
        match self.proof {
            0 => (Score::Centi((200.0 * self.mean - 100.0).round() as i64), bound),
            plies => (Score::Mate(plies.into()), bound),
        }
    }
}

/// The nodes. Once the tree is full, the search goes on sampling from its existing leaves.
pub struct Tree(Vec<Node>);

impl Tree {
    /// Reserves `bytes` of memory, which the system supplies only as it is used.
    pub fn new(bytes: usize) -> io::Result<Self> {
        let mut nodes = Vec::new();
        let count = (bytes / size_of::<Node>()).clamp(2 * MAX_MOVES, Index::MAX as usize);
        nodes.try_reserve_exact(count).map_err(io::Error::other)?;
        Ok(Self(nodes))
    }

    /// Starts afresh, with these moves at the root.
    pub(super) fn plant(&mut self, moves: Vec<Move>, rng: &mut Rng) {
        self.0.clear();
        self.0.push(Node::new(moves[0]));
        self.expand(ROOT, moves.into_iter(), rng);
    }

    #[inline(always)]
    fn node(&self, index: Index) -> &Node {
        &self.0[index as usize]
    }

    #[inline(always)]
    pub(super) fn mv(&self, node: Index) -> Move {
        self.node(node).mv
    }

    #[inline(always)]
    pub(super) fn is_proven(&self, node: Index) -> bool {
        self.node(node).proof != 0
    }

    #[inline(always)]
    pub(super) fn is_leaf(&self, node: Index) -> bool {
        self.node(node).children == 0
    }

    /// Whether `node` is a leaf that has been visited, and there is room for its children.
    #[inline(always)]
    pub(super) fn is_ripe(&self, node: Index) -> bool {
        let node = self.node(node);
        node.children == 0 && node.visits > 0 && self.0.capacity() - self.0.len() >= MAX_MOVES
    }

    /// Gives `node` its children, in the random order of their first visits.
    #[inline(always)]
    pub(super) fn expand(&mut self, node: Index, moves: impl Iterator<Item = Move>, rng: &mut Rng) {
        let first = self.0.len();
        for mv in moves {
            self.0.push(Node::new(mv));
        }
        self.0[first..].shuffle(rng);
        let children = (self.0.len() - first) as u16;
        let node = &mut self.0[node as usize];
        (node.first_child, node.children) = (first as Index, children);
    }

    /// The child with the highest upper confidence bound. `node` must have children.
    #[inline(always)]
    pub(super) fn select(&self, node: Index, exploration: f32) -> Index {
        let parent = self.node(node);
        let weight = exploration * logarithm(parent.visits.max(1)).sqrt();
        // The confidence bounds sort in the same order as their bit patterns. So pack each bound
        // and its child's index into one integer, whose maximum needs no branch.
        let bid = |(place, child): (u32, &Node)| {
            i64::from((child.mean + weight * child.spread).to_bits() as i32) << 32
                | i64::from(place)
        };
        let best = (0..).zip(&self.0[parent.children()]).map(bid).fold(i64::MIN, i64::max);
        let child = parent.first_child + best as u32;
        self.0[self.node(child).children()].iter().step_by(2).for_each(prefetch);
        child
    }

    /// Counts a playout through `node`. It counts as a loss until it is credited (virtual loss).
    #[inline(always)]
    pub(super) fn visit(&mut self, node: Index) {
        let node = &mut self.0[node as usize];
        node.visits += 1;
        node.spread = (1.0 / node.visits as f32).sqrt();
        node.update_mean();
    }

    /// Credits a playout through `path` that earned the last node's mover `half_points`.
    #[inline(always)]
    pub(super) fn credit(&mut self, path: &[Index], mut half_points: u32) {
        for &index in path.iter().rev() {
            let node = &mut self.0[index as usize];
            node.half_points += half_points;
            node.update_mean();
            half_points = 2 - half_points;
        }
    }

    /// Records that the last move of `path` ends the game, and marks as proven any ancestors that
    /// this decides.
    pub(super) fn prove(&mut self, path: &[Index], mover_wins: bool) {
        let mut proof = if mover_wins { 1 } else { -1 };
        for &index in path.iter().rev() {
            if let Some(reply) = self.favourite(self.node(index)) {
                proof = -(reply.proof + reply.proof.signum());
            }
            if proof == 0 {
                return;
            }
            self.0[index as usize].proof = proof;
        }
    }

    fn favourite(&self, node: &Node) -> Option<&Node> {
        self.0[node.children()].iter().max_by_key(|child| child.merit())
    }

    /// The `count` best root moves, each with its line if it has been visited. There is one at least.
    pub(super) fn lines(&self, count: usize, seldepth: u32) -> Vec<(Move, Option<Line>)> {
        let mut firsts: Vec<&Node> = self.0[self.node(ROOT).children()].iter().collect();
        firsts.sort_by_key(|first| Reverse(first.merit()));
        let line = |first: &Node| {
            let nodes = std::iter::successors(Some(first), |node| self.favourite(node));
            let moves: Vec<Move> =
                nodes.take_while(|node| node.visits > 0).map(|node| node.mv).collect();
            let (score, bound) = first.score();
            (first.visits > 0).then_some(Line {
                depth: moves.len() as u32,
                seldepth,
                score,
                bound,
                certainty: if first.proof == 0 { None } else { Line::PROVEN },
                moves,
            })
        };
        firsts.into_iter().take(count.max(1)).map(|first| (first.mv, line(first))).collect()
    }
}

/// The natural logarithm, to three decimals. Unlike the system's, it is the same on every machine.
#[inline(always)]
fn logarithm(number: u32) -> f32 {
    let exponent = number.ilog2();
    let (number, power) = (number as f32, (1_u32 << exponent) as f32);
    // The series of 2 artanh(z), for z from 0 to 1/3.
    let z = (number - power) / (number + power);
    exponent as f32 * std::f32::consts::LN_2 + z * (2.0 + z * z * (2.0 / 3.0 + z * z * 0.4))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random::seeded;

    #[test]
    fn the_logarithm_is_close_to_the_systems() {
        for number in (1..5000).chain([u32::MAX / 2, u32::MAX]) {
            assert!((logarithm(number) - (number as f32).ln()).abs() < 1e-3, "{number}");
        }
    }

    /// 90 of 100 has the bound 0.9 + 0.217c, and 5 of 10 has 0.5 + 0.686c: they meet at c = 0.853.
    #[test]
    fn selection_follows_ucb1() {
        let mut tree = Tree::new(0).unwrap();
        tree.plant(vec![Move::new(0), Move::new(1)], &mut seeded(0));
        let record = |tree: &mut Tree, child, wins, games| {
            for game in 0..games {
                [ROOT, child].into_iter().for_each(|node| tree.visit(node));
                tree.credit(&[ROOT, child], 2 * u32::from(game < wins));
            }
        };
        record(&mut tree, 1, 90, 100);
        assert_eq!(tree.select(ROOT, 0.0), 2);
        record(&mut tree, 2, 5, 10);
        assert_eq!([0.85, 0.86].map(|c| tree.select(ROOT, c)), [1, 2]);
    }
}
