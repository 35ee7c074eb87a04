//! Lets the user explore variations while the game is paused.

use super::{NodeId, Session, State};
use crate::referee::game::history::Ply;
use crate::rules::Move;

impl Session {
    /// The displayed position.
    pub fn cursor(&self) -> NodeId {
        self.timeline.cursor()
    }

    /// The positions of the game itself, from its start to its latest move.
    pub fn main_line(&self) -> Vec<NodeId> {
        self.timeline.path_to(self.tip)
    }

    /// Whether the game has a move that it did not have when it was loaded.
    pub fn has_new_moves(&self) -> bool {
        self.tip >= self.opening.nodes().len()
    }

    /// Every position in the order of the ids. Each but the first has its parent, and the move
    /// from there.
    pub fn nodes(&self) -> impl Iterator<Item = Option<(NodeId, &Ply)>> {
        self.timeline.nodes().iter().map(|(state, parent)| parent.zip(state.history.plies().last()))
    }

    /// Displays `node`, if it exists. This pauses the game, unless `node` is the game's latest
    /// position.
    pub fn visit(&mut self, node: NodeId) {
        if node < self.timeline.nodes().len() && node != self.cursor() {
            self.hold();
            self.timeline.visit(node);
            if node == self.tip {
                self.play_on();
            }
        }
    }

    /// Stops the engines and the clocks until [`Self::play_on`].
    pub fn hold(&mut self) {
        self.stop_engines();
        self.is_browsing = true;
    }

    /// Pauses the game, and displays the position after the legal move `mv`, whoever's turn it is.
    pub fn explore(&mut self, mv: Move) {
        self.hold();
        match self.child_after(mv) {
            Some(node) => self.timeline.visit(node),
            None => {
                let mut next = State { forfeit: None, ..self.now().clone() };
                next.history.play(mv);
                self.timeline.push(next, None);
            }
        }
    }

    pub(super) fn child_after(&self, mv: Move) -> Option<NodeId> {
        let text = self.board().format_move(mv);
        self.timeline.child(|state| state.history.plies().last().is_some_and(|it| it.text == text))
    }
}
