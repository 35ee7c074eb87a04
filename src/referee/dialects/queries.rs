//! UGI's `isready` and `query` commands, by which the referee follows a generic game.

use crate::formats::journal::record::Reason;
use crate::protocol::native::{Command, Position, Query, Reply};
use crate::referee::error::Failure;
use crate::referee::game::{MoveList, Status};
use crate::referee::process::connection::Connection;
use crate::rules::notation::quoted;
use crate::rules::{Outcome, Side};
use crate::text::printable;

const MAX_MOVE_LIST_BYTES: usize = 1 << 20;

/// Sends `isready` and waits for `readyok`. Returns the first error that the engine printed.
pub(super) fn synchronize(engine: &mut Connection) -> Result<Option<String>, Failure> {
    let mut complaint = None;
    engine.send(Command::IsReady)?;
    engine.expect("readyok", None, |line| match Reply::parse(line)? {
        Reply::ReadyOk => Some(complaint.take()),
        Reply::Error(cause) if complaint.is_none() => {
            complaint = Some(printable(cause));
            None
        }
        _ => None,
    })
}

pub fn set_position(engine: &mut Connection, game: &MoveList) -> Result<(), Failure> {
    engine.skip_unasked()?;
    let moves = game.moves.join(" ");
    engine.send(Command::Position(Position { fen: game.fen.as_deref(), moves: &moves }))?;
    synchronize(engine).map(drop)
}

/// Sets the position, and asks whose turn it is or who has won.
pub fn status(engine: &mut Connection, game: &MoveList) -> Result<Status, Failure> {
    set_position(engine, game)?;
    if !choice(engine, Query::GameOver, &[("true", true), ("false", false)])? {
        let sides = [("true", Side::First), ("false", Side::Second)];
        return choice(engine, Query::P1Turn, &sides).map(Status::ToMove);
    }
    let [first, second] = [Side::First, Side::Second].map(Outcome::Win);
    let outcomes = [("p1win", first), ("p2win", second), ("draw", Outcome::Draw)];
    choice(engine, Query::Result, &outcomes).map(Status::Over)
}

pub fn moves(engine: &mut Connection) -> Result<String, Failure> {
    engine.allow_lines_of(MAX_MOVE_LIST_BYTES + 64);
    let listed = ask(engine, Query::Moves)?;
    if listed.len() > MAX_MOVE_LIST_BYTES {
        return Err(Failure::Fault(Reason::Crash, "listed more than 1 MiB of moves".to_owned()));
    }
    Ok(listed)
}

/// Sends a query and then `isready`. Returns `None` if `readyok` comes with no response before it.
pub fn try_query(engine: &mut Connection, query: Query) -> Result<Option<String>, Failure> {
    engine.send(Command::Query(query))?;
    engine.send(Command::IsReady)?;
    let mut response = None;
    engine.expect("readyok", None, |line| match Reply::parse(line)? {
        Reply::ReadyOk => Some(response.take()),
        Reply::Response(text) => {
            response = Some(text.to_owned());
            None
        }
        _ => None,
    })
}

fn ask(engine: &mut Connection, query: Query) -> Result<String, Failure> {
    engine.send(Command::Query(query))?;
    engine.expect("response", None, |line| match Reply::parse(line)? {
        Reply::Response(text) => Some(text.to_owned()),
        _ => None,
    })
}

fn choice<T: Copy>(engine: &mut Connection, query: Query, of: &[(&str, T)]) -> Result<T, Failure> {
    let response = ask(engine, query)?;
    let chosen = of.iter().find(|(word, _)| word.eq_ignore_ascii_case(&response));
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let words: Vec<&str> = of.iter().map(|&(word, _)| word).collect();
        let (question, found) = (Command::Query(query), quoted(&response));
        let detail = format!("answered {question} with {found}, not {}", words.join(" or "));
        Failure::Fault(Reason::IllegalMove, detail)
    })
}
