use rand::RngExt;

use super::convolution::{Activations, Cells, EmptyCell, Stone, place};
use super::file::NetworkError;
use super::*;
use crate::rules::random::seeded;

const TOY: Architecture = Architecture {
    game: "toy",
    target: Target::Odds,
    width: 64,
    rows: 2,
    activation: Activation::Rectified,
    weight_bytes: 2,
    heads: 2,
    buckets: 2,
    policy_weights: 1,
    policy_form: PolicyForm::Linear,
    convolution: None,
};

/// A file put together from the format's description. Of each row and output layer, only the last two units are given.
fn sample(format: u8, shape: [u8; 4], width: usize, outputs: &[[i16; 2]]) -> Vec<u8> {
    let mut file = [b"plyline network\n", &[format, 0][..], b"toy\0\0\0\0\0\0\0\0\0\0\0"].concat();
    file.extend([2, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0]);
    file.extend(shape);
    file.resize(64, 0);
    for last_units in [[1024, -512], [1024, 256]].iter().chain(outputs) {
        file.resize(file.len() + 2 * (width - 2), 0);
        file.extend(last_units.iter().flat_map(|weight| weight.to_le_bytes()));
    }
    file.extend((-5_i16).to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn format_1() -> Vec<u8> {
    sample(1, [0; 4], 32, &[[512, 3000], [-256, 0]])
}

fn format_2() -> Vec<u8> {
    sample(2, [64, 0, 2, 0], 64, &[[512, 3000], [1024, 0], [-256, 0], [128, 0]])
}

/// The value by each output layer of the position that has both features.
///
/// Its hidden units are 2 and -0.25, and the second is rectified to 0. So an output weight of 512, or 0.5, gives log odds of 1.
fn values(network: &Network) -> [Value; 4] {
    let mut sum = Accumulator::ZERO;
    network.rows::<64, i16>().iter().for_each(|row| sum.add(row));
    [(0, 0), (0, 1), (1, 0), (1, 1)]
        .map(|(head, bucket)| network.value(TOY.output(head, bucket), &sum.rectified()))
}

#[test]
fn a_file_of_format_1_gives_the_same_values_in_a_wider_architecture_with_buckets() {
    let network = Network::read(&TOY, &format_1()).unwrap();
    assert_eq!(values(&network), [200, 200, -100, -100]);
    assert_eq!(network.policy().weight(0), -5);
    assert_eq!(network.provenance(), Provenance { generations: 7, seed: 9 });
    assert!(format_1().ends_with(&network.checksum().to_le_bytes()));
}

#[test]
fn a_file_of_format_2_gives_the_values_worked_out_by_hand_and_is_written_back_the_same() {
    let network = Network::read(&TOY, &format_2()).unwrap();
    assert_eq!(values(&network), [200, 400, -100, 50]);
    assert_eq!(network.policy().weight(0), -5);
    let weights = &mut network.weights().into_iter();
    assert_eq!(Network::of_weights(&TOY, network.provenance(), weights, None).file(), format_2());
}

#[test]
fn features_and_a_policy_that_a_file_lacks_have_no_weight_and_extra_features_are_refused() {
    let network = Network::read(&Architecture { rows: 5, ..TOY }, &format_2()).unwrap();
    assert_eq!(network.rows::<64, i16>().len(), 5);
    assert_eq!((values(&network), network.policy().weight(0)), ([200, 400, -100, 50], -5));

    let plain = Architecture { policy_weights: 0, ..TOY };
    let file = Network::blank(&plain, network.provenance()).file().to_vec();
    assert_eq!(Network::read(&TOY, &file).unwrap().policy().weight(0), 0);

    let refusal = Network::read(&Architecture { rows: 1, ..TOY }, &format_2()).err();
    assert_eq!(refusal, Some(NetworkError::OtherShape { rows: 2, width: 64, buckets: 2 }));
}

#[test]
fn a_damaged_foreign_or_newer_file_is_refused_with_the_cause() {
    for sample in [format_1(), format_2()] {
        let fault = |file: &[u8]| Network::read(&TOY, file).err();
        let changed = |at: usize| [&sample[..at], &[sample[at] ^ 4], &sample[at + 1..]].concat();
        assert_eq!(fault(&changed(0)), Some(NetworkError::Foreign));
        assert_eq!(fault(&changed(16)), Some(NetworkError::Newer(u16::from(sample[16]) + 4)));
        for at in 18..sample.len() {
            assert_eq!(fault(&changed(at)), Some(NetworkError::Damaged));
            assert_eq!(fault(&sample[..at]), Some(NetworkError::Damaged));
        }
        let other = Network::read(&Architecture { game: "go", ..TOY }, &sample).err().unwrap();
        assert_eq!(other.to_string(), r#"it is a network for "toy", not for "go""#);
    }
}

#[test]
fn a_file_is_read_only_if_its_shape_fits_the_architecture_and_its_own_length() {
    let rng = &mut seeded(1);
    for _ in 0..500 {
        let (width, buckets) = (rng.random_range(0..70), rng.random_range(0..4));
        let stored_width = usize::from(width).max(2) + rng.random_range(0..2);
        let outputs = vec![[512, 0]; 2 * usize::from(buckets)];
        let read = Network::read(&TOY, &sample(2, [width, 0, buckets, 0], stored_width, &outputs));
        let expected = match (width, buckets) {
            (1..=64, 1 | 2) if stored_width == usize::from(width) => Ok([200; 4]),
            (1..=64, 1 | 2) => Err(NetworkError::Damaged),
            _ => Err(NetworkError::OtherShape {
                rows: 2,
                width: width.into(),
                buckets: buckets.into(),
            }),
        };
        assert_eq!(read.map(|network| values(&network)), expected);
    }
}

const QUADRATIC: Architecture = Architecture {
    activation: Activation::Quadratic,
    weight_bytes: 1,
    heads: 1,
    buckets: 1,
    policy_weights: 2 * QUADRATIC_POLICY_WIDTH,
    policy_form: PolicyForm::Quadratic,
    ..TOY
};

/// A quadratic network in which only the last unit is used. Its rows give that unit 0.5 and -1,
/// and its four products have the output weights 1, 2, 4 and 8. The policy's first feature has
/// a 1 in the first half of its row, and its second has -1.5 in the same place of the second half.
fn quadratic_sample() -> Vec<u8> {
    let mut file = b"plyline network\n\x02\0toy\0\0\0\0\0\0\0\0\0\0\0".to_vec();
    file.extend([2, 1, 32, 0, 0, 0].into_iter().flat_map(u32::to_le_bytes));
    file.extend([64, 0, 1, 1, 0, 0, 0, 0]);
    let (mut rows, mut weights) = ([0_i8; 2 * 64], [0_i16; 4 * 64 + 32]);
    (rows[63], rows[127]) = (32, -64);
    for product in 0..4 {
        weights[128 + 32 * product + 31] = 1024 << product;
    }
    (weights[256 + 3], weights[256 + 16 + 8 + 3]) = (64, -96);
    file.extend(rows.map(i8::cast_unsigned));
    file.extend(weights.into_iter().flat_map(i16::to_le_bytes));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

#[test]
fn a_quadratic_file_gives_the_values_worked_out_by_hand_and_is_written_back_the_same() {
    let network = Network::read(&QUADRATIC, &quadratic_sample()).unwrap();
    let views = [&[0][..], &[0, 1], &[1], &[]].map(|rows| {
        let mut sum = quadratic::ByteSum::<64>::ZERO;
        rows.iter().for_each(|&row| sum.add(&network.rows()[row]));
        sum
    });
    // The unit is 0.5, -0.5, -1 and 0 in the four views, so its products are -1, 1.5, 0.25 and -0.5.
    let log_odds = -1.0 + 2.0 * 1.5 + 4.0 * 0.25 - 8.0 * 0.5;
    assert_eq!(network.value_of_sum(network.quadratic_sum(0, &views)) as f64, 200.0 * log_odds);
    let logits = [&[0][..], &[1], &[0, 1]].map(|it| network.policy().quadratic_logit(it));
    assert_eq!(logits, [0, 0, -384]);
    let weights = &mut network.weights().into_iter();
    let copy = Network::of_weights(&QUADRATIC, network.provenance(), weights, None);
    assert_eq!(copy.file(), quadratic_sample());
}

#[test]
fn a_rectified_network_stays_so_and_a_quadratic_one_needs_a_quadratic_architecture() {
    let rectified = Architecture { activation: Activation::Rectified, width: 32, ..QUADRATIC };
    let file = Network::blank(&rectified, Provenance { generations: 0, seed: 0 }).file().to_vec();
    let Architecture { activation, width, .. } =
        *Network::read(&QUADRATIC, &file).unwrap().architecture();
    assert_eq!((activation, width), (Activation::Rectified, 32));
    let refusal = Network::read(&rectified, &quadratic_sample()).err();
    assert_eq!(refusal, Some(NetworkError::OtherActivation));
}

const SHAPE: ConvolutionShape = ConvolutionShape { cell_features: 2, line_features: 1, heads: 2 };
const CONVOLVED: Architecture =
    Architecture { width: 32, buckets: 1, convolution: Some(SHAPE), ..TOY };

/// A file with a convolution in which only the first channel and the first hidden unit are used.
///
/// Feature 0 sends 1, feature 1 has 0.25 of its own, and the line's feature has -0.75. The hidden
/// unit is twice the greatest unit as the pool scales it, and the output is that times -1.5.
fn with_convolution() -> Vec<u8> {
    let mut file = sample(2, [32, 0, 1, 0], 32, &[[512, 3000], [-256, 0]]);
    file.truncate(file.len() - 4);
    let (mut tables, mut layers) = ([0_i8; 5 * 32], [0_i16; (4 * 32 + 2 * 3) * 32]);
    (tables[0], tables[3 * 32], tables[4 * 32]) = (32, 8, -24);
    (layers[32 * 32], layers[(4 * 32 + 1) * 32]) = (2 * 4096, -3 * 2048);
    let start = file.len();
    file.extend(tables.map(i8::cast_unsigned));
    file.extend(layers.into_iter().flat_map(i16::to_le_bytes));
    let length = (file.len() - start) as u32;
    file[60..64].copy_from_slice(&length.to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// The convolution's output for an empty cell at (9, 9) with one stone beside it.
fn output_with_stone_at(network: &Network, column: u32, row: u32) -> f32 {
    let (mut cells, activations) = (Cells::default(), &mut Activations::default());
    cells.empty.push(EmptyCell { place: place(9, 9), features: [1, 1], lines: [0; 4] });
    cells.stones.push(Stone { place: place(column, row), feature: 0 });
    let convolution = network.convolution().unwrap();
    convolution.forward(&cells, [0.0; _], activations);
    convolution.output(0, activations)
}

#[test]
fn a_file_with_a_convolution_gives_the_values_worked_out_by_hand_and_is_written_back_the_same() {
    let network = Network::read(&CONVOLVED, &with_convolution()).unwrap();
    // The stone's line totals 1 + 2 × 0.25 - 0.75, and the pool takes a quarter of that.
    assert_eq!(output_with_stone_at(&network, 12, 6), 0.75 * 0.25 * 2.0 * -1.5);
    assert_eq!(output_with_stone_at(&network, 13, 5), 0.0);
    assert_eq!(output_with_stone_at(&network, 10, 11), 0.0);
    let weights = &mut network.weights().into_iter();
    let copy =
        Network::of_weights(&CONVOLVED, network.provenance(), weights, network.convolution());
    assert_eq!(copy.file(), with_convolution());
}

#[test]
fn a_file_may_lack_the_convolution_but_may_not_have_another() {
    let network = Network::read(&CONVOLVED, &format_1()).unwrap();
    assert!(network.convolution().is_none());
    assert_eq!(network.weights().last(), Some(&-5));
    for convolution in [None, Some(ConvolutionShape { line_features: 2, ..SHAPE })] {
        let read = Network::read(&Architecture { convolution, ..CONVOLVED }, &with_convolution());
        assert_eq!(read.err(), Some(NetworkError::OtherConvolution));
    }
}

#[test]
fn the_network_of_a_relative_is_adopted_with_its_features_repeated() {
    let convolution = Some(ConvolutionShape { cell_features: 4, line_features: 2, ..SHAPE });
    let kin = Architecture { game: "kin", convolution, ..CONVOLVED };
    let adopt = |relative| Network::read_or_adopt(&kin, relative, &with_convolution());
    let network = Network::read(&kin, adopt(Some(CONVOLVED)).unwrap().file()).unwrap();
    let sent: Vec<i8> =
        network.convolution().unwrap().cells.iter().map(|row| row.sent[0]).collect();
    assert_eq!(sent, [32, 0, 32, 0]);
    assert!(adopt(None).is_err() && adopt(Some(Architecture { game: "go", ..TOY })).is_err());
}

/// Each cell's features and whether it is a stone, or `None` if the convolution does not look at it.
type Grid = [[Option<([u16; 2], bool)>; 20]; 20];

/// A cell's units, by plain arithmetic on coordinates.
fn plain_units(
    convolution: &Convolution,
    features: &Grid,
    (column, row): (usize, usize),
    cell: &EmptyCell,
) -> Channels<u8> {
    let rows = |features: [u16; 2]| features.map(|it| convolution.cells[usize::from(it)]);
    std::array::from_fn(|channel| {
        let sent = |right: isize, up: isize| {
            let column = features.get(column.checked_add_signed(right)?)?;
            let (features, is_stone) = (*column.get(row.checked_add_signed(up)?)?)?;
            let [a, b] = rows(features).map(|row| i32::from(row.sent[channel]));
            Some(if is_stone { a } else { a + b }.clamp(0, 127))
        };
        let own: i32 = rows(cell.features).iter().map(|row| i32::from(row.own[channel])).sum();
        let total = |((right, up), line): ((isize, isize), u16)| {
            let distances = [-3, -2, -1, 1, 2, 3].into_iter();
            let received: i32 = distances.filter_map(|far| sent(far * right, far * up)).sum();
            let line = i32::from(convolution.lines[usize::from(line)].0[channel]);
            (own + line + received.min(127)).clamp(0, 127)
        };
        let lines = [(0, 1), (1, 0), (1, -1), (1, 1)].into_iter().zip(cell.lines);
        lines.map(total).sum::<i32>().min(255) as u8
    })
}

#[test]
fn the_convolution_agrees_with_plain_arithmetic_up_to_the_edges_of_the_largest_board() {
    let (rng, activations) = (&mut seeded(1), &mut Activations::default());
    let shape = ConvolutionShape { cell_features: 9, line_features: 5, heads: 1 };
    let bytes: Vec<u8> = (0..shape.bytes()).map(|_| rng.random_range(-42..42_i8) as u8).collect();
    let convolution = Convolution::decode(shape, &bytes);
    // The positions share the scratch space, so that one which left a trace would be caught.
    for density in [1.0, 0.2, 0.6] {
        let (mut cells, mut features, mut squares) =
            (Cells::default(), [[None; 20]; 20], Vec::new());
        for (column, row) in (0..400).map(|index| (index / 20, index % 20)) {
            let (place, pair) =
                (place(column as u32, row as u32), [(); 2].map(|()| rng.random_range(0..9)));
            let is_stone = rng.random_bool(0.3);
            if !rng.random_bool(density) {
                continue;
            }
            features[column][row] = Some((pair, is_stone));
            if is_stone {
                cells.stones.push(Stone { place, feature: pair[0] });
            } else {
                let lines = [(); 4].map(|()| rng.random_range(0..5));
                cells.empty.push(EmptyCell { place, features: pair, lines });
                squares.push((column, row));
            }
        }
        convolution.forward(&cells, [0.0; _], activations);
        for (cell, square) in cells.empty.iter().zip(squares) {
            let units = activations.units[usize::from(cell.place)].0;
            assert_eq!(units, plain_units(&convolution, &features, square, cell), "{square:?}");
        }
    }
}
