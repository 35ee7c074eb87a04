//! The full-screen board. Only this file touches the real terminal; the submodules work with any
//! ratatui back end.

mod app;
mod board;
mod buttons;
mod chooser;
mod layout;
mod panel;
mod pieces;
#[cfg(all(test, unix))]
mod tests;
mod values;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use app::{App, Exit};
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};

use crate::play::session::Session;
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;

/// How often the clocks and the engines are polled.
const TICK: Duration = Duration::from_millis(25);

pub fn is_available() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// Shows `session` until the user quits, and then prints its moves to the terminal.
pub fn run(session: Session, delay: Duration, halt: &Halt) -> Result<(), Error> {
    let mut app = App::new(session, delay, PathBuf::new());
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore_terminal();
        earlier_hook(panic);
    }));
    let shown = show(&mut app, halt);
    restore_terminal();
    Console::Stdout.say(app.farewell());
    match shown {
        Err(error) if !halt.is_set() => Err(Error::Input(format!("the terminal failed: {error}"))),
        _ => Ok(()),
    }
}

fn show(app: &mut App, halt: &Halt) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // Never drop the terminal: its destructor prints an error if the terminal has closed, and that
    // print can panic.
    let mut terminal =
        std::mem::ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(io::stdout()))?);
    // Read events on a detached thread, because a read blocks forever once the terminal has closed.
    let (sender, events) = mpsc::sync_channel(256);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    while !halt.is_set() {
        app.tick();
        terminal.draw(|frame| app.draw(frame.buffer_mut()))?;
        let event = match events.recv_timeout(TICK) {
            Ok(event) => event?,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        match app.handle(&event) {
            Some(Exit::Quit) => break,
            Some(Exit::Interrupt) => halt.interrupt_flag().store(true, Ordering::Relaxed),
            None => {}
        }
    }
    Ok(())
}

fn restore_terminal() {
    // Try each step of restoring the terminal, even if another fails.
    let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}
