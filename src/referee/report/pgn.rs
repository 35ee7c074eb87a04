use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use super::kind::{Kind, Report};
use super::summary::Summary;
use crate::formats::journal::preflight::Commits;
use crate::formats::journal::record::GameRecord;
use crate::formats::pgn;

pub const KIND: Kind = Kind {
    flag: "pgn",
    help: "Write the games as PGN",
    contents: crate::output::Kind::Pgn,
    has_previews: false,
    begin: |settings| {
        let spool = Ok(BufWriter::new(tempfile::tempfile()?));
        let commits = settings.preflight.as_ref().map(|preflight| preflight.commits.clone());
        Ok(Box::new(Pgn { game: settings.game.clone(), commits, spool }))
    },
    write_regression: None,
    write_failure: None,
};

struct Pgn {
    game: String,
    commits: Option<Commits>,
    /// The games so far, in a temporary file to keep memory flat; or the error in writing that
    /// file.
    spool: io::Result<BufWriter<File>>,
}

impl Report for Pgn {
    fn add(&mut self, record: &GameRecord) {
        if let Ok(spool) = &mut self.spool
            && let Err(error) = pgn::write_game(spool, &self.game, record, self.commits.as_ref())
        {
            self.spool = Err(error);
        }
    }

    fn write(&mut self, out: &mut dyn Write, _: &Summary) -> io::Result<()> {
        let spool = self.spool.as_mut().map_err(|it| io::Error::new(it.kind(), it.to_string()))?;
        spool.rewind()?;
        io::copy(spool.get_mut(), out).map(drop)
    }
}
