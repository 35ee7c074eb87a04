//! A journal's first line, and its format version.

use serde::Serialize;

use super::settings::Settings;

pub const FORMAT: u64 = 1;

pub const HEADER_START: &[u8] = br#"{"format":"#;

#[derive(Serialize)]
pub struct Header<'a> {
    format: u64,
    /// The release that wrote the journal.
    referee: &'static str,
    #[serde(flatten)]
    settings: &'a Settings,
    /// A checksum of the code of each engine and of any arbiter, at the time of the first games.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    builds: &'a [String],
}

impl<'a> Header<'a> {
    pub fn new(settings: &'a Settings, builds: &'a [String]) -> Self {
        Self { format: FORMAT, referee: env!("CARGO_PKG_VERSION"), settings, builds }
    }
}

/// Refuses a format that this release cannot read.
pub fn check_format(format: u64) -> Result<(), String> {
    let refusal = || format!("this release reads format {FORMAT}, not {format}");
    (format == FORMAT).then_some(()).ok_or_else(refusal)
}
