//! Learns a linear evaluation by the least-mean-squares rule.
//!
//! It evaluates positions in which the learner has just moved. The training target is the game's
//! result if the game ends before the learner moves again, and otherwise the value after that next
//! move.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::rules::random::{Rng, random_move, seeded};
use crate::rules::{Game, Move, Notation, Outcome, Side};

const WIN: f64 = 100.0;

/// What the learner sees of a position.
pub trait Features<G: Game, const N: usize> {
    fn features(&self, position: &G::Position, learner: Side) -> [f64; N];
}

#[inline(always)]
pub fn value<const N: usize>(weights: &[f64; N], features: &[f64; N]) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// The source of a training game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experience {
    /// One of the course's records, as it was played.
    Teacher,
    /// The learner plays both sides from the start.
    SelfPlay,
    /// Self-play from a random legal position.
    RandomPositions,
    /// Self-play that starts with a move not tried in the previous game.
    UntriedMoves,
    /// The learner plays against random moves.
    RandomOpponent,
    /// Self-play from a position in one of the course's records.
    ExpertPositions,
}

/// A recorded game. Its fen is plain and its moves are legal.
#[derive(Clone, Debug)]
pub struct Lesson {
    pub fen: Option<String>,
    pub moves: Vec<Move>,
}

/// What to learn from, and how fast.
#[derive(Clone, Debug)]
pub struct Course {
    /// The sources are used in rotation, one game from each.
    pub sources: Vec<Experience>,
    pub records: Vec<Lesson>,
    pub games: u64,
    /// The learning rate in the first game. It falls linearly to 0, so that the weights settle.
    pub rate: f64,
    pub seed: u64,
}

/// The positions of a game, in order. Never empty.
type Trace<G> = Vec<<G as Game>::Position>;

pub struct Learner<'a, G: Game, F, const N: usize> {
    game: &'a G,
    features: F,
    course: &'a Course,
    weights: [f64; N],
    rng: Rng,
}

impl<'a, G: Notation, F: Features<G, N>, const N: usize> Learner<'a, G, F, N> {
    pub fn new(game: &'a G, features: F, course: &'a Course) -> Self {
        Self { game, features, course, weights: [0.0; N], rng: seeded(course.seed) }
    }

    /// Learns from every game of the course, and returns the weights.
    pub fn run(mut self, mut on_game: impl FnMut([f64; N])) -> [f64; N] {
        let Course { ref sources, games, rate, .. } = *self.course;
        let mut trace = vec![self.game.start()];
        for (number, &source) in (0..games).zip(sources.iter().cycle()) {
            trace = self.experience(source, &trace);
            self.learn(&trace, rate * (1.0 - number as f64 / games as f64));
            on_game(self.weights);
        }
        self.weights
    }

    /// A game from `source`; `last` is the previous game.
    fn experience(&mut self, source: Experience, last: &Trace<G>) -> Trace<G> {
        let start = vec![self.game.start()];
        match source {
            Experience::Teacher => self.record(),
            Experience::SelfPlay => self.play_on(start, &[]),
            Experience::RandomOpponent => {
                let opponent = Side::after(self.rng.random());
                self.play_on(start, &[opponent])
            }
            Experience::RandomPositions => {
                let random_game = self.play_on(start, &[Side::First, Side::Second]);
                self.play_from_within(&random_game)
            }
            Experience::ExpertPositions => {
                let record = self.record();
                self.play_from_within(&record)
            }
            Experience::UntriedMoves => {
                let first = self.untried_move(last).unwrap_or(start[0]);
                self.play_on(vec![first], &[])
            }
        }
    }

    fn record(&mut self) -> Trace<G> {
        let lesson = self.course.records.choose(&mut self.rng);
        let fen = lesson.and_then(|lesson| self.game.parse_fen(lesson.fen.as_ref()?).ok());
        let mut trace = vec![fen.unwrap_or(self.game.start())];
        for &mv in lesson.iter().flat_map(|lesson| &lesson.moves) {
            trace.push(self.game.play(&trace[trace.len() - 1], mv));
        }
        trace
    }

    /// The position after some move that could have been played in `trace`, and was not.
    fn untried_move(&mut self, trace: &Trace<G>) -> Option<G::Position> {
        let game = self.game;
        let others = trace.windows(2).flat_map(|step| {
            game.moves(&step[0]).map(|mv| game.play(&step[0], mv)).filter(|next| *next != step[1])
        });
        others.collect::<Vec<_>>().choose(&mut self.rng).copied()
    }

    fn play_from_within(&mut self, trace: &Trace<G>) -> Trace<G> {
        let first = trace[self.rng.random_range(0..trace.len() as u32) as usize];
        self.play_on(vec![first], &[])
    }

    /// Finishes a game. The `random` sides move at random, and the others by the present weights.
    fn play_on(&mut self, mut trace: Trace<G>, random: &[Side]) -> Trace<G> {
        loop {
            let position = trace[trace.len() - 1];
            let mv = if random.contains(&self.game.side(&position)) {
                random_move(self.game, &position, &mut self.rng)
            } else {
                self.best_move(&position)
            };
            let Some(mv) = mv else { return trace };
            trace.push(self.game.play(&position, mv));
        }
    }

    /// A win in one, or else one of the moves with the highest value.
    fn best_move(&mut self, position: &G::Position) -> Option<Move> {
        let mover = self.game.side(position);
        let bids = self.game.moves(position).map(|mv| {
            let next = self.game.play(position, mv);
            let wins = self.game.outcome(&next) == Some(Outcome::Win(mover));
            let value = value(&self.weights, &self.features.features(&next, mover));
            (if wins { f64::INFINITY } else { value }, self.rng.random::<u32>(), mv)
        });
        bids.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(.., mv)| mv)
    }

    /// Learns from both sides' positions, last to first. The game need not be finished.
    fn learn(&mut self, trace: &Trace<G>, rate: f64) {
        let outcome = self.game.outcome(&trace[trace.len() - 1]);
        for learner in [Side::First, Side::Second] {
            let mut target = outcome.map(|outcome| match outcome {
                Outcome::Win(winner) if winner == learner => WIN,
                Outcome::Win(_) => -WIN,
                Outcome::Draw => 0.0,
            });
            for position in trace.iter().rev() {
                let is_final = self.game.outcome(position).is_some();
                if self.game.side(position) == learner && !is_final {
                    continue;
                }
                let features = self.features.features(position, learner);
                let error = target.map_or(0.0, |target| target - value(&self.weights, &features));
                for (weight, feature) in self.weights.iter_mut().zip(features) {
                    *weight += rate * error * feature;
                }
                if !is_final {
                    target = Some(value(&self.weights, &features));
                }
            }
        }
    }
}
