//! The protocols that the engine speaks. Each module translates its protocol's commands into calls
//! on the [`Server`].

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

/// The error message for an input line that is too long.
const TOO_LONG: &str = "the line is longer than the limit of 1 MiB";

/// The time for a move when a GTP or Gomocup runner has set no limit.
const UNTIMED_MOVE: Duration = Duration::from_millis(500);

/// Fails if `--game` chose a game other than Othello, which is the only one that `dialect`
/// supports.
fn require_othello(server: &Server, dialect: &str) -> Result<(), String> {
    match server.board.name() {
        "othello" => Ok(()),
        _ => Err(format!("{dialect} carries only othello, not {}", server.board.spec())),
    }
}

/// Executes the commands of one protocol, and holds that protocol's state.
pub trait Interpreter {
    /// Executes one line and prints the reply. Returns `Break` when the session is over.
    fn execute(&mut self, server: &mut Server, line: &Line) -> ControlFlow<()>;
}

/// The protocols that the engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// UGI or UCI. The flavor is `None` until a command shows which; until then, lines are parsed
    /// as UGI.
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
            name if name.starts_with("yx") => Self::Gomocup,
            "quit" => Self::Native(None),
            name if is_id || protocol::gtp::COMMANDS.contains(&name) => Self::Gtp,
            _ => Self::Native(None),
        }
    }

    /// Classifies an arriving line by whether it must act before the queued commands. In GTP, no
    /// command does.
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

    /// Creates the protocol's interpreter. GTP and NBoard select Othello, unless `--game` was
    /// given.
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
