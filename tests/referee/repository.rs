//! A git repository whose engine is a script around ours.

use std::process::Command;

use crate::support::{Scratch, finish};

pub const FLAGS: &str = "--build 'echo $$ >> ../../../../builds && cp source engine' --run 'sh ./engine' --each nodes=300";

pub fn git(scratch: &Scratch, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.current_dir(scratch.path(""))
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let done =
        finish(git.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]).args(arguments));
    assert_eq!(done.code, 0, "{}", done.stderr);
    done.stdout.trim().to_owned()
}

/// Gives the scratch folder a commit tagged with each name, whose engine takes these arguments.
pub fn repository(revisions: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    let git = |arguments: &[&str]| git(&scratch, arguments);
    git(&["init"]);
    for (tag, arguments) in revisions {
        scratch.write(
            "source",
            format!("exec '{}' --hash 1 {arguments} # {tag}\n", env!("CARGO_BIN_EXE_plyline")),
        );
        git(&["add", "source"]);
        git(&["commit", "-m", tag]);
        git(&["tag", tag]);
    }
    scratch
}
