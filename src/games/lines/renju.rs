//! Renju's forbidden moves: Black may not make an overline, a double four or a double three,
//! unless the same stone makes exactly five.

use super::Geometry;
use crate::rules::bits::Bits;

/// The cells on either side of a stone that matter in its line. The farthest only tells an
/// overline from a five.
const REACH: u32 = 5;
const CENTRE: u32 = 1 << REACH;

/// Why a move is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    Overline,
    DoubleFour,
    DoubleThree,
}

impl Foul {
    pub const fn explanation(self) -> &'static str {
        match self {
            Self::Overline => "Black may not make an overline",
            Self::DoubleFour => "Black may not make a double four",
            Self::DoubleThree => "Black may not make a double three",
        }
    }
}

/// What a black stone does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Five,
    Foul(Foul),
    Neither,
}

/// One line through a new black stone, which is at bit [`REACH`]. It ends at a white stone or at
/// the edge of the board.
#[derive(Clone, Copy)]
struct Line {
    black: u32,
    empty: u32,
}

impl Line {
    /// The number of unbroken stones, the new one included.
    fn run(self) -> u32 {
        (self.black >> REACH).trailing_ones() + (self.black << (32 - REACH)).leading_ones()
    }

    fn with(self, bit: u32) -> Self {
        Self { black: self.black | 1 << bit, empty: self.empty & !(1 << bit) }
    }

    /// The empty cells on which one more stone makes exactly five with the new one.
    fn fives(self) -> u32 {
        let cells = u64::from(self.empty).cells().filter(|&bit| self.with(bit).run() == 5);
        cells.fold(0, |set, bit| set | 1 << bit)
    }

    /// Whether the new stone is one of four in a row that make five at both ends.
    fn is_straight_four(self) -> bool {
        self.run() == 4 && self.fives().count_ones() == 2
    }

    /// A straight four counts once. Any other line has a four for each cell that makes five.
    fn fours(self) -> u32 {
        if self.is_straight_four() { 1 } else { self.fives().count_ones() }
    }

    /// The cells that turn this line into a straight four. A line that has one is a three.
    fn straight_fours(self) -> impl Iterator<Item = u32> {
        let empty = if self.black.count_ones() >= 3 && self.run() < 4 { self.empty } else { 0 };
        u64::from(empty).cells().filter(move |&bit| self.with(bit).is_straight_four())
    }
}

/// Finds the fouls in one position.
#[derive(Clone, Copy)]
pub struct Fouls<'a, B> {
    pub geometry: &'a Geometry<B>,
    pub black: B,
    pub white: B,
}

impl<B: Bits> Fouls<'_, B> {
    /// Why Black may not play on the empty `cell`, or `None` if it may.
    pub fn foul(&self, cell: u32) -> Option<Foul> {
        match self.effect(cell) {
            Effect::Foul(foul) => Some(foul),
            Effect::Five | Effect::Neither => None,
        }
    }

    /// Every cell that is forbidden to Black.
    pub fn forbidden(&self) -> B {
        // A foul needs two more black stones in each of two lines, or four in one. They must be
        // within four cells, with no white stone between.
        let open = self.geometry.board & !self.white;
        let (mut in_one_line, mut suspects) = (B::EMPTY, B::EMPTY);
        for step in self.geometry.size.steps() {
            // `more_than[n]` has the cells with more than `n` such stones in this line.
            let mut more_than = [B::EMPTY; 4];
            for shift in [B::up, B::down] {
                let mut stones = self.black;
                for _ in 0..4 {
                    stones = shift(stones, step) & open;
                    for count in (1..more_than.len()).rev() {
                        more_than[count] = more_than[count] | (more_than[count - 1] & stones);
                    }
                    more_than[0] = more_than[0] | stones;
                }
            }
            suspects = suspects | more_than[3] | (more_than[1] & in_one_line);
            in_one_line = in_one_line | more_than[1];
        }
        let mut forbidden = B::EMPTY;
        (suspects & !self.black).for_each_cell(|cell| {
            if self.foul(cell).is_some() {
                forbidden.toggle(cell);
            }
        });
        forbidden
    }

    /// The first cell on which Black may play.
    pub fn first_legal_cell(&self) -> Option<u32> {
        self.empty().cells().find(|&cell| self.foul(cell).is_none())
    }

    fn empty(&self) -> B {
        self.geometry.board & !(self.black | self.white)
    }

    fn effect(&self, cell: u32) -> Effect {
        let steps = self.geometry.size.steps();
        let lines = steps.map(|step| self.line(cell, step));
        if lines.iter().map(|line| line.black.count_ones() - 1).sum::<u32>() < 4 {
            return Effect::Neither;
        }
        if lines.iter().any(|line| line.run() == 5) {
            return Effect::Five;
        }
        if lines.iter().any(|line| line.run() > 5) {
            return Effect::Foul(Foul::Overline);
        }
        if lines.iter().map(|line| line.fours()).sum::<u32>() > 1 {
            return Effect::Foul(Foul::DoubleFour);
        }
        if lines.iter().filter(|line| line.straight_fours().next().is_some()).count() < 2 {
            return Effect::Neither;
        }
        // The rule is recursive: a three counts only if Black could make its straight four with a
        // move that is not forbidden itself, and that does not make five.
        let after = Self { black: self.black | B::cell(cell), ..*self };
        let is_real = |(line, step): &(Line, u32)| {
            let cell_at = |bit: u32| cell + bit * step - REACH * step;
            line.straight_fours().any(|bit| after.effect(cell_at(bit)) == Effect::Neither)
        };
        match lines.into_iter().zip(steps).filter(is_real).nth(1) {
            Some(_) => Effect::Foul(Foul::DoubleThree),
            None => Effect::Neither,
        }
    }

    fn line(&self, cell: u32, step: u32) -> Line {
        let mut line = Line { black: CENTRE, empty: 0 };
        for sign in [-1, 1] {
            for far in (1..=REACH as i32).map(|far| sign * far) {
                let other = cell.wrapping_add_signed(far * step as i32);
                if other >= B::CELLS || !self.geometry.board.has(other) || self.white.has(other) {
                    break;
                }
                let cells = if self.black.has(other) { &mut line.black } else { &mut line.empty };
                *cells |= 1 << REACH.wrapping_add_signed(far);
            }
        }
        line
    }
}
