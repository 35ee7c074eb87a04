//! Looks for a build that plays much worse when it is limited by time, though not by nodes.
//!
//! A few very fast pairs screen for that. Only if the new build does badly in them are slower pairs
//! played, in which a small fixed overhead no longer matters.

use super::table::Prober;
use crate::formats::journal::engine::Limits;
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::settings::Settings;
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::rules::random::derive_seed;
use crate::stats::Pentanomial;

const PAIRS_IN_A_BATCH: usize = 4;
const MAX_BATCHES: usize = 7;
/// Play stops as soon as the new build's score reaches this fraction of the points.
const REASSURING_SCORE: f64 = 0.35;
/// A bad score in fewer fast pairs than this may be chance, so it leads to slow pairs only if the
/// build is clearly weaker.
const LEAST_SUSPICIOUS_PAIRS: u64 = 12;

/// Returns a statement if the new build plays much worse under a time limit. `move_ms` is the usual
/// time for a move in probe games.
pub fn examine(
    prober: Prober,
    openings: &[MoveList],
    move_ms: u64,
) -> Result<Option<Statement>, Failure> {
    let (fast, slow) = ((move_ms / 4).max(1), (4 * move_ms).max(100));
    let is_suspicious = |pairs: Pentanomial| {
        pairs.pairs() >= LEAST_SUSPICIOUS_PAIRS || prober.is_clearly_weaker(&pairs)
    };
    if !play_while_losing(prober, openings, fast)?.is_some_and(is_suspicious) {
        return Ok(None);
    }
    let pairs = play_while_losing(prober, openings, slow)?.unwrap_or_default();
    Ok(prober.is_clearly_weaker(&pairs).then(|| {
        let percent = pairs.mean_and_error().map_or(0.0, |(score, _)| 100.0 * score);
        let text = format!(
            "With movetime={slow}, new scored {percent:.0} % against base in {} pairs: it is weaker \
             when it is limited by time.",
            pairs.pairs()
        );
        Statement::against(Topic::Coverage, text)
    }))
}

/// Plays batches of pairs until the new build is clearly weaker. Returns `None` as soon as its
/// score is acceptable.
fn play_while_losing(
    prober: Prober,
    openings: &[MoveList],
    movetime_ms: u64,
) -> Result<Option<Pentanomial>, Failure> {
    let limits = Limits { movetime_ms: Some(movetime_ms), ..Limits::default() };
    let reassuring = REASSURING_SCORE.min(prober.least_score());
    let mut total = Pentanomial::default();
    for (number, batch) in (0..).zip(openings.chunks(PAIRS_IN_A_BATCH).take(MAX_BATCHES)) {
        // With one seed for all batches, an engine that plays at random would have the same luck in
        // each, and one unlucky batch would count several times.
        let seed = derive_seed(prober.settings.seed, number);
        let settings = &Settings { seed, ..prober.settings.clone() };
        let pairs = Prober { settings, ..prober }.play_pairs(Some(limits), batch, |_| false)?;
        total = Pentanomial(std::array::from_fn(|cell| total.0[cell] + pairs.0[cell]));
        if total.mean_and_error().is_none_or(|(score, _)| score >= reassuring) {
            return Ok(None);
        }
        if prober.is_clearly_weaker(&total) {
            break;
        }
    }
    Ok(Some(total))
}
