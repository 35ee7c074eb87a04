//! Copies the files of a commit, including its submodules and its Git LFS files.
//!
//! If anything is not available locally, the error gives the command that fetches it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::code::is_compiled;
use super::git::{Repository, git};
use crate::platform::file::read_up_to;

const LFS_POINTER_START: &str = "version https://git-lfs.github.com/spec/v1";
const MAX_LFS_POINTER_BYTES: usize = 1024;
/// The modification time given to committed programs and object files, in seconds since 1970.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// A commit whose files are all available locally.
pub struct Checkout {
    /// The commit itself and then its submodules, each before those inside it.
    parts: Vec<Part>,
    /// The git id of each file, by its path from the repository's root. Submodules' files are
    /// included.
    pub files: BTreeMap<PathBuf, String>,
}

struct Part {
    repository: Repository,
    commit: String,
    /// Relative to the root of the copy.
    path: PathBuf,
    files: Vec<PathBuf>,
}

impl Checkout {
    pub fn of(repository: &Repository, commit: &str) -> Result<Self, String> {
        let mut checkout = Self { parts: Vec::new(), files: BTreeMap::new() };
        checkout.add(repository, commit, Path::new(""))?;
        Ok(checkout)
    }

    /// The files that are not the same in `other`, or are in only one of the two.
    pub fn differences(&self, other: &Self) -> BTreeSet<PathBuf> {
        let paths = self.files.keys().chain(other.files.keys());
        paths.filter(|path| self.files.get(*path) != other.files.get(*path)).cloned().collect()
    }

    fn add(&mut self, repository: &Repository, commit: &str, path: &Path) -> Result<(), String> {
        require_objects(repository, commit)?;
        let (mut files, mut submodules) = (Vec::new(), Vec::new());
        for entry in repository.git(&["ls-tree", "-r", "-z", "--full-tree", commit])?.split('\0') {
            let Some((kind_and_id, name)) = entry.split_once('\t') else { continue };
            if let Some(commit) = kind_and_id.strip_prefix("160000 commit ") {
                submodules.push((name.to_owned(), commit.to_owned()));
            } else {
                files.push(path.join(name));
                self.files.insert(path.join(name), kind_and_id.to_owned());
            }
        }
        let part = Part {
            repository: repository.clone(),
            commit: commit.into(),
            path: path.into(),
            files,
        };
        self.parts.push(part);
        for (name, pinned) in submodules {
            let submodule = find_submodule(repository, commit, &name, &pinned)?;
            self.add(&submodule, &pinned, &path.join(name))?;
        }
        Ok(())
    }

    /// Makes `folder` a repository that holds only this commit.
    ///
    /// The `changed` files get the newest modification times, and compiled files the oldest, so
    /// that `make` rebuilds any committed file that was generated from a changed one.
    pub fn copy_to(&self, folder: &Path, changed: &BTreeSet<PathBuf>) -> Result<(), String> {
        let is_regular = |path: &&PathBuf| !folder.join(path).is_symlink();
        for part in &self.parts {
            part.check_out(&folder.join(&part.path))?;
            for path in part.files.iter().filter(is_regular) {
                part.replace_lfs_pointer(&folder.join(path), folder)?;
            }
        }
        let now = SystemTime::now();
        for path in self.files.keys().filter(is_regular) {
            let file = folder.join(path);
            let date = match (is_compiled(&file), changed.contains(path)) {
                (true, _) => SystemTime::UNIX_EPOCH + LONG_AGO,
                (false, true) => now,
                (false, false) => continue,
            };
            let dated = File::open(&file).and_then(|file| file.set_modified(date));
            dated.map_err(|cause| format!("{}: {cause}", file.display()))?;
        }
        Ok(())
    }
}

/// Whether a committed program or object file in a copy is unchanged since checkout.
pub fn is_as_committed(file: &Path) -> bool {
    let modified = file.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time == SystemTime::UNIX_EPOCH + LONG_AGO)
}

impl Part {
    fn check_out(&self, folder: &Path) -> Result<(), String> {
        let commit = self.commit.as_str();
        fs::create_dir_all(folder).map_err(|cause| cause.to_string())?;
        let root = self.repository.root.to_str().ok_or("the repository's path is not UTF-8")?;
        let format: &[&str] = if commit.len() == 64 { &["--object-format=sha256"] } else { &[] };
        git(folder, &[&["init", "--quiet", "--template="], format].concat())?;
        git(folder, &["-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", root, commit])?;
        git(folder, &["checkout", "--quiet", "--detach", commit]).map(drop)
    }

    /// If `file` is a Git LFS pointer, replaces it with the real contents.
    fn replace_lfs_pointer(&self, file: &Path, top: &Path) -> Result<(), String> {
        let start = read_up_to(file, MAX_LFS_POINTER_BYTES).unwrap_or_default();
        let Some(pointer) =
            str::from_utf8(&start).ok().filter(|it| it.starts_with(LFS_POINTER_START))
        else {
            return Ok(());
        };
        let field = |key| pointer.lines().find_map(|line| line.strip_prefix(key));
        let is_id = |id: &&str| id.len() == 64 && id.bytes().all(|it| it.is_ascii_hexdigit());
        let Some(id) = field("oid sha256:").filter(is_id) else { return Ok(()) };
        let storage = self.repository.git(&["config", "lfs.storage"]).unwrap_or("lfs".to_owned());
        let objects = self.repository.common_folder()?.join(storage).join("objects");
        let object = objects.join(&id[..2]).join(&id[2..4]).join(id);
        let size = object.metadata().ok().map(|metadata| metadata.len().to_string());
        if size.is_none() || size.as_deref() != field("size ") {
            return Err(format!(
                "{} is in Git LFS, and has not been downloaded; run `{} lfs fetch origin {}`",
                file.strip_prefix(top).unwrap_or(file).display(),
                git_in(&self.repository),
                self.commit
            ));
        }
        // Writing into the pointer's file keeps its permissions.
        let copied = File::open(&object)
            .and_then(|mut object| std::io::copy(&mut object, &mut File::create(file)?));
        copied.map(drop).map_err(|cause| format!("{}: {cause}", file.display()))
    }
}

/// Fails if a partial clone has not downloaded all of the commit's files.
fn require_objects(repository: &Repository, commit: &str) -> Result<(), String> {
    let objects =
        repository.git(&["rev-list", "--objects", "--missing=print", "--no-walk", commit])?;
    if !objects.lines().any(|line| line.starts_with('?')) {
        return Ok(());
    }
    Err(format!(
        "this is a partial clone, which lacks some of its files; run `{} diff --shortstat {} {commit}`, \
         which downloads them",
        git_in(repository),
        repository.empty_tree()?
    ))
}

/// The repository that has the `pinned` commit of the submodule at `path`.
fn find_submodule(
    parent: &Repository,
    commit: &str,
    path: &str,
    pinned: &str,
) -> Result<Repository, String> {
    let in_place = Some(parent.root.join(path)).filter(|folder| folder.join(".git").exists());
    // Git still keeps a submodule that was moved or removed since this commit, under the
    // submodule's name.
    let name = submodule_name(parent, commit, path).unwrap_or_else(|| path.to_owned());
    let kept = Some(parent.common_folder()?.join("modules").join(name)).filter(|it| it.is_dir());
    let known: Vec<_> = in_place.into_iter().chain(kept).map(|root| Repository { root }).collect();
    let has_commit = |it: &&Repository| it.git(&["cat-file", "-e", pinned]).is_ok();
    match (known.iter().find(has_commit), known.first()) {
        (Some(found), _) => Ok(found.clone()),
        (None, Some(submodule)) => Err(format!(
            "the submodule {path} lacks its commit {pinned}; run `{} fetch origin {pinned}`",
            git_in(submodule)
        )),
        (None, None) => Err(format!(
            "the submodule {path} is not checked out; with a commit that has it checked out, run \
             `{} submodule update --init --recursive --checkout`",
            git_in(parent)
        )),
    }
}

fn submodule_name(parent: &Repository, commit: &str, path: &str) -> Option<String> {
    let blob = format!("--blob={commit}:.gitmodules");
    let paths =
        parent.git(&["config", &blob, "-z", "--get-regexp", r"^submodule\..*\.path$"]).ok()?;
    let mut entries = paths.split('\0').filter_map(|entry| entry.split_once('\n'));
    let (key, _) = entries.find(|&(_, value)| value == path)?;
    Some(key.strip_prefix("submodule.")?.strip_suffix(".path")?.to_owned())
}

/// The start of a git command for the user to run on `repository`, from the current folder.
fn git_in(repository: &Repository) -> String {
    if std::env::current_dir().is_ok_and(|here| here == repository.root) {
        return "git".to_owned();
    }
    format!("git -C {}", shlex::try_quote(&repository.root.to_string_lossy()).unwrap_or_default())
}
