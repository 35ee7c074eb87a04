//! The table by which `place=rl` picks a square, and how it is learned.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::classic::any_member;
use super::policy::best_members;
use super::rules::{Pieces, Quarto, Turn};
use crate::learn::model::{self, Model};
use crate::platform::cpu::Tier;
use crate::rules::random::{Rng, seeded};
use crate::rules::{Game, Side};
use crate::search::mcts::Playouts;

/// What a cell can hold: a piece, or nothing.
const SYMBOLS: &str = "0123456789abcdef.";
const STATES: usize = SYMBOLS.len();
/// A key has five digits: the placed piece's index in its line, then the contents of the line's
/// four cells.
const KEYS: usize = 4 * STATES.pow(4);

const RATE: f32 = 0.2;
/// The probability of a random placement in the first game. It falls linearly to 0.
const EXPLORATION: f64 = 0.1;

/// The value of each key, in 255ths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Rows", try_from = "Rows")]
pub struct PlacementValues(Vec<u8>);

impl Model for PlacementValues {
    const LEARNER: &str = "quarto-rl";

    fn is_sound(&self) -> bool {
        self.0.len() == KEYS
    }
}

/// The keys of a placement: its row, its column and the two diagonals, as it leaves them.
fn keys(position: &Pieces, cell: u32, piece: u32) -> [usize; 4] {
    let (after, row, column) = (position.with(cell, piece), cell / 4, cell % 4);
    [(column, 4 * row, 1), (row, column, 4), (row, 0, 5), (row, 3, 3)].map(
        |(index, first, step)| {
            let cells = (0..4).map(|place| after.piece_on(first + place * step));
            cells.fold(index as usize, |key, piece| key * STATES + piece.unwrap_or(16) as usize)
        },
    )
}

impl PlacementValues {
    pub(super) fn built_in() -> &'static Self {
        static VALUES: LazyLock<PlacementValues> =
            LazyLock::new(|| model::built_in(include_bytes!("data/placement.json")));
        &VALUES
    }

    /// The largest value among the keys of a placement.
    pub(super) fn worth(&self, position: &Pieces, cell: u32, piece: u32) -> u8 {
        keys(position, cell, piece).into_iter().fold(0, |most, key| most.max(self.0[key]))
    }

    /// Learns from `games` against `random`, and calls `on_game` after each.
    pub fn learn(games: u64, seed: u64, mut on_game: impl FnMut(&dyn Fn() -> Self)) -> Self {
        let game = Quarto::new(false, Tier::chosen());
        let mut learner = Learner { game, values: vec![0.0; KEYS], rng: seeded(seed) };
        let to_model = |values: &[f32]| {
            Self(values.iter().map(|value| (255.0 * value).round() as u8).collect())
        };
        for number in 0..games {
            let exploration = EXPLORATION * (1.0 - number as f64 / games as f64);
            learner.play(Side::after((number % 2) as u32), exploration);
            on_game(&|| to_model(&learner.values));
        }
        to_model(&learner.values)
    }
}

struct Learner {
    game: Quarto,
    values: Vec<f32>,
    rng: Rng,
}

impl Learner {
    /// Plays a game as `side`, giving pieces at random. A placement's return is 1 if it wins, and else 0.
    fn play(&mut self, side: Side, exploration: f64) {
        let mut next = Some(self.game.start());
        while let Some(position) = next {
            next = match position.hand {
                Some(piece) if self.game.side(&position) == side => {
                    self.place(&position, piece.into(), exploration)
                }
                _ => self.game.random_step(&position, &mut self.rng),
            };
        }
    }

    fn place(&mut self, position: &Pieces, piece: u32, exploration: f64) -> Option<Pieces> {
        let worth = |cell| {
            keys(position, cell, piece).map(|key| self.values[key]).into_iter().fold(0.0, f32::max)
        };
        let free = !position.taken;
        let cells =
            if self.rng.random_bool(exploration) { free } else { best_members(free, worth) };
        let cell = any_member(cells, &mut self.rng)?;
        let reward = f32::from(self.game.wins(position, cell, piece));
        for key in keys(position, cell, piece) {
            self.values[key] += RATE * (reward - self.values[key]);
        }
        let gift = any_member(self.game.gifts(position, Some(cell)), &mut self.rng);
        Some(self.game.play(position, Turn { cell: Some(cell), gift }.to_move()))
    }
}

/// The table as its file has it: the index and three cells, such as `27.c`, and then in hex a value
/// for each state of the fourth cell. Rows of zeros are left out.
#[derive(Serialize, Deserialize)]
struct Rows(BTreeMap<String, String>);

impl From<PlacementValues> for Rows {
    fn from(PlacementValues(values): PlacementValues) -> Self {
        let symbol =
            |row: usize, place| char::from(SYMBOLS.as_bytes()[row / STATES.pow(place) % STATES]);
        let rows = values.chunks(STATES).enumerate().filter(|(_, values)| *values != [0; STATES]);
        let written = rows.map(|(row, values)| {
            ((0..4).rev().map(|place| symbol(row, place)).collect(), hex::encode(values))
        });
        Self(written.collect())
    }
}

impl TryFrom<Rows> for PlacementValues {
    type Error = &'static str;

    fn try_from(Rows(rows): Rows) -> Result<Self, Self::Error> {
        let mut values = vec![0; KEYS];
        for (name, digits) in rows {
            let add = |row: usize, symbol| Some(row * STATES + SYMBOLS.find(symbol)?);
            let row =
                Some(name).filter(|it| it.len() == 4).and_then(|it| it.chars().try_fold(0, add));
            let row = row.and_then(|row| values.chunks_mut(STATES).nth(row));
            hex::decode_to_slice(digits, row.ok_or("a row has no such name")?)
                .map_err(|_| "a row is not 17 values in hex")?;
        }
        Ok(Self(values))
    }
}
