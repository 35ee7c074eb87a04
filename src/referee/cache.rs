//! The cache folder, for files that can be regenerated: builds and solved openings.

use std::path::PathBuf;

use super::error::Error;

/// Returns the cache's subfolder `name`, and creates it if necessary.
pub fn folder(name: &str) -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let root = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let root = root.ok_or_else(|| Error::input("set XDG_CACHE_HOME to a folder for the cache"))?;
    let folder = root.join("plyline").join(name);
    let made = std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
    made.map_err(Error::file("make the cache, which XDG_CACHE_HOME can move, in", &folder))
}

/// Turns a game's spec into text that is safe in a file name.
pub fn stem(spec: &str) -> String {
    spec.chars().take(100).map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect()
}
