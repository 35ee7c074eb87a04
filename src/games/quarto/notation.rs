//! Parses and prints Quarto's moves and positions.

use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::FRAME;
use super::rules::{Pieces, Quarto, Turn, members};
use crate::rules::diagram::{Diagram, Reserve};
use crate::rules::grid::{EMPTY, Grid};
use crate::rules::notation::{fen_fields, split_with, square_word, whole};
use crate::rules::{FenError, Game, Illegal, Move, Notation, Square};

const PIECES: &str = "0123456789abcdef";
const FEN_FORM: &str =
    "the rows joined by /, the piece in hand or -, then the side to move, x or o";

fn symbol(piece: u32) -> char {
    char::from(PIECES.as_bytes()[piece as usize])
}

pub(super) fn index(square: Square) -> u32 {
    4 * square.row + square.column
}

fn square(index: u32) -> Square {
    Square { column: index % 4, row: index / 4 }
}

fn piece(input: &str) -> IResult<&str, u32> {
    one_of(PIECES).map_opt(|digit| digit.to_digit(16)).parse(input)
}

fn turn(input: &str) -> IResult<&str, (Option<&str>, Option<u32>)> {
    let gift = || preceded(char(':'), piece);
    alt(((square_word.map(Some), opt(gift())), gift().map(|gift| (None, Some(gift))))).parse(input)
}

impl Notation for Quarto {
    fn split_moves<'a>(&self, word: &'a str) -> Result<Vec<&'a str>, Illegal> {
        split_with(recognize(turn), word)
    }

    fn parse_move(&self, position: &Pieces, word: &str) -> Result<Move, Illegal> {
        let (placement, gift) = whole(turn, word)?;
        let cell = placement.map(|word| Square::parse(word, 4, 4)).transpose()?.map(index);
        match (cell, position.hand) {
            (Some(_), None) => return Err(Illegal::Breaks("the first move only gives a piece")),
            (None, Some(_)) => return Err(Illegal::Breaks("the piece in hand must be placed")),
            (Some(cell), _) if position.piece_on(cell).is_some() => return Err(Illegal::Occupied),
            _ => {}
        }
        match (gift, self.gifts(position, cell)) {
            (Some(_), 0) => Err(Illegal::Breaks("a placement that ends the game gives no piece")),
            (Some(piece), gifts) if gifts >> piece & 1 == 0 => {
                Err(Illegal::Breaks("the piece is already in use"))
            }
            (None, 1..) => Err(Illegal::Breaks("the game goes on, so a piece must be given")),
            _ => Ok(Turn { cell, gift }.to_move()),
        }
    }

    fn format_move(&self, mv: Move) -> String {
        let Turn { cell, gift } = Turn::of(mv);
        let mut text = cell.map(|cell| square(cell).to_string()).unwrap_or_default();
        text.extend(gift.into_iter().flat_map(|piece| [':', symbol(piece)]));
        text
    }

    fn target(&self, _: &Pieces, mv: Move) -> Option<Square> {
        Turn::of(mv).cell.map(square)
    }

    fn parse_fen(&self, fen: &str) -> Result<Pieces, FenError> {
        let ([rows, hand], side) = fen_fields(fen, FEN_FORM)?;
        let grid = Grid::parse(rows, FRAME, PIECES)?;
        let hand = whole(alt((piece.map(Some), char('-').map(|_| None))), hand);
        let hand = hand.map_err(|_| FenError::Expected(FEN_FORM))?;
        let placed = grid
            .cells()
            .filter_map(|(square, symbol)| Some((Some(index(square)), symbol.to_digit(16)?)));
        let mut position = Pieces { hand: hand.map(|piece| piece as u8), ..Pieces::START };
        for (cell, piece) in placed.chain(hand.map(|piece| (None, piece))) {
            if position.unused >> piece & 1 == 0 {
                return Err(FenError::Impossible("a piece appears twice"));
            }
            position.unused ^= 1 << piece;
            position = cell.map_or(position, |cell| position.with(cell, piece));
        }
        position.lost = self.groups().iter().any(|&group| position.completes(group));
        match (self.outcome(&position), hand) {
            (Some(_), Some(_)) => {
                Err(FenError::Impossible("the game is over, but a piece is in hand"))
            }
            (None, None) if position.taken != 0 => Err(FenError::Impossible("no piece is in hand")),
            _ if side != self.side(&position) => {
                Err(FenError::Impossible("the pieces do not fit the side to move"))
            }
            _ => Ok(position),
        }
    }

    fn fen(&self, position: &Pieces) -> String {
        let hand = position.hand.map_or('-', |piece| symbol(piece.into()));
        format!(
            "{} {hand} {}",
            self.diagram(position).grid.to_plain(),
            self.side(position).symbol()
        )
    }

    fn diagram(&self, position: &Pieces) -> Diagram {
        let grid =
            Grid::from_fn(FRAME, |square| position.piece_on(index(square)).map_or(EMPTY, symbol));
        let in_hand = position.hand.map(|piece| symbol(piece.into()));
        let unused = members(position.unused).map(symbol).collect();
        let won = self.groups().iter().filter(|&&group| position.completes(group));
        let won = won.fold(0, |cells, group| cells | group);
        let winning = FRAME.squares().filter(|&square| won >> index(square) & 1 == 1).collect();
        Diagram { reserve: Some(Reserve { in_hand, unused }), winning, ..Diagram::plain(grid) }
    }
}
