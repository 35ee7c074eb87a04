//! The network's view of a position: from each corner, the patterns there and the moves in that quadrant.

use arrayvec::ArrayVec;
use seq_macro::seq;

use super::move_patterns::{MOVE_FILLINGS, MOVE_PATTERNS, MovePatterns};
use super::patterns::{FIRST_PATTERNS, STARTS, VIEW_PATTERNS, VIEWS};
use super::policy;
use super::rules::{CORNERS, image};
use super::weights::{Features, UNIT};
use crate::learn::network::quadratic::ByteSum;
use crate::learn::network::{
    Accumulator, Activation, Architecture, Network, PolicyForm, Row, Target, WIDTH_STEP,
};
use crate::learn::training::Input;
use crate::search::alphabeta::value::Value;

/// A side's move count is capped at this for the whole board, and at 5 for a quadrant.
const MOST_MOVES: usize = 20;
const LOCAL_MOVES: usize = 6 * 2;

// Where each kind of feature starts. After the first patterns come the move counts and the parity
// of a view's quadrant, and then the features that all views share. A file of format 1 has weights
// for no others.
const QUADRANT: usize = STARTS[FIRST_PATTERNS];
const MOVES: usize = QUADRANT + LOCAL_MOVES * LOCAL_MOVES * 2;
const EMPTIES: usize = MOVES + 2 * (MOST_MOVES + 1);
const LATER_PATTERNS: usize = EMPTIES + MOST_EMPTIES + 1;
const MOVE_GROUPS: usize = first_row(VIEW_PATTERNS);
const ROWS: usize = MOVE_GROUPS + MOVE_PATTERNS * MOVE_FILLINGS;

const fn first_row(pattern: usize) -> usize {
    STARTS[pattern] + if pattern < FIRST_PATTERNS { 0 } else { LATER_PATTERNS - QUADRANT }
}

/// The number of empty cells is capped at this. Each head covers two such numbers of the same
/// parity.
const MOST_EMPTIES: usize = 59;

/// A row is one cache line.
const WIDTH: usize = 64;

pub const ARCHITECTURE: Architecture = Architecture {
    game: "othello",
    target: Target::Margin,
    width: WIDTH,
    activation: Activation::Quadratic,
    rows: ROWS,
    weight_bytes: 1,
    heads: MOST_EMPTIES / 2 + 1,
    buckets: 1,
    policy_weights: policy::FEATURES * PolicyForm::Quadratic.width(),
    policy_form: PolicyForm::Quadratic,
    convolution: None,
};

/// The network is not trained on positions with fewer empty cells, and treats them as having this many.
pub const FEWEST_EMPTIES: usize = 3;

impl Features<'_> {
    #[inline(always)]
    fn empties(&self) -> usize {
        (self.empty.count_ones() as usize).clamp(FEWEST_EMPTIES, MOST_EMPTIES)
    }

    #[inline(always)]
    fn head(&self) -> usize {
        self.empties() / 4 * 2 + self.empties() % 2
    }

    #[inline(always)]
    fn shared_rows(&self) -> [usize; 3] {
        let moves = |side: usize| {
            MOVES
                + side * (MOST_MOVES + 1)
                + (self.placements[side].count_ones() as usize).min(MOST_MOVES)
        };
        [moves(0), moves(1), EMPTIES + self.empties()]
    }

    #[inline(always)]
    fn quadrant_row(&self, view: usize) -> usize {
        const QUADRANTS: [u64; 4] = seq!(VIEW in 0..4 { [#(image(0x0f0f_0f0f, VIEWS[VIEW]),)*] });
        let local = |side: usize| {
            let moves = self.placements[side] & QUADRANTS[view];
            2 * (moves.count_ones() as usize).min(5) + usize::from(moves & CORNERS != 0)
        };
        QUADRANT
            + 2 * (LOCAL_MOVES * local(0) + local(1))
            + (self.empty & QUADRANTS[view]).count_ones() as usize % 2
    }

    /// Sums the rows of each view, starting from `zero`. `add` adds the row with this number to a sum.
    #[inline(always)]
    fn view_sums<S: Clone>(&self, zero: S, add: impl Fn(&mut S, usize)) -> [S; VIEWS.len()] {
        let (fillings, moves) =
            (self.indices.fillings(), MovePatterns::new(self.empty, self.placements));
        // Force them through memory: loading each element is cheaper than extracting it from a register.
        let (fillings, moves) = (std::hint::black_box(&fillings), std::hint::black_box(&moves));
        let mut shared = zero;
        for row in self.shared_rows() {
            add(&mut shared, row);
        }
        seq!(VIEW in 0..4 {
            [#({
                let mut sum = shared.clone();
                add_patterns(&fillings.as_chunks().0[VIEW], moves.fillings::<VIEW>(), &mut sum, &add);
                add(&mut sum, self.quadrant_row(VIEW));
                sum
            },)*]
        })
    }

    /// The mover's expected final margin by `network`, in 128ths of a disc.
    #[inline(always)]
    pub fn margin_by(&self, network: &Network) -> i32 {
        let value = match network.architecture().activation {
            Activation::Quadratic => self.quadratic_value(network),
            Activation::Rectified => self.rectified_value(network),
        };
        (value as i32 * UNIT / 100).clamp(-63 * UNIT, 63 * UNIT)
    }

    #[inline(always)]
    fn quadratic_value(&self, network: &Network) -> Value {
        let rows = rows_of::<WIDTH>(network);
        let views = self.view_sums(
            ByteSum::ZERO,
            #[inline(always)]
            |sum, row| sum.add(&rows[row.min(ROWS - 1)]),
        );
        network.value_of_sum(network.quadratic_sum(self.head() * (WIDTH / WIDTH_STEP), &views))
    }

    /// The value by a network of format 1.
    #[inline(always)]
    fn rectified_value(&self, network: &Network) -> Value {
        let rows = rows_of::<WIDTH_STEP>(network);
        let views = self.view_sums(
            Accumulator::ZERO,
            #[inline(always)]
            |sum, row| sum.add(&rows[row]),
        );
        let mut pooled = Accumulator::ZERO;
        for view in std::hint::black_box(&views) {
            pooled = pooled.plus(&view.rectified());
        }
        network.value(self.head(), &pooled)
    }

    /// Adds these features to the empty `input`.
    #[inline(always)]
    pub fn describe(&self, input: &mut Input) {
        input.output = self.head();
        let views = self.view_sums(ArrayVec::<u32, 32>::new(), |rows, row| rows.push(row as u32));
        for (view, rows) in views.iter().enumerate() {
            rows.iter().for_each(|&row| input.add(view, row as usize, 1));
        }
    }
}

/// Adds the rows of one view's patterns of discs and of moves to `sum`.
#[inline(always)]
fn add_patterns<S>(
    fillings: &[u16; VIEW_PATTERNS],
    move_fillings: [u16; MOVE_PATTERNS],
    sum: &mut S,
    add: &impl Fn(&mut S, usize),
) {
    // Unrolled, each offset is a constant in its load.
    seq!(PATTERN in 0..16 {
        add(sum, const { first_row(PATTERN) } + usize::from(fillings[PATTERN]));
    });
    for (group, filling) in move_fillings.into_iter().enumerate() {
        add(sum, MOVE_GROUPS + group * MOVE_FILLINGS + usize::from(filling));
    }
}

/// The rows as an array of a known length, which spares most look-ups a bounds check.
#[inline(always)]
fn rows_of<const UNITS: usize>(network: &Network) -> &[Row<UNITS, i8>; ROWS] {
    network.rows().first_chunk().expect("the architecture has the rows")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::kernel::Portable;
    use crate::games::othello::model::Model;
    use crate::games::othello::patterns::Indices;
    use crate::games::othello::rules::{Discs, Othello};
    use crate::rules::Game;
    use crate::rules::random::{random_move, seeded};

    #[test]
    fn the_search_sums_what_the_trainer_is_shown_however_the_board_is_turned() {
        let (game, input) = (Othello { kernel: Portable }, &mut Input::default());
        let Model::Network(built_in) = Model::built_in() else { unreachable!() };
        let network = Network::read(&ARCHITECTURE, built_in.file()).unwrap();
        assert!(!network.policy().is_blank());
        for rng in &mut [1, 2, 3, 4].map(seeded) {
            let next = |at: &_| Some(game.play(at, random_move(&game, at, rng)?));
            for position in std::iter::successors(Some(game.start()), next).take(50) {
                input.clear();
                game.features(position.discs, &Indices::of(position.discs)).describe(input);
                let expected =
                    (input.value(&network) as i32 * UNIT / 100).clamp(-63 * UNIT, 63 * UNIT);
                for turn in VIEWS {
                    let Discs { own, theirs } = position.discs;
                    let discs = Discs { own: image(own, turn), theirs: image(theirs, turn) };
                    assert_eq!(
                        game.features(discs, &Indices::of(discs)).margin_by(&network),
                        expected
                    );
                }
            }
        }
    }
}
