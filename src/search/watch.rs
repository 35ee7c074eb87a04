//! Lets another thread see how far a running proof has got.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::proof::table::Bounds;

/// The state of a proof at its root.
#[derive(Clone, Copy, Debug)]
pub struct RootState {
    /// What is proven of the value.
    pub bounds: Bounds,
    /// How many of the root's moves the current null-window test has finished.
    pub tested: usize,
    pub moves: usize,
}

#[derive(Default)]
pub struct Watch {
    pub(super) nodes: AtomicU64,
    root: Mutex<Option<RootState>>,
}

impl Watch {
    /// The nodes of all the threads, apart from the last few thousand.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn root(&self) -> Option<RootState> {
        *self.root.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn show(&self, state: RootState) {
        *self.root.lock().unwrap_or_else(PoisonError::into_inner) = Some(state);
    }
}
