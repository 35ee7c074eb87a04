//! The rules and notation of tic-tac-toe on any rectangle (the m,n,k games), and of renju.

use super::renju::Fouls;
use crate::games::lines::{Geometry, Size, Stones};
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, Wide};
use crate::rules::diagram::Diagram;
use crate::rules::{FenError, Game, Illegal, Move, Notation, Outcome, Side, Square};

/// How a line that is longer than the winning length (an overline) counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// It wins.
    Freestyle,
    /// It does not count.
    Exact,
    /// It wins for White. Black, the first player, has [forbidden moves](super::renju).
    Renju,
}

impl Rule {
    pub const fn exact_if(is_exact: bool) -> Self {
        if is_exact { Self::Exact } else { Self::Freestyle }
    }

    /// Whether `side` wins only by a line of exactly the winning length.
    #[inline(always)]
    pub fn is_exact_for(self, side: Side) -> bool {
        self == Self::Exact || self.restricts(side)
    }

    /// Whether some empty cells can be forbidden to `side`.
    #[inline(always)]
    pub fn restricts(self, side: Side) -> bool {
        self == Self::Renju && side == Side::First
    }
}

/// Tic-tac-toe. A move is its cell's index in the [`Geometry`].
pub struct TicTacToe<B> {
    pub geometry: Geometry<B>,
    pub rule: Rule,
    pub tier: Tier,
}

impl<B: Bits> TicTacToe<B> {
    pub fn new(size: Size, rule: Rule, tier: Tier) -> Self {
        Self { geometry: Geometry::new(size), rule, tier }
    }

    /// The empty cells on which `side` wins with one more stone.
    #[inline(always)]
    pub fn threats(&self, position: &Stones<B>, side: Side) -> B {
        let stones = position.of(side);
        self.sifted(side, stones, self.geometry.completions(stones) & !position.taken)
    }

    /// The `completions` that really win for `side`, which has `stones`. The others make an
    /// overline that does not count.
    #[inline(always)]
    pub fn sifted(&self, side: Side, stones: B, completions: B) -> B {
        if self.rule.is_exact_for(side) && completions.any() {
            self.exact_ones(stones, completions)
        } else {
            completions
        }
    }

    #[inline(never)]
    fn exact_ones(&self, stones: B, completions: B) -> B {
        let wins = |&cell: &u32| self.geometry.in_lines(stones | B::cell(cell), true).any();
        B::of(completions.cells().filter(wins))
    }

    #[inline(always)]
    pub fn playable(&self, position: &Stones<B>) -> B {
        let empty = self.geometry.board & !position.taken;
        match self.fouls(position) {
            _ if position.lost => B::EMPTY,
            Some(fouls) => empty & !fouls.forbidden(),
            None => empty,
        }
    }

    /// The mover's fouls, if it is Black in renju.
    #[inline(always)]
    fn fouls(&self, position: &Stones<B>) -> Option<Fouls<'_, B>> {
        // Renju always uses the widest bitboard, so this test is compiled out for the narrower
        // ones.
        let is_restricted =
            const { B::WORDS == Wide::WORDS } && self.rule.restricts(position.side());
        is_restricted.then(|| Fouls {
            geometry: &self.geometry,
            black: position.own,
            white: position.theirs(),
        })
    }

    /// Whether the mover may not play on the empty `cell`.
    #[inline(always)]
    pub fn is_forbidden(&self, position: &Stones<B>, cell: u32) -> bool {
        self.fouls(position).is_some_and(|fouls| fouls.foul(cell).is_some())
    }

    /// Whether every empty cell is forbidden to the mover, which draws the game.
    #[inline(always)]
    pub fn is_stalemate(&self, position: &Stones<B>) -> bool {
        self.fouls(position).is_some_and(|fouls| fouls.first_legal_cell().is_none())
    }
}

impl<B: Bits> Game for TicTacToe<B> {
    type Position = Stones<B>;

    fn start(&self) -> Stones<B> {
        Stones::NONE
    }

    #[inline(always)]
    fn side(&self, position: &Stones<B>) -> Side {
        position.side()
    }

    #[inline(always)]
    fn outcome(&self, position: &Stones<B>) -> Option<Outcome> {
        match position.outcome(&self.geometry) {
            None if self.is_stalemate(position) => Some(Outcome::Draw),
            outcome => outcome,
        }
    }

    #[inline(always)]
    fn moves(&self, position: &Stones<B>) -> impl Iterator<Item = Move> {
        self.playable(position).cells().map(Move::new)
    }

    #[inline(always)]
    fn move_count(&self, position: &Stones<B>) -> u32 {
        self.playable(position).count()
    }

    #[inline(always)]
    fn is_legal(&self, position: &Stones<B>, mv: Move) -> bool {
        let cell = mv.index();
        cell < B::CELLS
            && !position.lost
            && (self.geometry.board & !position.taken).has(cell)
            && !self.is_forbidden(position, cell)
    }

    #[inline(always)]
    fn play(&self, position: &Stones<B>, mv: Move) -> Stones<B> {
        let mut next = position.with(&self.geometry, B::cell(mv.index()));
        if next.lost && self.rule.is_exact_for(position.side()) {
            next.lost = self.geometry.in_lines(next.theirs(), true).any();
        }
        next
    }

    #[inline(always)]
    fn remaining(&self, position: &Stones<B>) -> u32 {
        self.geometry.size.area() - position.taken.count()
    }

    #[inline(always)]
    fn key(&self, position: &Stones<B>) -> u64 {
        // In renju the colours differ, so the key also tells whose turn it is.
        let seed = u64::MAX - u64::from(self.rule.restricts(position.side()));
        position.own.mixed_into(position.taken.mixed_into(seed))
    }

    fn canonical(&self, position: &Stones<B>) -> Stones<B> {
        let size = self.geometry.size;
        let image = |symmetry| {
            position.mapped(|index| size.index(size.frame().image(size.square(index), symmetry)))
        };
        size.frame().symmetries().map(image).fold(*position, Ord::min)
    }

    #[inline(always)]
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        self.tier.run(work)
    }
}

impl<B: Bits> Notation for TicTacToe<B> {
    fn parse_move(&self, position: &Stones<B>, word: &str) -> Result<Move, Illegal> {
        let size = self.geometry.size;
        let index = size.index(Square::parse(word, size.width, size.height)?);
        if position.taken.has(index) {
            return Err(Illegal::Occupied);
        }
        match self.fouls(position).and_then(|fouls| fouls.foul(index)) {
            Some(foul) => Err(Illegal::Breaks(foul.explanation())),
            None => Ok(Move::new(index)),
        }
    }

    fn format_move(&self, mv: Move) -> String {
        self.geometry.size.square(mv.index()).to_string()
    }

    fn target(&self, _: &Stones<B>, mv: Move) -> Option<Square> {
        Some(self.geometry.size.square(mv.index()))
    }

    fn parse_fen(&self, fen: &str) -> Result<Stones<B>, FenError> {
        // Five-in-a-row puzzles show only the stones that matter, so accept any number of stones
        // for each side.
        if self.geometry.size.line == 5 {
            Stones::parse_puzzle(&self.geometry, self.rule, fen)
        } else {
            Stones::parse(&self.geometry, self.rule, fen)
        }
    }

    fn diagram(&self, position: &Stones<B>) -> Diagram {
        let forbidden = match self.fouls(position) {
            Some(fouls) if !position.lost => self.geometry.squares(fouls.forbidden()),
            _ => Vec::new(),
        };
        Diagram { forbidden, ..position.diagram(&self.geometry, self.rule) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random::{random_move, seeded};

    /// The lengths of the runs through a cell, found by walking over coordinates.
    fn runs_through(stones: &[(i32, i32)], (x, y): (i32, i32)) -> [usize; 4] {
        let reach = |dx: i32, dy: i32| {
            (1..).take_while(|far| stones.contains(&(x + far * dx, y + far * dy))).count()
        };
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(dx, dy)| reach(dx, dy) + 1 + reach(-dx, -dy))
    }

    #[test]
    fn a_game_ends_just_when_a_run_has_the_winning_length() {
        let mut overlines = 0;
        let sizes = [(20, 20, 5), (15, 15, 5), (7, 3, 3), (9, 1, 2), (2, 2, 1)];
        for (seed, (width, height, line)) in (0..).zip(sizes.repeat(30)) {
            let (size, exact) = (Size { width, height, line }, seed % 3 > 0);
            let game = TicTacToe::<Wide>::new(size, Rule::exact_if(exact), Tier::Portable);
            let (mut position, mut stones, rng) =
                (game.start(), [vec![], vec![]], &mut seeded(seed));
            while let Some(mv) = random_move(&game, &position, rng) {
                let (square, own) = (size.square(mv.index()), &mut stones[position.side().index()]);
                own.push((square.column as i32, square.row as i32));
                let runs = runs_through(own, own[own.len() - 1]).map(|run| run as u32);
                let wins = runs.iter().any(|&run| run == line || (run > line && !exact));
                overlines += usize::from(!wins && runs.iter().any(|&run| run > line));
                assert_eq!(game.threats(&position, position.side()).has(mv.index()), wins);
                position = game.play(&position, mv);
                assert_eq!(position.lost, wins, "{}", game.fen(&position));
            }
        }
        assert!(overlines > 10);
    }
}
