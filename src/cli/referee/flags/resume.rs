//! Lets a command resume a journal even if it spells a folder, a name or a clock differently.

use std::path::{Path, PathBuf};

use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::Settings;
use crate::referee::process::builds;

/// The folder in which an event began, if its engines or its openings cannot be found from the
/// current folder. Journals of version 0.2 do not record that folder, so the one that holds the
/// journal is tried.
pub fn find_home(recorded: &Settings, journal: &Path) -> Option<PathBuf> {
    let count_missing = |home: &Path| {
        let from_home = |it: &EngineConfig| EngineConfig { home: Some(home.into()), ..it.clone() };
        let programs = recorded.programs().map(from_home);
        let book = recorded.opening_file.iter().map(|file| home.join(&file.path));
        let data = recorded.data_files.iter().filter_map(|file| {
            let engine = recorded.programs().find(|engine| engine.name == file.engine)?;
            Some(from_home(engine).folder().join(&file.path))
        });
        programs.filter(|it| !it.folder().is_dir() || builds::missing_code(it).is_some()).count()
            + book.chain(data).filter(|path| !path.exists()).count()
    };
    let here = std::env::current_dir().ok()?;
    let beside_journal = here.join(journal).parent().map(Path::to_owned);
    let homes = [Some(here.clone()), recorded.folder.as_ref().map(PathBuf::from), beside_journal];
    homes.into_iter().flatten().min_by_key(|home| count_missing(home)).filter(|home| *home != here)
}

/// Copies from `recorded` each setting that means the same but is written differently.
pub fn adopt_recorded_form(engine: &mut EngineConfig, recorded: &EngineConfig) {
    let resolved = |engine: &EngineConfig| Path::new(".").join(engine.folder()).canonicalize().ok();
    let is_same_folder = resolved(engine).is_some_and(|own| Some(own) == resolved(recorded));
    if is_same_folder || engine.dir == recorded.dir {
        (engine.dir, engine.home) = (recorded.dir.clone(), recorded.home.clone());
    }
    // Default names and the first move's increment are not the same in every release.
    if engine.has_default_name && engine.command == recorded.command {
        engine.name.clone_from(&recorded.name);
    }
    engine.limits.adopt_clock(recorded.limits);
}
