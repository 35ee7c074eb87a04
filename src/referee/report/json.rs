//! The summary as JSON.

use std::io::{self, Write};

use super::kind::{Conclusion, Kind, Report};

pub const KIND: Kind = Kind {
    flag: "json",
    help: "Write the summary as JSON; with -, standard output holds it alone",
    begin: |_| Ok(Box::new(Json)),
};

struct Json;

impl Report for Json {
    fn write(self: Box<Self>, out: &mut dyn Write, conclusion: Conclusion) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, conclusion.summary)?;
        writeln!(out)
    }
}
