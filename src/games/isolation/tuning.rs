//! Tunes the weights of the evaluation by self-play on the default board.

use std::io;

use rand::seq::IteratorRandom;

use super::evaluation::{Evaluation, Model};
use super::rules::{Isolation, Knights};
use super::territory::{FEATURES, Weights};
use crate::agents::BestParts;
use crate::learn::spsa::Spsa;
use crate::platform::cpu::Tier;
use crate::rules::random::{Rng, derive_seed, seeded};
use crate::rules::{Game, Move};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::alphabeta::value;
use crate::search::alphabeta::value::Value;
use crate::search::{Budget, Limits, Task};

/// The two placements and two moves a side, all random.
const OPENING_PLIES: usize = 6;
const TABLE_BYTES: usize = 1 << 16;

/// The settings of a tuning run.
pub struct Tuning {
    /// The node limit for each move.
    pub nodes: u64,
    pub seed: u64,
}

impl Tuning {
    /// Starts from [`Weights::PLAIN`], and gives `on_step` the weights after each of the `steps`.
    pub fn run(&self, steps: u64, mut on_step: impl FnMut(&Weights)) -> io::Result<Weights> {
        let start = Weights::PLAIN.hunter.into_iter().chain(Weights::PLAIN.prey).map(f64::from);
        let spsa = Spsa { steps, nudge: 8.0, rate: 0.25, seed: self.seed };
        let contest = |[first, second]: [&[f64]; 2], rng: &mut Rng| {
            Ok(f64::from(self.pair([weights_of(first), weights_of(second)], rng)?) - 1.0)
        };
        let on_step = |numbers: &[f64]| on_step(&weights_of(numbers));
        spsa.run(start.collect(), contest, on_step).map(|numbers| weights_of(&numbers))
    }

    /// The number of games that `weights` win against [`Weights::PLAIN`], in `pairs` game pairs
    /// from openings that the run did not use.
    pub fn against_plain(&self, weights: Weights, pairs: u32) -> io::Result<u32> {
        let rng = |pair: u32| seeded(derive_seed(!self.seed, pair.into()));
        let pair = |number| self.pair([weights, Weights::PLAIN], &mut rng(number));
        (0..pairs).map(pair).sum()
    }

    /// The first player's wins when one random opening is played with both colours.
    fn pair(&self, weights: [Weights; 2], rng: &mut Rng) -> io::Result<u32> {
        let game = Isolation::new(11, 9, Tier::chosen());
        let opening = (0..OPENING_PLIES).fold(game.start(), |position, _| {
            game.moves(&position).choose(rng).map_or(position, |mv| game.play(&position, mv))
        });
        let players = weights.map(|weights| Evaluation::new(&game, Model::Linear(weights)));
        let mut table = TranspositionTable::new(TABLE_BYTES)?;
        let mut winner = |mut mover: usize| {
            let mut position = opening;
            while game.outcome(&position).is_none() {
                table.forget();
                let (mv, value) = self.search(&game, &players[mover], &table, &position);
                if value::is_win(value) {
                    return mover;
                }
                (position, mover) = (game.play(&position, mv), 1 - mover);
            }
            1 - mover
        };
        Ok(u32::from(winner(0) == 0) + u32::from(winner(1) == 0))
    }

    fn search(
        &self,
        game: &Isolation,
        player: &Evaluation,
        table: &TranspositionTable,
        position: &Knights,
    ) -> (Move, Value) {
        let task = Task::new(Limits { nodes: Some(self.nodes), ..Limits::default() });
        let budget = &mut Budget::new(&task, game.remaining(position));
        let mut search = Deepening::new(game, player, table, Isolation::STYLE, position, &task);
        while !search.is_finished() && search.deepen(budget).is_ok() {}
        (search.best_move(), search.best_value())
    }
}

fn weights_of(numbers: &[f64]) -> Weights {
    let from = |first: usize| std::array::from_fn(|at| numbers[first + at].round() as i32);
    Weights { hunter: from(0), prey: from(FEATURES) }
}
