//! The evaluation of `best`: live segments, moves near the stones, and wins by a run of threats.

use super::TicTacToe;
use super::prospects::{Outlook, Prospects, weighted};
use crate::games::lines::Stones;
use crate::games::lines::segments::Segments;
use crate::rules::bits::Bits;
use crate::rules::{Game, MAX_MOVES, Move, Side};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value;
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue};

/// The value of a live segment that lacks 1, 2, 3 and 4 stones. The mover's segments count for
/// more, since the mover has the initiative.
const OWN_WORTH: [i32; 4] = [0, 60, 16, 2];
const THEIR_WORTH: [i32; 4] = [0, 45, 11, 2];
/// What playing in one of the mover's live segments adds to a move's rank, by the stones that the
/// segment lacks.
const ATTACK_RANK: [u32; 4] = [0, 900, 300, 40];
/// As `ATTACK_RANK`, for playing in one of the opponent's live segments.
const DEFENCE_RANK: [u32; 4] = [0, 1000, 200, 25];
/// The most positions that one search for a sequence of threats visits.
const THREAT_NODES: u32 = 12;

pub struct Threats<B>(pub Segments<B>);

/// The outlook after each move since the root.
#[derive(Clone)]
pub struct Outlooks<B: Bits>(Vec<Outlook<B>>);

impl<B: Bits> Outlooks<B> {
    /// The mover's prospects, and the opponent's.
    #[inline(always)]
    fn sides(&self, position: &Stones<B>) -> [&Prospects<B>; 2] {
        let (outlook, side) = (&self.0[self.0.len() - 1], position.side());
        [&outlook[side.index()], &outlook[side.opponent().index()]]
    }
}

impl<B: Bits> Threats<B> {
    /// Drops the threats that would make too long a line.
    #[inline(always)]
    fn sift(game: &TicTacToe<B>, position: &Stones<B>, outlook: &mut Outlook<B>) {
        for (prospects, side) in outlook.iter_mut().zip([Side::First, Side::Second]) {
            prospects.threats = game.sifted(side, position.of(side), prospects.threats);
        }
    }

    /// The value, if the threats decide the game within two moves.
    #[inline(always)]
    fn verdict(remaining: u32, [own, theirs]: [&Prospects<B>; 2]) -> Option<Value> {
        if own.threats.any() {
            Some(value::win(remaining - 1))
        } else {
            theirs.threats.several().then(|| -value::win(remaining - 2))
        }
    }

    /// The empty cells within two steps of a stone; on an empty board, the centre.
    #[inline(always)]
    fn near_stones(game: &TicTacToe<B>, position: &Stones<B>) -> B {
        let (size, board) = (game.geometry.size, game.geometry.board);
        let mut near = B::cell(size.width / 2 * size.stride() + size.height / 2);
        for step in size.steps() {
            let beside = |cells: B| (cells.up(step) | cells.down(step)) & board;
            near = near | beside(position.taken | beside(position.taken));
        }
        near & !position.taken
    }

    /// The cells on which the mover makes a threat with the help of its stone on `last`.
    fn follow_ups(&self, game: &TicTacToe<B>, position: &Stones<B>, last: u32) -> B {
        let is_ripe = |cells: &B| (*cells & position.own).count() + 2 == game.geometry.size.line;
        let live = self
            .0
            .through(last)
            .iter()
            .map(|segment| segment.cells)
            .filter(|&cells| !(cells & position.theirs()).any());
        live.filter(is_ripe).fold(B::EMPTY, |all, cells| all | cells) & !position.own
    }

    /// Searches for a win by a sequence of threats that each force one answer, ending in one that
    /// has none. Neither side has a threat yet.
    ///
    /// The first threat is on one of `cells`. Each later one uses the previous stone, which keeps
    /// the tree small.
    fn vcf(
        &self,
        game: &TicTacToe<B>,
        position: &Stones<B>,
        cells: B,
        nodes: &mut u32,
    ) -> Option<Value> {
        let (own, mover) = (position.own, position.side());
        for cell in cells.cells() {
            *nodes = nodes.checked_sub(1)?;
            let taken = position.taken | B::cell(cell);
            let threats =
                game.threats(&Stones { own: own | B::cell(cell), taken, ..*position }, mover);
            if threats.several() {
                return Some(value::win(game.remaining(position) - 3));
            }
            let next = Stones {
                own: own | B::cell(cell),
                taken: taken | threats,
                count: position.count + 2,
                lost: false,
            };
            let follow_ups = self.follow_ups(game, &next, cell);
            if threats.any()
                && follow_ups.any()
                && !game.threats(&next, mover.opponent()).any()
                && let Some(win) = self.vcf(game, &next, follow_ups, nodes)
            {
                return Some(win);
            }
        }
        None
    }
}

impl<B: Bits> Evaluator<TicTacToe<B>> for Threats<B> {
    type State = Outlooks<B>;
    type Undo = ();

    fn state(&self, game: &TicTacToe<B>, position: &Stones<B>) -> Outlooks<B> {
        let mut outlook = self.0.outlook(position);
        Self::sift(game, position, &mut outlook);
        Outlooks(vec![outlook])
    }

    #[inline(always)]
    fn make(
        &self,
        game: &TicTacToe<B>,
        position: &Stones<B>,
        outlooks: &mut Outlooks<B>,
        mv: Move,
    ) -> (Stones<B>, ()) {
        let (next, last) = (game.play(position, mv), outlooks.0.len() - 1);
        outlooks.0.extend_from_within(last..);
        let outlook = &mut outlooks.0[last + 1];
        self.0.advance(outlook, position, mv.index());
        Self::sift(game, &next, outlook);
        (next, ())
    }

    #[inline(always)]
    fn unmake(&self, outlooks: &mut Outlooks<B>, (): ()) {
        outlooks.0.pop();
    }

    #[inline(always)]
    fn evaluate(&self, game: &TicTacToe<B>, position: &Stones<B>, outlooks: &Outlooks<B>) -> Value {
        let [own, theirs] = outlooks.sides(position);
        let may_force = own.totals[1] > 0 && !theirs.threats.any();
        let first_threats = || own.threat_makers() & !position.taken;
        Self::verdict(game.remaining(position), [own, theirs])
            .or_else(|| {
                may_force
                    .then(|| self.vcf(game, position, first_threats(), &mut { THREAT_NODES }))?
            })
            .unwrap_or_else(|| {
                let lead = weighted(own.totals, OWN_WORTH) - weighted(theirs.totals, THEIR_WORTH);
                Value::from(lead).clamp(-value::MAX_EVALUATION, value::MAX_EVALUATION)
            })
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &TicTacToe<B>,
        position: &Stones<B>,
        outlooks: &mut Outlooks<B>,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let [own, theirs] = outlooks.sides(position);
        if let Some(value) = Self::verdict(game.remaining(position), [own, theirs]) {
            return Candidates::Settled(value);
        }
        if theirs.threats.any() {
            queue.push(Move::new(theirs.threats.first()), 0);
            return Candidates::Complete;
        }
        let mut near = MoveQueue::<MAX_MOVES>::new();
        for cell in Self::near_stones(game, position).cells() {
            let attack = weighted(own.at(cell).counts(), ATTACK_RANK);
            let defence = weighted(theirs.at(cell).counts(), DEFENCE_RANK);
            near.push(
                Move::new(cell),
                attack + defence + history.rank(position.side(), Move::new(cell)) / 16,
            );
        }
        let breadth = 6 + 2 * depth.min(8);
        for (rank, picked) in (0..breadth).rev().zip(std::iter::from_fn(|| near.pop())) {
            queue.push(picked.mv(), rank);
        }
        if queue.len() as u32 == game.remaining(position) {
            Candidates::Complete
        } else {
            Candidates::Likely
        }
    }

    fn blocking_moves(&self, game: &TicTacToe<B>, position: &Stones<B>) -> Vec<Move> {
        game.threats(position, position.side().opponent()).cells().map(Move::new).collect()
    }

    #[inline(always)]
    fn is_forced(&self, _: &TicTacToe<B>, position: &Stones<B>, outlooks: &Outlooks<B>) -> bool {
        outlooks.sides(position)[1].threats.any()
    }
}
