//! `regress`: builds two revisions of a git repository, each in its own copy, and plays a match
//! between them in each game.
//!
//! `checkout` copies a commit, and `build` builds it or finds it in the `store`. `provenance`
//! verifies that each engine runs its own commit's code, and `probe` tests the new build in ways
//! that the match does not. Only then does each `trial` play its match. `comparison` runs these
//! steps in order.

mod build;
mod checkout;
mod code;
mod comparison;
mod contestants;
mod git;
mod matches;
mod probe;
mod provenance;
mod recipe;
mod store;
mod trial;

pub use comparison::Comparison;
pub use matches::Matches;
pub use recipe::Recipe;
pub use trial::Trial;
