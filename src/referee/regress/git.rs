//! Reads revisions from the user's repository, in which nothing is ever written.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::referee::error::Error;
use crate::text::printable;

/// Git sets these for its hooks, and they would turn a command in a copy on the user's repository.
const LOCATING_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

pub struct Repository {
    /// The top of the working tree, or a bare repository's folder.
    root: PathBuf,
}

pub struct Revision {
    /// As the user wrote it.
    pub name: String,
    pub commit: String,
    /// Equal for commits that hold the same files.
    pub tree: String,
}

impl Repository {
    /// The one that the referee is run in.
    pub fn here() -> Result<Self, Error> {
        let find = |what| git(Path::new("."), &["rev-parse", what]);
        let root = find("--show-toplevel").or_else(|_| find("--absolute-git-dir"));
        let root =
            root.map_err(|cause| Error::Input(format!("regress needs a git repository: {cause}")))?;
        Ok(Self { root: root.into() })
    }

    pub fn revision(&self, name: &str) -> Result<Revision, Error> {
        let resolve = |name: &str, kind: &str| {
            let object = git(&self.root, &["rev-parse", "--verify", "--end-of-options", name])?;
            git(&self.root, &["rev-parse", "--verify", &format!("{object}^{{{kind}}}")])
        };
        let unknown = |_| {
            let is_shallow = git(&self.root, &["rev-parse", "--is-shallow-repository"]);
            let hint =
                is_shallow.is_ok_and(|it| it == "true").then_some(", which is a shallow clone");
            let (root, hint) = (self.root.display(), hint.unwrap_or_default());
            Error::Input(format!("{name:?} is not a revision in {root}{hint}"))
        };
        let commit = resolve(name, "commit").map_err(unknown)?;
        Ok(Revision {
            name: printable(name),
            tree: resolve(&commit, "tree").map_err(unknown)?,
            commit,
        })
    }

    /// Whether tracked files differ from `HEAD`.
    pub fn has_changes(&self) -> bool {
        let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"];
        git(&self.root, &status).is_ok_and(|changes| !changes.is_empty())
    }

    /// Makes `folder` a repository that holds `commit` alone, with its submodules.
    pub fn copy(&self, commit: &str, folder: &Path) -> Result<(), String> {
        std::fs::create_dir_all(folder).map_err(|cause| cause.to_string())?;
        let root = self.root.to_str().ok_or("the repository's path is not UTF-8")?;
        let format: &[&str] = if commit.len() == 64 { &["--object-format=sha256"] } else { &[] };
        git(folder, &[&["init", "--quiet", "--template="], format].concat())?;
        git(folder, &["-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", root, commit])?;
        git(folder, &["checkout", "--quiet", "--detach", commit])?;
        for entry in git(folder, &["ls-tree", "-r", "-z", commit])?.split('\0') {
            let submodule = entry.strip_prefix("160000 commit ").and_then(|it| it.split_once('\t'));
            let Some((commit, path)) = submodule else { continue };
            let submodule = Self { root: self.root.join(path) };
            // One that the user has not checked out stays empty, as it is in their own tree.
            if submodule.root.join(".git").exists() {
                submodule
                    .copy(commit, &folder.join(path))
                    .map_err(|it| format!("submodule {path}: {it}"))?;
            }
        }
        Ok(())
    }
}

/// A command that runs in `folder`, and finds no repository but the one there.
pub fn command_in(folder: &Path, program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    for variable in LOCATING_VARIABLES {
        command.env_remove(variable);
    }
    command
}

/// What git prints, or why it failed.
fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = command_in(folder, "git").args(arguments).output();
    let output = output.map_err(|cause| format!("cannot run git: {cause}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
