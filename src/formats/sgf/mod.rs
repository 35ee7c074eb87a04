//! SGF, for Othello and gomoku: `(;FF[4]GM[2]SZ[8];B[fe];W[df])`. The main line is read.

mod identity;
mod writer;

use encoding_rs::Encoding;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{alpha1, anychar, char, multispace0};
use nom::combinator::recognize;
use nom::multi::{many0, many0_count, many1};
use nom::sequence::{delimited, preceded};
use sgf_parse::{GameTree, SgfNode, SgfProp};

use self::identity::Identity;
pub(super) use self::writer::{game_properties, write};
use super::tags::unescaped;
use super::{Cause, Record};
use crate::api::Board;
use crate::protocol::gomocup::Cell;
use crate::protocol::words::Parsed;
use crate::rules::grid::{EMPTY, Frame, Grid};
use crate::rules::notation::quoted;
use crate::rules::{Side, Square};

/// The longest main line. The parser recurses once for each of its nodes.
const MAX_NODES: usize = 5000;

/// Standard properties whose values may look like cells. A game is rejected if any other property
/// lists cells.
const STANDARD_PROPERTIES: [&str; 39] = [
    "AB", "AE", "AW", "B", "W", "AR", "CR", "DD", "L", "LB", "LN", "M", "MA", "SL", "SQ", "TB",
    "TR", "TW", "VW", "AN", "AP", "BR", "BT", "C", "CP", "EV", "GC", "GN", "N", "ON", "PB", "PC",
    "PW", "RO", "RU", "SO", "US", "WR", "WT",
];

/// A property of the main line: its name, and one of its values.
type Property = (String, String);

fn value(input: &str) -> Parsed<'_, &str> {
    let escaped = recognize((char('\\'), anychar));
    delimited(char('['), recognize(many0_count(alt((is_not("]\\"), escaped)))), char(']'))
        .parse(input)
}

/// The properties of the root node, each with its values.
fn root(input: &str) -> Parsed<'_, Vec<(&str, Vec<&str>)>> {
    let property = preceded(multispace0, (alpha1, many1(preceded(multispace0, value))));
    preceded((char('('), multispace0, char(';')), many0(property)).parse(input)
}

/// The specs of the games that the record may be of, by its size. There are none if it gives
/// neither a size nor a game type.
pub(super) fn possible_games(text: &str) -> Vec<String> {
    let root = root(text).map(|(_, root)| root).unwrap_or_default();
    let find = |wanted| root.iter().find(|it| it.0 == wanted).map(|it| it.1[0].trim());
    let Some(size) = find("SZ").or(find("GM").and(Some("15"))) else { return Vec::new() };
    let (width, height) = size.split_once(':').unwrap_or((size, size));
    let gomoku = format!("gomoku:w={width},h={height}");
    let exact = format!("{gomoku},exact=true");
    vec!["othello".to_owned(), gomoku, exact, "renju".to_owned()]
}

/// Whether a game in SGF starts here, and not one in GGF, which looks much the same.
fn starts(text: &str) -> bool {
    let Ok((rest, root)) = root(text) else { return text.trim_end() == "(" };
    let has = |names: &[&str]| root.iter().any(|(name, _)| names.contains(name));
    match root.iter().find(|(name, _)| *name == "GM") {
        Some((_, game)) => game[0].trim().parse::<u32>().is_ok(),
        None if has(&["FF", "SZ", "AB", "AW", "AP"]) => true,
        None => !has(&["BO", "TY"]) && !rest.trim_start().starts_with(";)"),
    }
}

/// The character set that a file of SGF declares by `CA`, found in its first bytes.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let root = bytes.trim_ascii_start().strip_prefix(b"(")?.trim_ascii_start();
    let is_declaration = |four: &[u8]| !four[0].is_ascii_alphabetic() && four.ends_with(b"CA[");
    let value = &root[root.windows(4).position(is_declaration)? + 4..];
    let label = value.split(|&byte| byte == b']').next()?;
    // If the encoding's name was readable as ASCII, the file cannot be UTF-16, even if it says so.
    // `output_encoding` maps UTF-16 to UTF-8.
    Encoding::for_label(label).map(Encoding::output_encoding)
}

/// The characters outside property values, with their byte offsets.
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

/// The length in bytes of the game at the start of `text`, if there is one. A truncated game
/// extends to the end of `text`.
pub(super) fn length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let is_end = |&(_, character): &(usize, char)| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    };
    starts(text).then(|| structure(text).find(is_end).map_or(text.len(), |(at, _)| at + 1))
}

/// The game without its variations. The main line takes the first branch at every fork, so it is
/// all that comes before the first closing parenthesis.
fn without_variations(text: &str) -> Result<String, Cause> {
    let (mut game, mut copied, mut depth, mut nodes) = ("(".to_owned(), 0, 0, 0);
    let mut is_complete = false;
    for (at, character) in structure(text) {
        depth += i32::from(character == '(') - i32::from(character == ')');
        match character {
            _ if is_complete => {}
            ';' => nodes += 1,
            '(' | ')' => {
                game.push_str(&text[copied..at]);
                (copied, is_complete) = (at + 1, character == ')');
            }
            _ => {}
        }
    }
    if depth != 0 {
        return Err(Cause::Sgf("the game is cut short".to_owned()));
    }
    if nodes > MAX_NODES {
        let cause = format!("the main line has more than the limit of {MAX_NODES} nodes");
        return Err(Cause::Sgf(cause));
    }
    Ok(game + ")")
}

/// Reads one game. The caller uses [`length`] to find where it ends.
pub(super) fn read(board: &Board, text: &str) -> Result<Record, Cause> {
    let text = &without_variations(text)?;
    let trees =
        sgf_parse::parse(text).map_err(|error| Cause::Sgf(error.to_string().to_lowercase()))?;
    let properties = match trees.first() {
        Some(GameTree::GoGame(root)) => main_line(root),
        Some(GameTree::Unknown(root)) => main_line(root),
        None => Vec::new(),
    };
    let find = |wanted| properties.iter().find(|(name, _)| name == wanted).map(|it| it.1.trim());
    // GoGui labels every game as Go, and puts row 1 at the bottom even in Othello.
    let is_gogui = find("AP").is_some_and(|program| program.to_ascii_lowercase().contains("gogui"));
    let game = if is_gogui && find("GM") == Some("1") { None } else { find("GM") };
    Identity { game, size: find("SZ"), rules: find("RU") }.check(board)?;
    let frame = board.diagram().grid.frame;
    refuse_unread_stones(&properties, frame)?;
    let upright = Frame::upright(frame.width, frame.height);
    let [likely, other] = if is_gogui { [upright, frame] } else { [frame, upright] };
    // Try both orientations. This is unambiguous, because no first move of Othello is legal in
    // both.
    let record = replay(board, likely, &properties)
        .or_else(|cause| replay(board, other, &properties).map_err(|_| cause))?;
    let tag = |name: &'static str| Some((name.to_owned(), unescaped(find(name)?)));
    Ok(Record { tags: ["PB", "PW", "RE"].into_iter().filter_map(tag).collect(), ..record })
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

/// Refuses a game whose opening stones are in a non-standard property, such as GomokuQuest's `QPR`.
/// Ignoring the property would give the wrong position.
fn refuse_unread_stones(properties: &[Property], frame: Frame) -> Result<(), Cause> {
    let is_cell = |text: &str| cell(text).is_some_and(|cell| cell.square(frame).is_some());
    let holds_stones = |(name, value): &&Property| {
        !STANDARD_PROPERTIES.contains(&name.as_str())
            && value.split([',', ' ', ':']).filter(|part| !part.is_empty()).all(is_cell)
            && !value.trim().is_empty()
    };
    match properties.iter().find(holds_stones) {
        Some((name, _)) => Err(Cause::Sgf(format!(
            "the property {} seems to place stones, and is not read; write them as B and W",
            quoted(name)
        ))),
        None => Ok(()),
    }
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
    let count = game.iter().filter(is_move).count();
    for (number, (name, value)) in (1..).zip(game.iter().filter(is_move)) {
        let value = value.trim().to_ascii_lowercase();
        let word = match (value.as_str(), cell(&value).and_then(|cell| cell.square(frame))) {
            (_, Some(square)) => square.to_string(),
            ("resign", _) => break,
            ("" | "tt", _) => "pass".to_owned(),
            _ => value,
        };
        match record.play_as(mover(name), &word, number) {
            Err(cause) if cause.is_final_foul(count) => {}
            played => played?,
        }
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
        let corner = |text: &str| setup_cell(&text.trim().to_ascii_lowercase(), frame);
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

/// A cell of the board, by SGF's two letters or, as Edax writes it, by its name such as `e4`.
fn setup_cell(text: &str, frame: Frame) -> Option<Cell> {
    let named = || Square::parse(text, frame.width, frame.height).ok();
    let square = cell(text).and_then(|cell| cell.square(frame)).or_else(named)?;
    Some(Cell::of(square, frame))
}

fn cell(text: &str) -> Option<Cell> {
    let &[x @ b'a'..=b'z', y @ b'a'..=b'z'] = text.as_bytes() else { return None };
    Some(Cell { x: (x - b'a').into(), y: (y - b'a').into() })
}
