//! The state of a child process, as the operating system reports it.

/// Which of a child's output pipes can be read, or have been closed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ready {
    pub stdout: bool,
    pub stderr: bool,
}

/// The status of a Windows process that Ctrl-Break or the closing of its console has ended.
const CONTROL_C_EXIT: i32 = 0xc000_013a_u32.cast_signed();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    #[cfg_attr(windows, expect(dead_code))]
    Signal(i32),
}

impl Exit {
    /// Whether the referee may be about to get the same: schedulers send SIGKILL or SIGTERM to every
    /// process of a job, and Windows sends Ctrl-Break to every process of a console.
    pub fn is_termination(self) -> bool {
        matches!(self, Self::Signal(9 | 15) | Self::Status(CONTROL_C_EXIT))
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            // Only Windows has these. They are its exception codes, which are known in hexadecimal.
            Self::Status(status @ ..0) => write!(f, "exited with status {status:#X}"),
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(signal) => write!(f, "was killed by signal {signal}"),
        }
    }
}
