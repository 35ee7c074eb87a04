//! Builds and starts the two engines of a comparison, and verifies that each runs its own commit's
//! code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::build::{Build, Builder, Source, cannot_copy};
use super::checkout::Checkout;
use super::code::{has_extension, is_in_environment};
use super::git::{Repository, Revision};
use super::probe::{BASE, FirstGames, NEW, ProbeOpenings, Prober};
use super::provenance::{Provenance, Side};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::preflight::{Commits, Preflight, Statement, Topic};
use crate::formats::journal::settings::{MAX_GAMES, Settings};
use crate::platform::file_watch::watch;
use crate::referee::console::warn;
use crate::referee::error::{Error, Failure};
use crate::referee::process::builds;
use crate::text::printable;

const MAX_FILES_NAMED: usize = 5;
const NAMES: [&str; 2] = ["new", "base"];

/// In each pair here the new revision comes first.
pub struct Contestants {
    repository: Repository,
    sources: [Source; 2],
    builds: [Build; 2],
    /// The files that differ between the commits.
    changed: BTreeSet<PathBuf>,
    /// The engine's settings as the user gave them, used for both builds.
    engine: EngineConfig,
    /// The folders of a copy that go first on Python's module search path.
    python_roots: BTreeSet<PathBuf>,
}

impl Contestants {
    pub fn build(
        repository: Repository,
        [new, base]: [Revision; 2],
        engine: EngineConfig,
        builder: &Builder,
    ) -> Result<Self, Error> {
        let source = |revision: Revision| {
            let checkout = Checkout::of(&repository, &revision.commit.commit);
            let checkout = checkout.map_err(|cause| cannot_copy(&revision.name, cause))?;
            Ok::<_, Error>(Source { revision, checkout })
        };
        let sources = [source(new)?, source(base)?];
        let changed = sources[NEW].checkout.differences(&sources[BASE].checkout);
        let builds = builder.both(&sources, &changed)?;
        Ok(Self { repository, sources, builds, changed, engine, python_roots: BTreeSet::new() })
    }

    /// The engines of a match between the builds.
    pub fn engines(&self) -> Result<Vec<EngineConfig>, Error> {
        // A commit that fixes a crash must not fail because the base still crashes.
        let base = EngineConfig { max_faults: Some(MAX_GAMES), ..self.engine_of(BASE)? };
        Ok(vec![self.engine_of(NEW)?, base])
    }

    fn engine_of(&self, side: usize) -> Result<EngineConfig, Error> {
        let (name, folder) = (NAMES[side], &self.builds[side].slot.folder);
        let dir = self.engine.dir.as_ref().map_or_else(|| folder.clone(), |dir| folder.join(dir));
        let mut engine = EngineConfig {
            name: name.to_owned(),
            dir: Some(dir.display().to_string()),
            ..self.engine.clone()
        };
        let program = Path::new(&self.engine.command[0]);
        let is_path = program.components().count() > 1;
        // Otherwise the program would be looked for in the working tree, which belongs to neither
        // revision.
        if is_path && !dir.join(program).exists() {
            let advice = if is_in_environment(&self.repository.root.join(program)) {
                "; the copy has only committed files, so give an environment's program by its full path"
            } else {
                "; does --build make it?"
            };
            let hint = engine.quoting_hint().unwrap_or_else(|| advice.to_owned());
            let (program, dir) = (program.display(), dir.display());
            return Err(Error::Input(format!(
                "--run: there is no {program} in the {name} build, {dir}{hint}"
            )));
        }
        let names_own_file = builds::files(&engine).iter().any(|file| file.starts_with(folder));
        if !is_path && !names_own_file && dir.join(program).is_file() {
            let program = program.display();
            return Err(Error::Input(format!(
                "--run: {program} would be looked for on the PATH; the build's own is ./{program}"
            )));
        }
        if !self.python_roots.is_empty() {
            let inherited = std::env::var_os("PYTHONPATH").filter(|it| !it.is_empty());
            let inherited = inherited.iter().flat_map(std::env::split_paths);
            let paths = self.python_roots.iter().map(|root| folder.join(root)).chain(inherited);
            let paths = std::env::join_paths(paths).map_err(Error::input)?;
            engine
                .command
                .splice(..0, ["env".to_owned(), format!("PYTHONPATH={}", paths.display())]);
        }
        Ok(engine)
    }

    /// Starts a `Preflight` with the facts that are known before any engine has run.
    pub fn preflight(&self, audit: bool) -> Preflight {
        let [new, base] = self.sources.each_ref().map(|source| source.revision.commit.clone());
        Preflight {
            commits: Commits { new, base },
            audit,
            statements: Vec::new(),
            if_identical: Vec::new(),
            slowdown: None,
            faults: Vec::new(),
            is_faulty: false,
            is_unplayable: false,
        }
    }

    /// Plays each build's first games while tracing the files that it reads, and rejects a build
    /// that does not run its own commit's code. Adds the evidence to `preflight`.
    pub fn introduce(
        &mut self,
        prober: Prober,
        openings: &ProbeOpenings,
        preflight: &mut Preflight,
    ) -> Result<[FirstGames; 2], Failure> {
        let settings = &Settings { engines: self.engines()?, ..prober.settings.clone() };
        let first_games_of =
            |side| watch(|| FirstGames::play(Prober { settings, ..prober }, side, openings));
        let [(new, new_reads), (base, base_reads)] = [NEW, BASE].map(first_games_of);
        let is_watched = new_reads.is_some() && base_reads.is_some();
        // If file accesses cannot be traced, use only the files that the command names.
        let named = |side: usize| builds::files(&settings.engines[side]).into_iter().collect();
        let reads =
            [new_reads.unwrap_or_else(|| named(NEW)), base_reads.unwrap_or_else(|| named(BASE))];
        let sides = [NEW, BASE].map(|side| {
            Side::new(NAMES[side], &self.sources[side], &self.builds[side], &reads[side])
        });
        let provenance = Provenance { repository: &self.repository, changed: &self.changed };

        let roots: BTreeSet<_> =
            sides.iter().flat_map(|side| provenance.python_roots(side)).collect();
        if self.python_roots.is_empty() && !roots.is_empty() {
            self.python_roots = roots;
            return self.introduce(prober, openings, preflight);
        }
        let first_games = [new?, base?];
        let verified = provenance
            .verify(&sides[NEW], &sides[BASE])
            .and_then(|()| provenance.verify(&sides[BASE], &sides[NEW]));
        let named = builds::files(&settings.engines[NEW]);
        let verified =
            verified.and_then(|()| provenance.verify_committed(&sides[NEW], &sides[BASE], &named));
        if verified.is_err() {
            self.builds.iter().for_each(|build| build.slot.discredit());
        }
        verified?;
        self.state_evidence(&sides, is_watched, preflight);
        Ok(first_games)
    }

    fn state_evidence(&self, sides: &[Side; 2], is_watched: bool, preflight: &mut Preflight) {
        let Commits { new, base } = &preflight.commits;
        let mut text = format!(
            "new is commit {} ({}), and base is {} ({}).",
            new.short_id(),
            new.subject,
            base.short_id(),
            base.subject
        );
        let (count, is_read) =
            (self.changed.len(), |path| sides.iter().any(|it| it.has_read(path)));
        let unread: Vec<&Path> =
            self.changed.iter().map(PathBuf::as_path).filter(|it| !is_read(it)).collect();
        text += " Both were built by one command, with the same environment and tools.";
        if is_watched && self.builds.iter().all(|build| build.record.reads.is_some()) {
            let read = count - unread.len();
            text += &format!(
                " Each engine was seen to run from its own copy. Files that differ: {count}, of \
                 which the builds or the engines read {read}."
            );
            if !unread.is_empty() {
                let named =
                    unread.iter().take(MAX_FILES_NAMED).map(|it| printable(&it.to_string_lossy()));
                let more = if unread.len() > MAX_FILES_NAMED { " and more" } else { "" };
                text += &format!(" Not read: {}{more}.", named.collect::<Vec<_>>().join(", "));
            }
        } else {
            text += " Each engine runs from its own copy, though not every file could be watched.";
        }
        let is_ancestor = ["merge-base", "--is-ancestor", &new.commit, &base.commit];
        if new != base && self.repository.git(&is_ancestor).is_ok() {
            const SWAPPED: &str = "new is an ancestor of base. The order is `regress BASE NEW`.";
            warn(SWAPPED);
            text += &format!(" Note that {SWAPPED}");
        }
        if self.sources[NEW].revision.name == "HEAD" && self.repository.has_changes() {
            text += " The working tree's uncommitted changes are in neither.";
        }
        preflight.statements.push(Statement::holds(Topic::Builds, text));

        let may_be_imported =
            unread.iter().any(|path| has_extension(path, &["py", "js", "mjs", "rb"]));
        if !is_watched && may_be_imported && !sides[NEW].uses_its_build() {
            preflight.if_identical.push(Statement::missing(
                Topic::Builds,
                "The builds play alike, and this system cannot show that the engine imports the \
                 files that differ from its own copy. That needs Linux 5.5 or later, with seccomp.",
            ));
        }
    }
}
