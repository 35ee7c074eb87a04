//! Reads CSV with a header. One column holds the moves or the positions, and others may hold answers.

use std::io::Read;

use super::{Answers, Cause, Claim, Record, gomocup, is_blank};
use crate::api::Board;
use crate::rules::notation::quoted;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The most lines of a title that may come before the header.
const MAX_TITLE_LINES: usize = 10;
/// The most decimal digits that a floating-point number is sure to preserve.
const EXACT_DIGITS: usize = 15;

/// The accepted names for a column of moves, grouped by priority, without spaces or underscores.
/// The last group is ambiguous: such a column may hold a name or a number instead.
const MOVES: [&[&str]; 4] = [
    &["moves"],
    &[
        "gamemoves",
        "movelist",
        "moveslist",
        "movesequence",
        "movestring",
        "movehistory",
        "movesplayed",
        "openingmoves",
    ],
    &["transcript", "sequence", "movetext", "history"],
    &["opening", "game", "record", "line", "move"],
];
/// The accepted names for a column of positions. These take priority over the ambiguous names in
/// [`MOVES`].
const POSITIONS: [&[&str]; 2] = [&["fen", "startfen"], &["position", "board", "obf"]];
const BEST_MOVES: [&str; 3] = ["bm", "bestmove", "bestmoves"];
const SCORES: [&str; 1] = ["score"];

/// The columns that a header names, and the cells of the current row.
pub(super) struct Table {
    separator: char,
    columns: usize,
    moves: Option<usize>,
    position: Option<usize>,
    best_moves: Option<usize>,
    score: Option<usize>,
    /// The name of the column of moves, if the name is ambiguous and no row has been checked yet.
    doubtful: Option<String>,
    cells: Vec<String>,
}

/// The length in bytes of any title lines before the CSV header; 0 if `text` has none.
pub(super) fn preamble(board: &Board, text: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n').take(MAX_TITLE_LINES) {
        if Table::of_header(board, line).is_some() {
            return length;
        }
        // A title starts with letters, and is not itself a position.
        let first = line.trim_start_matches(|c| is_blank(c) || "\",;".contains(c));
        let is_prose =
            first.chars().take(3).all(char::is_alphabetic) && Record::new(board, first).is_err();
        if !(is_prose || first.is_empty() || first.starts_with('#')) {
            break;
        }
        length += line.len();
    }
    0
}

/// The trimmed cells of the first row of `text`, and the row's length in bytes. `None` if the row
/// is incomplete.
fn first_row(text: &str, separator: char) -> Option<(Vec<String>, usize)> {
    // Append a sentinel byte, which only an incomplete row consumes.
    let input = text.as_bytes().chain(&b" "[..]);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .buffer_capacity(256)
        .from_reader(input);
    let cells = reader.headers().ok()?.iter().map(|cell| cell.trim().to_owned()).collect();
    let length = reader.position().byte() as usize;
    (length <= text.len()).then_some((cells, length))
}

fn is_named(cell: &str, name: &str) -> bool {
    let letters = cell.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    letters.eq(name.chars())
}

/// The column whose name is in the earliest group of `names`. Two such columns are an error.
fn column(header: &[String], names: &[&[&str]]) -> Result<Option<usize>, Cause> {
    for names in names {
        let is_one = |&at: &usize| names.iter().any(|name| is_named(&header[at], name));
        match (0..header.len()).filter(is_one).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            [a, b, ..] => return Err(Cause::CsvColumns(quoted(&header[a]), quoted(&header[b]))),
        }
    }
    Ok(None)
}

impl Table {
    /// The table that `line` begins, if it is a header.
    pub(super) fn of_header(board: &Board, line: &str) -> Option<Result<Self, Cause>> {
        let line = line.trim_start_matches('\u{feff}').trim_end_matches('\n');
        let is_known = |cell: &str| {
            let mut names = MOVES.iter().chain(&POSITIONS).copied().flatten();
            cell.len() > 2
                && !cell.contains(|c: char| c.is_ascii_digit())
                && names.any(|name| is_named(cell, name))
        };
        let first = line.split(SEPARATORS).next()?.trim();
        // A position may have commas for spaces: `startpos,moves,f5`.
        let is_position = first.contains('/')
            || is_named(first, "startpos")
            || line.trim_start().starts_with(['#', '%']);
        if is_position || !line.split(SEPARATORS).any(is_known) {
            return None;
        }
        let is_move = |cell: &str| board.parse_move(cell.trim()).is_ok();
        if line.contains(|c: char| c.is_ascii_digit()) && line.split(SEPARATORS).any(is_move) {
            return None;
        }
        // Choose the separator that gives the most cells, provided that one of them is a known
        // column name.
        let splits = SEPARATORS.into_iter().rev().filter_map(|separator| {
            let (cells, _) = first_row(&format!("{line}\n"), separator)?;
            cells.iter().any(|cell| is_known(cell)).then_some((separator, cells))
        });
        let (separator, cells) = splits.max_by_key(|(_, cells)| cells.len())?;
        Some(Self::new(separator, cells))
    }

    fn new(separator: char, cells: Vec<String>) -> Result<Self, Cause> {
        let position = column(&cells, &POSITIONS)?;
        let clear_moves = column(&cells, &MOVES[..3])?;
        let is_vague = clear_moves.is_none() && position.is_none();
        let moves = if is_vague { column(&cells, &MOVES[3..])? } else { clear_moves };
        // Spreadsheets pad the header with empty cells. If the last named column holds the moves,
        // do not count the padding as columns, so that moves which spill into it are rejected.
        let named = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let columns = if moves.is_some_and(|at| at + 1 == named) { named } else { cells.len() };
        let doubtful =
            if is_vague && columns > 1 { moves.map(|at| quoted(&cells[at])) } else { None };
        let find = |names: &[&str]| {
            cells.iter().position(|cell| names.iter().any(|name| is_named(cell, name)))
        };
        let (best_moves, score) = (find(&BEST_MOVES), find(&SCORES));
        Ok(Self { separator, columns, moves, position, best_moves, score, doubtful, cells })
    }

    /// Makes the first row of `text` the current row, and returns its length if it is complete.
    pub(super) fn split_row(&mut self, text: &str) -> Option<usize> {
        let (cells, length) = first_row(text, self.separator).unzip();
        self.cells = cells.unwrap_or_default();
        length
    }

    /// Reads the current row. `None` if it is empty or a comment.
    pub(super) fn read_row(
        &mut self,
        board: &Board,
        answers: Answers,
    ) -> Option<Result<Record, Cause>> {
        if self.cells.is_empty() {
            return Some(Err(Cause::CsvQuote));
        }
        let filled = self.cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        if filled == 1 && self.cells[0].starts_with('#') {
            return None;
        }
        let joined = self.cells.join(" ");
        let cell = |column: Option<usize>| match column {
            // In a table of one column, a separator is part of the cell.
            Some(_) if self.columns == 1 => Some(joined.as_str()),
            Some(column) => self.cells.get(column).map(String::as_str),
            None => Some(""),
        };
        Some(match (cell(self.position), cell(self.moves)) {
            (Some(position), Some(moves)) if self.columns == 1 || filled <= self.columns => {
                let read = read_cells(board, &unwrapped(position), &unwrapped(moves));
                // A column that numbers games or plies would be misread as games of one move.
                match self.doubtful.take() {
                    Some(name)
                        if moves == "0" || read.as_ref().is_ok_and(|it| it.moves.len() == 1) =>
                    {
                        Err(Cause::CsvDoubt(name))
                    }
                    _ => read.and_then(|record| self.with_answers(record, answers)),
                }
            }
            _ => Err(Cause::CsvCells { found: filled, expected: self.columns }),
        })
    }

    /// Adds the row's best moves and score. An unreadable value is an error only if the caller uses
    /// it.
    fn with_answers(&self, mut record: Record, answers: Answers) -> Result<Record, Cause> {
        let cell = |column: Option<usize>| {
            column.and_then(|at| self.cells.get(at)).map_or("", String::as_str)
        };
        let words = unwrapped(cell(self.best_moves));
        let words = words.split_whitespace().filter(|word| !["-", "none"].contains(word));
        match words.map(|word| record.board.parse_move(word)).collect() {
            Ok(moves) => record.best_moves = moves,
            Err(_) if answers == Answers::Ignored => {}
            Err(error) => return Err(Cause::ClaimedMove(error)),
        }
        let score = cell(self.score);
        match whole_number(score) {
            Some(score) => record.claims.push(Claim { mv: None, score }),
            None if score.is_empty() || answers != Answers::Checked => {}
            None => return Err(Cause::CsvScore(quoted(score))),
        }
        Ok(record)
    }
}

/// Parses a whole number, which a spreadsheet may have written as `4.0`.
fn whole_number(cell: &str) -> Option<i32> {
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    if fraction.bytes().all(|digit| digit == b'0') { whole.parse().ok() } else { None }
}

/// Strips the wrapping that programs put round moves: `="4453"`, `4453.0` or `['f5', 'd6']`.
fn unwrapped(cell: &str) -> String {
    let cell = cell.trim_start_matches('=');
    let cell = cell.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(cell);
    let is_exact = |digits: &&str| digits.len() <= EXACT_DIGITS && digits.parse::<u64>().is_ok();
    let cell = cell.strip_suffix(".0").filter(is_exact).unwrap_or(cell);
    cell.replace(['"', '\'', ',', ';'], " ").trim().to_owned()
}

/// Whether a cell is a number such as `4.45321E+17`.
fn is_scientific(cell: &str) -> bool {
    cell.to_ascii_lowercase().contains("e+") && cell.replace(' ', ".").parse::<f64>().is_ok()
}

/// Reads a row's position and moves. If the row has both and the moves lead to that position, they
/// are played from the start. Otherwise they are played from that position.
fn read_cells(board: &Board, position: &str, moves: &str) -> Result<Record, Cause> {
    if position.is_empty() && moves.is_empty() {
        return Err(Cause::CsvEmpty);
    }
    if let Some(number) = [position, moves].into_iter().find(|cell| is_scientific(cell)) {
        return Err(Cause::CsvNumber(quoted(number)));
    }
    let read = |text| gomocup::read(board, text).unwrap_or_else(|| Record::new(board, text));
    if position.is_empty() || moves.is_empty() {
        return read(if moves.is_empty() { position } else { moves });
    }
    let Record { board: given, .. } = read(position)?;
    match read(moves) {
        Ok(game) if game.board.fen() == given.fen() => Ok(game),
        _ => Record::new(board, &format!("{position} moves {moves}")),
    }
}
