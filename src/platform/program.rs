//! Finds programs: the running one, and those that it starts.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, io};

/// Set if the program runs inside an interpreter, where the executable's path is the interpreter's.
pub static SCRIPT: OnceLock<PathBuf> = OnceLock::new();

/// The program called `name` that is installed beside this one.
pub fn beside(name: &str) -> io::Result<PathBuf> {
    // On Windows, the wheel's scripts are told their own names without `.exe`.
    let resolve = |script: &PathBuf| file_at(script).as_ref().unwrap_or(script).canonicalize();
    let own = SCRIPT.get().map_or_else(env::current_exe, resolve)?;
    Ok(own.with_file_name(name))
}

/// The file that `path` names as a program. On Windows it may leave out `.exe`.
pub fn file_at(path: &Path) -> Option<PathBuf> {
    let with_extension = cfg!(windows).then(|| path.with_added_extension("exe"));
    with_extension.into_iter().chain([path.to_owned()]).find(|it| it.is_file())
}

/// The file that runs when `program` is started in `folder`. A bare name is looked for on the
/// `PATH`. On Windows, as is the custom there, `folder` and this program's own folder come first.
pub fn find(program: &Path, folder: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return file_at(&folder.join(program));
    }
    let first = cfg!(windows).then(|| [folder.to_owned()].into_iter().chain(beside("")));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = first.into_iter().flatten().chain(env::split_paths(&path));
    folders.find_map(|it| file_at(&it.join(program)))
}

/// A command that starts `program` in `folder`, which is empty for the current one.
pub fn command(program: &Path, folder: &Path) -> Command {
    let mut program = program.to_owned();
    // Windows would look for the program from our own folder, and not from the child's.
    if cfg!(windows) {
        let file = find(&program, folder).unwrap_or_else(|| folder.join(&program));
        program = path::absolute(&file).unwrap_or(file);
    }
    let mut command = Command::new(program);
    if folder != Path::new("") {
        command.current_dir(folder);
    }
    command
}
