//! Divides the pairs that an event has left into the tasks of a round.

use std::time::{Duration, Instant};

use super::outline::{Draft, Input, Span};
use super::standing::Standing;
use crate::formats::journal::settings::Block;
use crate::referee::error::Failure;
use crate::referee::openings::Openings;
use crate::referee::process::connection::Context;

/// This bounds the memory and the disk space of a round.
const MAX_OPENINGS_IN_A_ROUND: u64 = 1_000_000;
/// A test that may end early seldom needs all its openings. So if they are slow to generate, a
/// round gets only those that were generated in this time.
const DRAWING_TIME: Duration = Duration::from_secs(5);

/// The next tasks of part number `part`, at most `most` of them. All the
/// pairs that have been planned so far must be in `standing`.
pub fn divide(
    part: usize,
    standing: &Standing,
    openings: &Openings,
    most: u64,
    context: Context,
) -> Result<Vec<Input>, Failure> {
    let (per_opening, first) = (standing.settings.pairing_count(), standing.tally.next_pair());
    let (drafts, ends_openings) = draw(standing, openings, most, context)?;
    let pairs = drafts.len() as u64 * per_opening;
    let count = most.min(pairs);
    let boundary = |task: u64| first + pairs * task / count;
    let input = |task: u64| {
        let block = Block { first: boundary(task), end: boundary(task + 1) };
        let place = |pair: u64| ((pair - first) / per_opening) as usize;
        let tuner = standing.tally.tuner.as_ref();
        Input {
            span: Span { part, block, ends_openings: ends_openings && task + 1 == count },
            drafts: drafts[place(block.first)..=place(block.end - 1)].to_vec(),
            options: (block.first..block.end).map_while(|pair| tuner?.options(pair)).collect(),
        }
    };
    Ok((0..count).map(input).collect())
}

/// Draws the openings of the next round, and says whether there are no more after them.
fn draw(
    Standing { settings, tally, .. }: &Standing,
    openings: &Openings,
    least: u64,
    context: Context,
) -> Result<(Vec<Draft>, bool), Failure> {
    let [played, all] =
        [tally.next_pair(), tally.possible_pairs()].map(|pairs| pairs / settings.pairing_count());
    // A tuning run can choose options only a limited number of pairs ahead of its results.
    let most = tally.tuner.as_ref().map_or(MAX_OPENINGS_IN_A_ROUND, |tuner| tuner.lag);
    let wanted = most.min(all - played);

    let began = Instant::now();
    let mut source = openings.drafts_for(settings, context)?;
    source.by_ref().take(played as usize).try_for_each(|draft| draft.map(drop))?;
    // Each round draws the earlier openings again. Doubling the time keeps that cost in proportion.
    let time = DRAWING_TIME.max(2 * began.elapsed());
    let mut drafts = Vec::new();
    let ran_out = loop {
        let Some(draft) = source.next().transpose()? else { break true };
        let drawn = drafts.len() as u64;
        let is_late = tally.may_end_early() && drawn >= least && began.elapsed() > time;
        if drawn == wanted || is_late || context.halt.is_set() {
            break false;
        }
        drafts.push(draft.into());
    };
    if context.halt.is_set() { Err(Failure::Halted) } else { Ok((drafts, ran_out)) }
}
