//! Splits open questions into the positions that their proofs are expected to need.
//!
//! Proving that a value exceeds a bound needs only one good move, which a search picks. Proving
//! that it does not needs every move. Positions are split in turn, those nearest the root first.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::tree::Tree;
use super::work::Goal;
use crate::api::{Board, Engine};
use crate::cli::engine::failure::Failure;
use crate::cli::engine::solve::Prover;
use crate::rules::Move;
use crate::search::proof::solver::Scale;
use crate::search::proof::table::Bounds;
use crate::search::{Limits, Line, Score, Task};

/// The nodes of each search that guides the split. A position that it solves is too small to split.
const GUIDE_NODES: u64 = 100_000;
const GUIDE_HASH_MIB: usize = 64;

struct Leaf {
    board: Board,
    window: Bounds,
    /// Whether the value is expected to reach the top of a null window.
    expects_more: bool,
}

struct Splitter<'a> {
    tree: &'a mut Tree,
    guide: Engine,
    expanded: BTreeSet<String>,
}

/// Returns the positions that were split, and the goals for tasks. There are about `wanted` goals,
/// or fewer if the work does not divide so finely.
pub fn split(tree: &mut Tree, wanted: usize) -> Result<(BTreeSet<String>, Vec<Goal>), Failure> {
    let open = std::mem::take(&mut tree.open);
    let guide = tree.game.engine("best", GUIDE_HASH_MIB)?;
    let mut splitter = Splitter { tree, guide, expanded: BTreeSet::new() };
    let (mut waiting, mut seen, mut goals) = (VecDeque::new(), HashSet::new(), Vec::new());
    let goal_of = |leaf: &Leaf| Goal { fen: leaf.board.canonical_fen(), window: leaf.window };
    let roots = open.into_iter().map(|(board, window)| Leaf { board, window, expects_more: false });
    waiting.extend(roots.filter(|leaf| seen.insert(goal_of(leaf))));
    while let Some(leaf) = waiting.pop_front() {
        // A position that was split before is split again, since its children's results are known.
        let has_room = goals.len() + waiting.len() + 1 < wanted;
        let parts = if has_room || splitter.tree.is_expanded(&leaf.board) {
            splitter.parts(&leaf)
        } else {
            Vec::new()
        };
        if parts.is_empty() {
            goals.push(goal_of(&leaf));
        }
        waiting.extend(parts.into_iter().filter(|part| seen.insert(goal_of(part))));
    }
    Ok((splitter.expanded, goals))
}

/// The next value to test in a range of wins or of losses. The steps double as the tests move away
/// from a draw, so the value is found in a few rounds.
fn galloped(open: Bounds) -> i32 {
    if open.upper < 0 {
        return -galloped(open.negated());
    }
    open.lower + (open.lower - 1).min((open.upper - open.lower) / 2)
}

impl Splitter<'_> {
    /// The leaves that are to take the place of `leaf`. There are none if it should stay whole.
    fn parts(&mut self, &Leaf { ref board, window, expects_more }: &Leaf) -> Vec<Leaf> {
        let (valuation, was_expanded) = (self.tree.valuation(board), self.tree.is_expanded(board));
        let open = self.tree.bounds(board).clamped(window);
        // Later rounds split no deeper than the first did. Otherwise wrong guesses could add rounds
        // for ever.
        let is_deep = self.tree.least_split.is_some_and(|least| valuation.remaining < least);
        let mut moves = board.moves();
        moves.retain(|&mv| self.tree.move_bounds(board, mv).upper > open.lower);
        if is_deep && !was_expanded || open.lower == open.upper || moves.is_empty() {
            return Vec::new();
        }
        let task = Task {
            search_moves: moves.clone(),
            proof_book: false,
            ..Task::new(Limits::nodes(GUIDE_NODES))
        };
        let Some(line) = self.guide.choose(board, &task).and_then(|choice| choice.line) else {
            return Vec::new();
        };
        if line.certainty == Line::PROVEN && !was_expanded {
            return Vec::new();
        }
        let guess = valuation.guess(line.score).clamp(open.lower, open.upper);
        // An estimate says who is likely to win, but not how soon.
        let is_blind = valuation.scale == Scale::Distance
            && matches!(line.score, Score::Centi(_))
            && (open.lower > 0 || open.upper < 0);
        let guess = if is_blind { galloped(open) } else { guess };

        if window.upper - window.lower > 1 {
            // Two null windows together prove the guess: the value reaches it, and does not exceed it.
            let tests = [(guess - 1, true), (guess, false)].into_iter();
            let needed = tests.filter(|(alpha, _)| (open.lower..open.upper).contains(alpha));
            let leaf = |(alpha, more)| Leaf {
                board: board.clone(),
                window: Bounds { lower: alpha, upper: alpha + 1 },
                expects_more: more,
            };
            return needed.map(leaf).collect();
        }
        // Keep to the move whose proof has begun. If that move has been refuted, take the guiding
        // search's choice among the others, or all of them if it cannot tell.
        let begun: Vec<Move> =
            moves.iter().copied().filter(|&mv| self.tree.is_expanded(&board.after(mv))).collect();
        let favourite = match begun[..] {
            _ if !expects_more => None,
            [mv] => Some(mv),
            _ => (!was_expanded || guess > window.lower && !is_blind).then_some(line.moves[0]),
        };
        let moves = favourite.map_or(moves, |mv| vec![mv]);
        let child = |mv: Move| Leaf {
            board: board.after(mv),
            window: window.negated(),
            expects_more: favourite.is_none(),
        };
        let mut children: Vec<Leaf> = moves.into_iter().map(child).collect();
        // A child that needs no search may settle the position as soon as it counts as split.
        let is_open = |leaf: &Leaf| !self.tree.bounds(&leaf.board).settle(leaf.window);
        if !children.iter().all(is_open) {
            children.clear();
        } else {
            self.expanded.insert(board.canonical_fen());
        }
        children
    }
}
