use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use super::kind::{Kind, Report};
use super::summary::Summary;
use crate::formats::journal::record::GameRecord;
use crate::formats::pgn;

pub const KIND: Kind = Kind {
    flag: "pgn",
    help: "Write the games as PGN",
    contents: crate::output::Kind::Pgn,
    begin: |settings| {
        let spool = Ok(BufWriter::new(tempfile::tempfile()?));
        Ok(Box::new(Pgn { game: settings.game.clone(), spool }))
    },
    write_regression: None,
    write_failure: None,
};

struct Pgn {
    game: String,
    /// The games so far, in a temporary file to keep memory flat; or the error in writing that
    /// file.
    spool: io::Result<BufWriter<File>>,
}

impl Report for Pgn {
    fn add(&mut self, record: &GameRecord) {
        if let Ok(spool) = &mut self.spool
            && let Err(error) = pgn::write_game(spool, &self.game, record)
        {
            self.spool = Err(error);
        }
    }

    fn write(self: Box<Self>, out: &mut dyn Write, _: &Summary) -> io::Result<()> {
        let mut spool = self.spool?;
        spool.rewind()?;
        io::copy(spool.get_mut(), out).map(drop)
    }
}
