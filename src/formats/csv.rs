//! CSV with a header, in which one column holds the moves or the positions, and others may hold answers.

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::{Answers, Cause, Claim, Record, gomocup, is_blank};
use crate::api::Board;
use crate::rules::notation::quoted;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The most lines of a title that may come before the header.
const MAX_TITLE_LINES: usize = 10;
/// The most digits that a floating-point number is sure to keep.
const EXACT_DIGITS: usize = 15;

/// The names of a column of moves, the likeliest first, without their spaces and underscores.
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
/// The last of those may as well hold a name or a number, and so yield to these.
const POSITIONS: [&[&str]; 2] = [&["fen", "startfen"], &["position", "board", "obf"]];
/// The names of the columns of answers.
const BEST_MOVES: [&str; 3] = ["bm", "bestmove", "bestmoves"];
const SCORES: [&str; 1] = ["score"];

/// A header's layout, and the row that was split last.
pub(super) struct Table {
    reader: Box<csv_core::Reader>,
    columns: usize,
    moves: Option<usize>,
    position: Option<usize>,
    best_moves: Option<usize>,
    score: Option<usize>,
    /// The name of the column of moves, while it may as well hold something else.
    doubtful: Option<String>,
    cells: Vec<String>,
}

/// The length of the title before a header; 0 if `text` has none.
pub(super) fn preamble(board: &Board, text: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n').take(MAX_TITLE_LINES) {
        if Table::of_header(board, line).is_some() {
            return length;
        }
        // A title is words, which no position and no other format begins with.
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

fn is_named(cell: &str, name: &str) -> bool {
    let letters = cell.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    letters.eq(name.chars())
}

/// The column with the likeliest of `names`, if there is one.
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
        let tables = SEPARATORS.into_iter().rev().map(|separator| {
            let reader = Box::new(ReaderBuilder::new().delimiter(separator as u8).build());
            let mut table = Self {
                reader,
                columns: 0,
                moves: None,
                position: None,
                best_moves: None,
                score: None,
                doubtful: None,
                cells: Vec::new(),
            };
            table.split_row(&format!("{line}\n"));
            table
        });
        let tables = tables.filter(|table| table.cells.iter().any(|cell| is_known(cell)));
        Some(tables.max_by_key(|table| table.cells.len())?.with_columns())
    }

    fn with_columns(self) -> Result<Self, Cause> {
        let position = column(&self.cells, &POSITIONS)?;
        let moves = column(&self.cells, &MOVES[..MOVES.len() - usize::from(position.is_some())])?;
        // A spreadsheet pads the header to its longest row, which must not hide moves that spill over.
        let named = self.cells.iter().rposition(|cell| !cell.is_empty());
        let columns = moves.filter(|_| moves == named).map_or(self.cells.len(), |last| last + 1);
        let is_doubtful = |name: &&String| {
            columns > 1 && MOVES[MOVES.len() - 1].iter().any(|it| is_named(name, it))
        };
        let doubtful = moves.map(|at| &self.cells[at]).filter(is_doubtful).map(|name| quoted(name));
        let first_named = |names: &[&str]| {
            self.cells.iter().position(|cell| names.iter().any(|name| is_named(cell, name)))
        };
        let (best_moves, score) = (first_named(&BEST_MOVES), first_named(&SCORES));
        Ok(Self { columns, moves, position, best_moves, score, doubtful, ..self })
    }

    /// Splits the first row of `text` into cells, and gives its length. `None` if it has no end.
    pub(super) fn split_row(&mut self, text: &str) -> Option<usize> {
        self.reader.reset();
        self.cells.clear();
        let (mut bytes, mut ends) = (vec![0; 256], vec![0; 16]);
        let (mut read, mut written, mut count) = (0, 0, 0);
        while read < text.len() {
            let (result, taken, filled, ended) = self.reader.read_record(
                &text.as_bytes()[read..],
                &mut bytes[written..],
                &mut ends[count..],
            );
            (read, written, count) = (read + taken, written + filled, count + ended);
            match result {
                ReadRecordResult::OutputFull => bytes.resize(2 * bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => break,
                ReadRecordResult::Record => {
                    let starts = [0].into_iter().chain(ends.iter().copied());
                    let cells = starts.zip(&ends[..count]).map(|(start, &end)| &bytes[start..end]);
                    self.cells
                        .extend(cells.map(|cell| String::from_utf8_lossy(cell).trim().to_owned()));
                    return Some(read);
                }
            }
        }
        None
    }

    /// Reads the row that was split last. `None` if it is empty or a comment.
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
            // With one column, no separator ends a cell.
            Some(_) if self.columns == 1 => Some(joined.as_str()),
            Some(column) => self.cells.get(column).map(String::as_str),
            None => Some(""),
        };
        Some(match (cell(self.position), cell(self.moves)) {
            (Some(position), Some(moves)) if self.columns == 1 || filled <= self.columns => {
                let read = read_cells(board, &unwrapped(position), &unwrapped(moves));
                // A count of the games, or of one game's plies, starts like a game of one move.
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

    /// Adds the row's best moves and score. One that cannot be read is an error if it is needed.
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

/// A whole number, which a spreadsheet may have given a fraction of zeros.
fn whole_number(cell: &str) -> Option<i32> {
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    if fraction.bytes().all(|digit| digit == b'0') { whole.parse().ok() } else { None }
}

/// A cell without what keeps a spreadsheet from taking it for a number, or the marks of a list.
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

/// Beside the moves, a position is where they end or else where they start.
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
