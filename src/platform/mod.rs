//! What depends on the CPU or the operating system. The only place for `unsafe`.

#![allow(unsafe_code)]

#[cfg(feature = "cli")]
pub mod command_line;
pub mod cpu;
#[cfg(all(windows, feature = "cli"))]
pub mod ctrl_c;
pub mod file;
pub mod file_watch;
pub mod memory;
pub mod process;
pub mod program;
