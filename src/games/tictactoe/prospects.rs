//! Each side's live segments, counted for each cell and kept up to date move by move.

use crate::games::lines::Stones;
use crate::games::lines::segments::{Segment, Segments};
use crate::rules::bits::Bits;

/// Counts of a side's live segments that lack 1, 2, 3 and 4 stones, one byte each from the high
/// end.
///
/// Segments that lack more are not counted. A cell lies in at most 80 segments, so the bytes cannot
/// overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances(u32);

impl Chances {
    #[inline(always)]
    fn unit(lacking: u32) -> u32 {
        0x0100_0000_u32.unbounded_shr(8 * lacking.wrapping_sub(1).min(4))
    }

    /// The number of segments that lack 1, 2, 3 and 4 stones.
    #[inline(always)]
    pub fn counts(self) -> [u32; 4] {
        self.0.to_be_bytes().map(u32::from)
    }
}

/// One side's live segments, kept up to date move by move.
#[derive(Clone, Copy)]
pub struct Prospects<B: Bits> {
    per_cell: B::PerCell,
    /// The number of live segments that lack 1, 2, 3 and 4 stones.
    pub totals: [i32; 4],
    /// The empty cells on which a stone completes a line.
    pub threats: B,
}

impl<B: Bits> Prospects<B> {
    #[inline(always)]
    pub fn at(&self, cell: u32) -> Chances {
        Chances(self.per_cell.as_ref()[cell as usize])
    }

    /// The cells, taken or not, of the live segments that lack two stones.
    #[inline(always)]
    pub fn threat_makers(&self) -> B {
        let chunks = self.per_cell.as_ref().as_chunks::<64>().0.iter().rev();
        chunks.fold(B::EMPTY, |cells, chunk| {
            let word = (0..).zip(chunk).fold(0, |word, (at, &chances)| {
                word | u64::from(Chances(chances).counts()[1] > 0) << at
            });
            cells.up(64) | B::from_word(word)
        })
    }

    /// Moves a segment from the count for `before` missing stones to the count for `after`; 0 means
    /// not counted.
    #[inline(always)]
    fn recount(&mut self, segment: &Segment<B>, line: u32, before: u32, after: u32) {
        let change = Chances::unit(after).wrapping_sub(Chances::unit(before));
        if change == 0 {
            return;
        }
        for place in 0..line as usize {
            let chances = &mut self.per_cell.as_mut()
                [usize::from(segment.first) + place * usize::from(segment.step)];
            *chances = chances.wrapping_add(change);
        }
        for (lacking, total) in (1..).zip(&mut self.totals) {
            *total += i32::from(lacking == after) - i32::from(lacking == before);
        }
        if after == 1 {
            self.threats = self.threats | segment.cells;
        }
    }
}

/// The prospects of the first player and the second.
pub type Outlook<B> = [Prospects<B>; 2];

impl<B: Bits> Segments<B> {
    pub fn outlook(&self, position: &Stones<B>) -> Outlook<B> {
        let prospects = |own: B, theirs: B| {
            let mut prospects =
                Prospects { per_cell: B::ZERO_PER_CELL, totals: [0; 4], threats: B::EMPTY };
            for segment in self.all.iter().filter(|segment| !(segment.cells & theirs).any()) {
                prospects.recount(segment, self.line, 0, self.line - (segment.cells & own).count());
            }
            Prospects { threats: prospects.threats & !position.taken, ..prospects }
        };
        let (first, second) = position.side().arrange(position.own, position.theirs());
        [prospects(first, second), prospects(second, first)]
    }

    /// Updates `outlook` for the mover of `before` filling `cell`.
    #[inline(always)]
    pub fn advance(&self, [first, second]: &mut Outlook<B>, before: &Stones<B>, cell: u32) {
        let (own, theirs) = before.side().arrange(first, second);
        let (mover, other) = (before.own, before.theirs());
        for segment in self.through(cell) {
            let (movers, others) =
                ((segment.cells & mover).count(), (segment.cells & other).count());
            if others == 0 {
                own.recount(segment, self.line, self.line - movers, self.line - movers - 1);
            }
            if movers == 0 {
                theirs.recount(segment, self.line, self.line - others, 0);
            }
        }
        let empty = !(before.taken | B::cell(cell));
        own.threats = own.threats & empty;
        theirs.threats = theirs.threats & empty;
    }
}

/// The dot product of `counts` and `weights`.
#[inline(always)]
pub fn weighted<T: Copy + std::ops::Mul<Output = T> + std::iter::Sum>(
    counts: [T; 4],
    weights: [T; 4],
) -> T {
    counts.into_iter().zip(weights).map(|(count, weight)| count * weight).sum()
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::games::lines::{Geometry, Size};
    use crate::rules::random::seeded;

    #[test]
    fn advancing_move_by_move_gives_what_counting_afresh_gives() {
        for line in 1..8 {
            let geometry = Geometry::<u128>::new(Size { width: 9, height: 8, line });
            let segments = Segments::new(&geometry);
            let mut cells: Vec<u32> = geometry.board.cells().collect();
            cells.shuffle(&mut seeded(line.into()));
            let (mut position, mut outlook) = (Stones::NONE, segments.outlook(&Stones::NONE));
            for cell in cells {
                segments.advance(&mut outlook, &position, cell);
                position = position.with(&geometry, u128::cell(cell));
                let fresh = segments.outlook(&position);
                for (kept, fresh) in outlook.into_iter().zip(fresh) {
                    assert_eq!(
                        (kept.per_cell, kept.totals, kept.threats),
                        (fresh.per_cell, fresh.totals, fresh.threats)
                    );
                }
                assert_eq!(
                    outlook[position.side().index()].threats,
                    geometry.completions(position.own) & !position.taken
                );
            }
        }
    }
}
