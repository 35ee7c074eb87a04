//! The `--threads` and `--hash` flags, which several commands share.

use clap::Args;

use crate::server::settings::{DEFAULT_HASH_MIB, HASH_MIB, THREADS};
use crate::text::number;

#[derive(Debug, Args)]
pub struct Resources {
    /// The number of search threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| number(text, THREADS))]
    pub threads: usize,
    /// The size of the hash tables
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB, value_parser = |text: &str| number(text, HASH_MIB))]
    pub hash: usize,
}
