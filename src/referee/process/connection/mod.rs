//! A line-based connection to one engine.

mod lines;
mod pipes;
mod script;
mod stopwatch;
mod transcript;

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

pub use lines::LineBuffer;
use pipes::Pipes;
pub use script::Script;
pub use transcript::Log;

use super::meter::Meter;
use super::system::Exit;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::Evidence;
use crate::referee::error::{Error, Failure};
use crate::referee::halt::Halt;

/// What all the connections of a run share.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub halt: &'a Halt,
    pub log: Option<&'a Log>,
    /// The longest wait for an answer that has no time limit of its own.
    pub stall: Duration,
}

/// An engine's process, or the stand-in for it that `replay` talks to. Dropping it ends the process
/// and its children. [`Pipes`] describes the methods.
pub enum Connection<'a> {
    Process(Box<Pipes<'a>>),
    StandIn(Script<'a>),
}

impl<'a> Connection<'a> {
    pub fn open(engine: &EngineConfig, context: Context<'a>) -> Result<Self, Error> {
        Ok(Self::Process(Box::new(Pipes::open(engine, context)?)))
    }

    fn pipes(&mut self) -> Option<&mut Pipes<'a>> {
        if let Self::Process(pipes) = self { Some(pipes) } else { None }
    }

    pub fn send(&mut self, line: impl Display) -> Result<(), Failure> {
        match self {
            Self::Process(pipes) => pipes.send(line),
            Self::StandIn(script) => {
                script.send(&line.to_string());
                Ok(())
            }
        }
    }

    pub fn expect<T>(
        &mut self,
        awaited: &str,
        limit: Option<Duration>,
        pick: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        match self {
            Self::Process(pipes) => pipes.expect(awaited, limit, pick),
            Self::StandIn(script) => script.expect(awaited, pick),
        }
    }

    pub fn answer_time(&self) -> Duration {
        if let Self::Process(pipes) = self { pipes.answer_time() } else { Duration::ZERO }
    }

    pub fn end_lines_at_return(&mut self) {
        self.pipes().into_iter().for_each(|pipes| pipes.end_lines_at_return());
    }

    pub fn allow_lines_of(&mut self, bytes: usize) {
        self.pipes().into_iter().for_each(|pipes| pipes.allow_lines_of(bytes));
    }

    pub fn skip_unasked(&mut self) -> Result<(), Failure> {
        self.pipes().map_or(Ok(()), Pipes::skip_unasked)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.pipes().map_or(Ok(()), Pipes::flush)
    }

    pub fn close_input(&mut self) -> Result<(), Failure> {
        self.pipes().map_or(Ok(()), Pipes::close_input)
    }

    pub fn quit(&mut self, farewell: &str) {
        self.pipes().into_iter().for_each(|pipes| pipes.quit(farewell));
    }

    pub fn await_exit(&mut self, deadline: Instant) -> Option<Exit> {
        self.pipes()?.await_exit(deadline)
    }

    pub fn evidence(&mut self) -> Evidence {
        self.pipes().map(Pipes::evidence).unwrap_or_default()
    }

    pub fn meter(&mut self) -> Option<&mut Meter> {
        self.pipes().map(|pipes| &mut pipes.meter)
    }

    /// Writes a remark to the `--log`, if there is one.
    pub fn mark(&mut self, remark: fmt::Arguments) {
        self.pipes().into_iter().for_each(|pipes| pipes.transcript.mark(remark));
    }

    /// Returns the engine's answers so far, and the lines that gave its name and its options. After
    /// this call, such lines are no longer collected.
    pub fn take_greeting(&mut self) -> Vec<String> {
        self.pipes().map(|pipes| pipes.transcript.take_greeting()).unwrap_or_default()
    }
}
