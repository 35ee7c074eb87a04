//! Read-only access to the user's git repository.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::formats::journal::preflight::Commit;
use crate::referee::error::Error;
use crate::text::printable;

/// Git sets these for its hooks. They would make a command in a copy act on the user's repository.
const LOCATING_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];
const MAX_SUBJECT_BYTES: usize = 200;

#[derive(Clone)]
pub struct Repository {
    /// The root of the working tree, or the folder of a bare repository.
    pub root: PathBuf,
}

#[derive(Clone)]
pub struct Revision {
    /// The revision's name, as the user wrote it.
    pub name: String,
    pub commit: Commit,
    /// The id of the commit's tree. Commits with the same files have the same tree.
    pub tree: String,
}

impl Repository {
    /// The repository that contains the current directory.
    pub fn here() -> Result<Self, Error> {
        let find = |what| git(Path::new("."), &["rev-parse", what]);
        let root = find("--show-toplevel").or_else(|_| find("--absolute-git-dir"));
        let root = root.map_err(|cause| Error::Explained {
            headline: "this command must be run in a git repository".to_owned(),
            details: format!(": {cause}"),
        })?;
        let root = Path::new(&root);
        Ok(Self { root: root.canonicalize().map_err(Error::file("find", root))? })
    }

    pub fn git(&self, arguments: &[&str]) -> Result<String, String> {
        git(&self.root, arguments)
    }

    pub fn revision(&self, name: &str) -> Result<Revision, Error> {
        let describe = || -> Result<Revision, String> {
            let object = self.git(&["rev-parse", "--verify", "--end-of-options", name])?;
            let commit = self.git(&["rev-parse", "--verify", &format!("{object}^{{commit}}")])?;
            let format = "--format=%T %cI %s";
            let line = self.git(&["rev-list", "--max-count=1", format, &commit, "--"])?;
            let mut fields = line.lines().nth(1).unwrap_or_default().splitn(3, ' ');
            let [tree, date, subject] = [(); 3].map(|()| fields.next().unwrap_or_default());
            let subject = printable(&subject[..subject.floor_char_boundary(MAX_SUBJECT_BYTES)]);
            let commit = Commit { commit, date: date.to_owned(), subject };
            Ok(Revision { name: printable(name), commit, tree: tree.to_owned() })
        };
        describe().map_err(|_| {
            let is_shallow = self.git(&["rev-parse", "--is-shallow-repository"]);
            let hint = match is_shallow.as_deref() {
                Ok("true") => ", which is a shallow clone; `git fetch --unshallow` gets the rest",
                _ => "",
            };
            Error::Explained {
                headline: format!("{name:?} is not a revision"),
                details: format!(" in {}{hint}", self.root.display()),
            }
        })
    }

    /// Whether tracked files differ from `HEAD`.
    pub fn has_changes(&self) -> bool {
        let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"];
        self.git(&status).is_ok_and(|changes| !changes.is_empty())
    }

    /// The folder that holds the objects, which all the repository's working trees share.
    pub fn common_folder(&self) -> Result<PathBuf, String> {
        Ok(self.root.join(self.git(&["rev-parse", "--git-common-dir"])?))
    }

    /// Whether the contents of `file`, which may be outside the repository, match a file of any
    /// commit.
    pub fn has_contents_of(&self, file: &Path) -> bool {
        let id = self.git(&["hash-object", "--no-filters", "--", &file.to_string_lossy()]);
        id.is_ok_and(|id| self.git(&["cat-file", "-e", &id]).is_ok())
    }

    /// The id of the empty tree.
    pub fn empty_tree(&self) -> Result<String, String> {
        self.git(&["hash-object", "-t", "tree", "--stdin"])
    }
}

/// A command that runs in `folder`, and can find only the git repository there.
pub fn command_in(folder: &Path, program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    for variable in LOCATING_VARIABLES {
        command.env_remove(variable);
    }
    command
}

/// Runs git, and returns its output or why it failed. It downloads nothing.
pub fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = command_in(folder, "git");
    command.args(arguments).env("GIT_NO_LAZY_FETCH", "1").env("GIT_LFS_SKIP_SMUDGE", "1");
    let output = command.output().map_err(|cause| format!("cannot run git: {cause}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
