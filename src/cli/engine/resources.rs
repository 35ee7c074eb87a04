//! The flags that say what a search may use.

use clap::Args;

use crate::server::settings::{DEFAULT_HASH_MIB, HASH_MIB, THREADS, whole_number};

/// What a search may use.
#[derive(Debug, Args)]
pub struct Resources {
    /// Threads that search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| in_range(text, THREADS))]
    pub threads: usize,
    /// Memory for the search's tables
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB, value_parser = |text: &str| in_range(text, HASH_MIB))]
    pub hash: usize,
}

pub fn in_range(text: &str, range: std::ops::RangeInclusive<usize>) -> Result<usize, String> {
    whole_number(text, range).map_err(|expected| format!("it must be {expected}"))
}
