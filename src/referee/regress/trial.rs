//! The match between the two builds in one of the games, such as Othello.

use std::path::{Path, PathBuf};

use crate::formats::journal::Reader;
use crate::formats::journal::preflight::{Commits, Preflight};
use crate::formats::journal::settings::{DataFile, MAX_GAMES, Settings};
use crate::referee::error::Error;
use crate::referee::event::identity::Identity;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::openings::{self, OpeningChoice, OpeningPlan, Openings};
use crate::referee::process::builds;
use crate::referee::report::Summary;
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::referee::{audit, cache};

/// With fewer openings than this an SPRT would run out of them.
const LEAST_OPENINGS_FOR_SPRT: usize = 1000;

pub struct Trial {
    /// The match's settings. The engines are filled in once they are built.
    pub settings: Settings,
    pub openings: Openings,
    pub opening_file: Option<PathBuf>,
    pub is_audited: bool,
}

impl Trial {
    /// If there are too few openings for a non-regression SPRT, replaces it with a minimum `score`
    /// over all the openings. If the game has more openings and the user chose so few, the score's
    /// whole 95% interval must reach that minimum.
    pub fn fit_to_openings(&mut self, score: f64) -> Result<(), Error> {
        let Self { settings, openings, .. } = self;
        let asks_no_gain = settings.gates.sprt.is_some_and(|sprt| sprt.accepts_equal_strength());
        if !asks_no_gain || settings.repeat_openings || settings.openings_in_file().is_some() {
            return Ok(());
        }
        let count_if_few =
            |it: &Openings| it.count_below(LEAST_OPENINGS_FOR_SPRT, &Halt::default());
        let Some(count) = count_if_few(openings)? else { return Ok(()) };
        settings.games = settings.games.min(2 * count as u64).clamp(2, MAX_GAMES);
        settings.gates.sprt = None;
        if settings.gates.min_score.is_none() {
            let usual = OpeningPlan {
                choice: OpeningChoice::Random(None),
                plies: None,
                shuffle: false,
                first: None,
            };
            let usual = Openings::new(&usual, &settings.game_spec()?, settings.seed)?;
            settings.gates.min_score = Some(score);
            settings.gates.min_score_by_interval = matches!(count_if_few(&usual), Ok(None));
        }
        Ok(())
    }

    /// The path, without an extension, for this match's files in `folder`. It is the first name
    /// whose journal belongs to this match or has not been started, so the journals of other
    /// commits and builds are kept.
    pub(super) fn stem_in(&self, folder: &Path, same_builds: bool) -> Result<PathBuf, Error> {
        let identity = Identity::of(&self.settings);
        for stem in self.stems_in(folder) {
            let Some((recorded, code)) = read_header(&stem.with_extension("jsonl"))? else {
                return Ok(stem);
            };
            let builds = Identity { code, data: recorded.data_files.clone() };
            if recorded.refusal_to_resume(&self.settings_beside(&recorded)).is_none()
                && (same_builds || builds.difference(&identity, &self.settings).is_none())
            {
                return Ok(stem);
            }
        }
        Err(Error::Input(format!("{} holds too many matches of this game", folder.display())))
    }

    /// The paths, without an extension, that matches of this game get in `folder`, in order.
    fn stems_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let shard = self.settings.shard.map(|shard| format!("-shard-{}", shard.index));
        let name = cache::stem(&self.settings.game) + &shard.unwrap_or_default();
        let first = folder.join(&name);
        std::iter::once(first)
            .chain((2..u32::MAX).map(move |it| folder.join(format!("{name}-{it}"))))
    }

    /// The games of this match between `commits`, if `folder` holds them all. The builds need not
    /// exist, so `folder` must hold only matches of one recipe.
    pub(super) fn finished_in(
        &self,
        folder: &Path,
        commits: &Commits,
    ) -> Result<Option<Tally>, Error> {
        let journals = self.stems_in(folder).map(|stem| stem.with_extension("jsonl"));
        for journal in journals.take_while(|journal| journal.is_file()) {
            let mut reader = Reader::open(&journal, drop)?;
            let Some(recorded) = reader.settings()? else { break };
            let (engines, preflight) = (recorded.engines.clone(), recorded.preflight.clone());
            let wanted = Settings { engines, preflight, ..self.settings.clone() };
            // A file outside the repository, such as a network, is no part of either commit.
            let is_replaced = |DataFile { path, checksum, .. }: &DataFile| {
                Path::new(path).has_root() && builds::checksum_of([path.into()]) != *checksum
            };
            let is_of_commits = |it: &Preflight| it.commits == *commits && !it.stops_match();
            if recorded.difference(&wanted).is_some()
                || !recorded.preflight.as_ref().is_some_and(is_of_commits)
                || recorded.data_files.iter().any(is_replaced)
            {
                continue;
            }
            let mut tally = Tally::new(&recorded);
            while let Some(record) = reader.next_game()? {
                tally.add(&record).map_err(|cause| reader.error(cause))?;
            }
            openings::find_end(&recorded, recorded.share(), &mut tally)?;
            if Extent::of(&tally) == Extent::Whole {
                return Ok(Some(tally));
            }
        }
        Ok(None)
    }

    /// Resumes from `journal`, if that holds this match. Returns whether the recorded probe results
    /// can be reused; the probe games are replayed if they found a problem.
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

    /// This trial's settings, with the clock that the `recorded` match began with.
    fn settings_beside(&self, recorded: &Settings) -> Settings {
        let mut settings = self.settings.clone();
        for (engine, recorded) in settings.engines.iter_mut().zip(&recorded.engines) {
            engine.limits.adopt_clock(recorded.limits);
        }
        settings
    }

    /// Plays, audits and reports. The inner error is one that occurred after play began.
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

/// The settings and build checksums of the journal at `path`; `None` if it has not been started.
fn read_header(path: &Path) -> Result<Option<(Settings, Vec<String>)>, Error> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut reader = Reader::open(path, drop)?;
    Ok(reader.settings()?.map(|settings| (settings, reader.first_builds)))
}
