//! Reads and writes the files of a plan, so that nobody sees one that is half written.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempPath};

use super::error::PlanError;

/// The prefix of a file's or a folder's name until it is moved into place.
pub const DRAFT_PREFIX: &str = ".draft-";

/// Makes a file in `folder` under a name that no other process has.
pub fn create_unique(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    // `tempfile` would make the file private, and other users may work on the same plan.
    tempfile::Builder::new().prefix(prefix).make_in(folder, |path| File::create_new(path))
}

/// Moves `draft` to `path`, unless a file is there already.
pub fn move_into_place(draft: TempPath, path: &Path) -> io::Result<()> {
    let moved = File::options()
        .append(true)
        .open(&draft)
        .and_then(|file| file.sync_all())
        .and_then(|()| draft.persist_noclobber(path).map_err(|it| it.error));
    // Whoever got there first may have removed the draft, so any error can mean a lost race.
    if path.is_file() { Ok(()) } else { moved }
}

/// Writes `value` to `path` as one line of JSON, unless a file is there already.
pub fn write_once(path: &Path, value: &impl Serialize) -> Result<(), PlanError> {
    let write = || {
        let mut draft = create_unique(path.parent().unwrap_or(path), DRAFT_PREFIX)?;
        draft.write_all(&as_line(value)?)?;
        move_into_place(draft.into_temp_path(), path)
    };
    write().map_err(PlanError::file("write", path))
}

pub fn as_line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

/// Reads a JSON file. Returns `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, PlanError> {
    let file = match File::open(path) {
        Err(error) if is_absence(&error) => return Ok(None),
        opened => opened.map_err(PlanError::file("read", path))?,
    };
    let value = serde_json::from_reader(BufReader::new(file));
    value.map(Some).map_err(|cause| PlanError::damaged(path, cause))
}

/// The names in `folder`, or none if there is no such folder.
pub fn names_in(folder: &Path) -> Result<Vec<String>, PlanError> {
    let list = || -> io::Result<Vec<String>> {
        let entries = fs::read_dir(folder)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    };
    match list() {
        Err(error) if is_absence(&error) => Ok(Vec::new()),
        names => names.map_err(PlanError::file("list", folder)),
    }
}

fn is_absence(error: &io::Error) -> bool {
    use ErrorKind::{NotADirectory, NotFound, StaleNetworkFileHandle};
    matches!(error.kind(), NotFound | NotADirectory | StaleNetworkFileHandle)
}
