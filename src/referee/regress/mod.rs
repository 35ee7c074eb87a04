//! `regress`: two revisions of a git repository, each built in a copy of its own, and a match
//! between them in each game.

mod build;
mod comparison;
mod git;
mod trial;

pub use comparison::Comparison;
pub use trial::Trial;
