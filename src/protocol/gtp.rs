//! The Go Text Protocol, version 2, as the controllers of Othello programs use it.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::character::complete::{digit0, one_of};
use nom::combinator::{all_consuming, opt, rest, success, verify};

use super::words::{Parsed, in_seconds, number, one_of_words, seconds, word};
use crate::rules::Side;

/// Every command that [`Request::parse`] knows.
pub const COMMANDS: &[&str] = &[
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "list_games",
    "set_game",
    "boardsize",
    "clear_board",
    "komi",
    "time_settings",
    "time_left",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "showboard",
    "final_score",
    "gogui-rules_game_id",
    "gogui-rules_board",
    "gogui-rules_board_size",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "gogui-rules_final_result",
];

/// One line from the controller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request<'a> {
    /// The number that the response must repeat; may be empty.
    pub id: &'a str,
    /// The command, or why it could not be parsed.
    pub command: Result<Command<'a>, Malformed>,
}

/// Why a request is not a valid command. The messages are those that GTP specifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// The name is not in [`COMMANDS`].
    #[error("unknown command")]
    Unknown,
    /// The arguments are wrong for the command.
    #[error("syntax error")]
    Syntax,
}

/// A command, named as in the protocol. The first side is Black.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command<'a> {
    ProtocolVersion,
    Name,
    Version,
    Known(&'a str),
    ListCommands,
    Quit,
    ListGames,
    SetGame(&'a str),
    BoardSize(u32),
    ClearBoard,
    Komi(f64),
    TimeSettings { main: Duration, overtime: Period },
    TimeLeft(Side, Period),
    Play(Side, &'a str),
    GenMove(Side),
    RegGenMove(Side),
    Undo,
    ShowBoard,
    FinalScore,
    Rules(RulesQuery),
}

/// The time allowed for the next `stones` moves, or for the rest of the game if `stones` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    pub time: Duration,
    pub stones: u32,
}

/// GoGui's `gogui-rules_*` commands, by which it asks the engine about the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulesQuery {
    GameId,
    Board,
    BoardSize,
    LegalMoves,
    SideToMove,
    FinalResult,
}

impl<'a> Request<'a> {
    /// Reads one line. A blank line or a comment holds no request.
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.split('#').next()?.trim();
        if line.is_empty() {
            return None;
        }
        let id = verify(word, |id: &str| id.bytes().all(|byte| byte.is_ascii_digit()));
        let (line, id) = opt(id).parse(line).ok()?;
        let (arguments, name) = word(line).unwrap_or_default();
        Some(Self { id: id.unwrap_or_default(), command: command(name, arguments) })
    }
}

fn command<'a>(name: &str, arguments: &'a str) -> Result<Command<'a>, Malformed> {
    fn read<'a>(
        arguments: &'a str,
        parser: impl Parser<&'a str, Output = Command<'a>, Error = ()>,
    ) -> Result<Command<'a>, Malformed> {
        all_consuming(parser).parse(arguments).map(|found| found.1).map_err(|_| Malformed::Syntax)
    }
    let bare = |command| read(arguments, success(command));
    match name.to_ascii_lowercase().as_str() {
        "protocol_version" => bare(Command::ProtocolVersion),
        "name" => bare(Command::Name),
        "version" => bare(Command::Version),
        "known_command" => read(arguments, word.map(Command::Known)),
        "list_commands" => bare(Command::ListCommands),
        "quit" => bare(Command::Quit),
        "list_games" => bare(Command::ListGames),
        "set_game" => read(arguments, rest.map(str::trim).map(Command::SetGame)),
        "boardsize" => read(arguments, number.map(Command::BoardSize)),
        "clear_board" => bare(Command::ClearBoard),
        "komi" => read(arguments, number.map(Command::Komi)),
        "time_settings" => {
            let settings = |(main, overtime)| Command::TimeSettings { main, overtime };
            read(arguments, (word.map_opt(seconds), period).map(settings))
        }
        "time_left" => {
            read(arguments, (color, period).map(|(who, left)| Command::TimeLeft(who, left)))
        }
        "play" => read(arguments, (color, word).map(|(who, mv)| Command::Play(who, mv))),
        "genmove" => read(arguments, color.map(Command::GenMove)),
        "reg_genmove" => read(arguments, color.map(Command::RegGenMove)),
        "undo" => bare(Command::Undo),
        "showboard" => bare(Command::ShowBoard),
        "final_score" => bare(Command::FinalScore),
        "gogui-rules_game_id" => bare(Command::Rules(RulesQuery::GameId)),
        "gogui-rules_board" => bare(Command::Rules(RulesQuery::Board)),
        "gogui-rules_board_size" => bare(Command::Rules(RulesQuery::BoardSize)),
        "gogui-rules_legal_moves" => bare(Command::Rules(RulesQuery::LegalMoves)),
        "gogui-rules_side_to_move" => bare(Command::Rules(RulesQuery::SideToMove)),
        "gogui-rules_final_result" => bare(Command::Rules(RulesQuery::FinalResult)),
        _ => Err(Malformed::Unknown),
    }
}

fn color(input: &str) -> Parsed<'_, Side> {
    use Side::{First, Second};
    one_of_words(&[("b", First), ("black", First), ("w", Second), ("white", Second)]).parse(input)
}

fn period(input: &str) -> Parsed<'_, Period> {
    (word.map_opt(seconds), number).map(|(time, stones)| Period { time, stones }).parse(input)
}

/// The protocol's word for a side.
pub fn color_name(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ProtocolVersion => f.write_str("protocol_version"),
            Self::Name => f.write_str("name"),
            Self::Version => f.write_str("version"),
            Self::Known(name) => write!(f, "known_command {name}"),
            Self::ListCommands => f.write_str("list_commands"),
            Self::Quit => f.write_str("quit"),
            Self::ListGames => f.write_str("list_games"),
            Self::SetGame(name) => write!(f, "set_game {name}"),
            Self::BoardSize(size) => write!(f, "boardsize {size}"),
            Self::ClearBoard => f.write_str("clear_board"),
            Self::Komi(points) => write!(f, "komi {points}"),
            Self::TimeSettings { main, overtime } => {
                write!(f, "time_settings {} {overtime}", in_seconds(main))
            }
            Self::TimeLeft(side, left) => write!(f, "time_left {} {left}", color_name(side)),
            Self::Play(side, mv) => write!(f, "play {} {mv}", color_name(side)),
            Self::GenMove(side) => write!(f, "genmove {}", color_name(side)),
            Self::RegGenMove(side) => write!(f, "reg_genmove {}", color_name(side)),
            Self::Undo => f.write_str("undo"),
            Self::ShowBoard => f.write_str("showboard"),
            Self::FinalScore => f.write_str("final_score"),
            Self::Rules(query) => {
                let name = match query {
                    RulesQuery::GameId => "game_id",
                    RulesQuery::Board => "board",
                    RulesQuery::BoardSize => "board_size",
                    RulesQuery::LegalMoves => "legal_moves",
                    RulesQuery::SideToMove => "side_to_move",
                    RulesQuery::FinalResult => "final_result",
                };
                write!(f, "gogui-rules_{name}")
            }
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", in_seconds(self.time), self.stones)
    }
}

/// The answer to a request. When printed with a line end, it ends in the blank line that GTP
/// requires.
pub struct Response<'a> {
    /// The request's id.
    pub id: &'a str,
    /// The result or the failure. Neither may hold a blank line.
    pub body: Result<String, String>,
}

impl<'a> Response<'a> {
    /// Parses the first line of a response. Returns `None` for other output, such as a banner of
    /// `=====`.
    pub fn parse(line: &'a str) -> Option<Self> {
        let parsed: Parsed<_> = (one_of("=?"), digit0, rest).parse(line.trim());
        let (_, (mark, id, text)) = parsed.ok()?;
        let text = Some(text).filter(|text| !text.starts_with(['=', '?']))?.trim().to_owned();
        Some(Self { id, body: if mark == '=' { Ok(text) } else { Err(text) } })
    }
}

impl fmt::Display for Response<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.body {
            Ok(result) => writeln!(f, "={} {result}", self.id),
            Err(failure) => writeln!(f, "?{} {failure}", self.id),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_command_prints_as_it_was_read() {
        for name in COMMANDS {
            let lines = ["", " 8", " black", " white f5", " 60 0.25 1", " black 1.5 20"]
                .map(|arguments| format!("{name}{arguments}"));
            let survives = |line: &String| {
                Request::parse(line).unwrap().command.is_ok_and(|it| it.to_string() == *line)
            };
            assert!(lines.iter().any(survives), "{name}");
        }
    }

    #[test]
    fn responses_are_told_from_chatter() {
        let body = |line| Response::parse(line).map(|response| response.body);
        assert_eq!(body("=12 D6 "), Some(Ok("D6".to_owned())));
        assert_eq!(body("="), Some(Ok(String::new())));
        assert_eq!(body("? syntax error"), Some(Err("syntax error".to_owned())));
        assert_eq!(["", "=======", "depth = 4"].map(body), [None, None, None]);
    }

    #[test]
    fn ids_comments_and_case_are_read_as_the_specification_says() {
        let expected = Request { id: "12", command: Ok(Command::Play(Side::First, "F5")) };
        assert_eq!(Request::parse("12\tplay BLACK F5 # the usual\r"), Some(expected));
        assert_eq!(Request::parse("  # only a comment"), None);
        assert_eq!(Request::parse("play green f5").unwrap().command, Err(Malformed::Syntax));
    }
}
