//! The sentences that every report carries: what is missing, withheld or in doubt.

use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::{Event, Settings};
use crate::referee::results::tally::{EngineTally, Tally};
use crate::referee::results::verdict::Extent;
use crate::stats::{LEAST_OPENINGS, LEAST_PAIRS};

pub fn notes(settings: &Settings, tally: &Tally, extent: Extent) -> Vec<String> {
    let mut notes = repeats(settings, tally);
    notes.extend(shortfall(settings, tally, extent));
    notes.extend(small_sample(settings, tally));
    if let Some(test) = tally.test.as_ref().filter(|test| test.pairs != tally.pairings[0].pairs) {
        let taken = test.pairs.pairs();
        notes.push(format!(
            "The SPRT took the first {taken} pairs; the other figures count all games."
        ));
    }
    for (engine, played) in settings.engines.iter().zip(&tally.engines) {
        if played.builds.len() > 1 {
            let (name, builds) = (&engine.name, played.builds.len());
            notes.push(format!(
                "Warning: {name} was rebuilt; these games mix {builds} builds of it."
            ));
        }
        notes.extend(pace(engine, played));
    }
    if let Some(shard) = settings.shard {
        notes.push(format!("This is shard {shard}; gates are left to `report`."));
    }
    notes
}

fn repeats(settings: &Settings, tally: &Tally) -> Vec<String> {
    let repetitive = tally.pairings.iter().filter(|pairing| pairing.is_repetitive());
    let notes = repetitive.map(|pairing| {
        let [engine, opponent] = pairing.engines.map(|place| &settings.engines[place].name);
        let pairs = pairing.pairs.pairs();
        format!(
            "{} of the {pairs} pairs of {engine} vs {opponent} repeat an earlier pair move for move, \
             so Elo and any SPRT verdict are withheld. Use more varied openings.",
            pairs - pairing.distinct_pairs()
        )
    });
    notes.collect()
}

fn shortfall(settings: &Settings, tally: &Tally, extent: Extent) -> Option<String> {
    let (games, planned) = (tally.games(), settings.planned_games());
    let event = if settings.event == Event::Match { "match" } else { "tournament" };
    let cause = match (extent, tally.openings()) {
        _ if games >= planned || tally.test_has_ended() => return None,
        (Extent::Whole, Some(count)) => {
            format!("the openings ran out after {count}, and none is reused")
        }
        _ => format!("the {event} was cut short"),
    };
    Some(format!("Only {games} of the {planned} planned games were played: {cause}."))
}

fn small_sample(settings: &Settings, tally: &Tally) -> Option<String> {
    let most_pairs = tally.pairings.iter().map(|pairing| pairing.pairs.pairs()).max()?;
    let (least, unit) = match settings.event {
        Event::Match => (LEAST_PAIRS, "pairs"),
        _ => (LEAST_OPENINGS as u64, "openings"),
    };
    (1..least).contains(&most_pairs).then(|| {
        format!("Intervals are withheld: from fewer than {least} {unit} they would not hold.")
    })
}

/// Warns of an engine whose mean time is far from its limit, as when it ignores the limit.
fn pace(engine: &EngineConfig, played: &EngineTally) -> Option<String> {
    /// Starting a search and passing the lines take about this long.
    const SLACK_MS: f64 = 5.0;
    let EngineConfig { name, limits, .. } = engine;
    let mean = played.times.mean_ms()?;
    let movetime = limits.movetime_ms.map(|millis| millis as f64);
    let is_slow = movetime.is_some_and(|limit| mean > 1.5 * limit + SLACK_MS);

    let share_of_clock = limits.tc.map(|tc| {
        (tc.base_ms * played.games) as f64 / played.times.moves as f64 + tc.increment_ms as f64
    });
    let allowed = movetime.into_iter().chain(share_of_clock).reduce(f64::min)?;
    let needs_time = 2 * played.unsettled_times.moves > played.times.moves;
    let is_hasty = (limits.depth, limits.nodes) == (None, None)
        && needs_time
        && 5.0 * played.unsettled_times.mean_ms()? + SLACK_MS < allowed;
    (is_slow || is_hasty).then(|| {
        format!(
            "Warning: {name} took {mean:.1} ms a move on average, far from its limit of {}.",
            limits.as_settings().join(" ")
        )
    })
}
