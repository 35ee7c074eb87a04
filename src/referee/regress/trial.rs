//! The match of one game between the two builds.

use std::path::{Path, PathBuf};

use crate::formats::journal::Reader;
use crate::formats::journal::preflight::Preflight;
use crate::formats::journal::settings::{MAX_GAMES, Settings};
use crate::referee::error::Error;
use crate::referee::event::identity::Identity;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::openings::{OpeningChoice, OpeningPlan, Openings};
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
    /// Where there are too few openings for an SPRT of "no weaker", asks instead for `score` over
    /// all of them. If the game has more and the user has chosen so few, the score must be sure.
    pub fn fit_to_openings(&mut self, score: f64) -> Result<(), Error> {
        let Self { settings, openings, .. } = self;
        settings.openings.clone_from(&openings.identity);
        let asks_no_gain = settings.gates.sprt.is_some_and(|sprt| sprt.accepts_equal_strength());
        if !asks_no_gain || settings.openings_in_file().is_some() {
            return Ok(());
        }
        let count_if_few =
            |it: &Openings| it.count_below(LEAST_OPENINGS_FOR_SPRT, &Halt::default());
        let Some(count) = count_if_few(openings)? else { return Ok(()) };
        settings.games = settings.games.min(2 * count as u64).clamp(2, MAX_GAMES);
        settings.gates.sprt = None;
        if settings.gates.min_score.is_none() {
            let usual =
                OpeningPlan { choice: OpeningChoice::Random(None), plies: None, shuffle: false };
            let usual = Openings::new(&usual, &settings.game_spec()?, settings.seed)?;
            settings.gates.min_score = Some(score);
            settings.gates.min_score_by_interval = matches!(count_if_few(&usual), Ok(None));
        }
        Ok(())
    }

    /// The name of its files in `folder`, without an extension: the first whose journal is this
    /// match's, or has not been begun. So the journals of other commits and builds are kept.
    pub(super) fn stem_in(&self, folder: &Path, same_builds: bool) -> Result<PathBuf, Error> {
        let shard =
            self.settings.shard.map(|shard| format!("-shard-{}", shard.index)).unwrap_or_default();
        let name = cache::stem(&self.settings.game) + &shard;
        let identity = Identity::of(&self.settings);
        let mut stem = folder.join(&name);
        for number in 2.. {
            let Some((recorded, code)) = read_header(&stem.with_extension("jsonl"))? else { break };
            let builds = Identity { code, data: recorded.data_files.clone() };
            if recorded.refusal_to_resume(&self.settings_beside(&recorded)).is_none()
                && (same_builds || builds.difference(&identity, &self.settings).is_none())
            {
                break;
            }
            stem = folder.join(format!("{name}-{number}"));
        }
        Ok(stem)
    }

    /// Goes on from `journal`, if that holds this match. Tells whether its probe games stand too:
    /// they are played again if they found anything wrong.
    pub(super) fn adopt(&mut self, journal: &Path) -> Result<bool, Error> {
        let Some((recorded, _)) = read_header(journal)? else { return Ok(false) };
        self.settings = self.settings_beside(&recorded);
        let is_resumable = recorded.refusal_to_resume(&self.settings).is_none();
        match (recorded.preflight, &mut self.settings.preflight) {
            (Some(probed), Some(own)) if is_resumable && probed.is_clean() => {
                *own = Preflight { audit: own.audit, ..probed };
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Its settings, with the clock that the `recorded` match began with.
    fn settings_beside(&self, recorded: &Settings) -> Settings {
        let mut settings = self.settings.clone();
        for (engine, recorded) in settings.engines.iter_mut().zip(&recorded.engines) {
            engine.limits.adopt_clock(recorded.limits);
        }
        settings
    }

    /// Plays, audits and reports. The inner error is one that came after play had begun.
    pub(super) fn play(
        self,
        run: &Run,
        halt: &Halt,
    ) -> Result<(Summary, Result<(), Error>), Error> {
        let mut ending = run.play(self.settings, &self.openings, halt)?;
        let mut audited = Ok(());
        if let Some(journal) = &run.journal
            && ending.summary.awaits_audit()
            && !halt.is_interrupted()
        {
            let blunders = audit::count_blunders(&[journal.path().to_owned()], run.console);
            audited = blunders.map(|blunders| ending.summary.add_audit(blunders));
        }
        Ok(ending.failing_with(audited.err()).publish())
    }
}

/// The settings of the journal at `path`, and the checksums of its builds, if it has been begun.
fn read_header(path: &Path) -> Result<Option<(Settings, Vec<String>)>, Error> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut reader = Reader::open(path, drop)?;
    Ok(reader.settings()?.map(|settings| (settings, reader.first_builds)))
}
