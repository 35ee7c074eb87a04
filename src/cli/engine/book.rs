//! `plyline book`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::checkpoint;
use super::failure::Failure;
use crate::games::{connect, quarto};
use crate::learn::book::{Progress, Scope, complete};
use crate::platform::memory::MIB;
use crate::search::proof::book::{Book, MAX_FILE_BYTES};
use crate::server::settings::HASH_MIB;
use crate::text::number;

/// It saves as it goes, and goes on from FILE if that exists. It uses every core, or RAYON_NUM_THREADS of them.
#[derive(Debug, Args)]
pub(super) struct Options {
    #[arg(long, ignore_case = true)]
    game: BookGame,
    /// Where the book goes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop before this ply, not where the built-in book ends
    #[arg(long, value_name = "N")]
    plies: Option<u8>,
    /// Memory for the table of proofs
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = |text: &str| number(text, HASH_MIB))]
    hash: usize,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum BookGame {
    /// Connect 4 on 7x6
    #[value(alias = "connect4")]
    Connect,
    /// Quarto without squares
    Quarto,
}

pub(super) fn run(Options { game, out, plies, hash }: &Options) -> Result<(), Failure> {
    let output = checkpoint::claim(out, [])?;
    let file = checkpoint::load(out, MAX_FILE_BYTES + 1)?;
    let is_ours = |book: &Book| match game {
        BookGame::Connect => book.is_of(&connect::standard()),
        BookGame::Quarto => book.is_of(&quarto::standard()),
    };
    let book = file.as_deref().map_or(Some(Book::default()), |it| Book::read(it).filter(is_ours));
    let book = book.ok_or_else(|| checkpoint::unusable(out, "it is not a book of this game"))?;

    let bar = checkpoint::progress_bar(0);
    let on_progress = &mut |Progress { ply, done, positions, entries, file }: Progress| {
        if file.len() > MAX_FILE_BYTES {
            return Err(checkpoint::unusable(
                out,
                format!("a book holds {MAX_FILE_BYTES} bytes at most"),
            ));
        }
        checkpoint::save(&output, file)?;
        bar.set_length(positions as u64);
        bar.set_position(done as u64);
        bar.set_message(format!("positions of ply {ply}"));
        if done == positions {
            let news = format!("{positions} positions, {entries} entries in all");
            bar.suspend(|| writeln!(io::stdout(), "ply {ply}: {news}"))?;
        }
        Ok(())
    };
    let scope = |usual: Scope| Scope { plies: plies.unwrap_or(usual.plies), ..usual };
    let bytes = hash.saturating_mul(MIB);
    match game {
        BookGame::Connect => {
            complete(&connect::standard(), scope(connect::BOOK_SCOPE), book, bytes, on_progress)?
        }
        BookGame::Quarto => {
            complete(&quarto::standard(), scope(quarto::BOOK_SCOPE), book, bytes, on_progress)?
        }
    }
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "{} is complete", out.display())?)
}
