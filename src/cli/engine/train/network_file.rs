//! The file that a trained network is saved to, which only one run may use at a time.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;

use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::learn::model::MAX_FILE_BYTES;
use crate::learn::network::{Architecture, Network};
use crate::output::Output;
use crate::platform::file::try_lock;

pub struct NetworkFile {
    output: Output,
    _lock: Lock,
}

impl NetworkFile {
    /// Claims and locks `path`, and returns the network that it holds, if any. A file that holds anything else is refused.
    pub fn claim<'a>(
        path: &Path,
        architecture: &Architecture,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(Self, Option<Arc<Network>>), Failure> {
        let output = checkpoint::claim(path, inputs)?;
        // Links are followed, so that all names of the file share one lock.
        let lock =
            Lock::take(output.real_path()).map_err(|error| checkpoint::unusable(path, error))?;
        let contents = checkpoint::load(path, MAX_FILE_BYTES)?;
        let network = contents.map(|file| Network::read(architecture, &file)).transpose();
        let network = network.map_err(|error| checkpoint::unusable(path, error))?;
        Ok((Self { output, _lock: lock }, network))
    }

    /// Replaces the file in one step.
    pub fn save(&self, network: &Network) -> Result<(), Failure> {
        checkpoint::save(&self.output, network.file())
    }

    /// The file's path with `extension` appended.
    pub fn sibling(&self, extension: &str) -> PathBuf {
        self.output.real_path().with_added_extension(extension)
    }
}

/// Saving replaces the network's file, which would lose a lock on it. So the lock is on a hidden file beside it.
///
/// The operating system releases the lock of a killed run, so a hidden file that is left behind does no harm.
struct Lock {
    _file: File,
    hidden_path: Option<PathBuf>,
}

impl Lock {
    fn take(path: &Path) -> io::Result<Self> {
        let mut name = std::ffi::OsString::from(".");
        name.extend([path.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let hidden_path = path.with_file_name(name);
        // Windows cannot lock a file that was opened only for appending.
        let open = |path: &Path, create| File::options().write(true).create(create).open(path);
        loop {
            let Ok(file) = open(&hidden_path, true) else {
                // If the folder is read-only, the network is overwritten in place, so lock the
                // network file itself.
                let file = locked(open(path, false)?)?;
                return Ok(Self { _file: file, hidden_path: None });
            };
            let file = locked(file)?;
            // A run that just ended may have removed the file between our opening it and locking it.
            let ours = Handle::from_file(file.try_clone()?)?;
            match Handle::from_path(&hidden_path) {
                Ok(current) if current == ours => {
                    return Ok(Self { _file: file, hidden_path: Some(hidden_path) });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

/// Locks `file`. Fails only if another process holds the lock, because some cluster file systems do
/// not support locking at all.
fn locked(file: File) -> io::Result<File> {
    match try_lock(&file) {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another run is writing to it")),
        _ => Ok(file),
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(path) = &self.hidden_path {
            let _ = fs::remove_file(path);
        }
    }
}
