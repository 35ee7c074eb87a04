//! The protocol loop: one thread reads lines, and another executes them in order.
//!
//! The executing thread also runs the searches, so a move needs only one hand-over between threads.
//! The reader does only what cannot wait for a search: it sets the stop flag and answers `isready`.

use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use super::bot::Bot;
use super::dialects::Dialect;
use super::inbox::QueuedLine;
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

/// Runs the protocol on standard input and `output`, until `quit` arrives or either stream closes.
///
/// If a `bot` is given, it chooses the moves instead of the agent in `settings`.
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
    // This thread is never joined, because after `quit` it may still be blocked reading input.
    let reader = thread::Builder::new().name("reader".to_owned());
    reader.spawn(move || {
        read_all(io::stdin().lock(), &reader_link);
        reader_link.inbox.end_input();
    })?;
    execute_all(server);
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
        if link.inbox.put(QueuedLine { line, urgency, arrived: Instant::now() }).is_some() {
            link.say(Reply::ReadyOk);
        }
    }
}

/// Executes the queued lines in order. The first line selects the protocol.
pub fn execute_all(mut server: Server) {
    let mut interpreter = None;
    while let Some(line) = server.next_line() {
        let interpreter =
            interpreter.get_or_insert_with(|| Dialect::of_first(&line).interpreter(&mut server));
        if interpreter.execute(&mut server, &line).is_break() {
            break;
        }
    }
}
