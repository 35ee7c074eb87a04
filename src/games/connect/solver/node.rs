//! The solver's form of a position, with its threats and an upper bound on its value.

use super::STANDARD_SIZE;
use crate::games::connect::safe_landings;
use crate::games::lines::{Geometry, Stones};
use crate::rules::bits::Bits;
use crate::search::proof::solver::{win_in, win_with};

/// A board as the solver sees it.
#[derive(Clone, Copy)]
pub struct Layout<B> {
    pub(super) geometry: Geometry<B>,
    /// The top row and every second row below it. A side that always answers in the same column
    /// gets these rows.
    pub(super) followers_rows: B,
}

/// A position in which the mover has no win in one.
#[derive(Clone, Copy)]
pub struct Node<B> {
    pub own: B,
    pub taken: B,
    /// The empty cells that would complete a line for each side.
    pub own_threats: B,
    pub their_threats: B,
    /// The playable cells that do not lose within two plies.
    pub safe: B,
    pub empty_cells: u32,
}

/// How the rest of the board is shared out if the opponent answers every move in the same column.
pub struct FollowUp<B> {
    /// The mover's stones and every cell that it may get.
    pub own: B,
    /// The opponent's stones and the cells that it is sure of.
    pub theirs: B,
    /// The cells at or above a threat that the opponent is sure to get. The mover never gets these.
    pub unreached: B,
}

impl<B: Bits> Layout<B> {
    pub fn new(geometry: Geometry<B>) -> Self {
        let size = geometry.size;
        let is_followers = |&cell: &u32| !(size.height - size.square(cell).row).is_multiple_of(2);
        Self { geometry, followers_rows: B::of(geometry.board.cells().filter(is_followers)) }
    }

    #[inline(always)]
    pub(super) fn landings(&self, taken: B) -> B {
        taken.plus(self.geometry.bottom_row) & self.geometry.board
    }

    /// The node for a position, or its value if the game ends within two moves.
    #[inline(always)]
    pub(super) fn node(&self, position: &Stones<B>) -> Result<Node<B>, i32> {
        let (geometry, Stones { own, taken, count, .. }) = (&self.geometry, *position);
        let empty_cells = geometry.size.area() - count;
        let own_threats = geometry.completions(own) & !taken;
        let their_threats = geometry.completions(own ^ taken) & !taken;
        let safe = safe_landings(self.landings(taken), their_threats);
        if (own_threats & self.landings(taken)).any() {
            Err(win_in(1, empty_cells))
        } else if !safe.any() {
            Err(-win_in(2, empty_cells))
        } else {
            Ok(Node { own, taken, own_threats, their_threats, safe, empty_cells })
        }
    }

    /// The position after the safe move to `cell`.
    #[inline(always)]
    pub(super) fn child(&self, node: &Node<B>, cell: B) -> Node<B> {
        let taken = node.taken | cell;
        let their_threats = self.geometry.completions(node.own | cell) & !taken;
        Node {
            own: node.own ^ node.taken,
            taken,
            own_threats: node.their_threats & !cell,
            their_threats,
            safe: safe_landings(self.landings(taken), their_threats),
            empty_cells: node.empty_cells - 1,
        }
    }

    /// Shares out the empty cells by the follow-up strategy. The opponent answers each move in the
    /// same column or, where that would take the wrong row, in another column where the same is
    /// true. The opponent then gets `followers_rows`, except for the cells that are playable now.
    ///
    /// This needs an even number of empty cells. With an odd number, the opponent needs a threat on
    /// one of the other rows: it takes those rows in the threat's column, whose top is then never
    /// reached.
    #[inline(always)]
    pub(super) fn follow_up(&self, node: &Node<B>) -> Option<FollowUp<B>> {
        let Geometry { size, board, bottom_row, .. } = self.geometry;
        let distant = board & !node.taken & !self.landings(node.taken);
        let mut rows = self.followers_rows;
        if !node.empty_cells.is_multiple_of(2) {
            let threats = node.their_threats & distant & !rows;
            if !threats.any() {
                return None;
            }
            rows = rows ^ self.geometry.column(size.square(threats.first()).column);
        }
        let followers = distant & rows;
        let open = board & !(followers & node.their_threats);
        let unreached = board & !(open & !open.plus(bottom_row));
        Some(FollowUp {
            own: node.own | (board & !node.taken & !followers & !unreached),
            theirs: (node.own ^ node.taken) | followers,
            unreached,
        })
    }

    /// An upper bound on the mover's value, found without a search.
    #[inline(always)]
    pub(super) fn ceiling(&self, node: &Node<B>) -> i32 {
        if !node.safe.any() {
            return -win_in(2, node.empty_cells);
        }
        match self.follow_up(node) {
            Some(shares) if !self.geometry.has_line(shares.own) => {
                if shares.unreached.any() {
                    -win_with(shares.unreached.count() - 1)
                } else {
                    -i32::from(self.geometry.has_line(shares.theirs))
                }
            }
            _ if self.is_shut_out(node.own ^ node.taken) => 0,
            _ => win_in(3, node.empty_cells),
        }
    }

    /// Whether `blockers` leave no room for a line. Always false on 7x6, where that happens too
    /// late to be worth testing.
    #[inline(always)]
    pub(super) fn is_shut_out(&self, blockers: B) -> bool {
        self.geometry.size != STANDARD_SIZE
            && !self.geometry.has_line(self.geometry.board & !blockers)
    }
}
