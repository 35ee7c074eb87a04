//! `play` without a screen: boards are printed, and moves are read a line at a time.

use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::play::advice::{self, HINT};
use crate::play::save::save;
use crate::play::session::{News, Session};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::process::connection::LineBuffer;
use crate::rules::Side;

/// How often to check the clocks and signals while waiting for input.
const TICK: Duration = Duration::from_millis(50);
const HELP: &str = "Type a move, or one of: moves, hint, values, line, undo, back, next, first, last, go, save [FILE], new, board, help, quit";

struct Dialogue {
    session: Session,
    /// The last pass made automatically for each human player. It is not an error if the player
    /// types that pass too.
    passes_made: [Option<String>; 2],
    /// Whether to print an engine's expected continuation after its move.
    shows_lines: bool,
}

/// Plays until `quit` or the end of input. If both players are engines, plays until the game ends.
pub fn run(session: Session, halt: &Halt) -> Result<(), Error> {
    let shows_lines = !session.has_people();
    let mut dialogue = Dialogue { session, passes_made: Default::default(), shows_lines };
    let mut input = dialogue.session.has_people().then(Input::open).transpose()?;
    if input.is_some() {
        say(HELP);
    }
    dialogue.show_board();
    while !halt.is_set() {
        let session = &mut dialogue.session;
        let is_busy = !(session.awaits_person() || session.is_over() || session.is_browsing());
        if let Some(news) = session.advance(TICK) {
            dialogue.tell(news);
        } else if !is_busy {
            match input.as_mut().map(Input::line) {
                Some(Err(RecvTimeoutError::Timeout)) => {}
                Some(Ok(line)) if dialogue.execute(&line) => {}
                _ => break,
            }
        }
    }
    Ok(())
}

fn say(text: impl std::fmt::Display) {
    Console::Stdout.say(text);
}

impl Dialogue {
    fn show_board(&self) {
        let board = self.session.board();
        say(format_args!("\n{}\n", board.diagram()));
        if self.session.is_over() || self.session.awaits_person() || self.session.is_browsing() {
            self.show_status();
        }
    }

    fn show_status(&self) {
        let session = &self.session;
        let [x, o] = [Side::First, Side::Second].map(|side| session.clock(side).as_secs_f64());
        say(format_args!("{} (clocks: x {x:.1} s, o {o:.1} s)", session.status()));
        if session.is_over() {
            say(session.history());
        }
    }

    fn tell(&mut self, news: News) {
        match news {
            News::Moved(side) => {
                let text = self.tell_move(side);
                if self.session.seat(side).is_person() {
                    self.passes_made[side.index()] = Some(text);
                }
            }
            News::Forfeit(evidence) => {
                say(format_args!("{}{evidence}", self.session.status()));
                say(self.session.history());
            }
        }
    }

    /// Prints and returns the move that `side` has just made.
    fn tell_move(&self, side: Side) -> String {
        let last = self.session.history().plies().last();
        let text = last.map(|ply| ply.text.clone()).unwrap_or_default();
        let opinion = self.session.opinion(side);
        let mut remarks = vec![format!("{} plays {text}", side.symbol()), opinion.to_string()];
        let shows_line = self.shows_lines && !opinion.line.is_empty();
        remarks.extend(shows_line.then(|| format!("expecting {}", opinion.line)));
        remarks.retain(|remark| !remark.is_empty());
        say(remarks.join(", "));
        self.show_board();
        text
    }

    /// Executes a line of input. Returns false if the user quit.
    fn execute(&mut self, line: &str) -> bool {
        let word = line.split('#').next().unwrap_or_default().trim();
        let command = word.to_ascii_lowercase();
        let session = &mut self.session;
        match command.as_str() {
            "" => {}
            "quit" | "exit" => return false,
            "help" | "?" => say(HELP),
            "board" => self.show_board(),
            "undo" if session.undo() => self.show_board(),
            "undo" => say("error: there is no move to take back"),
            "back" => self.step(-1),
            "next" => self.step(1),
            "first" => self.step(isize::MIN),
            "last" => self.step(isize::MAX),
            "line" => self.toggle_lines(),
            _ if command.split_whitespace().next() == Some("save") => {
                let path = Some(word["save".len()..].trim()).filter(|path| !path.is_empty());
                say(save(session, Path::new(""), path)
                    .unwrap_or_else(|cause| format!("error: {cause}")));
            }
            "new" => {
                session.restart();
                self.show_board();
            }
            _ if session.is_over() => say("error: the game is over; type undo, new or quit"),
            "go" if session.is_browsing() => session.play_on(),
            "go" => say("error: it is your move"),
            "hint" | "values" => {
                let (board, is_hint) = (session.board(), command == "hint");
                match advice::seek(
                    board,
                    if is_hint { HINT } else { advice::values_scope(board) },
                    &AtomicBool::new(false),
                ) {
                    Ok(found) if is_hint => say(advice::hint(board, &found)),
                    Ok(found) => say(format_args!("Values: {}", found.listed(board))),
                    Err(cause) => say(cause),
                }
            }
            "moves" => {
                let board = session.board();
                let moves = board.moves().into_iter().map(|mv| board.format_move(mv));
                say(moves.collect::<Vec<_>>().join(" "));
            }
            _ if self
                .passes_made
                .iter_mut()
                .any(|it| it.take_if(|it| *it == command).is_some()) => {}
            _ if !session.awaits_person() => {
                say("error: it is not your move here; type next, back or go")
            }
            _ => self.play(word),
        }
        true
    }

    fn step(&mut self, plies: isize) {
        match self.session.step(plies) {
            true => self.show_board(),
            false => say("error: the game goes no further that way"),
        }
    }

    fn toggle_lines(&mut self) {
        self.shows_lines = !self.shows_lines;
        say(if self.shows_lines {
            "Expected lines are shown"
        } else {
            "Expected lines are hidden"
        });
        for side in [Side::First, Side::Second] {
            let line = self.session.opinion(side).line;
            if self.shows_lines && !line.is_empty() {
                say(format_args!("{} was expecting {line}", side.symbol()));
            }
        }
    }

    fn play(&mut self, word: &str) {
        let side = self.session.board().side();
        match self.session.board().parse_move(word) {
            Ok(mv) => {
                self.passes_made = Default::default();
                self.session.play(mv);
                self.tell_move(side);
            }
            Err(error) => say(format_args!("error: {error}")),
        }
    }
}

/// Standard input, read on another thread so that a read can time out.
struct Input {
    chunks: Receiver<Vec<u8>>,
    lines: LineBuffer,
}

impl Input {
    fn open() -> Result<Self, Error> {
        let (sender, chunks) = mpsc::sync_channel(0);
        let read = move || {
            // Append a line end, in case the last line has none.
            let (mut stdin, mut chunk) = (io::stdin().chain(&b"\n"[..]), [0; 4096]);
            while let Ok(length @ 1..) = stdin.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        };
        std::thread::Builder::new().spawn(read).map_err(Error::System)?;
        Ok(Self { chunks, lines: LineBuffer::default() })
    }

    /// Returns the next line, or times out after one [`TICK`].
    fn line(&mut self) -> Result<String, RecvTimeoutError> {
        if let Some(line) = self.lines.take_line() {
            return Ok(line.into_owned());
        }
        self.lines.push(&self.chunks.recv_timeout(TICK)?);
        Err(RecvTimeoutError::Timeout)
    }
}
