//! Plays the games of a run on all threads, and appends them to its file in order.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use super::data::{Appender, GameRecord};
use super::self_play::Player;
use super::{Trainer, TrainingError};
use crate::learn::network::Network;
use crate::rules::random::{derive_seed, seeded};

/// Plays with `network` until `file` holds `games` games of its run, and calls `after_game` for
/// each that is written.
///
/// A game depends only on the run and on its own number, so a resumed run writes the same file as
/// an unbroken one.
pub fn make_games(
    trainer: &dyn Trainer,
    network: &Arc<Network>,
    file: &mut Appender,
    games: u32,
    stop: &AtomicBool,
    after_game: &(dyn Fn() + Sync),
) -> Result<(), TrainingError> {
    let open = |&size| trainer.open(size, network).expect("a curriculum opens its own boards");
    let boards: Vec<_> = trainer.boards().iter().map(open).collect();
    let (run, next_number) = (file.run(), AtomicU64::new(file.games()));
    // Games that finish early wait in the map for those before them.
    let output = Mutex::new((&mut *file, BTreeMap::<u64, GameRecord>::new()));
    let play = || -> Result<(), TrainingError> {
        let mut player = Player::new(run.nodes, stop)?;
        loop {
            let number = next_number.fetch_add(1, Relaxed);
            if number >= games.into() {
                return Ok(());
            }
            let board = &boards[number as usize % boards.len()];
            let rng = &mut seeded(derive_seed(run.seed, number));
            let game = board.play(number as u32, &mut player, rng).ok_or(TrainingError::Stopped)?;
            let (file, waiting) = &mut *output.lock().expect("no thread panics");
            waiting.insert(number, game);
            while let Some(game) = waiting.remove(&file.games()) {
                file.append(&game)?;
                after_game();
            }
        }
    };
    // After an error in one thread, the others find no more games to play.
    let results =
        rayon::broadcast(|_| play().inspect_err(|_| next_number.store(games.into(), Relaxed)));
    file.sync()?;
    results.into_iter().collect()
}
