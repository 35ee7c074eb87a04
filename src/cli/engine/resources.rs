//! The flags that say what a search may use.

use clap::Args;

use crate::server::settings::{DEFAULT_HASH_MIB, HASH_MIB, THREADS};
use crate::text::number;

/// What a search may use.
#[derive(Debug, Args)]
pub struct Resources {
    /// Threads that search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| number(text, THREADS))]
    pub threads: usize,
    /// Memory for the search's tables
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB, value_parser = |text: &str| number(text, HASH_MIB))]
    pub hash: usize,
}
