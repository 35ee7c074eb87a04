//! What the network sees of an Isolation position: counts of cells in and round each knight's territory.

use super::colours::{Halves, Spot, linked, spread};
use super::room::{ROOM_COUNTS, Surroundings, room};
use super::territory::{Claim, claims};
use crate::learn::network::{Accumulator, Activation, Architecture, Network, PolicyForm, Target};
use crate::learn::training::Input;
use crate::search::alphabeta::value::Value;

/// The number of count features for each knight.
const OWN_COUNTS: usize = 22;
/// The number of count features for the two knights together.
const SHARED_COUNTS: usize = 4;
const COUNTS: usize = 2 * OWN_COUNTS + SHARED_COUNTS;

// Where the one-hot features for each knight's number of moves start. The one-hot groups follow the
// counts, and each has one active feature per knight, or one in all.
const TARGETS: usize = COUNTS;
const EDGES: usize = TARGETS + 2 * 9;
const OFFSETS: usize = EDGES + 2 * 16;
/// The size of one set of weight rows. The first set is used when the mover is the hunter, and the
/// second when it is the prey.
const BLOCK_ROWS: usize = OFFSETS + 7 * 7;
/// Where the two sets of rows for the counts of [`room`] start. A network's file may lack them.
const ROOM: usize = 2 * BLOCK_ROWS;

const WIDTH: usize = 64;

pub const ARCHITECTURE: Architecture = Architecture {
    game: "isolation",
    target: Target::Odds,
    width: WIDTH,
    rows: ROOM + 2 * 2 * ROOM_COUNTS,
    activation: Activation::Rectified,
    weight_bytes: 2,
    heads: 2 * PHASES,
    buckets: 1,
    policy_weights: 0,
    policy_form: PolicyForm::Linear,
    convolution: None,
};

/// The number of game phases, each with its own heads. The phase is the number of cells that a
/// knight can still reach, divided by 12.
const PHASES: usize = 8;

/// Where a knight stands.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub column: u8,
    pub row: u8,
    /// Its distances from the nearer side and the nearer end, up to 3 each, as one number below 16.
    pub edges: u8,
}

pub struct Description {
    block: usize,
    head: usize,
    counts: [i16; COUNTS],
    room: [[i16; ROOM_COUNTS]; 2],
    /// The active one-hot features.
    flags: [usize; 5],
    /// Whether the knights can never get in each other's way.
    pub is_separated: bool,
}

impl Description {
    /// The counts in two groups, each with the row of its first count.
    #[inline(always)]
    fn counts(&self) -> [(usize, &[i16]); 2] {
        let room = self.room.as_flattened();
        [(self.block * BLOCK_ROWS, &self.counts), (ROOM + self.block * room.len(), room)]
    }

    /// The mover's advantage.
    #[inline(always)]
    pub fn evaluate(&self, network: &Network) -> Value {
        let (rows, mut sum) = (network.rows::<WIDTH, i16>(), Accumulator::ZERO);
        for (first, counts) in self.counts() {
            for (row, &count) in rows[first..].iter().zip(counts) {
                // Without a barrier, the compiler vectorises across the rows, which is three times as slow.
                std::hint::black_box(());
                sum.add_times(row, count);
            }
        }
        for flag in self.flags {
            sum.add(&rows[self.block * BLOCK_ROWS + flag]);
        }
        network.value(self.head, &sum.rectified())
    }

    /// Adds these features to the empty `input`.
    #[inline(always)]
    pub fn add_to(&self, input: &mut Input) {
        input.output = self.head;
        for (first, counts) in self.counts() {
            (first..).zip(counts).for_each(|(row, &count)| input.add(0, row, count as u16));
        }
        self.flags.iter().for_each(|flag| input.add(0, self.block * BLOCK_ROWS + flag, 1));
    }
}

/// The features of a position in which both knights are placed. The mover's knight comes first.
#[inline(always)]
pub fn describe(open: Halves, knights: [Spot; 2], locations: [Location; 2]) -> Description {
    let bits = [knights[0].bit(), knights[1].bit()];
    // With constant colours, every shift and index below is a constant.
    match [knights[0].colour(), knights[1].colour()] {
        [0, 0] => describe_on(open, bits, [0, 0], locations),
        [0, _] => describe_on(open, bits, [0, 1], locations),
        [_, 0] => describe_on(open, bits, [1, 0], locations),
        [_, _] => describe_on(open, bits, [1, 1], locations),
    }
}

#[inline(always)]
fn describe_on(
    open: Halves,
    knights: [u64; 2],
    colours: [usize; 2],
    locations: [Location; 2],
) -> Description {
    let claims = claims(open, knights, colours);
    let links: [[u64; 5]; 2] = [linked(open[1], 1), linked(open[0], 0)];
    let (own, own_counts) = knight_features(open, &links, &claims[0], knights[0], colours[0]);
    let (theirs, their_counts) = knight_features(open, &links, &claims[1], knights[1], colours[1]);
    let is_hunter = colours[0] == colours[1];
    let (beside, beside_theirs) = (beside(claims[0].cells), beside(claims[1].cells));
    let border = (beside[0] & claims[1].cells[0]).count_ones()
        + (beside[1] & claims[1].cells[1]).count_ones();
    let contested = if is_hunter {
        [
            own.targets & theirs.targets,
            own.in_two & theirs.in_two,
            own.targets & theirs.targets & links[1 - colours[0]][2],
        ]
    } else {
        [
            own.targets & theirs.in_two,
            own.in_two & theirs.targets,
            own.targets & theirs.in_two & links[1 - colours[0]][2],
        ]
    };

    let mut counts = [0; COUNTS];
    counts[..OWN_COUNTS].copy_from_slice(&own_counts);
    counts[OWN_COUNTS..2 * OWN_COUNTS].copy_from_slice(&their_counts);
    counts[2 * OWN_COUNTS..].copy_from_slice(&[
        border as i16,
        count(contested[0]),
        count(contested[1]),
        count(contested[2]),
    ]);
    let apart = |a: u8, b: u8| usize::from(a.abs_diff(b).min(6));
    let (across, along) = (
        apart(locations[0].column, locations[1].column),
        apart(locations[0].row, locations[1].row),
    );
    let reachable = (own_counts[0] + own_counts[1] + their_counts[0] + their_counts[1]) as usize;
    Description {
        block: usize::from(!is_hunter),
        head: PHASES * usize::from(!is_hunter) + (reachable / 12).min(PHASES - 1),
        counts,
        room: [
            room(open, &links, &claims[0], beside_theirs, &own),
            room(open, &links, &claims[1], beside, &theirs),
        ],
        flags: [
            TARGETS + own.targets.count_ones() as usize,
            TARGETS + 9 + theirs.targets.count_ones() as usize,
            EDGES + usize::from(locations[0].edges),
            EDGES + 16 + usize::from(locations[1].edges),
            OFFSETS + 7 * across.max(along) + across.min(along),
        ],
        is_separated: border == 0 && theirs.targets & claims[0].cells[1 - colours[1]] == 0,
    }
}

#[inline(always)]
fn count(cells: u64) -> i16 {
    cells.count_ones() as i16
}

/// The cells that are one move from any of `cells`.
#[inline(always)]
fn beside(cells: Halves) -> Halves {
    [spread(cells[1], 1), spread(cells[0], 0)]
}

/// `links` has, for each colour, the cells that are one move from at least 1, 2, ... 5 open cells.
#[inline(always)]
fn knight_features(
    open: Halves,
    links: &[[u64; 5]; 2],
    claim: &Claim,
    knight: u64,
    colour: usize,
) -> (Surroundings, [i16; OWN_COUNTS]) {
    let targets = spread(knight, colour) & open[1 - colour];
    let [in_two, in_two_twice] = linked(targets, 1 - colour);
    let in_two = in_two & open[colour];
    let cells = claim.cells;
    let own_links: [[u64; 4]; 2] = [linked(cells[1], 1), linked(cells[0], 0)];
    let among = |even: u64, odd: u64| count(cells[0] & even) + count(cells[1] & odd);
    let (near, far) = (&links[1 - colour], &links[colour]);
    let counts = [
        count(cells[1 - colour]),
        count(cells[colour]),
        count(claim.rings[1]),
        count(claim.rings[2]),
        among(links[0][1], links[1][1]),
        among(links[0][2], links[1][2]),
        among(links[0][3], links[1][3]),
        among(links[0][4], links[1][4]),
        among(own_links[0][1], own_links[1][1]),
        among(own_links[0][2], own_links[1][2]),
        among(own_links[0][3], own_links[1][3]),
        count(targets & near[0]),
        count(targets & near[1]),
        count(targets & near[2]),
        count(targets & near[3]),
        count(targets & near[4]),
        count(in_two),
        count(in_two & in_two_twice),
        count(in_two & far[1]),
        count(in_two & far[2]),
        count(in_two & far[3]),
        count(in_two & far[4]),
    ];
    (Surroundings { colour, targets, in_two }, counts)
}
