//! The rules and notation of tic-tac-toe on any rectangle (the m,n,k games).

use crate::games::lines::{Geometry, Size, Stones};
use crate::platform::cpu::Tier;
use crate::rules::bits::Bits;
use crate::rules::diagram::Diagram;
use crate::rules::{FenError, Game, Illegal, Move, Notation, Outcome, Side, Square};

/// Tic-tac-toe. A move is its cell's index in the [`Geometry`].
pub struct TicTacToe<B> {
    pub geometry: Geometry<B>,
    /// Whether a line that is longer than the winning length does not count.
    pub exact: bool,
    pub tier: Tier,
}

impl<B: Bits> TicTacToe<B> {
    pub fn new(size: Size, exact: bool, tier: Tier) -> Self {
        Self { geometry: Geometry::new(size), exact, tier }
    }

    /// The cells outside `taken` on which one more of `stones` wins.
    #[inline(always)]
    pub fn threats(&self, stones: B, taken: B) -> B {
        self.sifted(stones, self.geometry.completions(stones) & !taken)
    }

    /// The `completions` that really win for `stones`. Under the exact rule, some make too long a
    /// line.
    #[inline(always)]
    pub fn sifted(&self, stones: B, completions: B) -> B {
        if self.exact && completions.any() {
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
        if position.lost { B::EMPTY } else { self.geometry.board & !position.taken }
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
        position.outcome(&self.geometry)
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
        mv.index() < B::CELLS && self.playable(position).has(mv.index())
    }

    #[inline(always)]
    fn play(&self, position: &Stones<B>, mv: Move) -> Stones<B> {
        let mut next = position.with(&self.geometry, B::cell(mv.index()));
        if next.lost && self.exact {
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
        position.own.mixed_into(position.taken.mixed_into(u64::MAX))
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
        if position.taken.has(index) { Err(Illegal::Occupied) } else { Ok(Move::new(index)) }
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
            Stones::parse_puzzle(&self.geometry, self.exact, fen)
        } else {
            Stones::parse(&self.geometry, self.exact, fen)
        }
    }

    fn diagram(&self, position: &Stones<B>) -> Diagram {
        position.diagram(&self.geometry, self.exact)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::bits::Wide;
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
            let game = TicTacToe::<Wide>::new(size, exact, Tier::Portable);
            let (mut position, mut stones, rng) =
                (game.start(), [vec![], vec![]], &mut seeded(seed));
            while let Some(mv) = random_move(&game, &position, rng) {
                let (square, own) = (size.square(mv.index()), &mut stones[position.side().index()]);
                own.push((square.column as i32, square.row as i32));
                let runs = runs_through(own, own[own.len() - 1]).map(|run| run as u32);
                let wins = runs.iter().any(|&run| run == line || (run > line && !exact));
                overlines += usize::from(!wins && runs.iter().any(|&run| run > line));
                assert_eq!(game.threats(position.own, position.taken).has(mv.index()), wins);
                position = game.play(&position, mv);
                assert_eq!(position.lost, wins, "{}", game.fen(&position));
            }
        }
        assert!(overlines > 10);
    }
}
