//! A stand-in for an engine's process. It lets a dialect run without the engine.

use std::collections::VecDeque;

use crate::referee::error::{Error, Failure};

pub struct Script<'a> {
    /// What the real engine said in its handshake. These lines are heard before any other.
    greeting: VecDeque<String>,
    /// Called with each line that is sent. Returns the answer, if the line has one.
    respond: &'a (dyn Fn(&str) -> Option<String> + Sync),
    answers: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn new(greeting: &[String], respond: &'a (dyn Fn(&str) -> Option<String> + Sync)) -> Self {
        Self { greeting: greeting.iter().cloned().collect(), respond, answers: Vec::new() }
    }

    pub(super) fn send(&mut self, line: &str) {
        self.answers.extend((self.respond)(line));
    }

    pub(super) fn expect<T>(
        &mut self,
        awaited: &str,
        mut pick: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let greeting = std::iter::from_fn(|| self.greeting.pop_front());
        let answer = greeting.chain(self.answers.drain(..)).find_map(|line| pick(&line));
        let unknown = || Error::Input(format!("the journal does not give the engine's {awaited}"));
        Ok(answer.ok_or_else(unknown)?)
    }
}
