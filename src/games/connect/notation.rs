//! Parses and prints Connect-N's moves and positions.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, satisfy};
use nom::combinator::{opt, recognize};
use nom::{IResult, Parser};

use super::Connect;
use crate::games::lines::{Rule, Stones};
use crate::rules::bits::Bits;
use crate::rules::diagram::Diagram;
use crate::rules::notation::{split_with, square_word, whole};
use crate::rules::{FenError, Illegal, Move, Notation, Square};

const NO_SUCH_COLUMN: Illegal = Illegal::Breaks("there is no such column");

fn letter(input: &str) -> IResult<&str, char> {
    satisfy(|letter| letter.is_ascii_lowercase()).parse(input)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl<B: Bits> Connect<B> {
    fn names_column(&self, number: &str) -> bool {
        number.parse().is_ok_and(|column| (1..=self.geometry.size.width).contains(&column))
    }

    /// Whether a run of digits holds a pair such as `12` that could be one move or two.
    fn is_ambiguous(&self, word: &str) -> bool {
        word.match_indices('1').any(|(at, _)| {
            let in_a_square = word[..at].ends_with(|before: char| before.is_ascii_lowercase());
            let pair = word.get(at..at + 2).filter(|&pair| pair != "10" && self.names_column(pair));
            !in_a_square && pair.is_some() && !word[at + 2..].starts_with('0')
        })
    }
}

impl<B: Bits> Notation for Connect<B> {
    fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, Illegal> {
        if self.names_column(word) {
            return Ok(vec![word]);
        }
        if self.geometry.size.width > 10 && self.is_ambiguous(word) {
            return Err(Illegal::Ambiguous);
        }
        // Suites of positions are written as runs of digits, which need no parser.
        if is_number(word) && !word.contains('0') {
            return Ok((0..word.len()).map(|at| &word[at..=at]).collect());
        }
        let digit = recognize(satisfy(|digit| digit.is_ascii_digit()));
        split_with(alt((square_word, recognize(letter), tag("10"), digit)), word)
    }

    fn parse_move(&self, position: &Stones<B>, word: &str) -> Result<Move, Illegal> {
        let (column, row) = if is_number(word) {
            (word.parse().ok().and_then(|number: u32| number.checked_sub(1)), None)
        } else {
            let (_, letter, row) = whole((opt(tag("p@")), letter, opt(digit1)), word)?;
            (Some(u32::from(letter) - u32::from('a')), row)
        };
        let mv = column
            .filter(|&column| column < self.geometry.size.width)
            .map(Move::new)
            .ok_or(NO_SUCH_COLUMN)?;
        let landing = self.target(position, mv).ok_or(Illegal::Breaks("the column is full"))?;
        match row {
            Some(row) if row.parse() != Ok(landing.row + 1) => {
                Err(Illegal::Breaks("the stone lands on another row"))
            }
            _ => Ok(mv),
        }
    }

    fn format_move(&self, mv: Move) -> String {
        (mv.index() + 1).to_string()
    }

    fn target(&self, position: &Stones<B>, mv: Move) -> Option<Square> {
        self.landing(position, mv.index())
            .cells()
            .next()
            .map(|index| self.geometry.size.square(index))
    }

    fn parse_fen(&self, fen: &str) -> Result<Stones<B>, FenError> {
        let position = Stones::parse(&self.geometry, Rule::Freestyle, fen)?;
        let supported = position.taken.up(1) | self.geometry.bottom_row;
        if (position.taken & !supported).any() {
            return Err(FenError::Impossible("a stone floats above an empty cell"));
        }
        Ok(position)
    }

    fn diagram(&self, position: &Stones<B>) -> Diagram {
        Diagram { numbered_columns: true, ..position.diagram(&self.geometry, Rule::Freestyle) }
    }
}
