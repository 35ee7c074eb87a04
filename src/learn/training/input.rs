//! A position as the network sees it.

/// The policy's features of one move.
pub type MoveFeatures = [u16; 4];

/// The most views that a position has.
pub(super) const VIEWS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub row: u32,
    pub view: u16,
    pub count: u16,
}

/// Features with their counts, in one view of the board or several.
///
/// Each view is summed and rectified on its own, and the head weighs the sum of the views.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub(super) terms: Vec<Term>,
    pub head: usize,
    /// The moves that the policy chooses among, the best first; or none.
    pub moves: Vec<MoveFeatures>,
}

impl Input {
    /// An input of one view with each of `rows` as often as it comes.
    pub fn counting(head: usize, mut rows: Vec<usize>) -> Self {
        rows.sort_unstable();
        let mut input = Self { head, ..Self::default() };
        rows.chunk_by(usize::eq).for_each(|same| input.add(0, same[0], same.len() as u16));
        input.terms.shrink_to_fit();
        input
    }

    pub fn clear(&mut self) {
        self.terms.clear();
        self.moves.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, view: usize, row: usize, count: u16) {
        if count > 0 {
            self.terms.push(Term { row: row as u32, view: view as u16, count });
        }
    }
}

#[cfg(test)]
impl Input {
    /// What `network` makes of it, summed from nothing.
    pub fn value<W: crate::learn::network::Weight>(
        &self,
        network: &crate::learn::network::Network,
    ) -> i64 {
        use crate::learn::network::Accumulator;
        let mut views = [Accumulator::ZERO; VIEWS];
        for term in &self.terms {
            let row = &network.rows::<W>()[term.row as usize];
            views[usize::from(term.view)].add_times(row, term.count as i16);
        }
        let pooled = views.iter().fold(Accumulator::ZERO, |sum, view| sum.plus(&view.rectified()));
        network.value(self.head, &pooled)
    }
}
