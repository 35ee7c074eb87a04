//! The notes in every report, which say what is missing, withheld or in doubt.

use super::ranking::{Ranking, is_rated};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::{Event, Settings};
use crate::referee::results::conduct::EngineTotals;
use crate::referee::results::tally::{PairingTally, Tally};
use crate::referee::results::verdict::Extent;
use crate::stats::{LEAST_OPENINGS, LEAST_PAIRS};

const MAX_PAIRINGS_NAMED: usize = 10;

pub fn notes(
    settings: &Settings,
    tally: &Tally,
    extent: Extent,
    ranking: Option<&Ranking>,
) -> Vec<String> {
    let mut notes = repeats(settings, tally);
    if !settings.skipped.is_empty() {
        notes.push(format!("Left out, since they did not start: {}.", settings.skipped.join(", ")));
    }
    if tally.games() > 0 {
        notes.extend(ranking.and_then(unconnected));
    }
    notes.extend(shortfall(settings, tally, extent));
    notes.extend(small_sample(settings, tally));
    let is_idle = tally.engines.iter().all(|engine| engine.times.moves + engine.faults == 0);
    if settings.adjudication.max_plies.is_some() && tally.games() > 0 && is_idle {
        notes.push(
            "Warning: no engine made a move, since --max-plies is no longer than the openings."
                .to_owned(),
        );
    }
    if settings.same_builds {
        notes.push(
            "Builds with different checksums played these games; --same-builds said that they are \
             one program, compiled more than once."
                .to_owned(),
        );
    }
    if let Some(test) = &tally.test
        && test.pairs != tally.pairings[0].pairs
        && !tally.is_given_up()
    {
        let taken = test.pairs.pairs();
        notes.push(format!(
            "The SPRT took the first {taken} pairs that count; the other figures are of all games."
        ));
    }
    for (engine, played) in settings.engines.iter().zip(&tally.engines) {
        if played.builds.len() > 1 && !settings.same_builds {
            let (name, builds) = (&engine.name, played.builds.len());
            notes.push(format!(
                "Warning: {name} was rebuilt; these games mix {builds} builds of it."
            ));
        }
        notes.extend(pace(engine, played));
        notes.extend(played.first_bad_line.as_ref().map(|(index, line)| {
            let (name, count) = (&engine.name, played.bad_lines);
            format!("Warning: {count} of the lines that {name} expected held an illegal move. The first was in game {index}, {line}")
        }));
        let unasked_pondering = if engine.ponder { None } else { played.pondering() };
        notes.extend(unasked_pondering.map(|share| {
            let (name, percent) = (&engine.name, 100.0 * share);
            format!("Warning: {name} computes on its opponent's time, using {percent:.0} % of a CPU while it waits.")
        }));
    }
    if let Some(shard) = settings.shard {
        notes.push(format!("This is shard {shard}; gates are left to `report`."));
    }
    if let Some(block) = settings.block {
        notes.push(format!("This task has {block}; gates are left to `report`."));
    }
    notes
}

fn repeats(settings: &Settings, tally: &Tally) -> Vec<String> {
    let is_repetitive =
        |pairing: &&PairingTally| pairing.is_repetitive() && settings.event != Event::Tune;
    let mut repetitive = tally.pairings.iter().filter(is_repetitive);
    let notes = repetitive.by_ref().take(MAX_PAIRINGS_NAMED).map(|pairing| {
        let [engine, opponent] = pairing.engines.map(|place| &settings.engines[place].name);
        let pairs = pairing.pairs.pairs();
        let consequence = match settings.event {
            Event::Match => "Elo and any SPRT verdict are withheld",
            _ if is_rated(pairing) => "the ratings count each of its pairs once",
            _ => "its estimates are withheld, and the ratings leave it out",
        };
        format!(
            "{} of the {pairs} pairs of {engine} vs {opponent} repeat an earlier pair move for move, \
             so {consequence}. Use more varied openings.",
            pairs - pairing.distinct_pairs()
        )
    });
    let mut notes: Vec<String> = notes.collect();
    let more = repetitive.count();
    notes.extend((more > 0).then(|| format!("{more} more pairings repeat their pairs.")));
    notes
}

fn unconnected(ranking: &Ranking) -> Option<String> {
    let names = ranking.unconnected.join(", ");
    let whom = ranking.anchor.as_ref().map_or("the others", |_| "the anchor");
    (!names.is_empty())
        .then(|| format!("No rated games connect these with {whom}, so they have no Elo: {names}."))
}

fn shortfall(settings: &Settings, tally: &Tally, extent: Extent) -> Option<String> {
    let (games, planned) = (tally.games(), settings.planned_games());
    let event = match settings.event {
        Event::Match => "match",
        Event::RoundRobin | Event::Gauntlet => "tournament",
        Event::Tune => "tuning run",
        Event::RatingList => return None,
    };
    if extent == Extent::Running {
        return Some(format!(
            "These results are not final: the {event} has played {games} of at most {planned} games."
        ));
    }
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
        Event::Tune => return None,
        _ => (LEAST_OPENINGS as u64, "openings"),
    };
    (1..least).contains(&most_pairs).then(|| {
        format!("Intervals are withheld: from fewer than {least} {unit} they would not hold.")
    })
}

/// Warns of an engine whose mean time is far from its limit, as when it ignores the limit.
fn pace(engine: &EngineConfig, played: &EngineTotals) -> Option<String> {
    /// Allowance for the overhead of starting a search and exchanging its lines.
    const SLACK_MS: f64 = 5.0;
    let EngineConfig { name, limits, .. } = engine;
    let mean = played.times.mean_ms()?;
    let movetime = limits.movetime_ms.map(|millis| millis as f64);
    let is_slow = movetime.is_some_and(|limit| mean > 1.5 * limit + SLACK_MS);

    let share_of_clock = limits.tc.map(|tc| {
        let moves = played.times.moves as f64 / played.games as f64;
        tc.base_ms as f64 / tc.moves.map_or(moves, f64::from).max(1.0) + tc.increment_ms as f64
    });
    let allowed = movetime.into_iter().chain(share_of_clock).reduce(f64::min)?;
    let needs_time = 2 * played.unsettled_times.moves > played.times.moves;
    let is_hasty = (limits.depth, limits.nodes) == (None, None)
        && !engine.ponder
        && needs_time
        && 5.0 * played.unsettled_times.mean_ms()? + SLACK_MS < allowed;
    (is_slow || is_hasty).then(|| {
        format!(
            "Warning: {name} took {mean:.1} ms a move on average, far from its limit of {}.",
            limits.as_settings().join(" ")
        )
    })
}
