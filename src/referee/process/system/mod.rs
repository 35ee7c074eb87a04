//! All that the referee needs from the operating system: process groups, polling and signals.

pub mod affinity;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod backend;
mod status;
pub mod usage;
#[cfg(unix)]
mod watchdog;

pub use backend::{
    Supervisor, allow_many_files, exit_of, host_name, input_is_closed, kill_group, mark, spawn,
    wait,
};
pub use status::Exit;
