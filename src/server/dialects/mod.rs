//! Each dialect, as a thin translation onto the [`Server`].

mod gomocup;
mod gtp;
mod native;
mod nboard;

use std::ops::ControlFlow;
use std::time::Duration;

use super::inbox::Urgency;
use super::lines::Line;
use super::state::Server;
use crate::protocol;
use crate::protocol::native::Flavor;
use crate::protocol::words::word;

/// Why a line past the limit is refused.
const TOO_LONG: &str = "the line is longer than the limit of 1 MiB";

/// The time for a move, in a dialect that need not give a limit.
const UNTIMED_MOVE: Duration = Duration::from_millis(500);

/// Refuses a game that `--game` chose and that a dialect made for Othello cannot carry.
fn require_othello(server: &Server, dialect: &str) -> Result<(), String> {
    match server.board.name() {
        "othello" => Ok(()),
        _ => Err(format!("{dialect} carries only othello, not {}", server.board.spec())),
    }
}

/// One dialect's state, and its way with a line.
pub trait Interpreter {
    /// Carries out the line and answers it. Breaks when the session is over.
    fn obey(&mut self, server: &mut Server, line: &Line) -> ControlFlow<()>;
}

/// The protocols that the engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// With no flavor until a command implies one, and meanwhile read as UGI.
    Native(Option<Flavor>),
    Gtp,
    NBoard,
    Gomocup,
}

impl Dialect {
    /// The dialect that a session's first line picks.
    pub fn of_first(line: &Line) -> Self {
        let first = word(&line.text).unwrap_or_default().1.to_ascii_lowercase();
        let is_id = first.parse::<u64>().is_ok() && line.text.len() > first.len();
        match first.as_str() {
            "nboard" => Self::NBoard,
            "start" | "rectstart" | "about" | "info" => Self::Gomocup,
            "quit" => Self::Native(None),
            name if is_id || protocol::gtp::COMMANDS.contains(&name) => Self::Gtp,
            _ => Self::Native(None),
        }
    }

    /// What the session's next line does as it arrives. In GTP every command waits its turn.
    pub fn urgency(&mut self, line: &Line) -> Urgency {
        use protocol::gomocup::Command as Gomocup;
        use protocol::native::Command as Native;
        use protocol::nboard::Command as NBoard;
        match self {
            _ if line.too_long => Urgency::InTurn,
            Self::Native(flavor) => {
                let command = Native::parse(&line.text, flavor.unwrap_or_default()).ok().flatten();
                *flavor = flavor.or_else(|| command?.implied_flavor());
                match command {
                    Some(Native::Stop | Native::Quit) => Urgency::Stop,
                    Some(Native::PonderHit) => Urgency::PonderHit,
                    Some(Native::IsReady) => Urgency::Ping,
                    _ => Urgency::InTurn,
                }
            }
            Self::NBoard => match NBoard::parse(&line.text) {
                Some(NBoard::Ping(_) | NBoard::Quit) => Urgency::Stop,
                _ => Urgency::InTurn,
            },
            Self::Gomocup => match Gomocup::parse(&line.text) {
                Ok(Gomocup::Stop | Gomocup::End) => Urgency::Stop,
                _ => Urgency::InTurn,
            },
            Self::Gtp => Urgency::InTurn,
        }
    }

    /// Opens a session. A dialect made for Othello takes it as chosen, unless `--game` says otherwise.
    pub fn interpreter(self, server: &mut Server) -> Box<dyn Interpreter> {
        let implies_othello = matches!(self, Self::Gtp | Self::NBoard) && !server.game_is_chosen();
        if implies_othello && let Err(error) = server.choose_game("othello") {
            log::error!("{error}");
        }
        match self {
            Self::Native(_) => Box::new(native::Session::default()),
            Self::Gtp => Box::new(gtp::Session::default()),
            Self::NBoard => Box::new(nboard::Session::default()),
            Self::Gomocup => Box::new(gomocup::Session::new(server)),
        }
    }
}
