//! A cheap way to tell whether a file has changed.

use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A file's size and last change time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    pub changed: SystemTime,
}

impl Stamp {
    /// `None` unless `path` leads to a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
        // Use ctime, because installers can set mtime to anything.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().ok()?;
            SystemTime::UNIX_EPOCH + std::time::Duration::new(seconds, metadata.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = metadata.modified().ok()?;
        Some(Self { size: metadata.len(), changed })
    }
}
