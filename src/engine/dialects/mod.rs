//! Each dialect, as a thin translation onto the [`Engine`].

mod gtp;
mod native;
mod nboard;
mod uci;

use std::ops::ControlFlow;

use super::facade::Engine;
use super::inbox::Urgency;
use super::lines::Line;
use crate::protocol::native::Flavor;
use crate::protocol::words::word;
use crate::protocol::{gtp as gtp_protocol, native as native_protocol, nboard as nboard_protocol};

/// Why a line past the limit is refused.
const TOO_LONG: &str = "the line is longer than the limit of 1 MiB";

/// One dialect's state, and its way with a line.
pub trait Interpreter {
    /// Carries out the line and answers it. Breaks when the session is over.
    fn obey(&mut self, engine: &mut Engine, line: &Line) -> ControlFlow<()>;
}

/// The protocols that the engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Native(Flavor),
    Gtp,
    NBoard,
}

impl Dialect {
    /// The dialect that a session's first line picks.
    pub fn of_first(line: &Line) -> Self {
        let first = word(&line.text).unwrap_or_default().1.to_ascii_lowercase();
        let is_id = first.parse::<u64>().is_ok() && line.text.len() > first.len();
        match first.as_str() {
            "uci" => Self::Native(Flavor::Uci),
            "nboard" => Self::NBoard,
            "quit" => Self::Native(Flavor::Ugi),
            name if is_id || gtp_protocol::COMMANDS.contains(&name) => Self::Gtp,
            _ => Self::Native(Flavor::Ugi),
        }
    }

    /// What `line` does as it arrives. In GTP every command waits its turn.
    pub fn urgency(self, line: &Line) -> Urgency {
        use {native_protocol::Command as Native, nboard_protocol::Command as NBoard};
        match self {
            _ if line.too_long => Urgency::InTurn,
            Self::Native(_) => match Native::parse(&line.text) {
                Ok(Some(Native::Stop | Native::Quit)) => Urgency::Stop,
                Ok(Some(Native::IsReady)) => Urgency::Ping,
                _ => Urgency::InTurn,
            },
            Self::NBoard => match NBoard::parse(&line.text) {
                Some(NBoard::Ping(_) | NBoard::Quit) => Urgency::Stop,
                _ => Urgency::InTurn,
            },
            Self::Gtp => Urgency::InTurn,
        }
    }

    /// Opens a session, with the game that the dialect implies.
    pub fn interpreter(self, engine: &mut Engine) -> Box<dyn Interpreter> {
        let (opened, interpreter): (_, Box<dyn Interpreter>) = match self {
            Self::Native(Flavor::Uci) if !engine.game_is_chosen() => (
                engine.presume_game(uci::DEFAULT_VARIANT),
                Box::new(native::Session::new(Flavor::Uci)),
            ),
            Self::Native(flavor) => (Ok(()), Box::new(native::Session::new(flavor))),
            Self::Gtp => (engine.choose_game("othello"), Box::new(gtp::Session::default())),
            Self::NBoard => (engine.choose_game("othello"), Box::new(nboard::Session::default())),
        };
        if let Err(error) = opened {
            log::error!("{error}");
        }
        interpreter
    }
}
