//! What an engine says to a runner.

use std::fmt;

use nom::Parser;

use super::{Flavor, Info};
use crate::protocol::words::{integer, keyword, split_at_word, word};

/// One line from the engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    IdName(&'a str),
    IdAuthor(&'a str),
    /// `option name ...`.
    Option(OptionLine<'a>),
    /// `ugiok` or `uciok`.
    HandshakeOk(Flavor),
    ReadyOk,
    /// `info` about a search.
    Info(Info<'a>),
    /// `info string error: ...`.
    Error(&'a str),
    /// Any other `info string ...`.
    Text(&'a str),
    /// `bestmove X`. Words after the move are dropped; a missing move is empty.
    BestMove(&'a str),
    /// `bestmove X ponder Y`. We print this form, but parse it as [`Reply::BestMove`].
    Ponder(&'a str, &'a str),
    /// `response ...`; may be empty.
    Response(&'a str),
}

/// An option that an engine offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionLine<'a> {
    /// The option's name, which may contain spaces.
    pub name: &'a str,
    pub kind: OptionKind<'a>,
}

/// The type of an option, with its default and range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionKind<'a> {
    /// True or false.
    Check { default: bool },
    /// A whole number.
    Spin { default: i128, min: i128, max: i128 },
    /// One of `choices`.
    Combo { default: &'a str, choices: Vec<&'a str> },
    /// Any text.
    String { default: &'a str },
    /// A button, or anything that fits no other type: the text after `type`.
    Other(&'a str),
}

impl<'a> Reply<'a> {
    /// Parses one line. Returns `None` for a line that is not part of the protocol, such as an
    /// engine's debug output.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (rest, name) = word(line).ok()?;
        let is = |expected: &str| name.eq_ignore_ascii_case(expected);
        let after = |expected| keyword(expected).parse(rest).ok().map(|(text, _)| text.trim());
        if is("info") {
            Some(after("string").map_or_else(|| Self::Info(Info::parse(rest)), Self::from_text))
        } else if is("bestmove") {
            Some(Self::BestMove(word(rest).unwrap_or_default().1))
        } else if is("readyok") {
            Some(Self::ReadyOk)
        } else if is("response") {
            Some(Self::Response(rest.trim()))
        } else if is("option") {
            let (name, kind) = split_at_word(after("name")?, "type");
            let kind = kind.unwrap_or_default();
            let kind = OptionKind::parse(kind).unwrap_or(OptionKind::Other(kind));
            Some(Self::Option(OptionLine { name, kind }))
        } else if is("id") {
            after("name").map(Self::IdName).or_else(|| after("author").map(Self::IdAuthor))
        } else if is("ugiok") {
            Some(Self::HandshakeOk(Flavor::Ugi))
        } else {
            is("uciok").then_some(Self::HandshakeOk(Flavor::Uci))
        }
    }

    fn from_text(text: &'a str) -> Self {
        keyword("error:").parse(text).map_or(Self::Text(text), |(why, _)| Self::Error(why.trim()))
    }
}

impl<'a> OptionKind<'a> {
    fn parse(input: &'a str) -> Option<Self> {
        let (rest, kind) = word(input).ok()?;
        let after = |name| split_at_word(rest, name).1;
        let number = |name| integer(word(after(name)?).ok()?.1);
        match kind {
            "check" => Some(Self::Check { default: after("default")?.parse().ok()? }),
            "spin" => Some(Self::Spin {
                default: number("default")?,
                min: number("min")?,
                max: number("max")?,
            }),
            "combo" => {
                let (default, mut unread) = split_at_word(after("default")?, "var");
                let mut choices = Vec::new();
                while let Some(text) = unread {
                    let (choice, rest) = split_at_word(text, "var");
                    choices.push(choice);
                    unread = rest;
                }
                Some(Self::Combo { default, choices })
            }
            "string" => Some(Self::String { default: after("default")? }),
            _ => None,
        }
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdName(name) => write!(f, "id name {name}"),
            Self::IdAuthor(author) => write!(f, "id author {author}"),
            Self::Option(OptionLine { name, kind }) => write!(f, "option name {name} type {kind}"),
            Self::HandshakeOk(flavor) => write!(f, "{}ok", flavor.name()),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::Error(cause) => write!(f, "info string error: {cause}"),
            Self::Text(text) => write!(f, "info string {text}"),
            Self::BestMove(mv) => write!(f, "bestmove {mv}"),
            Self::Ponder(mv, reply) => write!(f, "bestmove {mv} ponder {reply}"),
            Self::Response("") => f.write_str("response"),
            Self::Response(answer) => write!(f, "response {answer}"),
        }
    }
}

impl fmt::Display for OptionKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check { default } => write!(f, "check default {default}"),
            Self::Spin { default, min, max } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            Self::Combo { default, choices } => {
                write!(f, "combo default {default}")?;
                choices.iter().try_for_each(|choice| write!(f, " var {choice}"))
            }
            Self::String { default } => write!(f, "string default {default}"),
            Self::Other(text) => f.write_str(text),
        }
    }
}
