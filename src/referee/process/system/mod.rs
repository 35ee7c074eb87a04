//! All that the referee needs from the operating system: process groups or jobs, polling and signals.

pub mod affinity;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod backend;
#[cfg(any(windows, test))]
mod relay;
mod status;
pub mod usage;
#[cfg(unix)]
mod watchdog;

pub use backend::{
    Child, Supervisor, allow_many_files, exit_of, host_name, input_is_closed, kill_group, mark,
    spawn, wait,
};
pub use status::Exit;
