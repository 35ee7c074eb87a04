//! Checks that an SGF record is of the game that is being read: its type, size and rules.

use crate::api::{Board, five_in_a_row_spec};
use crate::formats::Cause;
use crate::protocol::gomocup::{EXACTLY_FIVE, FREESTYLE, OTHER_RULES, RENJU};
use crate::rules::grid::Frame;
use crate::rules::notation::quoted;

/// The boards on which Go is played.
const GO_SIZES: [&str; 3] = ["9x9", "13x13", "19x19"];

/// The properties of the root node that identify the game.
pub(super) struct Identity<'a> {
    /// The game type, from the property `GM`.
    pub game: Option<&'a str>,
    /// The board size, from the property `SZ`.
    pub size: Option<&'a str>,
    /// The rule set, from the property `RU`.
    pub rules: Option<&'a str>,
}

/// What `RU` says about a game of five in a row.
#[derive(PartialEq, Eq)]
enum Rules {
    Unstated,
    /// Rules of Go. General-purpose SGF editors write these even for gomoku.
    Go,
    /// Gomocup's number for a rule that we play.
    Played(u64),
    /// The name of a rule set that we do not support.
    Other(String),
}

impl Rules {
    /// Reads Gomocup's rule number, or a name.
    fn parse(text: &str) -> Self {
        let unknown = || Self::Other(format!("gomoku under the rules {}", quoted(text)));
        match text.parse::<u64>() {
            Ok(rule @ (FREESTYLE | EXACTLY_FIVE | RENJU)) => return Self::Played(rule),
            Ok(number) => {
                let named = OTHER_RULES.iter().rfind(|(bit, _)| number & bit != 0);
                return named.map_or_else(unknown, |(_, name)| Self::Other((*name).to_owned()));
            }
            Err(_) => {}
        }
        let name = text.to_lowercase().replace([' ', '-', '_'], "").replace("gomoku", "");
        match name.as_str() {
            "" | "swap2" => Self::Unstated,
            "free" | "freestyle" => Self::Played(FREESTYLE),
            "standard" | "exact" => Self::Played(EXACTLY_FIVE),
            "renju" | "rif" | "soosyrv" | "soosyrv8" | "taraguchi" | "taraguchi10"
            | "yamaguchi" => Self::Played(RENJU),
            "aga" | "chinese" | "goe" | "japanese" | "korean" | "nz" | "tromptaylor" => Self::Go,
            "caro" => Self::Other(name),
            _ => unknown(),
        }
    }
}

impl Identity<'_> {
    /// Checks that the record is of the same game as `board`. The error names the game that was
    /// found.
    pub(super) fn check(&self, board: &Board) -> Result<(), Cause> {
        self.other_game(board).map_or(Ok(()), |found| Err(Cause::other_game(found, board)))
    }

    fn other_game(&self, board: &Board) -> Option<String> {
        let size = self.size.map(|size| {
            let (columns, rows) = size.split_once(':').unwrap_or((size, size));
            format!("{}x{}", columns.trim(), rows.trim())
        });
        let is_five = board.gomocup_rule().is_some();
        let rules = if is_five { self.rules.map(Rules::parse) } else { None };
        let rules = rules.unwrap_or(Rules::Unstated);
        // Renju editors leave the game type (`GM`) at SGF's default, which is Go, or set it to 5.
        let may_be_go = match rules {
            Rules::Go => true,
            Rules::Unstated => size.as_deref().is_none_or(|size| GO_SIZES.contains(&size)),
            _ => false,
        };
        match (self.game, board.name()) {
            (None | Some("2"), "othello") | (None | Some("4"), "tictactoe" | "renju") => {}
            (Some("1"), _) if is_five && !may_be_go => {}
            (Some("5"), _) if is_five && size.is_some() => {}
            (Some("1"), _) => return Some("Go".to_owned()),
            (Some("2"), _) => return Some("othello".to_owned()),
            (Some("4"), _) => return Some("gomoku".to_owned()),
            (Some(number), _) => return Some(format!("SGF's type {}", quoted(number))),
            (None, _) => return Some("othello or gomoku".to_owned()),
        }
        let frame @ Frame { width, height, .. } = board.diagram().grid.frame;
        if let Some(size) = size
            && size != format!("{width}x{height}")
        {
            return Some(format!("size {}", quoted(&size)));
        }
        match rules {
            Rules::Other(name) => Some(name),
            Rules::Played(rule) if Some(rule) != board.gomocup_rule() => {
                let game =
                    five_in_a_row_spec(rule, frame).ok().and_then(|spec| Board::new(&spec).ok());
                Some(game.map_or_else(|| format!("renju on {width}x{height}"), |game| game.title()))
            }
            _ => None,
        }
    }
}
