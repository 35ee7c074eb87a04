//! The evaluation of `best`: live segments, and threats by the parity of their rows.

use super::Connect;
use crate::games::lines::Stones;
use crate::games::lines::segments::{Outlook, Prospects, Segments, weighted};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value;
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue};

/// The worth of a live segment that lacks 1, 2, 3 and 4 stones.
const SEGMENT_WORTH: [i32; 4] = [30, 14, 5, 2];
/// A threat on a row that falls to its owner when the board fills, and on one that does not.
const TIMELY_THREAT: i32 = 110;
const UNTIMELY_THREAT: i32 = 35;
/// What playing in a segment adds to a move's rank, by the stones that it lacks.
const ATTACK_RANK: [u32; 4] = [0, 900, 300, 100];
const DEFENCE_RANK: [u32; 4] = [0, 600, 200, 70];

pub struct Threats<B> {
    segments: Segments<B>,
    /// The cells that the first player gets if every other column fills before theirs.
    first_players_rows: B,
}

impl<B: Bits> Threats<B> {
    pub fn new(game: &Connect<B>) -> Self {
        let size = game.geometry.size;
        let is_first_players =
            |&cell: &u32| (size.area() - size.height + size.square(cell).row).is_multiple_of(2);
        let first_players_rows = B::of(game.geometry.board.cells().filter(is_first_players));
        Self { segments: Segments::new(&game.geometry), first_players_rows }
    }

    /// The value, if the threats decide the game within two moves; else the cells that do not lose at once.
    #[inline(always)]
    fn safe_landings(
        game: &Connect<B>,
        position: &Stones<B>,
        outlook: &Outlook<B>,
    ) -> Result<B, Value> {
        let landings = game.landings(position);
        if (landings & outlook.own.threats).any() {
            return Err(value::win(game.remaining(position) - 1));
        }
        let safe = super::safe_landings(landings, outlook.theirs.threats);
        if safe.any() { Ok(safe) } else { Err(-value::win(game.remaining(position) - 2)) }
    }
}

#[inline(always)]
fn worth<B: Bits>(side: &Prospects<B>, other: &Prospects<B>, own_rows: B) -> i32 {
    // A threat right above one of the opponent's is never reached.
    let threats = side.threats & !other.threats.up(1);
    weighted(side.totals, SEGMENT_WORTH)
        + TIMELY_THREAT * (threats & own_rows).count() as i32
        + UNTIMELY_THREAT * (threats & !own_rows).count() as i32
}

impl<B: Bits> Evaluator<Connect<B>> for Threats<B> {
    type State = Outlook<B>;

    fn state(&self, _: &Connect<B>, position: &Stones<B>) -> Outlook<B> {
        self.segments.outlook(position)
    }

    #[inline(always)]
    fn advance(
        &self,
        _: &Connect<B>,
        outlook: &Outlook<B>,
        before: &Stones<B>,
        after: &Stones<B>,
    ) -> Outlook<B> {
        self.segments.advance(outlook, before, (before.taken ^ after.taken).first())
    }

    #[inline(always)]
    fn evaluate(&self, game: &Connect<B>, position: &Stones<B>, outlook: &Outlook<B>) -> Value {
        if let Err(value) = Self::safe_landings(game, position, outlook) {
            return value;
        }
        let (own_rows, their_rows) =
            position.side().arrange(self.first_players_rows, !self.first_players_rows);
        (worth(&outlook.own, &outlook.theirs, own_rows)
            - worth(&outlook.theirs, &outlook.own, their_rows))
        .into()
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        outlook: &Outlook<B>,
        _depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let safe = match Self::safe_landings(game, position, outlook) {
            Ok(safe) => safe,
            Err(value) => return Candidates::Settled(value),
        };
        for cell in safe.cells() {
            let mv = Move::new(game.geometry.size.square(cell).column);
            let attack = weighted(outlook.own.at(cell).counts(), ATTACK_RANK);
            let defence = weighted(outlook.theirs.at(cell).counts(), DEFENCE_RANK);
            queue.push(mv, attack + defence + history.rank(position.side(), mv) / 4);
        }
        Candidates::Complete
    }

    fn parries(&self, game: &Connect<B>, position: &Stones<B>) -> Vec<Move> {
        let urgent = game.landings(position) & game.geometry.completions(position.theirs());
        urgent.cells().map(|cell| Move::new(game.geometry.size.square(cell).column)).collect()
    }

    #[inline(always)]
    fn is_forced(&self, game: &Connect<B>, position: &Stones<B>, outlook: &Outlook<B>) -> bool {
        (game.landings(position) & outlook.theirs.threats).any()
    }
}
