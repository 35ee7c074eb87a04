//! A board as rows of characters: what fens and diagrams have in common.

use std::ops::Range;

use nom::branch::alt;
use nom::character::complete::{anychar, u8 as number};
use nom::combinator::verify;
use nom::multi::many0;
use nom::{IResult, Parser};

use super::{FenError, Square};

pub const EMPTY: char = '.';

/// Where row 1 is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstRow {
    Bottom,
    Top,
}

/// The size of a board and the way up that it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    pub first_row: FirstRow,
}

impl Frame {
    pub const fn upright(width: u32, height: u32) -> Self {
        Self { width, height, first_row: FirstRow::Bottom }
    }

    /// The row that is drawn on text line `line`, counted from the top.
    pub fn row_on(self, line: u32) -> u32 {
        match self.first_row {
            FirstRow::Bottom => self.height - 1 - line,
            FirstRow::Top => line,
        }
    }

    /// The squares in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let rows = (0..self.height).map(move |line| self.row_on(line));
        rows.flat_map(move |row| (0..self.width).map(move |column| Square { column, row }))
    }

    /// The indices of the board's symmetries: four for a rectangle, eight for a square.
    pub const fn symmetries(self) -> Range<u32> {
        0..if self.width == self.height { 8 } else { 4 }
    }

    /// Maps `square` through a symmetry. The three bits of `symmetry` mirror the columns, mirror
    /// the rows, and transpose the board.
    pub const fn image(self, square: Square, symmetry: u32) -> Square {
        let column = if symmetry & 1 == 0 { square.column } else { self.width - 1 - square.column };
        let row = if symmetry & 2 == 0 { square.row } else { self.height - 1 - square.row };
        if symmetry & 4 == 0 { Square { column, row } } else { Square { column: row, row: column } }
    }
}

/// A character for each cell of a [`Frame`], in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub frame: Frame,
    cells: Vec<char>,
}

impl Grid {
    pub fn from_fn(frame: Frame, cell: impl FnMut(Square) -> char) -> Self {
        Self { frame, cells: frame.squares().map(cell).collect() }
    }

    /// Parses rows joined by `/`. A cell is `.` or one of `symbols`. A number that is not a symbol
    /// stands for that many empty cells.
    pub fn parse(text: &str, frame: Frame, symbols: &str) -> Result<Self, FenError> {
        let rows = text.split('/').count();
        if rows != frame.height as usize {
            return Err(FenError::RowCount { expected: frame.height, found: rows });
        }
        let mut cells = Vec::new();
        for (line, row) in text.split('/').enumerate() {
            let runs = match runs(row, symbols) {
                Ok(("", runs)) => runs,
                Ok((rest, _)) => {
                    return Err(FenError::UnknownCell(rest.chars().next().unwrap_or(EMPTY)));
                }
                Err(_) => return Err(FenError::Expected("a row of cells")),
            };
            let found = runs.iter().map(|&(_, length)| length).sum();
            if found != frame.width as usize {
                return Err(FenError::RowLength { row: line + 1, expected: frame.width, found });
            }
            cells.extend(
                runs.into_iter().flat_map(|(cell, length)| std::iter::repeat_n(cell, length)),
            );
        }
        Ok(Self { frame, cells })
    }

    /// Every square with its character.
    pub fn cells(&self) -> impl Iterator<Item = (Square, char)> {
        self.frame.squares().zip(self.cells.iter().copied())
    }

    /// The squares that hold `symbol`.
    pub fn holding(&self, symbol: char) -> impl Iterator<Item = Square> {
        self.cells().filter(move |&(_, cell)| cell == symbol).map(|(square, _)| square)
    }

    /// The rows as drawn, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[char]> {
        self.cells.chunks(self.frame.width as usize)
    }

    /// The rows joined by `/`, with one character per cell.
    pub fn to_plain(&self) -> String {
        self.rows().map(String::from_iter).collect::<Vec<_>>().join("/")
    }

    /// The rows joined by `/`, with a number for each run of empty cells.
    pub fn to_runs(&self) -> String {
        let write_run = |run: &[char]| {
            if run[0] == EMPTY { run.len().to_string() } else { String::from_iter(run) }
        };
        let write_row =
            |row: &[char]| row.chunk_by(|a, b| a == b).map(write_run).collect::<String>();
        self.rows().map(write_row).collect::<Vec<_>>().join("/")
    }
}

/// Parses a row into (cell character, repeat count) pairs.
fn runs<'a>(row: &'a str, symbols: &str) -> IResult<&'a str, Vec<(char, usize)>> {
    let cell =
        verify(anychar, |&cell| cell == EMPTY || symbols.contains(cell)).map(|cell| (cell, 1));
    let gap = verify(number, |&length| length > 0).map(|length| (EMPTY, length.into()));
    many0(alt((cell, gap))).parse(row)
}
