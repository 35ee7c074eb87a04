use rand::RngExt;

use super::file::NetworkError;
use super::*;
use crate::rules::random::seeded;

const TOY: Architecture = Architecture {
    game: "toy",
    target: Target::Odds,
    width: 64,
    rows: 2,
    weight_bytes: 2,
    heads: 2,
    buckets: 2,
    policy_weights: 1,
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
    let weights = &mut network.weights(&TOY).into_iter();
    assert_eq!(Network::of_weights(&TOY, network.provenance(), weights).file(), format_2());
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
            _ => Err(NetworkError::OtherShape { width: width.into(), buckets: buckets.into() }),
        };
        assert_eq!(read.map(|network| values(&network)), expected);
    }
}
