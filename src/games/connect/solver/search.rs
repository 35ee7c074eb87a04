//! The solver's recursion.

use arrayvec::ArrayVec;

use super::guide::{self, Advice};
use super::node::{Layout, Node};
use super::{MAX_COLUMNS, Shape};
use crate::games::lines::Stones;
use crate::platform::cpu::Tier;
use crate::rules::Move;
use crate::rules::bits::{Bits, Wide};
use crate::search::ordering::MoveQueue;
use crate::search::parallel::abdada::Abdada;
use crate::search::proof::solver::{MoveLoop, Sharing, SolverContext, win_in};
use crate::search::proof::table::{Bounds, Fact, Key};
use crate::search::{Stopped, Worker};

/// A node is shallow if its search asks about a win that comes at most this many moves later than
/// the quickest one possible.
const SHALLOW_MOVES: i32 = 2;
/// From this many empty cells up, a node is worth a table access in main memory.
const LARGE_CELLS: u32 = 18;
/// From this many empty cells up, threads divide a node's moves among them. Below it, coordination
/// costs more than it saves.
const SHARED_CELLS: u32 = 27;
/// From this many empty cells up, the subtree of a node's first move is large enough for threads to
/// search it together.
const JOINED_CELLS: u32 = 30;

/// Gives the advice on a position's moves to some cells.
type Guide<'a, B> = &'a dyn Fn(&Stones<B>, B, &mut Worker) -> Result<Advice, Stopped>;

/// Proves whether the mover scores more than `alpha`: a lower bound if so, else an upper bound.
pub fn prove<S: Shape>(
    tier: Tier,
    shape: S,
    guide: Guide<S::Bits>,
    context: SolverContext,
    position: &Stones<S::Bits>,
    alpha: i32,
) -> Result<i32, Stopped> {
    let layout = shape.layout();
    // Share table entries with mirror images only where that can pay. A line can transpose into a
    // mirror image only if no stone here mirrors an opposing stone, and seldom does after the
    // opening.
    let may_meet = !(layout.mirrored(position.own) & position.theirs()).any();
    let mirror_cells = if may_meet { layout.geometry.size.area() * 2 / 3 } else { u32::MAX };
    match layout.node(position) {
        Ok(node) => Search { tier, shape, guide, context, mirror_cells }.prove(&node, alpha),
        Err(value) => Ok(value),
    }
}

/// One thread's search.
struct Search<'a, 'w, S: Shape> {
    tier: Tier,
    shape: S,
    guide: Guide<'a, S::Bits>,
    context: SolverContext<'a, 'w>,
    /// From this many empty cells up, a position and its mirror image share their entry.
    mirror_cells: u32,
}

impl<'w, S: Shape> Abdada<'w> for Search<'_, 'w, S> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.context.worker
    }
}

/// A position's place in the table.
#[derive(Clone, Copy)]
struct Code<B> {
    bits: B,
    hash: u64,
}

impl<B: Bits> Code<B> {
    #[inline(always)]
    fn with_key<R>(&self, work: impl FnOnce(Key) -> R) -> R {
        let words: [u64; Wide::WORDS] =
            std::array::from_fn(|at| if at < B::WORDS { self.bits.word(at) } else { 0 });
        work(Key { words: &words[..B::WORDS], hash: self.hash })
    }
}

impl<B: Bits> Layout<B> {
    fn mirrored(&self, columns: B) -> B {
        let (size, column) =
            (self.geometry.size, self.geometry.first_column.up(1) | self.geometry.first_column);
        (0..size.width).fold(B::EMPTY, |image, at| {
            image.up(size.stride()) | (columns.down(at * size.stride()) & column)
        })
    }
}

impl<B: Bits, S: Shape<Bits = B>> Search<'_, '_, S> {
    #[inline(always)]
    fn code(&self, node: &Node<B>) -> Code<B> {
        // Stones fill each column from the bottom, so `own + taken` identifies the position
        // uniquely.
        let mut bits = node.own.plus(node.taken);
        if node.empty_cells >= self.mirror_cells {
            bits = bits.min(self.shape.layout().mirrored(bits));
        }
        let hash = bits.mixed_into(1);
        let is_large = node.empty_cells >= LARGE_CELLS;
        Code {
            bits,
            hash: if is_large {
                hash
            } else {
                self.context.table.cached(hash, self.context.worker.number())
            },
        }
    }

    fn prove(&mut self, node: &Node<B>, alpha: i32) -> Result<i32, Stopped> {
        self.tier.run(
            #[inline(always)]
            || self.expand(node, alpha),
        )
    }

    /// Searches a node whose question is settled within a few plies, so that neither the table nor
    /// the follow-up bound repays its cost. The mover's value must be at least `floor`.
    #[inline(always)]
    fn expand_shallow(&mut self, node: &Node<B>, alpha: i32, floor: i32) -> Result<i32, Stopped> {
        let (layout, slower_win) = (self.shape.layout(), win_in(5, node.empty_cells));
        let mut children = ArrayVec::<_, MAX_COLUMNS>::new();
        let mut queue = MoveQueue::<MAX_COLUMNS>::new();
        for cell in node.safe.cells() {
            let child = layout.child(node, B::cell(cell));
            if !child.safe.any() {
                return Ok(win_in(3, node.empty_cells));
            }
            if slower_win > alpha {
                queue.push(Move::new(children.len() as u32), layout.rank(node, &child, cell));
                children.push(child);
            }
        }
        let mut best = if slower_win > alpha { floor } else { slower_win };
        while best <= alpha
            && let Some(picked) = queue.pop()
        {
            best = best.max(-self.prove(&children[picked.mv().index() as usize], -alpha - 1)?);
        }
        Ok(best)
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node<B>, alpha: i32) -> Result<i32, Stopped> {
        self.context.worker.tick()?;
        let (layout, table) = (self.shape.layout(), self.context.table);
        let evident =
            Bounds { lower: -win_in(4, node.empty_cells), upper: win_in(3, node.empty_cells) };
        if let Some(value) = evident.answer(alpha) {
            return Ok(value);
        }
        if !node.safe.several() {
            let child = layout.child(node, node.safe);
            let floor = -layout.ceiling(&child);
            return if floor > alpha { Ok(floor) } else { Ok(-self.prove(&child, -alpha - 1)?) };
        }

        if evident.upper - alpha.max(-alpha - 1) <= SHALLOW_MOVES {
            return self.expand_shallow(node, alpha, evident.lower);
        }

        let code = self.code(node);
        let known = code.with_key(|key| table.probe(key));
        if let Some(value) = known.and_then(|fact| fact.bounds.answer(alpha)) {
            return Ok(value);
        }
        let mut children = ArrayVec::<_, MAX_COLUMNS>::new();
        for cell in node.safe.cells() {
            let child = layout.child(node, B::cell(cell));
            let code = self.code(&child);
            code.with_key(|key| table.prefetch(key));
            let floor = -layout.ceiling(&child);
            if floor > alpha {
                return Ok(floor);
            }
            children.push((child, code, layout.rank(node, &child, cell)));
        }

        let (mut floor, mut queue) = (evident.lower, MoveQueue::<MAX_COLUMNS>::new());
        for (place, (_, code, rank)) in (0..).zip(&children) {
            let known = code.with_key(|key| table.probe(key));
            match known.and_then(|fact| fact.bounds.negated().answer(alpha)) {
                Some(value) if value > alpha => return Ok(value),
                Some(value) => floor = floor.max(value),
                None => queue.push(Move::new(place), *rank),
            }
        }

        if guide::pays(layout.geometry.size, node.empty_cells, alpha) && queue.len() > 1 {
            let count = layout.geometry.size.area() - node.empty_cells;
            let position = Stones { own: node.own, taken: node.taken, count, lost: false };
            for (place, bonus) in
                (0..).zip((self.guide)(&position, node.safe, self.context.worker)?.bonuses)
            {
                queue.raise(Move::new(place), bonus);
            }
        }

        let nodes_before = self.context.worker.nodes();
        let sharing = match node.empty_cells {
            ..SHARED_CELLS => Sharing::Off,
            SHARED_CELLS..JOINED_CELLS => Sharing::AllMoves,
            JOINED_CELLS.. => Sharing::LaterMoves,
        };
        let (value, _) = MoveLoop { alpha, floor, sharing }.take(
            self,
            &mut queue,
            |place| children[place.index() as usize].1.hash,
            #[inline(always)]
            |search, place| Ok(-search.prove(&children[place.index() as usize].0, -alpha - 1)?),
        )?;
        let fact = Fact { bounds: Bounds::shown(value, alpha), best: None, selectivity: 0 };
        code.with_key(|key| table.store(key, fact, self.context.worker.nodes() - nodes_before));
        Ok(value)
    }
}
