//! The pipes to a running engine. Every wait ends at its deadline or on a halt.

use std::fmt::{Display, Write as _};
use std::io::{ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use super::Context;
use super::lines::LineBuffer;
use super::stopwatch::Stopwatch;
use super::transcript::Transcript;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::{Evidence, Reason};
use crate::referee::error::{Error, Failure};
use crate::referee::process::builds;
use crate::referee::process::meter::Meter;
use crate::referee::process::system::{self, Child, Exit};

const CHUNK_BYTES: usize = 8192;
/// This many reads empty a full pipe. Reading stops there, since a flood might never end.
const CHUNKS_IN_A_PIPE: usize = 8;
/// How often a wait checks the halt flag, and whether a silent engine is still alive.
const TICK: Duration = Duration::from_millis(50);
/// How often memory is checked, for an engine that has a `memory=` limit.
const MEMORY_TICK: Duration = Duration::from_millis(20);
const DYING_TIME: Duration = Duration::from_millis(100);
/// How long an engine gets to exit after `quit`. It is then killed, within a second in all.
const QUIT_TIME: Duration = Duration::from_millis(900);

const FLUSH_HINT: &str =
    "; if it is not merely slow, does it end each line, and flush its output after it?";

/// A running engine. Dropping it ends the process and its children.
#[derive(Debug)]
pub struct Pipes<'a> {
    child: Child,
    pub meter: Meter,
    context: Context<'a>,
    /// Lines that are waiting to be written to the engine's standard input.
    outbox: Vec<u8>,
    inbox: LineBuffer,
    scratch: String,
    pub transcript: Transcript<'a>,
    answer_time: Duration,
    /// Whether the engine has ever answered within a time limit.
    has_kept_a_limit: bool,
    /// When the engine will be killed. It is set once `quit` has been sent.
    quit_deadline: Option<Instant>,
}

impl<'a> Pipes<'a> {
    pub fn open(engine: &EngineConfig, context: Context<'a>) -> Result<Self, Error> {
        let child = system::spawn(engine.process()).map_err(|error| Error::Start {
            name: engine.name.clone(),
            cause: match &engine.dir {
                Some(dir) if !engine.folder().is_dir() => format!("dir={dir}: there is no such directory"),
                _ if cfg!(unix) && error.kind() == ErrorKind::NotFound && builds::program(engine).is_some() => format!(
                    "{}: the interpreter that it names was not found; look at its #! line, and for Windows line ends",
                    engine.command[0]
                ),
                _ => format!("{}: {error}{}", engine.command.join(" "), engine.quoting_hint().unwrap_or_default()),
            },
        })?;
        Ok(Self {
            transcript: Transcript::new(format!("{}[{}]", engine.name, child.id()), context.log),
            meter: Meter::new(child.id(), engine.memory_mib),
            child,
            context,
            outbox: Vec::new(),
            inbox: LineBuffer::default(),
            scratch: String::new(),
            answer_time: Duration::ZERO,
            has_kept_a_limit: false,
            quit_deadline: None,
        })
    }

    /// Queues a line. It is written at the next call that waits for the engine.
    pub fn send(&mut self, line: impl Display) -> Result<(), Failure> {
        self.scratch.clear();
        write!(self.scratch, "{line}").map_err(Error::input)?;
        self.outbox.extend_from_slice(self.scratch.as_bytes());
        self.outbox.push(b'\n');
        self.transcript.sent(&self.scratch);
        Ok(())
    }

    /// Sends the queued lines, then passes each line from the engine to `pick` until it returns
    /// `Some`.
    ///
    /// Exceeding `limit` is a timeout. With no limit, a long silence is a stall. Output that is
    /// already in the pipe at the deadline counts, and time in which the referee was suspended is
    /// not charged.
    pub fn expect<T>(
        &mut self,
        awaited: &str,
        limit: Option<Duration>,
        mut pick: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let allowed = limit.unwrap_or(self.context.stall);
        let mut stopwatch = Stopwatch::start();
        let (mut late_reads, mut is_silent) = (0, true);
        let tick = if self.meter.has_limit() { MEMORY_TICK } else { TICK };
        let mut next_look = tick;
        loop {
            self.flush()?;
            while let Some(line) = self.inbox.take_line() {
                self.transcript.received(&line);
                is_silent = false;
                // While our command is still unsent, no line can be the answer to it.
                if let Some(answer) = self.outbox.is_empty().then(|| pick(&line)).flatten() {
                    self.transcript.answered(&line);
                    self.answer_time = stopwatch.elapsed();
                    self.has_kept_a_limit |= limit.is_some();
                    return self.meter.check_memory().map(|()| answer);
                }
            }
            if self.context.halt.is_set() {
                return Err(Failure::Halted);
            }
            let left = allowed.saturating_sub(stopwatch.elapsed());
            late_reads += usize::from(left.is_zero());
            let heard = self.listen(left.min(tick))?;
            stopwatch.lap(left.min(tick));
            if stopwatch.elapsed() >= next_look {
                next_look = stopwatch.elapsed() + tick;
                self.meter.check_memory()?;
            }
            if !heard {
                self.check_health()?;
            }
            if late_reads > if heard { CHUNKS_IN_A_PIPE } else { 0 } {
                let reason = if limit.is_some() { Reason::Timeout } else { Reason::Stall };
                let millis = allowed.as_millis();
                let may_be_buffered = is_silent && (limit.is_none() || !self.has_kept_a_limit);
                let hint = if may_be_buffered { FLUSH_HINT } else { "" };
                let detail = format!("sent no {awaited} in {millis} ms{hint}");
                return Err(Failure::Fault(reason, detail));
            }
        }
    }

    /// Lets a carriage return alone end a line. Empty lines are then dropped.
    pub fn end_lines_at_return(&mut self) {
        self.inbox.ends_at_return = true;
    }

    /// Raises the line length limit to `bytes`.
    pub fn allow_lines_of(&mut self, bytes: usize) {
        self.inbox.allow_lines_of(bytes);
    }

    /// How long the engine took over the last answer that [`Self::expect`] found.
    pub fn answer_time(&self) -> Duration {
        self.answer_time
    }

    /// Discards output that nobody asked for, so that it is not mistaken for the next answer.
    pub fn skip_unasked(&mut self) -> Result<(), Failure> {
        for _ in 0..CHUNKS_IN_A_PIPE {
            while let Some(line) = self.inbox.take_line() {
                self.transcript.received(&line);
            }
            if !self.read_stdout()? {
                break;
            }
        }
        Ok(())
    }

    /// Sends what is queued and closes the engine's input.
    pub fn close_input(&mut self) -> Result<(), Failure> {
        let flushed = self.flush();
        self.child.stdin = None;
        flushed
    }

    /// Sends `farewell` and closes the engine's input. `drop` then waits briefly for it to exit.
    pub fn quit(&mut self, farewell: &str) {
        self.quit_deadline = Some(Instant::now() + QUIT_TIME);
        // If this cannot be sent, the engine has already exited.
        let _ = self.send(farewell).and_then(|()| self.close_input());
    }

    /// Waits for the process to exit, and keeps reading its output so that it cannot block on a
    /// pipe.
    pub fn await_exit(&mut self, deadline: Instant) -> Option<Exit> {
        let _ = self.write_stdin();
        loop {
            let exit = system::exit_of(&mut self.child);
            while let Some(line) = self.inbox.take_line() {
                self.transcript.received(&line);
            }
            if exit.is_some() || Instant::now() >= deadline {
                return exit;
            }
            let _ = self.listen(Duration::from_millis(1));
        }
    }

    /// The last lines exchanged and the tail of standard error.
    pub fn evidence(&mut self) -> Evidence {
        for _ in 0..CHUNKS_IN_A_PIPE {
            let _ = self.read_stderr();
        }
        let open_line = self.inbox.open_line();
        if !open_line.is_empty() {
            self.transcript.received(&format!("(no line end) {open_line}"));
        }
        self.transcript.evidence()
    }

    /// Sends the queued lines, without waiting for an answer.
    pub fn flush(&mut self) -> Result<(), Failure> {
        self.write_stdin().map_err(|_| self.crash("closed its standard input"))
    }

    fn write_stdin(&mut self) -> std::io::Result<()> {
        let (Some(stdin), [_, ..]) = (&mut self.child.stdin, &self.outbox[..]) else {
            return Ok(());
        };
        match stdin.write(&self.outbox) {
            Ok(written) => drop(self.outbox.drain(..written)),
            Err(error) if is_passing(&error) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Waits up to `timeout` for output and buffers it. Returns whether standard output had any.
    fn listen(&mut self, timeout: Duration) -> Result<bool, Error> {
        let writing = !self.outbox.is_empty();
        let ready = system::wait(&self.child, writing, timeout).map_err(Error::System)?;
        if ready.stderr {
            self.read_stderr()?;
        }
        Ok(ready.stdout && self.read_stdout()?)
    }

    fn read_stdout(&mut self) -> Result<bool, Error> {
        let mut chunk = [0; CHUNK_BYTES];
        let bytes = read(&mut self.child.stdout, &mut chunk)?;
        self.inbox.push(bytes);
        Ok(!bytes.is_empty())
    }

    fn read_stderr(&mut self) -> Result<(), Error> {
        self.transcript.stderr(read(&mut self.child.stderr, &mut [0; CHUNK_BYTES])?);
        Ok(())
    }

    /// Notices a dead engine even when a child of it holds the pipes open.
    fn check_health(&mut self) -> Result<(), Failure> {
        if self.child.stdout.is_none() {
            return Err(self.crash("closed its standard output"));
        }
        let is_gone =
            system::exit_of(&mut self.child).is_some() || system::input_is_closed(&self.child);
        // The engine may have answered just before it exited, so read once more.
        if is_gone && !self.read_stdout()? {
            return Err(self.crash("closed its standard input"));
        }
        Ok(())
    }

    fn crash(&mut self, symptom: &str) -> Failure {
        let exit = self.await_exit(Instant::now() + DYING_TIME);
        if exit.is_some_and(Exit::is_termination) {
            // A scheduler may be ending the whole job, so wait for our own signal before blaming
            // the engine.
            std::thread::sleep(DYING_TIME);
        }
        if self.context.halt.is_set() {
            return Failure::Halted;
        }
        Failure::Fault(Reason::Crash, exit.map_or(symptom.to_owned(), |exit| exit.to_string()))
    }
}

impl Drop for Pipes<'_> {
    fn drop(&mut self) {
        if let Some(deadline) = self.quit_deadline {
            self.await_exit(deadline);
        }
        system::kill_group(&mut self.child);
    }
}

fn is_passing(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Reads what is available from `pipe`. At end of file, sets `pipe` to `None`.
fn read<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> Result<&'a [u8], Error> {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        None | Some(Ok(0)) => *pipe = None,
        Some(Ok(length)) => return Ok(&chunk[..length]),
        Some(Err(error)) if is_passing(&error) => {}
        Some(Err(error)) => return Err(Error::System(error)),
    }
    Ok(&[])
}
