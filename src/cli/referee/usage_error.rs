//! Takes an earlier run's verdict out of the reports when the command line is not valid.

use std::ffi::OsString;
use std::path::Path;

use super::flags::OutputArgs;
use crate::output::Claims;
use crate::referee::error::Error;
use crate::referee::report::Outputs;

/// Writes the error to those reports named in `arguments` that exist already, and to the folder
/// that `regress --out` names.
pub fn write_to_reports(arguments: &[OsString]) {
    let error = Error::public("the command line is not valid".to_owned());
    let is_regress = arguments.get(1).is_some_and(|word| word == "regress");
    for (flag, path) in (0..arguments.len()).filter_map(|at| flag_and_path(&arguments[at..])) {
        if path.is_file() {
            OutputArgs::of_flag(flag, Some(path)).write_failure(&error);
        } else if is_regress
            && flag == "out"
            && let Ok(reports) = Outputs::of_error(path, &mut Claims::default())
        {
            reports.write_failure(&error);
        }
    }
}

/// Reads `--flag path` or `--flag=path` at the head of `words`, if that path exists.
fn flag_and_path(words: &[OsString]) -> Option<(&str, &Path)> {
    let flag = words.first()?.to_str()?.strip_prefix("--")?;
    let (flag, path) = match flag.split_once('=') {
        Some((flag, path)) => (flag, Path::new(path)),
        None => (flag, Path::new(words.get(1)?)),
    };
    path.exists().then_some((flag, path))
}
