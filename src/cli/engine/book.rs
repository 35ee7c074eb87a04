//! The `book` command, which computes opening books.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use clap::{Args, ValueEnum};

use super::failure::Failure;
use super::{checkpoint, interrupt};
use crate::agents::BestParts;
use crate::games::othello::kernel::with_kernel;
use crate::games::othello::{BOOK_GROWTH, Othello};
use crate::games::{connect, quarto};
use crate::learn::book::{Progress, Scope, complete};
use crate::learn::opening_book::{Growth, grow, recorded_nodes};
use crate::output::Output;
use crate::platform::cpu::Tier;
use crate::platform::memory::MIB;
use crate::search::opening_book::{self, MOST_ENTRIES, OpeningBook};
use crate::search::proof::book::{Book, MAX_FILE_BYTES};
use crate::server::settings::HASH_MIB;
use crate::text::number;

/// Progress is saved regularly, and an existing FILE is extended. Uses every core unless
/// RAYON_NUM_THREADS is set.
#[derive(Debug, Args)]
pub(super) struct Options {
    #[arg(long, ignore_case = true)]
    game: BookGame,
    /// The file to write the book to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For Connect 4 and Quarto: include only positions before this ply [default: as in the
    /// built-in book]
    #[arg(long, value_name = "N")]
    plies: Option<u8>,
    /// For Othello: the number of positions in the book [default: as in the built-in book]
    #[arg(long, value_name = "N", conflicts_with = "plies", value_parser = |text: &str| number(text, 2..=MOST_ENTRIES))]
    entries: Option<usize>,
    /// For Othello: the node limit of each search [default: as FILE records, or as for the built-in
    /// book]
    #[arg(long, value_name = "N", conflicts_with = "plies", value_parser = |text: &str| number(text, 100..=u64::MAX))]
    nodes: Option<u64>,
    /// The size of the solver's hash table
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
    /// The opening book that the OwnBook option uses; its values are estimates
    #[value(alias = "reversi")]
    Othello,
}

pub(super) fn run(options: &Options) -> Result<(), Failure> {
    let output = Mutex::new(checkpoint::claim(&options.out, [])?);
    // The book is saved as it grows, so Ctrl-C only has to let a save finish.
    let work = || match options.game {
        BookGame::Connect => prove(&connect::standard(), connect::BOOK_SCOPE, options, &output),
        BookGame::Quarto => prove(&quarto::standard(), quarto::BOOK_SCOPE, options, &output),
        BookGame::Othello => grow_openings(options, &output),
    };
    interrupt::saving(&output, |_| Ok(()), work)?;
    Ok(writeln!(io::stdout(), "{} is complete", options.out.display())?)
}

fn grow_openings(
    Options { out, plies, entries, nodes, .. }: &Options,
    output: &Mutex<Output>,
) -> Result<(), Failure> {
    if plies.is_some() {
        return Err(Failure::Usage("an Othello book's size is set by --entries, not --plies"));
    }
    let file = checkpoint::load(out, 2 * opening_book::MAX_FILE_BYTES)?;
    let book = file.as_deref().map_or(Some(OpeningBook::default()), OpeningBook::read);
    let book = book.ok_or_else(|| checkpoint::unusable(out, "it is not a book of this game"))?;
    let recorded = recorded_nodes(&book);
    if let Some((recorded, asked)) = recorded.zip(*nodes)
        && recorded != asked
    {
        let cause = format!("it was made with --nodes {recorded}, not {asked}");
        return Err(checkpoint::unusable(out, cause));
    }
    let growth = Growth {
        entries: entries.unwrap_or(BOOK_GROWTH.entries),
        nodes: nodes.or(recorded).unwrap_or(BOOK_GROWTH.nodes),
    };
    let bar = checkpoint::progress_bar(growth.entries as u64).with_message("positions");
    let save = &mut |file: &[u8], entries: usize| {
        checkpoint::save(&interrupt::lock(output), file).map(|()| bar.set_position(entries as u64))
    };
    with_kernel!(Tier::chosen(), |kernel| grow(&Othello { kernel }, book, growth, save))?;
    bar.finish_and_clear();
    Ok(())
}

fn prove(
    game: &impl BestParts,
    usual: Scope,
    options: &Options,
    output: &Mutex<Output>,
) -> Result<(), Failure> {
    let Options { out, plies, hash, entries: None, nodes: None, .. } = options else {
        return Err(Failure::Usage("--entries and --nodes are only for Othello's book"));
    };
    let file = checkpoint::load(out, MAX_FILE_BYTES + 1)?;
    let book = file
        .as_deref()
        .map_or(Some(Book::default()), |it| Book::read(it).filter(|book| book.is_of(game)));
    let book = book.ok_or_else(|| checkpoint::unusable(out, "it is not a book of this game"))?;

    let bar = checkpoint::progress_bar(0);
    let on_progress = &mut |Progress { ply, done, positions, entries, file }: Progress| {
        if file.len() > MAX_FILE_BYTES {
            return Err(checkpoint::unusable(
                out,
                format!("a book holds {MAX_FILE_BYTES} bytes at most"),
            ));
        }
        checkpoint::save(&interrupt::lock(output), file)?;
        bar.set_length(positions as u64);
        bar.set_position(done as u64);
        bar.set_message(format!("positions of ply {ply}"));
        if done == positions {
            let news = format!("{positions} positions, {entries} entries in all");
            bar.suspend(|| writeln!(io::stdout(), "ply {ply}: {news}"))?;
        }
        Ok(())
    };
    let scope = Scope { plies: plies.unwrap_or(usual.plies), ..usual };
    complete(game, scope, book, hash.saturating_mul(MIB), on_progress)?;
    bar.finish_and_clear();
    Ok(())
}
