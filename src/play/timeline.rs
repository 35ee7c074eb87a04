//! A game's history of states, with a cursor for undo and redo.

/// A list of states with a current one. Adding a state discards all those after the current one.
#[derive(Clone)]
pub struct Timeline<State> {
    states: Vec<State>,
    at: usize,
}

impl<State> Timeline<State> {
    pub fn new(first: State) -> Self {
        Self { states: vec![first], at: 0 }
    }

    pub fn now(&self) -> &State {
        &self.states[self.at]
    }

    pub fn now_mut(&mut self) -> &mut State {
        &mut self.states[self.at]
    }

    pub fn past(&self) -> &[State] {
        &self.states[..self.at]
    }

    pub fn future(&self) -> &[State] {
        &self.states[self.at + 1..]
    }

    pub fn push(&mut self, state: State) {
        self.at += 1;
        self.replace(state);
    }

    /// Replaces the current state with `state`, and discards all later states.
    pub fn replace(&mut self, state: State) {
        self.states.truncate(self.at);
        self.states.push(state);
    }

    /// Moves the cursor to the state at index `steps`, or to the last state if there are too few.
    pub fn go_to(&mut self, steps: usize) {
        self.at = steps.min(self.states.len() - 1);
    }
}
