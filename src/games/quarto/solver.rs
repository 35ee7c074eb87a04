//! The exact solver for Quarto. It searches placing and giving as two steps, and never gives a piece that wins at once.

use super::chances::{Chances, Incidence};
use super::ordering::{gift_rank, placement_rank, rank_safe_moves};
use super::rules::{Pieces, Quarto, members};
use crate::rules::{Game, Move};
use crate::search::ordering::MoveQueue;
use crate::search::parallel::abdada::Abdada;
use crate::search::proof::book::Book;
use crate::search::proof::solver::{
    MoveLoop, Sharing, Solvability, Solver, SolverContext, Survey, win_in,
};
use crate::search::proof::table::{Bounds, Fact, Key, KeyForm, hash_of};
use crate::search::{Stopped, Worker};

/// From this many empty cells up, a node uses the table.
const TABLE_CELLS: u32 = 7;
/// Above this many empty cells, threads divide a node's moves among them.
const TEAM_CELLS: u32 = 9;
/// From this many empty cells up, a node's key is made canonical under symmetry.
const SYMMETRY_CELLS: u32 = 11;

pub enum LiveTraits {
    Lines(Incidence<2>),
    LinesAndBlocks(Incidence<3>),
}

impl LiveTraits {
    pub fn new(game: &Quarto) -> Self {
        if game.squares {
            Self::LinesAndBlocks(Incidence::new(game))
        } else {
            Self::Lines(Incidence::new(game))
        }
    }
}

/// A position between placing and giving. Any piece in hand is passed separately.
#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    pieces: Pieces,
    chances: Chances<WORDS>,
}

/// One thread's search.
struct Search<'a, 'w, const WORDS: usize> {
    game: &'a Quarto,
    incidence: &'a Incidence<WORDS>,
    context: SolverContext<'a, 'w>,
}

impl<'w, const WORDS: usize> Abdada<'w> for Search<'_, 'w, WORDS> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.context.worker
    }
}

impl<const WORDS: usize> Search<'_, '_, WORDS> {
    fn prove(&mut self, position: &Pieces, alpha: i32) -> Result<i32, Stopped> {
        let node = Node {
            pieces: Pieces { hand: None, ..*position },
            chances: Chances::of(self.incidence, position),
        };
        match position.hand.map(u32::from) {
            None => self.give(&node, alpha),
            Some(piece) if node.chances.winners() >> piece & 1 != 0 => {
                Ok(win_in(1, position.taken.count_zeros()))
            }
            Some(piece) => self.place(&node, piece, alpha),
        }
    }

    /// Proves whether placing `piece`, which cannot win at once, scores more than `alpha`.
    fn place(&mut self, node: &Node<WORDS>, piece: u32, alpha: i32) -> Result<i32, Stopped> {
        self.game.accelerated(
            #[inline(always)]
            || self.try_cells(node, piece, alpha),
        )
    }

    #[inline(always)]
    fn try_cells(&mut self, node: &Node<WORDS>, piece: u32, alpha: i32) -> Result<i32, Stopped> {
        self.context.worker.tick()?;
        let empty_cells = node.pieces.taken.count_zeros();
        let (game, incidence, floor) = (self.game, self.incidence, -win_in(2, empty_cells));
        if floor > alpha || empty_cells == 1 {
            return Ok(floor);
        }
        let mut queue = MoveQueue::<16>::new();
        let mut has_dead_cell = false;
        for cell in members(!node.pieces.taken) {
            if !node.chances.is_live(self.incidence, cell)
                && std::mem::replace(&mut has_dead_cell, true)
            {
                continue;
            }
            let chances = node.chances.with(self.incidence, cell, piece);
            let safe = node.pieces.unused & !chances.winners();
            if safe != 0 {
                queue.push(Move::new(cell), placement_rank(&chances, safe, alpha >= 0));
            }
        }
        let child = |cell: Move| Node {
            pieces: node.pieces.with(cell.index(), piece),
            chances: node.chances.with(incidence, cell.index(), piece),
        };
        let sharing = Sharing::later_moves_if(empty_cells > TEAM_CELLS);
        let turns = MoveLoop { alpha, floor, sharing };
        let (value, _) = turns.take(
            self,
            &mut queue,
            |cell| game.key(&child(cell).pieces),
            #[inline(always)]
            |search, cell| search.give(&child(cell), alpha),
        )?;
        Ok(value)
    }

    /// Proves whether the side that is to give scores more than `alpha`. It has a safe piece to give.
    fn give(&mut self, node: &Node<WORDS>, alpha: i32) -> Result<i32, Stopped> {
        self.game.accelerated(
            #[inline(always)]
            || self.try_gifts(node, alpha),
        )
    }

    #[inline(always)]
    fn try_gifts(&mut self, node: &Node<WORDS>, alpha: i32) -> Result<i32, Stopped> {
        let empty_cells = node.pieces.taken.count_zeros();
        let evident = Bounds { lower: -win_in(3, empty_cells), upper: win_in(2, empty_cells) };
        if let Some(value) = evident.answer(alpha) {
            return Ok(value);
        }
        let node = &Node { chances: node.chances.pruned(), ..*node };
        let attributes = node.chances.live_attributes();
        if attributes == 0 {
            return Ok(0);
        }
        let words = (empty_cells >= TABLE_CELLS).then(|| self.key_words(node));
        let key = words.as_ref().map(|words| Key { words, hash: hash_of(words) });
        if let Some(value) = key.and_then(|key| self.context.table.probe(key)?.bounds.answer(alpha))
        {
            return Ok(value);
        }

        let nodes_before = self.context.worker.nodes();
        let mut queue = MoveQueue::<16>::new();
        // Pieces that differ only in attributes that can no longer win are equivalent, so queue
        // only one of each kind.
        let mut kinds = 0_u32;
        let safe = node.pieces.unused & !node.chances.winners();
        for piece in members(safe) {
            if kinds >> (piece & attributes) & 1 == 0 {
                queue.push(Move::new(piece), gift_rank(&node.chances, piece, safe, alpha >= 0));
            }
            kinds |= 1 << (piece & attributes);
        }
        let mut best_value = evident.lower;
        while best_value <= alpha
            && let Some(piece) = queue.pop().map(|picked| picked.mv().index())
        {
            let child = Node {
                pieces: Pieces { unused: node.pieces.unused ^ 1 << piece, ..node.pieces },
                ..*node
            };
            best_value = best_value.max(-self.place(&child, piece, -alpha - 1)?);
        }
        if let Some(key) = key {
            let fact =
                Fact { bounds: Bounds::shown(best_value, alpha), best: None, selectivity: 0 };
            self.context.table.store(key, fact, self.context.worker.nodes() - nodes_before);
        }
        Ok(best_value)
    }

    /// The live traits of each group, the empty cells and the unused pieces: all that the rest of the game depends on.
    #[inline(always)]
    fn key_words(&self, node: &Node<WORDS>) -> [u64; WORDS] {
        let Node { pieces, chances } = if node.pieces.taken.count_zeros() >= SYMMETRY_CELLS {
            let pieces = self.game.canonical(&node.pieces);
            Node { pieces, chances: Chances::of(self.incidence, &pieces).pruned() }
        } else {
            *node
        };
        let mut words = chances.shared;
        words[WORDS - 1] |= u64::from(pieces.taken) << 48 | u64::from(pieces.unused) << 32;
        words
    }
}

impl Solver<Quarto> for LiveTraits {
    fn prove(
        &self,
        game: &Quarto,
        context: SolverContext,
        position: &Pieces,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        match self {
            Self::Lines(incidence) => Search { game, incidence, context }.prove(position, alpha),
            Self::LinesAndBlocks(incidence) => {
                Search { game, incidence, context }.prove(position, alpha)
            }
        }
    }

    fn survey(
        &self,
        game: &Quarto,
        _: SolverContext,
        position: &Pieces,
    ) -> Result<Survey, Stopped> {
        let mut queue = MoveQueue::new();
        rank_safe_moves(&Incidence::new(game), position, &mut queue);
        Ok(Survey { favourites: queue.into_sorted(), guess: 0 })
    }

    fn static_bounds(&self, game: &Quarto, position: &Pieces) -> Bounds {
        if game.winning_cell(position).is_some() {
            Bounds::exactly(win_in(1, game.remaining(position)))
        } else {
            Bounds::UNKNOWN
        }
    }

    fn book(&self) -> Book<'static> {
        let is_standard = matches!(self, Self::Lines(_));
        if is_standard {
            Book::read(include_bytes!("data/book.bin")).unwrap_or_default()
        } else {
            Book::default()
        }
    }

    fn key_form(&self, _: &Quarto) -> KeyForm {
        let words = match self {
            Self::Lines(_) => 2,
            Self::LinesAndBlocks(_) => 3,
        };
        KeyForm { words, hash: hash_of }
    }

    fn solvability(&self, _: &Quarto, _: &Pieces, _depth: u32) -> Solvability {
        Solvability::Possible(10_000)
    }
}
