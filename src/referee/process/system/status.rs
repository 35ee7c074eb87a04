//! The state of a child process, as the operating system reports it.

/// Which of a child's output pipes can be read, or have been closed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ready {
    pub stdout: bool,
    pub stderr: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

impl Exit {
    /// Whether it was SIGKILL or SIGTERM, which schedulers send to every process of a job.
    pub fn is_termination(self) -> bool {
        matches!(self, Self::Signal(9 | 15))
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(signal) => write!(f, "was killed by signal {signal}"),
        }
    }
}
