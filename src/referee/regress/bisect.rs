//! `bisect`: finds the first commit that fails the gate of `regress` against a good one.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use super::series::{Series, folder_name};
use super::trial::Trial;
use crate::referee::error::Error;
use crate::referee::report::{Bisection, CommitTest, SeriesReport};
use crate::stats::Verdict;

/// What is known of a line of commits, which are numbered from the good one at 0.
struct Search {
    count: usize,
    last_good: usize,
    /// `None` until a test has shown a commit to be bad. The commit that the user calls bad is
    /// tested too.
    first_bad: Option<usize>,
    skipped: BTreeSet<usize>,
    /// The share of the SPRT's error rates that no test has used yet.
    unspent: f64,
}

/// `new_trials` gives the matches of one test, with this share of the error rates. Their journals
/// are kept in `out`.
pub fn bisect(
    mut series: Series,
    [good, bad]: [&str; 2],
    out: Option<&Path>,
    new_trials: impl Fn(f64) -> Result<Vec<Trial>, Error>,
) -> Result<ExitCode, Error> {
    let ids = series.repository.lineage(good, bad)?;
    if ids.len() < 2 {
        return Err(Error::input("GOOD and BAD are the same commit"));
    }
    let base = series.repository.revision_by_id(&ids[0])?;
    let tried = series.try_out(&base, new_trials(1.0)?.swap_remove(0))?;
    if !series.halt.is_set() {
        tried?;
    }
    let (mut search, mut bisection) = (Search::new(ids.len()), Bisection::new(base.commit.clone()));
    while !series.halt.is_set()
        && let Some(at) = search.next()
    {
        let (new, share) = (series.repository.revision_by_id(&ids[at])?, search.share());
        let out = out.map(|out| out.join(folder_name([&new, &base])));
        let tested = series.compare([&new, &base], new_trials(share)?, out.as_deref(), true)?;
        if series.halt.is_set() {
            break;
        }
        if tested.is_ok() {
            search.unspent -= share;
        }
        let test = CommitTest::new(new.commit, tested);
        search.note(at, test.verdict);
        bisection.add(test, &ids[search.candidates()]);
        bisection.preview(&series.outputs);
    }
    if search.next().is_none() {
        bisection.conclude();
    }
    bisection.publish(&series.outputs, series.console())?;
    Ok(series.halt.exit_code(bisection.exit_code()))
}

impl Search {
    fn new(count: usize) -> Self {
        Self { count, last_good: 0, first_bad: None, skipped: BTreeSet::new(), unspent: 1.0 }
    }

    /// The commits that may be the first bad one.
    fn candidates(&self) -> std::ops::Range<usize> {
        self.last_good + 1..self.first_bad.map_or(self.count, |bad| bad + 1)
    }

    fn untested(&self) -> Vec<usize> {
        let is_untested = |at: &usize| Some(*at) != self.first_bad && !self.skipped.contains(at);
        self.candidates().filter(is_untested).collect()
    }

    /// The commit to test: the last one until a bad one is known, and then the middle one.
    fn next(&self) -> Option<usize> {
        let untested = self.untested();
        let chosen = if self.first_bad.is_none() {
            untested.last()
        } else {
            untested.get(untested.len() / 2)
        };
        chosen.copied()
    }

    /// The share of the error rates for the next test: the unspent share, divided by the largest
    /// number of tests that may still be needed if none is skipped.
    fn share(&self) -> f64 {
        let untested = self.untested().len();
        let halvings = |commits: usize| (commits + 1).next_power_of_two().ilog2();
        let tests = match self.first_bad {
            None => 1 + halvings(untested.saturating_sub(1)),
            Some(_) => halvings(untested),
        };
        self.unspent / f64::from(tests.max(1))
    }

    fn note(&mut self, at: usize, verdict: Option<Verdict>) {
        match verdict {
            Some(Verdict::Pass) => self.last_good = at,
            Some(Verdict::Fail) => self.first_bad = Some(at),
            Some(Verdict::Undecided) | None => drop(self.skipped.insert(at)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_culprit_is_found_within_the_error_rate_whichever_commits_are_undecided() {
        for (count, undecided) in (2..=9).flat_map(|n| (0..1u32 << n).map(move |set| (n, set))) {
            let is_skipped = |at: usize| at > 0 && undecided >> at & 1 == 1;
            for culprit in 1..=count {
                let (mut search, mut spent) = (Search::new(count), 0.0);
                while let Some(at) = search.next() {
                    let share = search.share();
                    assert!(share > 0.0);
                    (search.unspent, spent) = (search.unspent - share, spent + share);
                    let verdict = if at < culprit { Verdict::Pass } else { Verdict::Fail };
                    search.note(at, (!is_skipped(at)).then_some(verdict));
                }
                assert!(spent < 1.0 + 1e-9);
                let first = (1..=culprit).rfind(|&at| !is_skipped(at - 1)).unwrap();
                let end = (culprit..count).find(|&at| !is_skipped(at)).map_or(count, |at| at + 1);
                assert_eq!(search.candidates(), first..end);
            }
        }
    }
}
