//! `regress`: two revisions of a git repository, each built in a copy of its own, and a match
//! between them in each game.
//!
//! `checkout` copies a commit, and `build` builds it or finds it in the `store`. `provenance` makes
//! sure that each engine runs its own commit's code, and `probe` asks the new one what the match
//! will not. Only then does each `trial` play its match. `comparison` takes these steps in turn.

mod build;
mod checkout;
mod code;
mod comparison;
mod contestants;
mod git;
mod probe;
mod provenance;
mod store;
mod trial;

pub use comparison::Comparison;
pub use trial::Trial;
