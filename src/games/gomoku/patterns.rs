//! What a stone on an empty cell would make: in one line, and in its four lines together.

use std::sync::LazyLock;

use crate::games::lines::Rule;
use crate::rules::Side;

/// The number of cells on either side of a stone that affect its pattern. The farthest only
/// distinguishes an overline from a five.
pub const REACH: u32 = 5;
const WINDOW: usize = 2 * REACH as usize + 1;
const CENTRE: u32 = 1 << REACH;

/// The pattern that a new stone makes in one line. One more stone turns a pattern into the next of
/// its kind, such as an open two into an open three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    /// No five fits.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    /// Open twos, by the number of ways to make an open three: one or two, three (`WideTwo`), or
    /// more (`WidestTwo`).
    OpenTwo,
    WideTwo,
    WidestTwo,
    ClosedThree,
    /// Open threes, by the number of ways to make an open four: one, or more (`WideThree`).
    OpenThree,
    WideThree,
    /// One cell makes five.
    ClosedFour,
    /// Two cells make five, so it cannot be stopped.
    OpenFour,
    Five,
    /// Only for Black in renju: two cells make five, but the stones are not a straight four.
    DoubleFour,
    /// Only for Black in renju.
    Overline,
}

/// The number of patterns that shapes are made of. In a shape, renju's fouls count as pairs of
/// fours.
pub const PATTERNS: usize = Pattern::Five as usize + 1;

/// How forcing a stone is, taking its four lines together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    /// An open three at most.
    Slight,
    DoubleThree,
    Four,
    /// A four, and a closed three from which another can follow.
    FourAndMore,
    FourThree,
    /// An open four, or two fours.
    OpenFour,
    Five,
}

/// The patterns of a cell's four lines for one side, in four bits each.
pub type Lines = u16;

/// The unordered patterns of a cell's four lines. Its number is 0 if none is stronger than
/// [`Pattern::OpenOne`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape(u16);

/// The number of multisets of four patterns.
pub const SHAPES: usize = PATTERNS * (PATTERNS + 1) * (PATTERNS + 2) * (PATTERNS + 3) / 24;
/// The bits of a shape, from the low end: its number, this flag, and its threat.
const MAY_BE_FOUL: u16 = 1 << 11;
const THREAT_SHIFT: u32 = 12;

impl Shape {
    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0 % MAY_BE_FOUL)
    }

    /// The strongest of its patterns, as a number.
    pub fn strongest(self) -> u8 {
        SHAPE_PATTERNS[self.number()][0]
    }

    /// Whether renju may forbid the move. Only the rules can tell, since a three may be false. The
    /// threat of such a shape is [`Threat::Four`] at most.
    #[inline(always)]
    pub fn may_be_foul(self) -> bool {
        self.0 & MAY_BE_FOUL != 0
    }

    /// Whether the two shapes differ in more than their numbers.
    #[inline(always)]
    pub fn differs_in_threat(self, other: Self) -> bool {
        self.0 ^ other.0 >= MAY_BE_FOUL
    }

    /// The [`Threat`], as a number.
    #[inline(always)]
    pub fn threat(self) -> usize {
        usize::from(self.0 >> THREAT_SHIFT) % 8
    }

    #[inline(always)]
    pub fn reaches(self, threat: Threat) -> bool {
        self.0 >= (threat as u16) << THREAT_SHIFT
    }
}

/// Each shape's patterns, strongest first, in the order of their numbers.
pub static SHAPE_PATTERNS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| multisets(Pattern::Five));

/// Every choice of four patterns up to `strongest`, in ascending order.
fn multisets(strongest: Pattern) -> Vec<[u8; 4]> {
    let mut shapes = Vec::new();
    for first in 0..=strongest as u8 {
        for second in 0..=first {
            shapes.extend(
                (0..=second)
                    .flat_map(|third| (0..=third).map(move |last| [first, second, third, last])),
            );
        }
    }
    shapes
}

pub fn threat_of([first, second, ..]: [u8; 4]) -> Threat {
    let is = |pattern: u8, least: Pattern| pattern >= least as u8;
    match () {
        () if is(first, Pattern::Five) => Threat::Five,
        () if is(first, Pattern::OpenFour) || is(second, Pattern::ClosedFour) => Threat::OpenFour,
        () if is(first, Pattern::ClosedFour) && is(second, Pattern::OpenThree) => Threat::FourThree,
        () if is(first, Pattern::ClosedFour) && is(second, Pattern::ClosedThree) => {
            Threat::FourAndMore
        }
        () if is(first, Pattern::ClosedFour) => Threat::Four,
        () if is(second, Pattern::OpenThree) => Threat::DoubleThree,
        () => Threat::Slight,
    }
}

/// The number of factors that the shapes have between them.
pub const SHAPE_FACTORS: usize = (4 + PATTERNS) * PATTERNS;

/// The factors (shared virtual weights) of the shape with this number. It shares weights with
/// shapes that have the same pattern in a given slot, or the same threat.
pub fn factors(shape: usize) -> [usize; 5] {
    let patterns = SHAPE_PATTERNS[shape];
    let [first, second, third, last] = patterns.map(usize::from);
    [
        first,
        PATTERNS + third,
        2 * PATTERNS + last,
        3 * PATTERNS + threat_of(patterns) as usize,
        (4 + first) * PATTERNS + second,
    ]
}

/// The shape of these patterns, which are sorted with the strongest first.
fn shape_of(patterns: [u8; 4], is_restricted: bool) -> Shape {
    use Pattern::*;
    let count = |kinds: &[Pattern]| {
        patterns.iter().filter(|&&it| kinds.iter().any(|&kind| kind as u8 == it)).count()
    };
    let numbered = |patterns: [u8; 4], threat: Threat| {
        let number = SHAPE_PATTERNS.binary_search(&patterns).expect("every shape is listed");
        number as u16 | (threat as u16) << THREAT_SHIFT
    };
    let pair_of = |pattern: Pattern| [pattern as u8, pattern as u8, 0, 0];
    let fours = count(&[ClosedFour, OpenFour]) + 2 * count(&[DoubleFour]);
    let foul = |patterns| {
        numbered(patterns, if fours > 0 { Threat::Four } else { Threat::Slight }) | MAY_BE_FOUL
    };
    Shape(if patterns[0] <= OpenOne as u8 {
        0
    } else if !is_restricted {
        numbered(patterns, threat_of(patterns))
    } else if count(&[Five]) > 0 {
        numbered([Five as u8, 0, 0, 0], Threat::Five)
    } else if count(&[Overline]) > 0 {
        foul(pair_of(OpenFour))
    } else if fours > 1 {
        foul(pair_of(ClosedFour))
    } else if count(&[OpenThree, WideThree]) > 1 {
        foul(patterns)
    } else {
        numbered(patterns, threat_of(patterns))
    })
}

/// The look-up tables of one side under one rule.
pub struct PatternTables {
    /// Converts a window's bit mask to the ternary number with the same digits.
    ternary: [u16; 1 << WINDOW],
    /// Indexed by the side's stones plus twice the blocked cells, both as ternary numbers.
    patterns: Box<[Pattern; 1 << 16]>,
    shapes: Box<[Shape; 1 << 16]>,
}

impl PatternTables {
    pub fn of(rule: Rule, side: Side) -> &'static Self {
        static FREESTYLE: LazyLock<PatternTables> =
            LazyLock::new(|| PatternTables::new(false, false));
        static EXACT: LazyLock<PatternTables> = LazyLock::new(|| PatternTables::new(true, false));
        static RESTRICTED: LazyLock<PatternTables> =
            LazyLock::new(|| PatternTables::new(true, true));
        match (rule.is_exact_for(side), rule.restricts(side)) {
            (_, true) => &RESTRICTED,
            (true, _) => &EXACT,
            _ => &FREESTYLE,
        }
    }

    fn new(exact: bool, is_restricted: bool) -> Self {
        let window: u32 = if exact { 0b111_1101_1111 } else { 0b011_1101_1110 };
        let ternary = std::array::from_fn(|cells| {
            let bits = (0..WINDOW).filter(|bit| window >> bit & 1 != 0);
            bits.fold(0, |number, bit| 3 * number + (cells >> bit & 1) as u16)
        });
        let mut tables = Self {
            ternary,
            patterns: Box::new([Pattern::Dead; _]),
            shapes: Box::new([Shape(0); _]),
        };
        // Start with the most stones, since a pattern is defined by the patterns with one more
        // stone.
        for own in subsets(window) {
            for blocked in subsets(window & !own) {
                let key = tables.key(own, blocked);
                tables.patterns[key] = tables.classify(own | CENTRE, blocked, exact, is_restricted);
            }
        }
        for patterns in multisets(if is_restricted { Pattern::Overline } else { Pattern::Five }) {
            let shape = shape_of(patterns, is_restricted);
            // Each of the 24 orders.
            let mut order = patterns.map(usize::from);
            for turn in 1..=24 {
                tables.shapes[order[0] | order[1] << 4 | order[2] << 8 | order[3] << 12] = shape;
                order.rotate_left(1);
                if turn % 4 == 0 {
                    order[1..].rotate_left(1);
                }
                if turn % 12 == 0 {
                    order.swap(2, 3);
                }
            }
        }
        tables
    }

    fn classify(&self, own: u32, blocked: u32, exact: bool, is_restricted: bool) -> Pattern {
        let run = (own >> REACH).trailing_ones() + (own << (32 - REACH)).leading_ones();
        if is_restricted && run > 5 {
            return Pattern::Overline;
        }
        // The empty cells of the fives that can still be made through the centre.
        let mut useful = 0;
        for five in (1..=REACH).map(|first| 0b11111 << first) {
            let borders = (five << 1 | five >> 1) & !five;
            if five & blocked == 0 && !(exact && borders & own != 0) {
                if five & !own == 0 {
                    return Pattern::Five;
                }
                useful |= five & !own;
            }
        }
        let mut ways = [0; Pattern::Overline as usize + 1];
        for cell in (0..WINDOW).map(|bit| 1 << bit).filter(|cell| useful & cell != 0) {
            ways[self.pattern(own | cell, blocked) as usize] += 1;
        }
        let to = |least: Pattern| ways[least as usize..PATTERNS].iter().sum::<u32>();
        [
            (to(Pattern::Five) > 1 && is_restricted && run < 4, Pattern::DoubleFour),
            (to(Pattern::Five) > 1, Pattern::OpenFour),
            (to(Pattern::Five) > 0, Pattern::ClosedFour),
            (to(Pattern::OpenFour) > 1, Pattern::WideThree),
            (to(Pattern::OpenFour) > 0, Pattern::OpenThree),
            (to(Pattern::ClosedFour) > 0, Pattern::ClosedThree),
            (to(Pattern::OpenThree) > 3, Pattern::WidestTwo),
            (to(Pattern::OpenThree) > 2, Pattern::WideTwo),
            (to(Pattern::OpenThree) > 0, Pattern::OpenTwo),
            (to(Pattern::ClosedThree) > 0, Pattern::ClosedTwo),
            (to(Pattern::OpenTwo) > 0, Pattern::OpenOne),
            (useful != 0, Pattern::ClosedOne),
        ]
        .into_iter()
        .find(|&(holds, _)| holds)
        .map_or(Pattern::Dead, |(_, pattern)| pattern)
    }

    #[inline(always)]
    fn key(&self, own: u32, blocked: u32) -> usize {
        let digits = |cells: u32| self.ternary[cells as usize % self.ternary.len()];
        digits(own).wrapping_add(digits(blocked).wrapping_mul(2)).into()
    }

    /// The pattern of a stone at bit [`REACH`] of a line with these cells. Bits past the window are ignored.
    #[inline(always)]
    pub fn pattern(&self, own: u32, blocked: u32) -> Pattern {
        self.patterns[self.key(own, blocked)]
    }

    #[inline(always)]
    pub fn shape(&self, lines: Lines) -> Shape {
        self.shapes[usize::from(lines)]
    }
}

/// Every subset of `set`, each before its own subsets.
fn subsets(set: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_the_names_that_players_give_them() {
        use Pattern::*;
        // Each case has a line, with a star for the new stone, then its pattern in freestyle and
        // under exact five.
        let lines = [
            (".xxxx*.....", Five, Five),
            ("xxxxx*.....", Five, Dead),
            ("..xxx*x....", Five, Five),
            ("..xxx*.....", OpenFour, OpenFour),
            ("..xxx*.x...", OpenFour, ClosedFour),
            ("..x.x*x.x..", OpenFour, OpenFour),
            (".oxxx*.....", ClosedFour, ClosedFour),
            (".oxxx*o....", Dead, Dead),
            ("...xx*.....", WideThree, WideThree),
            ("..xx.*.....", OpenThree, OpenThree),
            (".o.xx*.o...", ClosedThree, ClosedThree),
            ("....x*.....", WidestTwo, WidestTwo),
            ("...x.*.....", WideTwo, WideTwo),
            ("..x..*.....", OpenTwo, OpenTwo),
            ("...ox*.....", ClosedTwo, ClosedTwo),
            (".....*.....", OpenOne, OpenOne),
            ("....o*.....", ClosedOne, ClosedOne),
        ];
        for (line, freestyle, exact) in lines {
            let cells =
                |symbol| line.chars().fold(0, |bits, it| bits << 1 | u32::from(it == symbol));
            let found = [Rule::Freestyle, Rule::Exact]
                .map(|rule| PatternTables::of(rule, Side::First).pattern(cells('x'), cells('o')));
            assert_eq!(found, [freestyle, exact], "{line}");
        }
    }

    #[test]
    fn a_shape_is_its_patterns_in_any_order() {
        let tables = PatternTables::of(Rule::Freestyle, Side::First);
        for lines in 0..=Lines::MAX {
            let mut patterns = [0, 4, 8, 12].map(|shift| (lines >> shift & 15) as u8);
            patterns.sort_by(|a, b| b.cmp(a));
            if (Pattern::ClosedTwo as u8..PATTERNS as u8).contains(&patterns[0]) {
                assert_eq!(SHAPE_PATTERNS[tables.shape(lines).number()], patterns);
            }
        }
        assert_eq!(SHAPE_PATTERNS.len(), SHAPES);
    }
}
