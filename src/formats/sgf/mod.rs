//! SGF, for Othello and gomoku: `(;FF[4]GM[2]SZ[8];B[fe];W[df])`. The main line is read.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{alpha1, anychar, char, multispace0};
use nom::combinator::recognize;
use nom::multi::{many0, many0_count, many1};
use nom::sequence::{delimited, preceded};
use sgf_parse::{GameTree, SgfNode, SgfProp};

use super::{Cause, Record};
use crate::api::Board;
use crate::protocol::gomocup::Cell;
use crate::protocol::words::Parsed;
use crate::rules::Side;
use crate::rules::grid::{EMPTY, Frame, Grid};
use crate::rules::notation::quoted;

/// The parser's tree is as deep as a game has nodes.
const MAX_NODES: usize = 5000;

/// A property of the main line: its name, and one of its values.
type Property = (String, String);

fn value(input: &str) -> Parsed<'_, &str> {
    let escaped = recognize((char('\\'), anychar));
    delimited(char('['), recognize(many0_count(alt((is_not("]\\"), escaped)))), char(']'))
        .parse(input)
}

/// Whether a game in SGF starts here, and not one in GGF, which looks much the same.
fn starts(text: &str) -> bool {
    let property = preceded(multispace0, (alpha1, many1(preceded(multispace0, value))));
    let root = preceded((char('('), multispace0, char(';')), many0(property)).parse(text);
    let Ok((rest, root)) = root else { return text.trim_end() == "(" };
    let has = |names: &[&str]| root.iter().any(|(name, _)| names.contains(name));
    match root.iter().find(|(name, _)| *name == "GM") {
        Some((_, game)) => game[0].trim().parse::<u32>().is_ok(),
        None if has(&["FF", "SZ", "AB", "AW", "AP"]) => true,
        None => !has(&["BO", "TY"]) && !rest.trim_start().starts_with(";)"),
    }
}

/// The characters that give `text` its shape, which are those outside the values, with their places.
fn structure(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut unread = text;
    std::iter::from_fn(move || {
        while let Ok((rest, _)) = value(unread) {
            unread = rest;
        }
        let (at, next) =
            (text.len() - unread.len(), unread.chars().next().filter(|&it| it != '[')?);
        unread = &unread[next.len_utf8()..];
        Some((at, next))
    })
}

/// The length of the game at the head of `text`, if one starts there. One that is cut short takes the rest.
pub(super) fn length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let is_end = |&(_, character): &(usize, char)| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    };
    starts(text).then(|| structure(text).find(is_end).map_or(text.len(), |(at, _)| at + 1))
}

/// Reads one game, as [`length`] measures it.
pub(super) fn read(board: &Board, text: &str) -> Result<Record, Cause> {
    if structure(text).filter(|&(_, character)| character == ';').count() > MAX_NODES {
        return Err(Cause::Sgf(format!("the game has more than the limit of {MAX_NODES} nodes")));
    }
    let trees =
        sgf_parse::parse(text).map_err(|error| Cause::Sgf(error.to_string().to_lowercase()))?;
    let properties = match trees.first() {
        Some(GameTree::GoGame(root)) => main_line(root),
        Some(GameTree::Unknown(root)) => main_line(root),
        None => Vec::new(),
    };
    let find = |wanted| properties.iter().find(|(name, _)| name == wanted).map(|it| it.1.trim());
    // GoGui calls every game Go, and has row 1 at the bottom in Othello too.
    let is_gogui = find("AP").is_some_and(|program| program.to_ascii_lowercase().contains("gogui"));
    check_game(board, find("GM").filter(|&game| !(is_gogui && game == "1")), find("SZ"))?;
    let frame = board.diagram().grid.frame;
    let upright = Frame::upright(frame.width, frame.height);
    let [likely, other] = if is_gogui { [upright, frame] } else { [frame, upright] };
    // No first move of Othello is legal both ways up.
    replay(board, likely, &properties)
        .or_else(|cause| replay(board, other, &properties).map_err(|_| cause))
}

fn main_line<Prop: SgfProp>(root: &SgfNode<Prop>) -> Vec<Property> {
    let mut properties = Vec::new();
    for property in root.main_variation().flat_map(SgfNode::properties) {
        let (name, written) = (property.identifier(), property.to_string());
        let values = written[name.len() + 1..written.len() - 1].split("][");
        properties.extend(values.map(|value| (name.clone(), value.to_owned())));
    }
    properties
}

fn check_game(board: &Board, game: Option<&str>, size: Option<&str>) -> Result<(), Cause> {
    let Frame { width, height, .. } = board.diagram().grid.frame;
    let ours = format!("{width}x{height}");
    let size = size.map(|size| {
        let (columns, rows) = size.split_once(':').unwrap_or((size, size));
        format!("{}x{}", columns.trim(), rows.trim())
    });
    let found = match (game, board.name()) {
        (None | Some("2"), "othello") | (None | Some("4"), "tictactoe") => match size {
            Some(size) if size != ours => format!("size {}", quoted(&size)),
            _ => return Ok(()),
        },
        (Some("1"), _) => "Go".to_owned(),
        (Some("2"), _) => "othello".to_owned(),
        (Some("4"), _) => "gomoku".to_owned(),
        (Some(number), _) => format!("SGF's type {}", quoted(number)),
        (None, _) => "othello or gomoku".to_owned(),
    };
    Err(Cause::other_game(found, board))
}

/// Plays the game, with its cells counted from the top left of `frame`.
fn replay(board: &Board, frame: Frame, properties: &[Property]) -> Result<Record, Cause> {
    let is_move = |(name, _): &&Property| name == "B" || name == "W";
    let (setup, game) =
        properties.split_at(properties.iter().take_while(|it| !is_move(it)).count());
    if game.iter().any(|(name, _)| ["AB", "AW", "AE"].contains(&name.as_str())) {
        return Err(Cause::Sgf("stones are set up after the first move".to_owned()));
    }
    let mover = |name: &str| if name == "B" { Side::First } else { Side::Second };
    let told =
        game.first().map(|it| &it.0).or(setup.iter().find(|it| it.0 == "PL").map(|it| &it.1));
    let mut record = start(board, frame, setup, told.map(|name| mover(name)))?;
    for (number, (name, value)) in (1..).zip(game.iter().filter(is_move)) {
        let value = value.trim().to_ascii_lowercase();
        let word = match (value.as_str(), cell(&value).and_then(|cell| cell.square(frame))) {
            (_, Some(square)) => square.to_string(),
            ("resign", _) => break,
            ("" | "tt", _) => "pass".to_owned(),
            _ => value,
        };
        record.play_as(mover(name), &word, number)?;
    }
    Ok(record)
}

/// The position after the properties that add and erase stones.
fn start(
    board: &Board,
    frame: Frame,
    setup: &[Property],
    mover: Option<Side>,
) -> Result<Record, Cause> {
    let usual = Record::new(board, "startpos")?;
    let mut stones: Vec<_> = usual.board.diagram().grid.cells().collect();
    let before = stones.clone();
    for (name, value) in setup {
        let symbol = match name.as_str() {
            "AB" => Side::First.symbol(),
            "AW" => Side::Second.symbol(),
            "AE" => EMPTY,
            _ => continue,
        };
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let corner = |text| cell(text).filter(|cell| cell.square(frame).is_some());
        let corners = corner(from).zip(corner(to));
        let (from, to) =
            corners.ok_or_else(|| Cause::Sgf(format!("{} is not a cell", quoted(value))))?;
        for (square, stone) in &mut stones {
            let Cell { x, y } = Cell::of(*square, frame);
            if (from.x..=to.x).contains(&x) && (from.y..=to.y).contains(&y) {
                *stone = symbol;
            }
        }
    }
    if stones == before {
        return Ok(usual);
    }
    let mover =
        mover.unwrap_or(Side::after(stones.iter().filter(|it| it.1 != EMPTY).count() as u32));
    let mut symbols = stones.into_iter().map(|it| it.1);
    let grid = Grid::from_fn(board.diagram().grid.frame, |_| symbols.next().unwrap_or(EMPTY));
    Record::new(board, &format!("{} {}", grid.to_runs(), mover.symbol()))
}

fn cell(text: &str) -> Option<Cell> {
    let &[x @ b'a'..=b'z', y @ b'a'..=b'z'] = text.as_bytes() else { return None };
    Some(Cell { x: (x - b'a').into(), y: (y - b'a').into() })
}
