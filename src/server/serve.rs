//! The protocol loop: one thread reads lines, and one obeys them in order.
//!
//! The obeying thread also searches, so a move costs one hand-over between threads. The reader
//! does only what cannot wait for a search: it raises the stop flag and answers `isready`.

use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use super::bot::Bot;
use super::dialects::Dialect;
use super::inbox::Letter;
use super::lines::read_line;
use super::link::Link;
use super::settings::Settings;
use super::state::Server;
use crate::api::Board;
use crate::protocol::native::Reply;
use crate::rules::spec::SpecError;

/// Why the server could not start, or had to stop.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Speaks the protocol on standard input and `output`, until `quit` or the end of either.
///
/// A `bot` chooses the moves in place of the settings' agent.
pub fn serve(
    game: Option<Board>,
    settings: Settings,
    bot: Option<Bot>,
    output: impl Write + Send + 'static,
) -> Result<(), ServeError> {
    let link = Arc::new(Link::new(output));
    let mut server = Server::new(&link, game, settings)?;
    server.bot = bot.map(|Bot { name, author, choose }| Bot { name, author, choose });
    let reader_link = Arc::clone(&link);
    // Never joined: after `quit` it may be waiting for input that does not come.
    let reader = thread::Builder::new().name("reader".to_owned());
    reader.spawn(move || {
        read_all(io::stdin().lock(), &reader_link);
        reader_link.inbox.end_input();
    })?;
    obey_all(server);
    link.take_failure().map_or(Ok(()), |error| Err(error.into()))
}

/// Puts every line of `input` that is not blank or a comment into the inbox.
pub fn read_all(mut input: impl BufRead, link: &Link) {
    let mut dialect = None;
    let mut next_line =
        || read_line(&mut input).inspect_err(|error| log::error!("input: {error}")).ok()?;
    while let Some(line) = next_line() {
        if line.text.starts_with('#') || (line.text.is_empty() && !line.too_long) {
            continue;
        }
        log::debug!("> {}", line.text);
        let urgency = dialect.get_or_insert_with(|| Dialect::of_first(&line)).urgency(&line);
        if link.inbox.put(Letter { line, urgency, arrived: Instant::now() }).is_some() {
            link.say(Reply::ReadyOk);
        }
    }
}

/// Obeys the inbox's lines in order, in the dialect of the first.
pub fn obey_all(mut server: Server) {
    let mut interpreter = None;
    while let Some(line) = server.next_line() {
        let interpreter =
            interpreter.get_or_insert_with(|| Dialect::of_first(&line).interpreter(&mut server));
        if interpreter.obey(&mut server, &line).is_break() {
            break;
        }
    }
}
