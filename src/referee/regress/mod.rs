//! `regress`: builds two revisions of a git repository, each in its own copy, and plays a match
//! between them in each game.
//!
//! `checkout` copies a commit, and `build` builds it or finds it in the `store`. `provenance`
//! verifies that each engine runs its own commit's code, and `probe` tests the new build in ways
//! that the match does not. Only then does each `trial` play its match. `comparison` runs these
//! steps in order.
//!
//! `history` and `bisect` play a `series` of such comparisons, along the commits of a `lineage`.

mod bisect;
mod build;
mod checkout;
mod code;
mod comparison;
mod contestants;
mod git;
mod history;
mod lineage;
mod matches;
mod probe;
mod provenance;
mod recipe;
mod series;
mod store;
mod trial;

pub use bisect::bisect;
pub use comparison::Comparison;
pub use history::history;
pub use matches::Matches;
pub use recipe::Recipe;
pub use series::Series;
pub use trial::Trial;
