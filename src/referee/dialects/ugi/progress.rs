//! Follows the `info` lines of a search.

use crate::formats::journal::record::Score;
use crate::protocol::native::{Bound, Flavor, Info};
use crate::referee::game::Thought;

/// What a search has reported of its best line.
#[derive(Default)]
pub struct Progress {
    /// The last depth that the engine reported. It may not have finished that depth.
    depth: Option<u32>,
    /// The last exact score, and the depth at which it was found.
    exact: Option<(Score, Option<u32>)>,
    /// A later score that is only a bound. It is kept if it is proven, or if no score is exact.
    bounded: Option<(Score, Bound)>,
    pub seldepth: Option<u32>,
    pub nodes: Option<u64>,
}

impl Progress {
    pub fn note(&mut self, info: &Info, flavor: Flavor) {
        self.depth = info.depth.or(self.depth);
        self.seldepth = info.seldepth.or(self.seldepth);
        self.nodes = info.nodes.or(self.nodes);
        let Some(score) = info.score.map(|score| Score::from_info(score, flavor)) else { return };
        match info.bound {
            None => (self.exact, self.bounded) = (Some((score, self.depth)), None),
            Some(bound) if self.exact.is_none() || info.certainty == Some(100) => {
                self.bounded = Some((score, bound));
            }
            Some(_) => {}
        }
    }

    pub fn thought<'a>(&self, line: &'a str) -> Thought<'a> {
        let (score, depth) = self.score_and_depth();
        match self.bounded {
            Some((score, bound)) => {
                Thought { score: Some(score), bound: Some(bound), depth: self.depth, line }
            }
            None => Thought { score, bound: None, depth, line },
        }
    }

    pub fn score_and_depth(&self) -> (Option<Score>, Option<u32>) {
        self.exact.map_or((None, self.depth), |(score, depth)| (Some(score), depth))
    }
}
