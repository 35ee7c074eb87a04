//! PGN: tags in brackets, then numbered moves with comments, then a result.

mod reader;
mod results;
mod writer;

pub use reader::{has_ended, has_tags, length, named_game, preamble, read, starts};
pub use results::{Played, read_results};
pub use writer::{Detail, Labels, result, write_casual, write_game, write_labelled};
