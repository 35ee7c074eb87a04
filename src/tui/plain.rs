//! `play` without a screen: boards are printed, and moves are read a line at a time.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::session::{News, Session};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::process::connection::LineBuffer;
use crate::rules::Side;

/// How often a wait looks at the clocks and for signals.
const TICK: Duration = Duration::from_millis(50);
const HELP: &str = "Type a move, or one of: moves, hint, undo, new, board, help, quit";

struct Dialogue {
    session: Session,
    /// Passes that were made for a person, who may type them all the same.
    passes_made: [Option<String>; 2],
}

/// Plays until `quit` or the end of input; with no person, until the end of the game.
pub fn run(session: Session, halt: &Halt) -> Result<(), Error> {
    let mut dialogue = Dialogue { session, passes_made: Default::default() };
    let mut input = dialogue.session.has_people().then(Input::open).transpose()?;
    if input.is_some() {
        say(HELP);
    }
    dialogue.show_board();
    while !halt.is_set() {
        let session = &mut dialogue.session;
        let is_busy = session.awaits_hint() || !(session.awaits_person() || session.is_over());
        if let Some(news) = session.advance(TICK) {
            dialogue.tell(news);
        } else if !is_busy {
            match input.as_mut().map(Input::line) {
                Some(Err(RecvTimeoutError::Timeout)) => {}
                Some(Ok(line)) if dialogue.obey(&line) => {}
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
        if self.session.is_over() || self.session.awaits_person() {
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
            News::Hint(mv) => say(format_args!("Hint: {}", self.session.board().format_move(mv))),
            News::NoHint(cause) => say(cause),
            News::Forfeit(evidence) => {
                say(format_args!("{}{evidence}", self.session.status()));
                say(self.session.history());
            }
        }
    }

    /// Prints the move that `side` has just made, and gives it.
    fn tell_move(&self, side: Side) -> String {
        let last = self.session.history().plies().last();
        let text = last.map(|ply| ply.text.clone()).unwrap_or_default();
        let opinion = self.session.opinion(side);
        let mut remarks = vec![format!("{} plays {text}", side.symbol()), opinion.to_string()];
        remarks.extend((!opinion.line.is_empty()).then(|| format!("expecting {}", opinion.line)));
        remarks.retain(|remark| !remark.is_empty());
        say(remarks.join(", "));
        self.show_board();
        text
    }

    /// Acts on a line, and tells whether to go on.
    fn obey(&mut self, line: &str) -> bool {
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
            "new" => {
                session.restart();
                self.show_board();
            }
            _ if session.is_over() => say("error: the game is over; type undo, new or quit"),
            "hint" => session.ask_for_hint(),
            "moves" => {
                let board = session.board();
                let moves = board.moves().into_iter().map(|mv| board.format_move(mv));
                say(moves.collect::<Vec<_>>().join(" "));
            }
            _ if self
                .passes_made
                .iter_mut()
                .any(|it| it.take_if(|it| *it == command).is_some()) => {}
            _ => self.play(word),
        }
        true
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

/// Standard input, read on another thread so that waiting for it can be given up.
struct Input {
    chunks: Receiver<Vec<u8>>,
    lines: LineBuffer,
}

impl Input {
    fn open() -> Result<Self, Error> {
        let (sender, chunks) = mpsc::sync_channel(0);
        let read = move || {
            // A last line may lack its end.
            let (mut stdin, mut chunk) = (io::stdin().chain(&b"\n"[..]), [0; 4096]);
            while let Ok(length @ 1..) = stdin.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        };
        std::thread::Builder::new().spawn(read).map_err(Error::System)?;
        Ok(Self { chunks, lines: LineBuffer::default() })
    }

    /// The next line, if it comes within a tick.
    fn line(&mut self) -> Result<String, RecvTimeoutError> {
        if let Some(line) = self.lines.take_line() {
            return Ok(line.into_owned());
        }
        self.lines.push(&self.chunks.recv_timeout(TICK)?);
        Err(RecvTimeoutError::Timeout)
    }
}
