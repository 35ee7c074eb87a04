//! What depends on the CPU or the operating system. The only place for `unsafe`.

#![allow(unsafe_code)]

pub mod cpu;
pub mod file;
pub mod file_watch;
pub mod memory;
pub mod process;
pub mod program;
