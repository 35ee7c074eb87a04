//! Randomly corrupted model files.

use std::fmt::Debug;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::games::lines::runs::RunWeights;
use crate::games::quarto::PlacementValues;
use crate::games::tictactoe::LineWeights;
use crate::learn::model::{Model, decode};
use crate::rules::random::seeded;

fn spoil<M: Model + PartialEq + Debug>(sample: &[u8]) {
    let (model, mut rng, mut refused) = (decode::<M>(sample).unwrap(), seeded(1), 0);
    for _ in 0..400 {
        let mut file = sample.to_vec();
        let at = rng.random_range(0..file.len() - 1);
        let new =
            b"0123456789e-.,:\"\\{}[] \n\xff".sample(&mut rng, 2).take(rng.random_range(0..3));
        file.splice(at..at + rng.random_range(0..3), new.copied());
        match decode::<M>(&file) {
            Ok(read) => assert!(read == model, "{}", String::from_utf8_lossy(&file)),
            Err(error) => refused += u32::from(error.to_string().starts_with("it ")),
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_spoilt_file_gives_the_same_model_or_none() {
    spoil::<LineWeights>(include_bytes!("../../../tests/engine/data/models/lms-format-1.json"));
    spoil::<RunWeights>(include_bytes!(
        "../../../tests/engine/data/models/connect-ga-format-1.json"
    ));
    spoil::<PlacementValues>(include_bytes!(
        "../../../tests/engine/data/models/quarto-rl-format-1.json"
    ));
}
