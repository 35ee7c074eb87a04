//! Reading a file that may be far too long.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The file's contents, cut off after `limit` bytes.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut contents)?;
    Ok(contents)
}
