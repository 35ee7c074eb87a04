//! What a runner says to an engine.

use std::fmt;

use nom::Parser;

use super::{CommandError, Flavor, Go, go};
use crate::protocol::words::{keyword, one_of_words, split_at_word, word};
use crate::rules::notation::quoted;

/// One line from the runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// `ugi` or `uci`.
    Handshake(Flavor),
    IsReady,
    /// `newgame [GAME]`.
    NewGame(Option<&'a str>),
    /// `uginewgame` or `ucinewgame`.
    Restart(Flavor),
    /// `setoption name N [value V]`. A button has no value.
    SetOption {
        name: &'a str,
        value: Option<&'a str>,
    },
    Position(Position<'a>),
    Go(Go<'a>),
    /// `go perft D`.
    Perft(u32),
    Stop,
    PonderHit,
    Quit,
    Query(Query),
    /// `debug on|off`.
    Debug(bool),
    Board,
    Help,
}

/// The arguments of `position`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position<'a> {
    /// Where the moves start; `None` is `startpos`.
    pub fen: Option<&'a str>,
    /// The text after `moves`; may be empty.
    pub moves: &'a str,
}

/// What `query` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// Whether the first player is to move.
    P1Turn,
    /// Whether the game is over.
    GameOver,
    /// Who won.
    Result,
    /// The legal moves.
    Moves,
    /// The position string.
    Fen,
    /// The game's spec.
    Game,
    /// The cells that renju forbids to the side to move.
    Forbidden,
}

const QUERIES: &[(&str, Query)] = &[
    ("p1turn", Query::P1Turn),
    ("gameover", Query::GameOver),
    ("result", Query::Result),
    ("moves", Query::Moves),
    ("fen", Query::Fen),
    ("game", Query::Game),
    ("forbidden", Query::Forbidden),
];

const SWITCH: &[(&str, bool)] = &[("on", true), ("off", false)];

/// The commands that take no argument.
const BARE: &[(&str, Command)] = &[
    ("isready", Command::IsReady),
    ("stop", Command::Stop),
    ("ponderhit", Command::PonderHit),
    ("quit", Command::Quit),
    ("ugi", Command::Handshake(Flavor::Ugi)),
    ("uci", Command::Handshake(Flavor::Uci)),
    ("uginewgame", Command::Restart(Flavor::Ugi)),
    ("ucinewgame", Command::Restart(Flavor::Uci)),
    ("board", Command::Board),
    ("help", Command::Help),
];

/// The commands that take arguments.
const WITH_ARGUMENTS: [&str; 6] = ["position", "go", "query", "newgame", "setoption", "debug"];

impl Flavor {
    /// Strips the words that UCI ignores: unknown words before a command, and any words after a
    /// command that takes no arguments.
    pub fn command_in(self, line: &str) -> &str {
        let mut unread = line;
        while let (Self::Uci, Ok((rest, name))) = (self, word(unread)) {
            if one_of_words(BARE).parse(name).is_ok() {
                return name;
            }
            if WITH_ARGUMENTS.iter().any(|command| name.eq_ignore_ascii_case(command)) {
                return unread;
            }
            unread = rest;
        }
        line
    }
}

impl<'a> Command<'a> {
    /// Parses one line under the rules of `flavor`; UCI is more lenient than UGI. Returns `None`
    /// for a blank line.
    pub fn parse(line: &'a str, flavor: Flavor) -> Result<Option<Self>, CommandError> {
        let Ok((rest, name)) = word(flavor.command_in(line)) else { return Ok(None) };
        let rest = rest.trim();
        let is = |expected: &str| name.eq_ignore_ascii_case(expected);
        let command = if is("position") {
            Self::Position(position(rest).ok_or(CommandError::Position)?)
        } else if is("go") {
            match keyword("perft").parse(rest) {
                Ok((depth, _)) => Self::Perft(go::perft_depth(depth)?),
                Err(_) => Self::Go(Go::parse(rest, flavor)?),
            }
        } else if is("query") {
            let usage = "query p1turn|gameover|result|moves|fen|game|forbidden";
            Self::Query(sole_argument(rest, QUERIES, usage)?)
        } else if is("newgame") {
            Self::NewGame(Some(rest).filter(|game| !game.is_empty()))
        } else if is("setoption") {
            set_option(rest).ok_or(CommandError::Usage("setoption name NAME value VALUE"))?
        } else if is("debug") {
            Self::Debug(sole_argument(rest, SWITCH, "debug on|off")?)
        } else {
            match BARE.iter().find(|(expected, _)| is(expected)) {
                Some(&(_, command)) if rest.is_empty() => command,
                Some(&(usage, _)) => return Err(CommandError::Usage(usage)),
                None => return Err(CommandError::Unknown(quoted(name))),
            }
        };
        Ok(Some(command))
    }

    /// Whether this command shows the session to be UGI or UCI. Returns `None` for commands such as
    /// `isready`, which may come before the handshake in either.
    pub fn implied_flavor(&self) -> Option<Flavor> {
        match self {
            Self::Handshake(flavor) => Some(*flavor),
            Self::NewGame(_) | Self::Position(_) | Self::Go(_) | Self::Perft(_) => {
                Some(Flavor::Ugi)
            }
            _ => None,
        }
    }
}

fn sole_argument<T: Copy>(
    input: &str,
    table: &'static [(&'static str, T)],
    usage: &'static str,
) -> Result<T, CommandError> {
    match one_of_words(table).parse(input) {
        Ok(("", value)) => Ok(value),
        _ => Err(CommandError::Usage(usage)),
    }
}

fn set_option(input: &str) -> Option<Command<'_>> {
    let (rest, _) = keyword("name").parse(input).ok()?;
    let (name, value) = split_at_word(rest, "value");
    (!name.is_empty()).then_some(Command::SetOption { name, value })
}

fn position(input: &str) -> Option<Position<'_>> {
    let (start, moves) = split_at_word(input, "moves");
    let fen = match keyword("fen").parse(start) {
        Ok((fen, _)) if !fen.is_empty() => fen.trim_start(),
        _ if start.eq_ignore_ascii_case("startpos") => start,
        _ => return None,
    };
    // CuteGames writes `fen` before every entry of its opening book, even `startpos`.
    let fen = Some(fen).filter(|fen| !fen.eq_ignore_ascii_case("startpos"));
    Some(Position { fen, moves: moves.unwrap_or_default() })
}

impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Handshake(flavor) => f.write_str(flavor.name()),
            Self::IsReady => f.write_str("isready"),
            Self::NewGame(None) => f.write_str("newgame"),
            Self::NewGame(Some(game)) => write!(f, "newgame {game}"),
            Self::Restart(flavor) => write!(f, "{}newgame", flavor.name()),
            Self::SetOption { name, value: None } => write!(f, "setoption name {name}"),
            Self::SetOption { name, value: Some(value) } => {
                write!(f, "setoption name {name} value {value}")
            }
            Self::Position(Position { fen, moves }) => {
                match fen {
                    Some(fen) => write!(f, "position fen {fen}")?,
                    None => f.write_str("position startpos")?,
                }
                if moves.is_empty() { Ok(()) } else { write!(f, " moves {moves}") }
            }
            Self::Go(go) => go.fmt(f),
            Self::Perft(depth) => write!(f, "go perft {depth}"),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
            Self::Query(query) => {
                let name = QUERIES.iter().find(|entry| entry.1 == query).ok_or(fmt::Error)?.0;
                write!(f, "query {name}")
            }
            Self::Debug(on) => f.write_str(if on { "debug on" } else { "debug off" }),
            Self::Board => f.write_str("board"),
            Self::Help => f.write_str("help"),
        }
    }
}
