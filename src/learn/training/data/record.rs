//! One labelled game, and its encoding as the body of a record.

use crate::rules::Move;
use crate::search::alphabeta::value::{self, Value};

// A flag in a ply's first word, above its move: the search's move is stored too, in a word of its
// own.
const HAS_BEST_MOVE: u16 = 1 << 14;
// A flag in a ply's first word: the score is proven.
const IS_EXACT: u16 = 1 << 15;

/// The board that a game was played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardSize {
    pub width: u8,
    pub height: u8,
    /// The length of a winning line, or 0 in a game that has no lines.
    pub line: u8,
    /// The variant of the rules: 1 for gomoku's exact five, 2 for renju, and otherwise 0.
    pub rule: u8,
}

impl BoardSize {
    /// A board with the standard rules.
    pub const fn new(width: u8, height: u8, line: u8) -> Self {
        Self { width, height, line, rule: 0 }
    }
}

/// What the search found in one position, and the move that was played there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub played: Move,
    /// The search's move. It differs from `played` when the game explored.
    pub best: Move,
    /// The search's value for the mover, as [`Ply::score_of`] stores it.
    pub score: i16,
    /// Whether the score is proven.
    pub is_exact: bool,
}

impl Ply {
    const MAX_ESTIMATE: Value = 32_000;

    /// An estimate is stored as it is, and a forced win or loss as the extreme value.
    pub fn score_of(value: Value) -> i16 {
        if value::is_estimate(value) {
            value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE) as i16
        } else {
            i16::MAX * value.signum() as i16
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// The game's number in its run, from 0.
    pub number: u32,
    pub board: BoardSize,
    /// The random moves that the game started with. They have no scores.
    pub opening: Vec<Move>,
    pub plies: Vec<Ply>,
}

impl GameRecord {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut words = vec![self.opening.len() as u16];
        words.extend(self.opening.iter().map(|mv| mv.index() as u16));
        for ply in &self.plies {
            let has_best_move = ply.best != ply.played;
            let flags =
                HAS_BEST_MOVE * u16::from(has_best_move) + IS_EXACT * u16::from(ply.is_exact);
            words.extend([ply.played.index() as u16 | flags, ply.score.cast_unsigned()]);
            words.extend(has_best_move.then_some(ply.best.index() as u16));
        }
        let BoardSize { width, height, line, rule } = self.board;
        let mut body = [self.number.to_le_bytes(), [width, height, line, rule]].concat();
        body.extend(words.into_iter().flat_map(u16::to_le_bytes));
        body
    }

    /// Returns `None` if the body is malformed. It does not check that the moves are legal.
    pub(super) fn decode(body: &[u8]) -> Option<Self> {
        let (&number, rest) = body.split_first_chunk()?;
        let (&[width, height, line, rule], rest) = rest.split_first_chunk()?;
        let (words, []) = rest.as_chunks() else { return None };
        let mut words = words.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let opening_plies = words.next()?;
        let opening = (0..opening_plies).map(|_| move_of(words.next()?)).collect::<Option<_>>()?;
        let mut plies = Vec::with_capacity(words.len() / 2);
        while let Some(first) = words.next() {
            let played = move_of(first & !(HAS_BEST_MOVE | IS_EXACT))?;
            let score = words.next()?.cast_signed();
            let best = if first & HAS_BEST_MOVE == 0 { played } else { move_of(words.next()?)? };
            plies.push(Ply { played, best, score, is_exact: first & IS_EXACT != 0 });
        }
        let board = BoardSize { width, height, line, rule };
        Some(Self { number: u32::from_le_bytes(number), board, opening, plies })
    }
}

fn move_of(word: u16) -> Option<Move> {
    if usize::from(word) < Move::LIMIT { Move::unpack(word.into()) } else { None }
}
