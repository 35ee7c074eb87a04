//! Where the running program is installed.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, io};

/// Set if the program runs inside an interpreter, where the executable's path is the interpreter's.
pub static SCRIPT: OnceLock<PathBuf> = OnceLock::new();

/// The program called `name` that is installed beside this one.
pub fn beside(name: &str) -> io::Result<PathBuf> {
    let own = SCRIPT.get().map_or_else(env::current_exe, |script| script.canonicalize())?;
    Ok(own.with_file_name(name))
}
