//! Games between two engines inside this process, for the learners.

use std::fmt;

use rand::seq::IndexedRandom;

use super::{Board, Engine};
use crate::rules::random::{Rng, derive_seed};
use crate::rules::{Move, Outcome, Side};
use crate::search::{Limits, Task};

/// One engine's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Results {
    pub fn half_points(self) -> u32 {
        2 * self.wins + self.draws
    }

    pub fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wins, draws, losses } = self;
        let score = 50.0 * f64::from(self.half_points()) / f64::from(self.games().max(1));
        write!(f, "{wins} wins, {draws} draws, {losses} losses: a score of {score:.1}%")
    }
}

impl Board {
    /// The position after up to `plies` random moves, none of which ends the game.
    pub(crate) fn after_random_moves(&self, plies: u32, rng: &mut Rng) -> Self {
        let mut board = self.clone();
        for _ in 0..plies {
            let mut next = board.clone();
            board.moves().choose(rng).into_iter().for_each(|&mv| next.make(mv));
            if next.outcome().is_none() {
                board = next;
            }
        }
        board
    }

    /// Finishes the game with `engines` as the first and second player, limited only by their
    /// specs.
    pub(crate) fn play_out(&mut self, engines: [&mut Engine; 2], seed: u64) -> Vec<Move> {
        let next_move = |ply| {
            let task = Task { seed: derive_seed(seed, ply), ..Task::new(Limits::default()) };
            let mv = engines[self.side().index()].choose(self, &task)?.mv;
            self.make(mv);
            Some(mv)
        };
        (0..).map_while(next_move).collect()
    }
}

/// How `engine` fares against `opponent` when each opening is played with both colours.
pub fn duel(engine: &mut Engine, opponent: &mut Engine, openings: &[Board], seed: u64) -> Results {
    let mut results = Results::default();
    let games =
        openings.iter().flat_map(|opening| [(opening, Side::First), (opening, Side::Second)]);
    for (number, (opening, side)) in (0..).zip(games) {
        let mut board = opening.clone();
        board.play_out(side.arrange(&mut *engine, opponent).into(), derive_seed(seed, number));
        *match board.outcome() {
            Some(Outcome::Win(winner)) if winner == side => &mut results.wins,
            Some(Outcome::Win(_)) => &mut results.losses,
            _ => &mut results.draws,
        } += 1;
    }
    results
}
