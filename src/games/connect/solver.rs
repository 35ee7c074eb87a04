//! The exact solver for Connect-N.

use super::{Connect, safe_landings};
use crate::games::lines::{Geometry, Size, Stones};
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, Wide, mix};
use crate::rules::{Game, Move};
use crate::search::budget::Teamwork;
use crate::search::ordering::MoveQueue;
use crate::search::proof_table::{Bounds, Fact, Key};
use crate::search::solver::{Desk, Prospect, Solver, Survey, win_in};
use crate::search::{Stopped, Worker};

const MAX_COLUMNS: usize = 19;
/// The least number of empty cells at which a node uses the table, and at which threads share it.
const TABLE_CELLS: u32 = 6;
const TEAM_CELLS: u32 = 18;

/// A board as the solver sees it.
#[derive(Clone, Copy)]
pub struct Layout<B> {
    geometry: Geometry<B>,
    /// The top row and every second one below it. A side that always answers in the same column gets these.
    followers_rows: B,
}

/// Gives the search its layout, either as a constant or as a value.
pub trait Shape: Copy + Send + Sync {
    type Bits: Bits;

    fn layout(&self) -> Layout<Self::Bits>;
}

impl<B: Bits> Shape for Layout<B> {
    type Bits = B;

    #[inline(always)]
    fn layout(&self) -> Self {
        *self
    }
}

/// Connect 4 on 7x6, for which every shift and mask is compiled in.
#[derive(Clone, Copy)]
struct Standard;

impl Standard {
    const SIZE: Size = Size { width: 7, height: 6, line: 4 };
    const BOTTOM_ROW: u64 = 0x0408_1020_4081;
}

impl Shape for Standard {
    type Bits = u64;

    #[inline(always)]
    fn layout(&self) -> Layout<u64> {
        let (size, bottom_row, first_column) = (Self::SIZE, Self::BOTTOM_ROW, 0b11_1111);
        let geometry =
            Geometry { size, board: bottom_row * first_column, bottom_row, first_column };
        Layout { geometry, followers_rows: bottom_row * 0b10_1010 }
    }
}

/// A position in which the mover has no win in one and a move that does not lose in two.
#[derive(Clone, Copy)]
struct Node<B> {
    own: B,
    taken: B,
    /// The empty cells that would complete a line for each side.
    own_threats: B,
    their_threats: B,
    /// The landing cells that do not lose in two.
    safe: B,
    empty_cells: u32,
}

impl<B: Bits> Layout<B> {
    pub fn new(geometry: Geometry<B>) -> Self {
        let size = geometry.size;
        let is_followers = |&cell: &u32| !(size.height - size.square(cell).row).is_multiple_of(2);
        Self { geometry, followers_rows: B::of(geometry.board.cells().filter(is_followers)) }
    }

    #[inline(always)]
    fn landings(&self, taken: B) -> B {
        taken.plus(self.geometry.bottom_row) & self.geometry.board
    }

    /// The node for a position, or its value if the game ends within two moves.
    #[inline(always)]
    fn node(&self, position: &Stones<B>) -> Result<Node<B>, i32> {
        let Stones { own, taken, count, .. } = *position;
        let empty_cells = self.geometry.size.area() - count;
        let own_threats = self.geometry.completions(own) & !taken;
        let their_threats = self.geometry.completions(own ^ taken) & !taken;
        let safe = safe_landings(self.landings(taken), their_threats);
        if (own_threats & self.landings(taken)).any() {
            Err(win_in(1, empty_cells))
        } else if !safe.any() {
            Err(-win_in(2, empty_cells))
        } else {
            Ok(Node { own, taken, own_threats, their_threats, safe, empty_cells })
        }
    }

    /// The position after the safe move to `cell`. It is a proper node only if it has a safe move.
    #[inline(always)]
    fn child(&self, node: &Node<B>, cell: B) -> Node<B> {
        let taken = node.taken | cell;
        let their_threats = self.geometry.completions(node.own | cell) & !taken;
        Node {
            own: node.own ^ node.taken,
            taken,
            own_threats: node.their_threats & !cell,
            their_threats,
            safe: safe_landings(self.landings(taken), their_threats),
            empty_cells: node.empty_cells - 1,
        }
    }

    /// The most that the mover can get, as far as one can tell without a search.
    #[inline(always)]
    fn ceiling(&self, node: &Node<B>) -> i32 {
        if !node.safe.any() {
            return -win_in(2, node.empty_cells);
        }
        if node.empty_cells.is_multiple_of(2) {
            // The opponent can answer each move in the same column or, where that would take the wrong
            // row, in another such column. Then it gets its rows, but for the cells playable now.
            let empty = self.geometry.board & !node.taken;
            let followers = empty & self.followers_rows & !self.landings(node.taken);
            // Nothing above one of its threats is ever played.
            let stops = followers & node.their_threats;
            let reachable = self.geometry.board & !stops;
            let below_stops = reachable & !reachable.plus(self.geometry.bottom_row);
            if !self.geometry.has_line(node.own | (empty & !followers & below_stops)) {
                return -i32::from(self.geometry.has_line((node.own ^ node.taken) | followers));
            }
        }
        win_in(3, node.empty_cells)
    }

    /// How promising the move to `cell`, which leads to `child`, is.
    #[inline(always)]
    fn rank(&self, child: &Node<B>, cell: u32) -> u32 {
        let size = self.geometry.size;
        let threats = child.their_threats & !child.own_threats.up(1);
        let rows = if child.empty_cells.is_multiple_of(2) {
            self.followers_rows
        } else {
            !self.followers_rows
        };
        let off_centre = (2 * size.square(cell).column + 1).abs_diff(size.width);
        let forcing = u32::from(!child.safe.several());
        1000 + 30 * threats.count() + 20 * (threats & rows).count() + 100 * forcing - 5 * off_centre
    }

    fn mirrored(&self, columns: B) -> B {
        let (size, column) =
            (self.geometry.size, self.geometry.first_column.up(1) | self.geometry.first_column);
        (0..size.width).fold(B::EMPTY, |image, at| {
            image.up(size.stride()) | (columns.down(at * size.stride()) & column)
        })
    }
}

/// One thread's search.
struct Search<'a, 'w, S: Shape> {
    tier: Tier,
    shape: S,
    desk: Desk<'a, 'w>,
    /// From this many empty cells up, a position and its mirror image share their entry.
    mirror_cells: u32,
}

impl<'w, S: Shape> Teamwork<'w> for Search<'_, 'w, S> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.desk.worker
    }
}

/// A position's place in the table.
#[derive(Clone, Copy)]
struct Code<B> {
    bits: B,
    hash: u64,
    mirrored: bool,
}

impl<B: Bits> Code<B> {
    #[inline(always)]
    fn with_key<R>(&self, work: impl FnOnce(Key) -> R) -> R {
        let words: [u64; Wide::WORDS] =
            std::array::from_fn(|at| if at < B::WORDS { self.bits.word(at) } else { 0 });
        work(Key { words: &words[..B::WORDS], hash: self.hash })
    }
}

impl<B: Bits, S: Shape<Bits = B>> Search<'_, '_, S> {
    #[inline(always)]
    fn code(&self, node: &Node<B>) -> Code<B> {
        let plain = node.own.plus(node.taken);
        let bits = if node.empty_cells >= self.mirror_cells {
            plain.min(self.shape.layout().mirrored(plain))
        } else {
            plain
        };
        Code { bits, hash: mix(bits.mixed_into(1)), mirrored: bits != plain }
    }

    /// Proves whether the mover scores more than `alpha`: a lower bound if so, else an upper bound.
    fn prove(&mut self, node: &Node<B>, alpha: i32) -> Result<i32, Stopped> {
        self.tier.run(
            #[inline(always)]
            || self.expand(node, alpha),
        )
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node<B>, alpha: i32) -> Result<i32, Stopped> {
        self.desk.worker.tick()?;
        let (layout, table) = (self.shape.layout(), self.desk.table);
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

        let mut children = arrayvec::ArrayVec::<_, MAX_COLUMNS>::new();
        let code = self.code(node);
        let uses_table = node.empty_cells >= TABLE_CELLS;
        let known = if uses_table { code.with_key(|key| table.probe(key)) } else { None };
        if let Some(value) = known.and_then(|fact| fact.bounds.answer(alpha)) {
            return Ok(value);
        }
        let hint = known.and_then(|fact| fact.best).filter(|_| !code.mirrored);
        for cell in node.safe.cells() {
            let child = layout.child(node, B::cell(cell));
            let floor = -layout.ceiling(&child);
            if floor > alpha {
                return Ok(floor);
            }
            let code = self.code(&child);
            code.with_key(|key| table.prefetch(key));
            children.push((child, code, cell));
        }

        let mut best_value = evident.lower;
        let mut queue = MoveQueue::<MAX_COLUMNS>::new();
        for (place, (child, code, cell)) in (0..).zip(&children) {
            if uses_table && let Some(fact) = code.with_key(|key| table.probe(key)) {
                match fact.bounds.negated().answer(alpha) {
                    Some(value) if value > alpha => return Ok(value),
                    Some(value) => {
                        best_value = best_value.max(value);
                        continue;
                    }
                    None => {}
                }
            }
            let hinted = hint == Some(Move::new(*cell));
            queue.push(Move::new(place), layout.rank(child, *cell) + 50 * u32::from(hinted));
        }

        let nodes_before = self.desk.worker.nodes();
        let in_team = node.empty_cells >= TEAM_CELLS && self.desk.worker.has_team();
        let (mut best, mut first) = (None, true);
        while let Some(picked) = queue.pop() {
            let (child, code, cell) = &children[picked.mv().index() as usize];
            let value = if !in_team {
                -self.prove(child, -alpha - 1)?
            } else if !first && picked.is_fresh() && self.desk.worker.is_busy(code.hash) {
                queue.put_off(picked);
                continue;
            } else {
                -self.shared(code.hash, |search| search.prove(child, -alpha - 1))?
            };
            (best_value, first) = (best_value.max(value), false);
            if value > alpha {
                best = Some(Move::new(*cell)).filter(|_| !code.mirrored);
                break;
            }
        }
        if uses_table {
            let fact = Fact { bounds: Bounds::shown(best_value, alpha), best, doubt: 0 };
            code.with_key(|key| table.store(key, fact, self.desk.worker.nodes() - nodes_before));
        }
        Ok(best_value)
    }
}

fn prove<S: Shape>(
    tier: Tier,
    shape: S,
    desk: Desk,
    position: &Stones<S::Bits>,
    alpha: i32,
) -> Result<i32, Stopped> {
    let layout = shape.layout();
    // Mirror images meet only below a position that agrees with its own, and seldom after the opening.
    let may_meet = !(layout.mirrored(position.own) & position.theirs()).any();
    let mirror_cells = if may_meet { layout.geometry.size.area() * 2 / 3 } else { u32::MAX };
    match layout.node(position) {
        Ok(node) => Search { tier, shape, desk, mirror_cells }.prove(&node, alpha),
        Err(value) => Ok(value),
    }
}

impl<B: Bits> Solver<Connect<B>> for Layout<B> {
    fn prove(
        &self,
        game: &Connect<B>,
        desk: Desk,
        position: &Stones<B>,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        if self.geometry.size != Standard::SIZE {
            return prove(game.tier, *self, desk, position, alpha);
        }
        let Stones { own, taken, count, lost } = *position;
        prove(
            game.tier,
            Standard,
            desk,
            &Stones { own: own.word(0), taken: taken.word(0), count, lost },
            alpha,
        )
    }

    fn survey(&self, _: &Connect<B>, _: Desk, position: &Stones<B>) -> Result<Survey, Stopped> {
        let mut queue = MoveQueue::<MAX_COLUMNS>::new();
        if let Ok(node) = self.node(position) {
            for cell in node.safe.cells() {
                let rank = self.rank(&self.child(&node, B::cell(cell)), cell);
                queue.push(Move::new(self.geometry.size.square(cell).column), rank);
            }
        }
        Ok(Survey { favourites: queue.into_sorted(), guess: 0 })
    }

    fn evident_bounds(&self, _: &Connect<B>, position: &Stones<B>) -> Bounds {
        self.node(position).map_or_else(Bounds::exactly, |node| Bounds {
            upper: self.ceiling(&node),
            ..Bounds::UNKNOWN
        })
    }

    fn prospect(&self, game: &Connect<B>, position: &Stones<B>, _depth: u32) -> Prospect {
        match game.remaining(position) {
            ..=36 => Prospect::Possible(600),
            37..=48 => Prospect::Possible(100),
            _ => Prospect::Remote,
        }
    }

    fn customary_score(&self, value: i32) -> Option<i32> {
        Some(value)
    }
}
