//! Makes sure that all the games of an event are played by the same builds.

use std::path::PathBuf;

use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::{DataFile, Settings};
use crate::referee::error::Error;
use crate::referee::process::builds;
use crate::referee::process::stamp::Stamp;

pub const SAME_BUILDS_ADVICE: &str = "if they are one program compiled twice, add --same-builds";

/// The checksums that identify an event's builds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    /// One for each of [`Settings::programs`]. Older journals have fewer, or none.
    pub code: Vec<String>,
    pub data: Vec<DataFile>,
}

impl Identity {
    /// The builds as they are on disk now.
    pub fn of(settings: &Settings) -> Self {
        Self {
            code: settings.programs().map(builds::checksum).collect(),
            data: settings.programs().flat_map(builds::data_files).collect(),
        }
    }

    /// Describes a build that differs from `other`'s, comparing only the files that both list.
    pub fn difference(&self, other: &Self, settings: &Settings) -> Option<String> {
        let mut code = settings.programs().zip(self.code.iter().zip(&other.code));
        if let Some((engine, _)) = code.find(|(_, (own, other))| own != other) {
            return Some(format!("engine {} was rebuilt", engine.name));
        }
        let is_replaced = |file: &&DataFile| {
            other.counterpart(file).is_some_and(|it| it.checksum != file.checksum)
        };
        let DataFile { engine, path, .. } = self.data.iter().find(is_replaced)?;
        Some(format!("the file {} of engine {engine} was replaced", settings.secrets().hide(path)))
    }

    /// Describes a build file that no longer exists, if there is one.
    pub fn missing(&self, settings: &Settings) -> Option<String> {
        let code = settings.programs().find_map(|it| Some((&it.name, builds::missing_code(it)?)));
        let is_gone = |file: &&DataFile| {
            let engine = settings.programs().find(|engine| engine.name == file.engine);
            engine.is_some_and(|engine| !engine.folder().join(&file.path).is_file())
        };
        let data = self.data.iter().find(is_gone);
        let (engine, path) = code.or(data.map(|file| (&file.engine, &file.path)))?;
        Some(format!("the file {} of engine {engine} is missing", settings.secrets().hide(path)))
    }

    /// The entry for the same file of the same engine.
    pub fn counterpart(&self, file: &DataFile) -> Option<&DataFile> {
        self.data.iter().find(|it| it.engine == file.engine && it.path == file.path)
    }
}

/// Distinguishes an engine's data files from its output files, such as a log that an option names.
///
/// A file counts as output if it changes by the end of the run's first game, or while the engines
/// quit. A change at any other time is attributed to the user.
pub struct OutputWatch {
    /// Each file that still counts as data, with its path and its last [`Stamp`].
    files: Vec<(DataFile, PathBuf, Option<Stamp>)>,
}

impl OutputWatch {
    /// Call it before any engine is started.
    pub fn new(settings: &Settings, data: &[DataFile]) -> Self {
        let locate = |file: &DataFile| {
            let engine = settings.programs().find(|engine| engine.name == file.engine)?;
            let path = engine.folder().join(&file.path);
            Some((file.clone(), path.clone(), Stamp::of(&path)))
        };
        Self { files: data.iter().filter_map(locate).collect() }
    }

    /// Attributes all changes so far to the user.
    pub fn disregard_changes(&mut self) {
        for (_, path, stamp) in &mut self.files {
            *stamp = Stamp::of(path);
        }
    }

    /// Returns the files that have changed since the last check, and stops watching them.
    pub fn take_outputs(&mut self) -> Vec<DataFile> {
        let changed = self.files.extract_if(.., |(_, path, stamp)| Stamp::of(path) != *stamp);
        changed.map(|(file, ..)| file).collect()
    }
}

/// Notices that an engine's program or script was replaced while its event was being played.
pub struct RebuildWatch {
    /// For each engine, its files with their stamps and checksums.
    engines: Vec<Vec<(PathBuf, Option<Stamp>, String)>>,
}

impl RebuildWatch {
    pub fn new(engines: &[EngineConfig]) -> Self {
        let files = |engine| {
            let script = builds::script(engine).map(|script| engine.folder().join(script));
            let paths = builds::program(engine).into_iter().chain(script);
            paths
                .map(|path| (path.clone(), Stamp::of(&path), builds::checksum_of([path])))
                .collect()
        };
        Self { engines: engines.iter().map(files).collect() }
    }

    /// Fails if the engine with index `place` has been rebuilt, so that it is not restarted.
    pub fn verify(&self, place: usize, name: &str) -> Result<(), Error> {
        for (path, stamp, checksum) in &self.engines[place] {
            let now = Stamp::of(path);
            if now != *stamp && builds::checksum_of([path.clone()]) != *checksum {
                let change = if now.is_some() { "was rebuilt" } else { "went missing" };
                return Err(Error::Input(format!(
                    "engine {name} {change} during play, and games of different builds share no \
                     result; put {} back, and resume",
                    path.display()
                )));
            }
        }
        Ok(())
    }
}
