//! The network's view of a position: from each corner, the patterns there and the moves in that quadrant.

use seq_macro::seq;

use super::patterns::{STARTS, VIEW_PATTERNS, VIEWS};
use super::policy;
use super::rules::{CORNERS, image};
use super::weights::{Features, UNIT};
use crate::learn::network::{Accumulator, Architecture, Network, Row, Target};
use crate::learn::training::Input;

/// A side's move count is capped at this for the whole board, and at 5 for a quadrant.
const MOST_MOVES: usize = 20;
const LOCAL_MOVES: usize = 6 * 2;

// Where the features after the patterns start: the moves and the parity of a view's quadrant, then
// the features that all views share.
const QUADRANT: usize = STARTS[VIEW_PATTERNS];
const MOVES: usize = QUADRANT + LOCAL_MOVES * LOCAL_MOVES * 2;
const EMPTIES: usize = MOVES + 2 * (MOST_MOVES + 1);
/// Enough for any 16-bit index from the last pattern's start, so that look-ups need no bounds check.
const ROWS: usize = STARTS[VIEW_PATTERNS - 1] + (1 << 16);

/// The number of empty cells is capped at this. Each head covers two such numbers of the same
/// parity.
const MOST_EMPTIES: usize = 59;

const WIDTH: usize = 32;

pub const ARCHITECTURE: Architecture = Architecture {
    game: "othello",
    target: Target::Margin,
    width: WIDTH,
    rows: ROWS,
    weight_bytes: 1,
    heads: MOST_EMPTIES / 2 + 1,
    buckets: 1,
    policy_weights: policy::WEIGHTS,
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

    /// The mover's expected final margin by `network`, in 128ths of a disc.
    #[inline(always)]
    pub fn margin_by(&self, network: &Network) -> i32 {
        let rows: &[Row<WIDTH, i8>; ROWS] =
            network.rows().first_chunk().expect("the architecture has the rows");
        let fillings = self.indices.fillings();
        // Force the array through memory: loading each element is cheaper than extracting it from a
        // vector register.
        let fillings = std::hint::black_box(&fillings);
        let (mut shared, mut pooled) = (Accumulator::ZERO, Accumulator::ZERO);
        for row in self.shared_rows() {
            shared.add(&rows[row]);
        }
        for (view, fillings) in fillings.as_chunks::<VIEW_PATTERNS>().0.iter().enumerate() {
            let mut sum = shared;
            const { assert!(VIEW_PATTERNS == 12) };
            seq!(PATTERN in 0..12 {
                sum.add(&rows[STARTS[PATTERN] + usize::from(fillings[PATTERN])]);
            });
            sum.add(&rows[self.quadrant_row(view)]);
            pooled = pooled.plus(&sum.rectified());
        }
        (network.value(self.head(), &pooled) as i32 * UNIT / 100).clamp(-63 * UNIT, 63 * UNIT)
    }

    pub fn describe(&self, input: &mut Input) {
        input.clear();
        input.output = self.head();
        for (view, fillings) in self.indices.fillings().chunks(VIEW_PATTERNS).enumerate() {
            STARTS
                .iter()
                .zip(fillings)
                .for_each(|(start, &filling)| input.add(view, start + usize::from(filling), 1));
            self.shared_rows().into_iter().for_each(|row| input.add(view, row, 1));
            input.add(view, self.quadrant_row(view), 1);
        }
    }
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
                game.features(position.discs, &Indices::of(position.discs)).describe(input);
                let expected = (input.value(&ARCHITECTURE, &network) as i32 * UNIT / 100)
                    .clamp(-63 * UNIT, 63 * UNIT);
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
