//! What the threats on a board decide: quick wins, the defences to an open three, and victory by continuous fours (VCF).
//!
//! Every result here is proven. A length is that of one forced win, not always the shortest.

use arrayvec::ArrayVec;

use super::board::{Board, Layout};
use super::patterns::Threat;
use crate::rules::bits::{Bits, Wide};
use crate::rules::{MAX_MOVES, Side};

/// The most fours that one VCF search plays.
const VCF_NODES: u32 = 40;

pub type Cells = ArrayVec<u16, MAX_MOVES>;

/// Of the cells where `side` would make a four or a five, those whose threat is at least `least`.
#[inline(always)]
pub fn cells_reaching(board: &Board, side: Side, least: Threat, cells: &mut Cells) {
    board.frame.fours[side.index()].for_each_cell(
        #[inline(always)]
        |cell| {
            if board.shape(cell, side).reaches(least) {
                cells.push(cell as u16);
            }
        },
    );
}

/// A cell on which `side` makes five. It must have one.
#[inline(always)]
pub fn five_of(board: &Board, side: Side) -> u32 {
    let cells = &mut Cells::new();
    cells_reaching(board, side, Threat::Five, cells);
    cells[0].into()
}

/// Whether renju forbids the `defender` to block the opponent's only four.
#[inline(always)]
pub fn is_block_forbidden(layout: &Layout, board: &Board, defender: Side) -> bool {
    board.frame.possible_fouls > 0
        && board.is_forbidden(layout, five_of(board, defender.opponent()), defender)
}

/// The plies to the end if the threats alone decide the game: odd if the `mover` wins.
#[inline(always)]
pub fn plies_to_end(layout: &Layout, board: &Board, mover: Side) -> Option<u32> {
    let has = |threat| board.count(mover, threat) > 0;
    match board.count(mover.opponent(), Threat::Five) {
        _ if has(Threat::Five) => Some(1),
        2.. => Some(2),
        1 => is_block_forbidden(layout, board, mover).then_some(2),
        0 if board.is_crowded() => None,
        0 if has(Threat::OpenFour) => Some(3),
        // No stone stops both threes, and the opponent has no four to gain time with.
        0 => (has(Threat::DoubleThree) && !board.frame.fours[mover.opponent().index()].any())
            .then_some(5),
    }
}

/// The moves after which the opponent cannot at once make an open four: its blocks, and the
/// mover's own fours. Renju may forbid some of them.
#[inline(always)]
pub fn defences(layout: &Layout, board: &Board, mover: Side) -> Wide {
    let (attacker, open_fours) = (mover.opponent(), &mut Cells::new());
    cells_reaching(board, attacker, Threat::OpenFour, open_fours);
    let mut defences = board.frame.fours[mover.index()];
    // Only the cells on which the attacker makes a four need testing, since no other cell can block
    // one of its fours.
    (board.frame.fours[attacker.index()] & !defences).for_each_cell(
        #[inline(always)]
        |block| {
            let is_stopped = |&cell: &u16| {
                let cell = u32::from(cell);
                let spoils = |direction| {
                    !board
                        .shape_after_block(layout, cell, attacker, block, direction)
                        .reaches(Threat::OpenFour)
                };
                cell == block || layout.shared_direction(cell, block).is_some_and(spoils)
            };
            if open_fours.iter().all(is_stopped) {
                defences.toggle(block);
            }
        },
    );
    defences
}

/// A short search for a win by fours, quick enough for every node. It misses many long wins.
pub struct QuickVcf<'a> {
    layout: &'a Layout,
    board: &'a mut Board,
    attacker: Side,
    nodes_left: u32,
}

impl<'a> QuickVcf<'a> {
    /// The first move and the plies of the mover's win. [`plies_to_end`] must have found nothing.
    #[inline(always)]
    pub fn find(layout: &'a Layout, board: &'a mut Board, attacker: Side) -> Option<(u32, u32)> {
        let has_start = board.count(attacker, Threat::FourAndMore)
            + board.count(attacker, Threat::FourThree)
            > 0
            || Self::least_threat(board, attacker) == Threat::Four;
        has_start.then(|| Self { layout, board, attacker, nodes_left: VCF_NODES }.attack(None))?
    }

    /// The weakest four that is worth trying. A lone four wins only if its block is forbidden.
    #[inline(always)]
    fn least_threat(board: &Board, attacker: Side) -> Threat {
        let may_trap = attacker == Side::Second && board.frame.possible_fouls > 0;
        if may_trap { Threat::Four } else { Threat::FourAndMore }
    }

    /// The attacker's winning move and the plies to the end, if found. To keep the tree small, each
    /// four after the first must be in line with the `last` one or be at least a four-three.
    #[inline(never)]
    fn attack(&mut self, last: Option<u32>) -> Option<(u32, u32)> {
        self.layout.tier.run(
            #[inline(always)]
            || {
                let Self { layout, attacker, .. } = *self;
                let (defender, fours) = (attacker.opponent(), &mut Cells::new());
                let is_four_three = |board: &Board, cell: u16| {
                    board.shape(cell.into(), attacker).reaches(Threat::FourThree)
                };
                if self.board.is_crowded() {
                    return None;
                }
                if self.board.count(defender, Threat::Five) > 0 {
                    let cell = five_of(self.board, defender);
                    if self.board.frame.fours[attacker.index()].has(cell)
                        && !self.board.is_forbidden(layout, cell, attacker)
                    {
                        fours.push(cell as u16);
                    }
                } else {
                    let least = Self::least_threat(self.board, attacker);
                    cells_reaching(self.board, attacker, least, fours);
                    let follows = |cell: u16| {
                        last.is_none_or(|last| layout.shared_direction(last, cell.into()).is_some())
                    };
                    fours.retain(|&mut cell| is_four_three(self.board, cell) || follows(cell));
                    if let Some(place) =
                        fours.iter().position(|&cell| is_four_three(self.board, cell))
                    {
                        fours.swap(0, place);
                    }
                }
                for cell in fours.iter().map(|&cell| u32::from(cell)) {
                    self.nodes_left = self.nodes_left.checked_sub(1)?;
                    self.board.make(layout, None, cell, attacker);
                    let block = five_of(self.board, attacker);
                    let rest = if self.board.is_forbidden(layout, block, defender) {
                        Some(1)
                    } else {
                        self.board.make(layout, None, block, defender);
                        let rest = match plies_to_end(layout, self.board, attacker) {
                            Some(plies) => Some(plies).filter(|plies| plies % 2 == 1),
                            None => self.attack(Some(cell)).map(|(_, plies)| plies),
                        };
                        self.board.unmake(layout, block, defender);
                        rest
                    };
                    self.board.unmake(layout, cell, attacker);
                    if let Some(plies) = rest {
                        return Some((cell, 2 + plies));
                    }
                }
                None
            },
        )
    }
}
