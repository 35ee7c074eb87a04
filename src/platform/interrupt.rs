//! Lets a long job save its work when it is asked to end.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The exit code of a job that a signal ended.
pub const EXIT_CODE: u8 = 130;

/// A flag that Ctrl-C and SIGTERM raise from now on, instead of ending the process. Outside Unix it is never raised.
pub fn flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}
