//! Verifies that each engine runs its own commit's code.
//!
//! The check uses the files that each build and each engine were seen to read. If both engines ran
//! the same code, they would play identically, and any commit would pass as "no change".

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::build::{Build, Source};
use super::checkout::is_as_committed;
use super::code::{
    has_extension, installed_module, is_compiled, is_in_environment, is_shell_script,
    needs_compiling, source_of,
};
use super::git::Repository;
use crate::referee::error::Error;

/// Smaller files, such as an `__init__.py`, may be identical by chance.
const LEAST_TELLING_BYTES: u64 = 32;

/// One of the two engines: its commit, its build, and what it read as it played.
pub struct Side<'a> {
    name: &'a str,
    source: &'a Source,
    build: &'a Build,
    /// The files in the engine's copy of the repository, relative to that copy's root.
    own: BTreeSet<PathBuf>,
    /// All other files, with any links followed.
    outside: BTreeSet<PathBuf>,
}

pub struct Provenance<'a> {
    pub repository: &'a Repository,
    /// The files that differ between the two commits.
    pub changed: &'a BTreeSet<PathBuf>,
}

impl<'a> Side<'a> {
    pub fn new(
        name: &'a str,
        source: &'a Source,
        build: &'a Build,
        read: &BTreeSet<PathBuf>,
    ) -> Self {
        let (mut own, mut outside) = (BTreeSet::new(), BTreeSet::new());
        let files = read.iter().filter_map(|path| source_of(path).canonicalize().ok());
        for file in files.filter(|file| file.is_file()) {
            match file.strip_prefix(&build.slot.folder) {
                Ok(path) => own.insert(path.to_owned()),
                Err(_) => outside.insert(file),
            };
        }
        Self { name, source, build, own, outside }
    }

    /// Whether the engine or its build read this file of the commit.
    pub fn has_read(&self, path: &Path) -> bool {
        self.own.contains(path) || self.build.record.reads.iter().any(|it| it.own.contains(path))
    }

    /// Whether the engine read anything that its build made.
    pub fn uses_its_build(&self) -> bool {
        self.own.iter().any(|path| self.is_built(path))
            || self.outside.iter().any(|file| self.build.record.wrote(file))
    }

    /// Whether the build made the file at `path` in the copy.
    fn is_built(&self, path: &Path) -> bool {
        let file = self.build.slot.folder.join(path);
        if self.source.checkout.files.contains_key(path) {
            is_compiled(&file) && !is_as_committed(&file)
        } else {
            self.build.record.wrote(&file)
        }
    }

    /// The names of the programs and libraries that the build made in the copy.
    fn built_programs(&self) -> Vec<PathBuf> {
        let top = &self.build.slot.folder;
        let (mut folders, mut programs) = (vec![top.clone()], Vec::new());
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(kind) = entry.file_type() else { continue };
                let path = entry.path().strip_prefix(top).map(Path::to_owned).unwrap_or_default();
                if kind.is_dir() && entry.file_name() != ".git" {
                    folders.push(entry.path());
                } else if kind.is_file() && self.is_built(&path) && is_compiled(&entry.path()) {
                    programs.push(path);
                }
            }
        }
        programs
    }
}

impl Provenance<'_> {
    /// The folders from which Python imported the working tree's modules, as it does after `pip
    /// install -e`. They are relative to the repository's root.
    pub fn python_roots(&self, side: &Side) -> BTreeSet<PathBuf> {
        let root = &self.repository.root;
        let in_tree = side.outside.iter().filter_map(|file| file.strip_prefix(root).ok());
        let modules = in_tree.filter(|path| {
            has_extension(path, &["py"])
                && (side.source.checkout.files.contains_key(*path) || self.changed.contains(*path))
        });
        // A namespace package has no `__init__.py`, so any folder above a module may be its root.
        let folders = modules.flat_map(|module| module.ancestors().skip(1));
        folders
            .filter(|it| !root.join(it).join("__init__.py").exists())
            .map(Path::to_owned)
            .collect()
    }

    /// Refuses a `side` that does not run its own commit's code.
    pub fn verify(&self, side: &Side, other: &Side) -> Result<(), Error> {
        let objection = self
            .shared_output(side, other.build)
            .or_else(|| self.engine_reads_a_double(side))
            .or_else(|| self.build_reads_a_double(side))
            .or_else(|| self.ignores_the_copy(side))
            .or_else(|| self.ignores_the_build(side))
            .or_else(|| self.leaves_source_uncompiled(side));
        objection.map_or(Ok(()), |details| {
            let headline = format!("the {} engine does not run its own commit's code", side.name);
            Err(Error::Explained { headline, details: format!(": {details}") })
        })
    }

    /// Rejects a `new` engine that now relies on an uncommitted file of the working tree. Files
    /// that the user has `named` on the command line are allowed.
    pub fn verify_committed(
        &self,
        new: &Side,
        base: &Side,
        named: &[PathBuf],
    ) -> Result<(), Error> {
        let named: Vec<PathBuf> = named.iter().filter_map(|it| it.canonicalize().ok()).collect();
        let is_forgotten = |file: &&PathBuf| {
            file.strip_prefix(&self.repository.root)
                .is_ok_and(|it| !new.source.checkout.files.contains_key(it))
                && !is_in_environment(file)
                && !new.build.record.wrote(file)
                && !named.contains(file)
        };
        new.outside.difference(&base.outside).find(is_forgotten).map_or(Ok(()), |file| {
            Err(Error::Explained {
                headline: "the new engine relies on a file that is not in its commit".to_owned(),
                details: format!(
                    ": commit {}, and name it from the repository's root",
                    file.display()
                ),
            })
        })
    }

    /// Detects two builds that write to the same path, so that the later one overwrites the
    /// earlier.
    fn shared_output(&self, side: &Side, other: &Build) -> Option<String> {
        if other.slot.folder == side.build.slot.folder {
            return None;
        }
        let is_later = other.record.started > side.build.record.finished;
        let is_others = |file: &&PathBuf| {
            file.starts_with(&other.slot.folder) || (is_later && other.record.wrote(file))
        };
        let file = side.outside.iter().find(is_others)?.display();
        Some(format!(
            "it uses {file}, which the other revision's build wrote. Have --build put the engine \
             inside its own copy, or copy it there as its last step, and --run it from there"
        ))
    }

    fn engine_reads_a_double(&self, side: &Side) -> Option<String> {
        let unread: Vec<&PathBuf> =
            self.changed.iter().filter(|it| !side.own.contains(*it)).collect();
        let outside = side.outside.iter().filter(|file| !side.build.record.wrote(file));
        let (file, path) = self.find_double(outside, &unread)?;
        Some(format!(
            "it reads {}, which is in neither build, in place of the commit's {}. Name files from \
             the repository's root, as in ./engine, and do not run an installed copy; for Python, \
             --run 'env PYTHONPATH=src python -m PACKAGE' imports from the commit's src",
            file.display(),
            path.display()
        ))
    }

    fn build_reads_a_double(&self, side: &Side) -> Option<String> {
        let reads = side.build.record.reads.as_ref()?;
        let is_unread =
            |it: &&PathBuf| side.source.checkout.files.contains_key(*it) && !side.has_read(it);
        let unread: Vec<&PathBuf> = self.changed.iter().filter(is_unread).collect();
        let outside: BTreeSet<_> = reads
            .outside
            .iter()
            .filter_map(|(path, _)| source_of(path).canonicalize().ok())
            .collect();
        let (file, path) = self.find_double(outside.iter(), &unread)?;
        Some(format!(
            "its build reads {}, which is in neither build, in place of the commit's {}. Name \
             files from the repository's root",
            file.display(),
            path.display()
        ))
    }

    /// Finds a file outside the copy that was read in place of one of the commit's `unread` files:
    /// the working tree's version, an installed module of that name, or any commit's version.
    fn find_double<'a>(
        &self,
        outside: impl Iterator<Item = &'a PathBuf>,
        unread: &[&'a PathBuf],
    ) -> Option<(&'a PathBuf, &'a PathBuf)> {
        let names: BTreeSet<_> = unread.iter().map(|path| path.file_name()).collect();
        outside.filter(|file| names.contains(&file.file_name())).find_map(|file| {
            let mut namesakes = unread.iter().filter(|path| path.file_name() == file.file_name());
            let is_telling = file.metadata().is_ok_and(|it| it.len() >= LEAST_TELLING_BYTES);
            let is_committed = is_telling && self.repository.has_contents_of(file);
            let path = namesakes.find(|path| {
                is_committed
                    || *file == self.repository.root.join(path)
                    || installed_module(file).is_some_and(|module| path.ends_with(module))
            })?;
            Some((file, *path))
        })
    }

    /// Detects an engine, or an engine and its build together, that uses none of the commit's
    /// files.
    fn ignores_the_copy(&self, side: &Side) -> Option<String> {
        if side.own.is_empty() && !side.uses_its_build() {
            return Some(
                "all that it reads is in neither build. Give --run a path from the repository's \
                 root, as in ./engine"
                    .to_owned(),
            );
        }
        let is_watched = side.build.record.reads.is_some();
        (is_watched && !side.source.checkout.files.keys().any(|path| side.has_read(path))).then(|| {
            "neither it nor its build reads any file of the commit. --build runs at the root of \
             the commit's copy, and must build what is there"
                .to_owned()
        })
    }

    /// Detects an engine that uses an installed program or library in place of the one of that name
    /// that the build made.
    fn ignores_the_build(&self, side: &Side) -> Option<String> {
        let top = &side.build.slot.folder;
        if side.own.iter().any(|path| side.is_built(path) && is_compiled(&top.join(path))) {
            return None;
        }
        side.built_programs().into_iter().find_map(|built| {
            let is_double = |file: &&PathBuf| {
                file.file_name() == built.file_name() && !side.build.record.wrote(file)
            };
            let file = side.outside.iter().find(is_double)?;
            Some(format!(
                "it runs {}, which is in neither build; the build's own is ./{}",
                file.display(),
                built.display()
            ))
        })
    }

    /// Detects an engine that runs an old binary although the commits differ in source code that
    /// needs compiling.
    fn leaves_source_uncompiled(&self, side: &Side) -> Option<String> {
        let source = self.changed.iter().find(|path| needs_compiling(path))?;
        if side.uses_its_build() {
            return None;
        }
        let own = side.own.iter().map(|path| (path, side.build.slot.folder.join(path)));
        let own: Vec<_> = own.collect();
        // A binary that is committed along with each change is the commit's own code.
        if own.iter().any(|(path, file)| self.changed.contains(*path) && is_compiled(file)) {
            return None;
        }
        let committed = own.iter().find(|(_, file)| is_compiled(file)).map(|(path, _)| *path);
        let in_working_tree = side.outside.iter().find(|file| {
            file.starts_with(&self.repository.root) && is_compiled(file) && !is_in_environment(file)
        });
        let stale = match committed.or(in_working_tree) {
            Some(file) => format!("it runs {}, which is the same for both", file.display()),
            None if own.iter().all(|(_, file)| is_shell_script(file)) => {
                "it runs nothing that was compiled from them".to_owned()
            }
            None => return None,
        };
        Some(format!(
            "the commits differ in {}, but {stale}. Give a --build that compiles the engine in \
             the commit's copy",
            source.display()
        ))
    }
}
