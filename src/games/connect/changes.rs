//! What a stone changes in the accumulator for each segment through its cell, worked out in advance.
//!
//! Adding one row of differences is faster than taking out the segment's old row and adding
//! its new one.

use std::collections::HashMap;

use super::features::{COUNTS, Contents, Features, SEGMENT_KINDS, WIDTH};
use crate::learn::network::{Row, Weight};
use crate::rules::Side;

/// Keeps a row within as few cache lines as possible.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct AlignedRow(Row<WIDTH>);

pub struct Changes {
    /// For each side and parity of row, and by a segment's counts: twice the place in `rows` where
    /// the change starts, plus one if the stone makes a threat.
    entries: Vec<[u16; COUNTS]>,
    /// Each distinct change has a row for every kind of segment. The first change is none at all.
    rows: Vec<AlignedRow>,
}

/// What a stone does to one segment.
pub struct Change<'a> {
    pub row: &'a Row<WIDTH>,
    /// Whether the segment is now one stone short of a line.
    pub is_threat: bool,
}

impl Changes {
    /// The changes for lines of `line` stones, given the `weights` of the board's block.
    pub fn new(features: &Features, line: u32, weights: &[Row<WIDTH>]) -> Self {
        let mut entries = bytemuck::zeroed_vec::<[u16; COUNTS]>(4);
        let (mut rows, mut places) = (vec![AlignedRow([0; _]); SEGMENT_KINDS], HashMap::new());
        let live = (0..line).flat_map(|stones| [[stones, 0], [0, stones]]);
        for stones in live {
            for (side, parity) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let mut new_stones = stones;
                new_stones[side] += 1;
                let is_threat = new_stones[side] + 1 == line && new_stones[1 - side] == 0;
                for odd in parity..=line - stones[0] - stones[1] {
                    let old_and_new = |kind| {
                        [(stones, odd), (new_stones, odd - parity)]
                            .map(|(stones, odd)| Contents::new(kind, stones, odd))
                            .map(|contents| features.of_segment(contents))
                    };
                    let place = *places.entry(old_and_new(0)).or_insert_with(|| {
                        let changed = (0..SEGMENT_KINDS).map(old_and_new);
                        rows.extend(
                            changed.map(|[old, new]| difference(&weights[old], &weights[new])),
                        );
                        rows.len() - SEGMENT_KINDS
                    });
                    entries[2 * side + parity as usize][Contents::new(0, stones, odd).counts()] =
                        2 * place as u16 + u16::from(is_threat);
                }
            }
        }
        Self { entries, rows }
    }

    /// A function that gives the change to a segment from a stone of `side`.
    #[inline(always)]
    pub fn of_stone<'a>(
        &'a self,
        side: Side,
        is_first_players_row: bool,
    ) -> impl Fn(Contents) -> Change<'a> {
        let entries = &self.entries[2 * side.index() + usize::from(is_first_players_row)];
        let rows = &self.rows[..];
        #[inline(always)]
        move |segment| {
            let entry = usize::from(entries[segment.counts()]);
            Change { row: &rows[entry / 2 + segment.kind()].0, is_threat: entry % 2 == 1 }
        }
    }
}

fn difference(old: &Row<WIDTH>, new: &Row<WIDTH>) -> AlignedRow {
    AlignedRow(std::array::from_fn(|unit| new[unit].get().wrapping_sub(old[unit].get()).to_le()))
}
