//! `history`: rates each of a line of commits by a match against an earlier one.
//!
//! That reference is the first commit, so errors do not add up along the line. Only when a commit is
//! so far ahead that further gains would be hard to measure does it become the new reference.

use std::path::Path;
use std::process::ExitCode;

use super::git::Revision;
use super::series::{Series, Tried, folder_name};
use super::trial::Trial;
use crate::formats::journal::preflight::Commits;
use crate::referee::cache;
use crate::referee::error::Error;
use crate::referee::report::{CommitRating, History, SeriesReport};

/// A commit that is this many Elo stronger than the reference takes its place.
const LEAD_OF_NEW_REFERENCE: f64 = 200.0;

/// Rates the commits that `words` name. The games are kept in `out`, or else in the cache.
pub fn history(
    mut series: Series,
    words: &[String],
    every: usize,
    out: Option<&Path>,
    new_trial: impl Fn() -> Result<Trial, Error>,
) -> Result<ExitCode, Error> {
    let revisions = series.repository.select(words, every)?;
    if revisions.len() < 2 {
        return Err(Error::input(
            "history needs at least two commits, as in `history HEAD~10..HEAD`",
        ));
    }
    let folder = out.map_or_else(|| cache::folder("history"), |out| Ok(out.to_owned()))?;
    let folder = folder.join(series.recipe.digest());
    let mut history = History::new(new_trial()?.settings.game, revisions.len());
    let (mut reference, mut first_error) = (None::<(&Revision, CommitRating)>, None);
    for revision in &revisions {
        let commit = &revision.commit;
        let rated = match &reference {
            None => {
                series.try_out(revision, new_trial()?)?.map(|()| Some(CommitRating::origin(commit)))
            }
            Some((base, rating)) => {
                rate(&mut series, [revision, base], rating, &folder, &new_trial)?
            }
        };
        let rating = match rated {
            _ if series.halt.is_set() => break,
            Ok(None) => break,
            Ok(Some(rating)) => rating,
            Err(error) => {
                history.add(CommitRating::unplayable(commit, &error));
                first_error.get_or_insert(error);
                continue;
            }
        };
        if reference.as_ref().is_none_or(|(_, old)| rating.leads(old, LEAD_OF_NEW_REFERENCE)) {
            reference = Some((revision, rating.clone()));
        }
        history.add(rating);
        history.preview(&series.outputs);
    }
    if let (None, Some(error), false) = (reference, first_error, series.halt.is_set()) {
        return Err(error);
    }
    history.publish(&series.outputs, series.console())?;
    Ok(series.halt.exit_code(history.exit_code()))
}

/// Rates a commit against the base, whose rating is `reference`. It builds and plays nothing if
/// their match is in `folder` already. Gives `None` if the match was stopped.
fn rate(
    series: &mut Series,
    revisions @ [new, base]: [&Revision; 2],
    reference: &CommitRating,
    folder: &Path,
    new_trial: impl Fn() -> Result<Trial, Error>,
) -> Tried<Option<CommitRating>> {
    let (out, trial) = (folder.join(folder_name(revisions)), new_trial()?);
    let commits = Commits { new: new.commit.clone(), base: base.commit.clone() };
    let mut tally = trial.finished_in(&out, &commits)?;
    if tally.is_none() {
        if let Err(error) = series.compare(revisions, vec![new_trial()?], Some(&out), false)? {
            return Ok(Err(error));
        }
        tally = trial.finished_in(&out, &commits)?;
    }
    Ok(Ok(tally.map(|tally| CommitRating::measured(&new.commit, &tally, reference))))
}
