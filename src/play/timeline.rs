//! A game's states as a tree of variations, with a cursor on one line of it.

/// Identifies a state. The first state is 0, and no state is ever removed.
pub type NodeId = usize;

#[derive(Clone)]
pub struct Timeline<State> {
    /// Each state, and the one that it follows.
    nodes: Vec<(State, Option<NodeId>)>,
    /// The line that the cursor steps along, from the first state on.
    line: Vec<NodeId>,
    at: usize,
}

impl<State> Timeline<State> {
    pub fn new(first: State) -> Self {
        Self { nodes: vec![(first, None)], line: vec![0], at: 0 }
    }

    pub fn cursor(&self) -> NodeId {
        self.line[self.at]
    }

    pub fn get(&self, node: NodeId) -> &State {
        &self.nodes[node].0
    }

    pub fn now(&self) -> &State {
        self.get(self.cursor())
    }

    pub fn now_mut(&mut self) -> &mut State {
        &mut self.nodes[self.line[self.at]].0
    }

    pub fn past(&self) -> &[NodeId] {
        &self.line[..self.at]
    }

    pub fn future(&self) -> &[NodeId] {
        &self.line[self.at + 1..]
    }

    /// Every state with its parent, in the order of their ids.
    pub fn nodes(&self) -> &[(State, Option<NodeId>)] {
        &self.nodes
    }

    /// The ids from the first state to `node`.
    pub fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = std::iter::successors(Some(node), |&it| self.nodes[it].1).collect();
        path.reverse();
        path
    }

    /// The first child of the current state that `is_wanted` accepts, if there is one.
    pub fn child(&self, is_wanted: impl Fn(&State) -> bool) -> Option<NodeId> {
        let here = Some(self.cursor());
        self.nodes.iter().position(|(state, parent)| *parent == here && is_wanted(state))
    }

    /// Adds `state` after the cursor as the new end of the line, and moves the cursor to it. If
    /// `same` is given, `state` replaces that child.
    pub fn push(&mut self, state: State, same: Option<NodeId>) {
        let node = (state, Some(self.cursor()));
        match same {
            Some(same) => self.nodes[same] = node,
            None => self.nodes.push(node),
        }
        self.end_line();
        self.line.push(same.unwrap_or(self.nodes.len() - 1));
        self.at += 1;
    }

    /// Ends the line at the cursor. What came after stays in the tree.
    pub fn end_line(&mut self) {
        self.line.truncate(self.at + 1);
    }

    /// Moves the cursor to the line's state at index `steps`, or to its last if there are too few.
    pub fn go_to(&mut self, steps: usize) {
        self.at = steps.min(self.line.len() - 1);
    }

    /// Makes the path from the first state to `node` the current line, and moves the cursor to
    /// `node`.
    pub fn visit(&mut self, node: NodeId) {
        self.line = self.path_to(node);
        self.go_to(usize::MAX);
    }
}
