//! `report`: merges the journals of an event's shards, and gives one verdict.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::identity::{Identity, SAME_BUILDS_ADVICE};
use crate::formats::journal::Reader;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::{Gates, Settings, Shard};
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::process::system;
use crate::referee::report::{Ending, Outputs, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::referee::{audit, openings};

const MAX_SHARDS_NAMED: usize = 100;

struct Part {
    reader: Reader,
    settings: Settings,
    next: Option<GameRecord>,
}

/// Reports on `journals`. `choose_gates` gets the recorded gates and returns those to apply.
pub fn report(
    journals: &[PathBuf],
    choose_gates: impl FnOnce(Gates) -> Result<Gates, Error>,
    same_builds: bool,
    outputs: &Outputs,
) -> Result<ExitCode, Error> {
    system::allow_many_files();
    let mut parts: Vec<Part> =
        journals.iter().map(|path| Part::open(path)).collect::<Result<_, _>>()?;
    let mut settings = common_settings(journals, &parts)?;
    let other_builds = describe_other_builds(journals, &parts, &settings);
    if !same_builds && let Some(refusal) = &other_builds {
        return Err(Error::input(refusal));
    }
    let stopping_rule = if parts[0].settings.shard.is_none() { settings.gates.sprt } else { None };
    settings.gates = choose_gates(settings.gates)?;
    settings.validate().map_err(Error::Input)?;
    let mut tally = Tally::new(&settings);
    if let Some(sprt) = stopping_rule.filter(|&sprt| Some(sprt) != settings.gates.sprt) {
        tally.played_under(sprt);
    }
    let mut reports = Reports::new(outputs, outputs.console(), &settings)?;

    // Merge by lowest game index. That keeps few pairs half-finished, and the PGN in order.
    let mut queue: BinaryHeap<_> = (0..parts.len()).map(|at| Reverse((0, at))).collect();
    while let Some(Reverse((_, at))) = queue.pop() {
        let part = &mut parts[at];
        if let Some(record) = &part.next {
            tally.add(record).map_err(|cause| part.reader.error(cause))?;
            reports.add(record);
        }
        part.next = part.reader.next_game()?;
        queue.extend(part.next.as_ref().map(|record| Reverse((record.index, at))));
    }
    tally.close();
    openings::find_end(&settings, parts[0].settings.share(), &mut tally)?;

    settings.same_builds = other_builds.is_some()
        || parts.iter().any(|part| part.settings.same_builds)
        || (same_builds && tally.mixes_builds());

    let gap = describe_gap(&parts, &tally).map(Error::public);
    let extent = if gap.is_some() { Extent::Patchy } else { Extent::of(&tally) };
    let mut summary = Summary::new(&settings, &tally, extent);
    if summary.awaits_audit() {
        summary.add_audit(audit::count_blunders(journals, outputs.console())?);
    }
    let (summary, written) = Ending::new(summary, reports, gap).publish();
    written.map(|()| ExitCode::from(summary.exit_code()))
}

impl Part {
    fn open(path: &Path) -> Result<Self, Error> {
        let mut reader = Reader::open(path, warn)?;
        let settings = reader.required_settings()?;
        if settings.block.is_some() {
            return Err(reader.error("this is one task of a plan; name the plan's folder").into());
        }
        Ok(Self { reader, settings, next: None })
    }

    fn shard(&self) -> Shard {
        self.settings.shard.unwrap_or(Shard::ONLY)
    }
}

/// The settings of the whole event. Fails unless the parts are different shards of one event.
fn common_settings(paths: &[PathBuf], parts: &[Part]) -> Result<Settings, Error> {
    let first = parts.first().ok_or_else(|| Error::input("name at least one journal"))?;
    // Each shard of `regress` plays its own probe games. Keep the worst findings.
    let preflights = parts.iter().filter_map(|part| part.settings.preflight.as_ref());
    let preflight = preflights
        .min_by_key(|it| (!it.stops_match(), it.is_clean(), it.faults.is_empty()))
        .cloned();
    let started = parts.iter().filter_map(|part| part.settings.started.clone()).min();
    let whole = Settings { shard: None, preflight, started, ..first.settings.clone() };
    for (at, part) in parts.iter().enumerate() {
        let refuse = |earlier: usize, why: String| {
            let (path, earlier) = (paths[at].display(), paths[earlier].display());
            Err(Error::Input(format!("{path} cannot be merged with {earlier}: {why}")))
        };
        if let Some(difference) =
            (Settings { shard: None, ..part.settings.clone() }).difference(&whole)
        {
            return refuse(0, format!("the settings are different: its {difference}"));
        }
        let share = part.shard();
        if share.count != first.shard().count {
            return refuse(0, format!("shards {share} and {} may overlap", first.shard()));
        }
        if let Some(earlier) = parts[..at].iter().position(|it| it.shard() == share) {
            return refuse(earlier, format!("they overlap, both being shard {share}"));
        }
    }
    Ok(whole)
}

/// Describes the first shard whose builds differ from those of an earlier shard.
fn describe_other_builds(paths: &[PathBuf], parts: &[Part], whole: &Settings) -> Option<String> {
    let mut earlier: Vec<(&PathBuf, Identity)> = Vec::new();
    for (path, Part { reader, settings, .. }) in paths.iter().zip(parts) {
        let own = Identity { code: reader.first_builds.clone(), data: settings.data_files.clone() };
        for (other_path, other) in &earlier {
            if let Some(change) = other.difference(&own, whole) {
                return Some(format!(
                    "{} cannot be merged with {}: {change} between them, and games of different \
                     builds share no result; play the shards with one build or, {SAME_BUILDS_ADVICE}",
                    path.display(),
                    other_path.display()
                ));
            }
        }
        if earlier.iter().all(|(_, other)| *other != own) {
            earlier.push((path, own));
        }
    }
    None
}

/// Names the shards that are absent, or that lack a game which the verdict needs.
fn describe_gap(parts: &[Part], tally: &Tally) -> Option<String> {
    let count = parts.first()?.settings.shard?.count;
    let present: Vec<Shard> = parts.iter().map(Part::shard).collect();
    let all = (1..=count).map(|index| Shard { index, count });
    let missing: Vec<Shard> = all.filter(|shard| !present.contains(shard)).collect();
    if !missing.is_empty() {
        return Some(format!("missing shards: {}", list(&missing)));
    }
    // If the SPRT has already ended, the games after that point are not needed.
    let needed_pairs = if tally.test_has_ended() { 0 } else { tally.possible_pairs() };
    let is_unfinished = |shard: &Shard| {
        let mut pairs = (shard.index - 1..needed_pairs).step_by(count as usize);
        pairs.any(|pair| !tally.has(2 * pair) || !tally.has(2 * pair + 1))
    };
    let unfinished: Vec<Shard> = present.into_iter().filter(is_unfinished).collect();
    let advice = "run them again with --resume";
    (!unfinished.is_empty()).then(|| format!("unfinished shards: {}; {advice}", list(&unfinished)))
}

fn list(shards: &[Shard]) -> String {
    let names: Vec<String> = shards.iter().take(MAX_SHARDS_NAMED).map(Shard::to_string).collect();
    names.join(", ") + if shards.len() > MAX_SHARDS_NAMED { ", ..." } else { "" }
}
