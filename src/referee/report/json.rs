use std::io::{self, Write};

use serde::Serialize;

use super::kind::{Kind, Report};
use super::summary::Summary;

pub const KIND: Kind = Kind {
    flag: "json",
    help: "Write the summary as JSON; with -, standard output holds it alone",
    contents: crate::output::Kind::Json,
    has_previews: true,
    begin: |_| Ok(Box::new(Json)),
    write_regression: Some(|out, regression| write(out, regression)),
    write_failure: Some(|out, error| {
        write(out, &serde_json::json!({ "verdict": null, "error": error.with_causes() }))
    }),
};

struct Json;

impl Report for Json {
    fn write(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        write(out, summary)
    }
}

pub(super) fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
