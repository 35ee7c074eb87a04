//! Match statistics as pure functions: Elo estimates, the sequential test and tournament ratings.

mod elo;
mod pentanomial;
mod plain;
mod ratings;
mod sprt;

pub use elo::{score, score_from_elo};
pub use pentanomial::{Estimate, LEAST_PAIRS, Pentanomial};
pub use plain::PlainEstimate;
pub use ratings::{Encounter, LEAST_OPENINGS, Rating, ratings};
pub use sprt::{Model, Sprt, Verdict};

#[cfg(test)]
mod tests;
