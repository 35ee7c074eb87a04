//! Hears Ctrl-C and Ctrl-Break on Windows.

use std::io;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

type Listeners = Vec<Box<dyn Fn() + Send>>;

fn listeners() -> MutexGuard<'static, Listeners> {
    static LISTENERS: Mutex<Listeners> = Mutex::new(Vec::new());
    LISTENERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, either key calls `listener` on another thread, and no longer ends the process.
pub fn listen(listener: impl Fn() + Send + 'static) -> io::Result<()> {
    // `ctrlc` allows one handler for the whole process, so the listeners share it.
    static HANDLER: LazyLock<Result<(), ctrlc::Error>> =
        LazyLock::new(|| ctrlc::set_handler(|| listeners().iter().for_each(|it| it())));
    listeners().push(Box::new(listener));
    HANDLER.as_ref().copied().map_err(io::Error::other)
}
