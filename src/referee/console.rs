//! Prints progress and results. If the stream is closed the text is lost, but the match goes on.

use std::fmt::Display;
use std::io::{self, Write};

use crate::output::Output;

/// Where progress and results are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Console {
    Stdout,
    /// Used while standard output holds a report.
    Stderr,
}

impl Console {
    /// Standard output, unless one of `outputs` is a report that goes there.
    pub fn beside<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Self {
        if outputs.into_iter().any(Output::is_dash) { Self::Stderr } else { Self::Stdout }
    }

    pub fn say(self, text: impl Display) {
        let line = format!("{text}\n");
        let _ = match self {
            Self::Stdout => io::stdout().write_all(line.as_bytes()),
            Self::Stderr => io::stderr().write_all(line.as_bytes()),
        };
    }
}

pub fn warn(text: impl Display) {
    Console::Stderr.say(format_args!("warning: {text}"));
}
