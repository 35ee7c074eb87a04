//! `report`: one verdict from the journals of a match, however it was shared out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::formats::journal::Reader;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::{Gates, Settings, Shard};
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::openings;
use crate::referee::process::system;
use crate::referee::report::{Ending, Outputs, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;

const MAX_SHARDS_NAMED: usize = 100;

/// One journal, being read.
struct Part {
    reader: Reader,
    settings: Settings,
    next: Option<GameRecord>,
}

/// Reports on `journals`. `choose_gates` is given the gates that they record.
pub fn report(
    journals: &[PathBuf],
    choose_gates: impl FnOnce(Gates) -> Result<Gates, Error>,
    outputs: &Outputs,
) -> Result<ExitCode, Error> {
    system::allow_many_files();
    let mut parts: Vec<Part> =
        journals.iter().map(|path| Part::open(path)).collect::<Result<_, _>>()?;
    let mut settings = common_settings(journals, &parts)?;
    let stopping_rule = settings.gates.sprt.filter(|_| parts[0].settings.shard.is_none());
    settings.gates = choose_gates(settings.gates)?;
    settings.validate().map_err(Error::Input)?;
    let mut tally = Tally::new(&settings);
    if let Some(sprt) = stopping_rule.filter(|&sprt| Some(sprt) != settings.gates.sprt) {
        tally.played_under(sprt);
    }
    let mut reports = Reports::new(outputs, outputs.console(), &settings)?;

    // Taking the lowest index each time keeps few pairs waiting, and the PGN in order.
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

    let gap = describe_gap(&parts, &tally).map(Error::Input);
    let extent = if gap.is_some() { Extent::Patchy } else { Extent::of(&tally) };
    let (summary, written) =
        Ending::new(Summary::new(&settings, &tally, extent), reports, gap).publish();
    written.map(|()| ExitCode::from(summary.exit_code()))
}

impl Part {
    fn open(path: &Path) -> Result<Self, Error> {
        let mut reader = Reader::open(path, warn)?;
        let settings = reader.required_settings()?;
        Ok(Self { reader, settings, next: None })
    }
}

/// The settings of the whole event, if the parts are distinct shards of one.
fn common_settings(paths: &[PathBuf], parts: &[Part]) -> Result<Settings, Error> {
    let first = &parts.first().ok_or_else(|| Error::input("name at least one journal"))?.settings;
    let whole = Settings { shard: None, ..first.clone() };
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
        let share = part.settings.share();
        if share.count != first.share().count {
            return refuse(0, format!("shards {share} and {} may overlap", first.share()));
        }
        if let Some(earlier) = parts[..at].iter().position(|it| it.settings.share() == share) {
            return refuse(earlier, format!("they overlap, both being shard {share}"));
        }
    }
    Ok(whole)
}

/// Names the shards that are absent, or that lack a game which the verdict needs.
fn describe_gap(parts: &[Part], tally: &Tally) -> Option<String> {
    let count = parts.first()?.settings.shard?.count;
    let present: Vec<Shard> = parts.iter().map(|part| part.settings.share()).collect();
    let all = (1..=count).map(|index| Shard { index, count });
    let missing: Vec<Shard> = all.filter(|shard| !present.contains(shard)).collect();
    if !missing.is_empty() {
        return Some(format!("missing shards: {}", list(&missing)));
    }
    // A test that ended before the first gap needs nothing after it.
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
