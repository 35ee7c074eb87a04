//! Reading a file that may be far too long, and locking one that others may read.

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::Path;

/// The file's contents, cut off after `limit` bytes.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut contents)?;
    Ok(contents)
}

/// Takes an advisory lock on `file` until it is closed. Others can still read the file.
#[cfg(not(windows))]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Takes an advisory lock on `file` until it is closed. Nobody else can read the bytes that Windows
/// has locked, so this locks one byte that lies beyond the end of any file.
#[cfg(windows)]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::LockFile;

    // SAFETY: the handle is open for as long as `file` is borrowed, and the call takes no pointer.
    if unsafe { LockFile(file.as_raw_handle(), 0, 1 << 30, 1, 0) } != 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    let is_held = error.raw_os_error() == Some(ERROR_LOCK_VIOLATION.cast_signed());
    Err(if is_held { TryLockError::WouldBlock } else { TryLockError::Error(error) })
}
