//! The match of one game between the two builds.

use std::path::{Path, PathBuf};

use crate::formats::journal::read_settings;
use crate::formats::journal::settings::{MAX_GAMES, Settings};
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::openings::Openings;
use crate::referee::report::Summary;
use crate::referee::{audit, cache};

/// With fewer openings than this an SPRT would run out of them.
const LEAST_OPENINGS_FOR_SPRT: usize = 1000;

pub struct Trial {
    /// Its engines are set once they are built.
    pub settings: Settings,
    pub openings: Openings,
    pub is_audited: bool,
}

impl Trial {
    /// Where the game has too few openings for an SPRT, asks for `score` over all of them instead.
    pub fn fit_to_openings(&mut self, score: f64) -> Result<(), Error> {
        let Self { settings, openings, .. } = self;
        settings.openings.clone_from(&openings.identity);
        if settings.gates.sprt.is_none() || settings.openings_in_file().is_some() {
            return Ok(());
        }
        if let Some(count) = openings.count_below(LEAST_OPENINGS_FOR_SPRT, &Halt::default())? {
            settings.games = settings.games.min(2 * count as u64).clamp(2, MAX_GAMES);
            settings.gates.sprt = None;
            settings.gates.min_score.get_or_insert(score);
        }
        Ok(())
    }

    /// The name of its files in `folder`, without an extension: the first whose journal is this
    /// match's or is yet to be begun. So other revisions' journals are left as they are.
    pub(super) fn stem_in(&self, folder: &Path) -> Result<PathBuf, Error> {
        let shard =
            self.settings.shard.map(|shard| format!("-shard-{}", shard.index)).unwrap_or_default();
        let name = cache::stem(&self.settings.game) + &shard;
        let mut stem = folder.join(&name);
        for number in 2.. {
            let journal = stem.with_extension("jsonl");
            let recorded = journal.exists().then(|| read_settings(&journal)).transpose()?.flatten();
            if recorded.is_none_or(|recorded| recorded.refusal_to_resume(&self.settings).is_none())
            {
                break;
            }
            stem = folder.join(format!("{name}-{number}"));
        }
        Ok(stem)
    }

    /// Plays, audits and reports. The inner error is one that came after play had begun.
    pub(super) fn play(
        self,
        run: &Run,
        halt: &Halt,
    ) -> Result<(Summary, Result<(), Error>), Error> {
        let mut ending = run.play(self.settings, &self.openings, halt)?;
        let Summary { no_change, too_many_faults, shard, error, .. } = &ending.summary;
        let is_settled = *no_change
            || *too_many_faults
            || shard.is_some()
            || error.is_some()
            || halt.is_interrupted();
        let journal = run.journal.as_ref().filter(|_| self.is_audited && !is_settled);
        let findings =
            journal.map(|journal| audit::examine(journal.path(), audit::DEFAULT_NODES, None));
        if let Some(Ok(findings)) = &findings {
            run.console.say(findings);
            ending.summary.add_audit(findings.blunder_counts());
        }
        let (summary, published) = ending.publish();
        Ok((summary, published.and(findings.transpose().map(drop))))
    }
}
