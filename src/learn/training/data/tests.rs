use rand::RngExt;

use super::format::{Item, Reader, encode_header, encode_record};
use super::*;
use crate::rules::Move;
use crate::rules::random::{Rng, seeded};

const RUN: Run = Run { seed: 9, nodes: 300, network: 0x0403_0201 };

/// The whole items of a file, and whether a partial one follows them.
fn read(file: &[u8]) -> Result<(Vec<Item>, bool), DataError> {
    let (mut reader, mut items) = (Reader::new(file, "toy", 0), Vec::new());
    while let Some(item) = reader.next_item()? {
        items.push(item);
    }
    Ok((items, reader.is_cut_short()))
}

fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()
}

fn random_game(number: u32, rng: &mut Rng) -> GameRecord {
    let random_move = |rng: &mut Rng| Move::new(rng.random_range(0..511));
    let random_ply = |rng: &mut Rng| {
        let played = random_move(rng);
        let best = if rng.random() { played } else { random_move(rng) };
        Ply { played, best, score: rng.random(), is_exact: rng.random() }
    };
    let [width, height, line, rule] = rng.random();
    GameRecord {
        number,
        board: BoardSize { width, height, line, rule },
        opening: (0..rng.random_range(0..4)).map(|_| random_move(rng)).collect(),
        plies: (0..rng.random_range(0..9)).map(|_| random_ply(rng)).collect(),
    }
}

/// Two runs of three random games each: the encoded items, and the items themselves.
fn random_file(seed: u64) -> (Vec<Vec<u8>>, Vec<Item>) {
    let (rng, mut parts, mut items) = (&mut seeded(seed), Vec::new(), Vec::new());
    for run in [RUN, Run { seed, ..RUN }] {
        parts.push(encode_header("toy", run));
        items.push(Item::Header(run));
        for number in 0..3 {
            let game = random_game(number, rng);
            parts.push(encode_record(&game));
            items.push(Item::Game(game));
        }
    }
    (parts, items)
}

#[test]
fn a_file_put_together_from_the_documented_layout_is_read_and_written_back_the_same() {
    let mut header = b"plyline games\n\0\0\x01\0toy\0\0\0\0\0\0\0\0\0\0\0".to_vec();
    header.extend([9, 0, 0, 0, 0, 0, 0, 0, 44, 1, 0, 0, 1, 2, 3, 4]);
    header.resize(60, 0);
    let record = [
        &[22, 0, 233, 255][..],       // A body of 22 bytes.
        &[5, 0, 0, 0, 15, 14, 5, 1],  // Game 5, on 15x14, for exactly five.
        &[1, 0, 44, 1],               // An opening of one move, 300.
        &[7, 0x40, 0xfe, 0xff, 8, 0], // Move 7 was played, with score -2 and best move 8.
        &[9, 0x80, 0xff, 0x7f],       // Move 9 was played, a proven win.
    ];
    let file = [with_checksum(&header), with_checksum(&record.concat())].concat();
    let game = GameRecord {
        number: 5,
        board: BoardSize { width: 15, height: 14, line: 5, rule: 1 },
        opening: vec![Move::new(300)],
        plies: vec![
            Ply { played: Move::new(7), best: Move::new(8), score: -2, is_exact: false },
            Ply { played: Move::new(9), best: Move::new(9), score: 32_767, is_exact: true },
        ],
    };
    assert_eq!([encode_header("toy", RUN), encode_record(&game)].concat(), file);
    assert_eq!(read(&file).unwrap(), (vec![Item::Header(RUN), Item::Game(game)], false));
}

#[test]
fn a_file_cut_at_any_byte_gives_exactly_the_items_before_the_cut() {
    for (parts, items) in (0..10).map(random_file) {
        for (whole, part) in parts.iter().enumerate() {
            for kept in 0..part.len() {
                let file = [&parts[..whole].concat(), &part[..kept]].concat();
                let (found, is_cut_short) = read(&file).unwrap();
                assert_eq!((&found[..], is_cut_short), (&items[..whole], kept > 0));
            }
        }
        assert_eq!(read(&parts.concat()).unwrap(), (items, false));
    }
}

#[test]
fn a_change_to_any_byte_is_an_error() {
    for seed in 0..10 {
        let (file, rng) = (random_file(seed).0.concat(), &mut seeded(seed));
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= rng.random_range(1..=255);
            assert!(read(&changed).is_err(), "seed {seed}, byte {at}");
        }
    }
}

#[test]
fn a_changed_body_is_refused_or_is_read_as_another_game() {
    let (rng, mut refused) = (&mut seeded(1), 0);
    for _ in 0..2000 {
        let game = random_game(0, rng);
        let mut body = game.encode();
        let at = rng.random_range(0..body.len());
        match rng.random() {
            true => body[at] ^= rng.random_range(1..=255),
            false => body.truncate(at),
        }
        match GameRecord::decode(&body) {
            Some(other) => assert_ne!(other, game),
            None => refused += 1,
        }
    }
    assert!(refused > 500, "{refused}");
}
