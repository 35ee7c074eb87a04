//! A stand-in for systems other than Unix. It lets the package build, but cannot start engines.

use std::io;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::status::{Exit, Ready};

fn unsupported<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "running engines needs Unix"))
}

pub struct Supervisor;

impl Supervisor {
    pub fn install(_interrupted: &Arc<AtomicBool>) -> io::Result<Self> {
        unsupported()
    }
}

pub fn mark(command: &mut Command) -> &mut Command {
    command
}

pub fn spawn(_command: &mut Command) -> io::Result<Child> {
    unsupported()
}

pub fn wait(_child: &Child, _writing: bool, _timeout: Duration) -> io::Result<Ready> {
    unsupported()
}

pub fn input_is_closed(_child: &Child) -> bool {
    true
}

pub fn exit_of(_child: &Child) -> Option<Exit> {
    None
}

pub fn kill_group(_child: &mut Child) {}

pub fn host_name() -> String {
    String::new()
}

pub fn allow_many_files() {}
