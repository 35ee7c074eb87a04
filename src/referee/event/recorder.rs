//! Keeps the journal of a running event, and keeps games of different builds out of one journal.

use std::path::Path;

use super::identity::{Identity, OutputWatch, SAME_BUILDS_ADVICE};
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::formats::journal::{Resumed, Writer};
use crate::referee::error::Error;
use crate::referee::process::builds;

pub struct Recorder {
    writer: Writer,
    /// What the journal's first line says.
    header: Settings,
    /// The checksums of this run's builds, kept until they have been written to the journal.
    new_builds: Option<Vec<String>>,
    outputs: OutputWatch,
    has_recorded: bool,
}

/// The builds of a run that keeps a journal, as they were before any engine was started.
pub struct Builds {
    identity: Identity,
    outputs: OutputWatch,
}

impl Builds {
    pub fn of(settings: &Settings) -> Self {
        let identity = Identity::of(settings);
        Self { outputs: OutputWatch::new(settings, &identity.data), identity }
    }

    /// Keeps only the builds of the engines that remain in `settings`.
    pub fn of_remaining(mut self, settings: &Settings) -> Self {
        self.identity.code = settings.programs().map(builds::checksum).collect();
        self.identity.data.retain(|file| !settings.skipped.contains(&file.engine));
        self
    }

    /// The checksums, without those of the files that the engines have written to since.
    pub fn into_identity(mut self) -> Identity {
        let outputs = self.outputs.take_outputs();
        self.identity.data.retain(|file| !outputs.contains(file));
        self.identity
    }

    /// Fails if these builds differ from those that played the journal's games, unless
    /// `same_builds` is set. Returns whether they differ.
    pub fn admit(
        &self,
        Resumed { settings: recorded, builds, .. }: &Resumed,
        settings: &Settings,
        same_builds: bool,
    ) -> Result<bool, String> {
        let recorded = Identity { code: builds.clone(), data: recorded.data_files.clone() };
        if let Some(missing) = recorded.missing(settings) {
            return Err(missing);
        }
        match recorded.difference(&self.identity, settings) {
            Some(change) if !same_builds => Err(format!(
                "{change} since its games were played, and games of different builds share no \
                 result; name a new journal or, {SAME_BUILDS_ADVICE}"
            )),
            change => Ok(change.is_some()),
        }
    }
}

impl Recorder {
    /// Starts a journal. The file may already exist only if `resume` is set and the file is empty.
    pub fn begin(
        path: &Path,
        settings: &Settings,
        Builds { identity, outputs }: Builds,
        greetings: Vec<Vec<String>>,
        resume: bool,
    ) -> Result<Self, Error> {
        let header = Settings { data_files: identity.data, greetings, ..settings.clone() };
        let writer = Writer::create(path, &header, &identity.code, resume)?;
        Ok(Self { writer, header, new_builds: None, outputs, has_recorded: false })
    }

    /// Resumes a journal, and updates its first line to match `settings`.
    pub fn resume(
        Resumed { mut writer, settings: recorded, builds }: Resumed,
        settings: &Settings,
        Builds { identity, outputs }: Builds,
        has_games: bool,
    ) -> Result<Self, Error> {
        // A file that is new since the journal began was written by an engine.
        let known = recorded.data_files.iter().filter_map(|file| identity.counterpart(file));
        let header = Settings {
            games: settings.games,
            repeat_openings: settings.repeat_openings,
            record_pv: settings.record_pv,
            data_files: if has_games { known.cloned().collect() } else { identity.data.clone() },
            same_builds: settings.same_builds,
            preflight: settings.preflight.clone().or_else(|| recorded.preflight.clone()),
            ..recorded.clone()
        };
        let mut new_builds = (builds != identity.code).then_some(identity.code);
        let first_builds = if has_games { None } else { new_builds.take() };
        if let Some(builds) = &first_builds {
            writer.set_first_builds(builds);
        }
        if header != recorded || first_builds.is_some() {
            writer.replace_settings(&header)?;
        }
        Ok(Self { writer, header, new_builds, outputs, has_recorded: false })
    }

    /// Appends a game. Do not call this again after an error.
    pub fn add(&mut self, record: &mut GameRecord) -> Result<(), Error> {
        record.builds = self.new_builds.take();
        self.writer.append(record)?;
        if std::mem::replace(&mut self.has_recorded, true) {
            self.outputs.disregard_changes();
            return Ok(());
        }
        self.forget_outputs()
    }

    /// Call it once the engines have quit.
    pub fn close(mut self) -> Result<(), Error> {
        self.forget_outputs()?;
        Ok(self.writer.close()?)
    }

    /// Removes the files that the engines have written from the journal's list of data files.
    fn forget_outputs(&mut self) -> Result<(), Error> {
        let (outputs, listed) = (self.outputs.take_outputs(), self.header.data_files.len());
        self.header.data_files.retain(|file| !outputs.contains(file));
        if self.header.data_files.len() < listed {
            self.writer.replace_settings(&self.header)?;
        }
        Ok(())
    }
}
