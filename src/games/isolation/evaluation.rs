//! The evaluation of `best`, and the order in which it tries moves.

use std::sync::Arc;

use super::colours::{Colouring, Halves};
use super::features::{ARCHITECTURE, Description, Location, describe};
use super::reach::Flood;
use super::rules::{Isolation, Knights, UNPLACED};
use super::territory::Weights;
use super::walk::ShortSearch;
use crate::learn::model;
use crate::learn::network::{Aligned, Network, is_network};
use crate::learn::training::Input;
use crate::rules::bits::{Bits, fold};
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluation_cache::EvaluationCache;
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::{self, Value};
use crate::search::ordering::{History, MoveQueue, TOP_RANK};

/// The linear weights are divided by this to give a value.
const PARTS: i32 = 8;
/// The bonus for being the hunter (see `territory`). The roles never change, so it affects only the
/// placements: it makes the second knight start on the other colour, and so become the hunter.
const HUNTERS_LEAD: Value = 200;
/// From this depth up, it pays to order moves by the evaluation.
const EVALUATED_DEPTH: u32 = 2;
/// The most nodes that a leaf spends on the race between separated knights.
const RACE_NODES: u32 = 16;

pub fn built_in_network() -> Arc<Network> {
    static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("data/network.bin"));
    Network::built_in(&ARCHITECTURE, FILE)
}

/// What evaluates a position.
#[derive(Clone)]
pub enum Model {
    Network(Arc<Network>),
    /// A weighted sum of a few counts.
    Linear(Weights),
}

impl Model {
    pub fn built_in() -> Self {
        Self::Network(built_in_network())
    }

    pub fn read(file: &[u8]) -> Result<Self, String> {
        if is_network(file) {
            Network::read(&ARCHITECTURE, file).map(Self::Network).map_err(|error| error.to_string())
        } else {
            model::decode(file).map(Self::Linear).map_err(|error| error.to_string())
        }
    }
}

pub struct Evaluation {
    colouring: Colouring,
    locations: [Location; 128],
    flood: Flood,
    model: Model,
    cache: EvaluationCache,
}

impl Evaluation {
    pub fn new(game: &Isolation, model: Model) -> Self {
        let mut locations = [Location::default(); 128];
        for square in game.frame.squares() {
            let inward = |at: u32, length: u32| at.min(length - 1 - at).min(3) as u8;
            let (a, b) =
                (inward(square.column, game.frame.width), inward(square.row, game.frame.height));
            let location = Location {
                column: square.column as u8,
                row: square.row as u8,
                edges: 4 * a.max(b) + a.min(b),
            };
            locations[game.index(square) as usize] = location;
        }
        Self {
            colouring: Colouring::new(game),
            locations,
            flood: Flood::new(game),
            model,
            cache: EvaluationCache::default(),
        }
    }

    #[inline(always)]
    fn describe(&self, open: Halves, own: u8, theirs: u8) -> Description {
        let location = |cell: u8| self.locations[usize::from(cell) % self.locations.len()];
        let knights = [self.colouring.spot(own), self.colouring.spot(theirs)];
        describe(open, knights, [location(own), location(theirs)])
    }

    /// The mover's advantage, and whether the knights are known to be separated.
    ///
    /// Not inlined, since it is large and has several callers.
    #[inline(never)]
    fn advantage(&self, game: &Isolation, open: Halves, own: u8, theirs: u8) -> (Value, bool) {
        if own == UNPLACED {
            return (if theirs == UNPLACED { -HUNTERS_LEAD } else { HUNTERS_LEAD }, false);
        }
        match &self.model {
            Model::Network(network) => {
                let key = cache_key(open, own, theirs);
                let packed = self.cache.get_or(key, || {
                    game.accelerated(
                        #[inline(always)]
                        || {
                            let description = self.describe(open, own, theirs);
                            2 * description.evaluate(network) as i16
                                + i16::from(description.is_separated)
                        },
                    )
                });
                ((packed >> 1).into(), packed & 1 == 1)
            }
            Model::Linear(weights) => {
                let knights = [self.colouring.spot(own), self.colouring.spot(theirs)];
                let is_hunter = knights[0].colour() == knights[1].colour();
                let lead = game.accelerated(
                    #[inline(always)]
                    || weights.lead(open, knights),
                );
                (
                    Value::from(lead / PARTS)
                        + if is_hunter { HUNTERS_LEAD } else { -HUNTERS_LEAD },
                    false,
                )
            }
        }
    }

    /// Ranks `mv` by the evaluation of the position after it.
    #[inline(always)]
    pub fn rank(&self, game: &Isolation, position: &Knights, open: Halves, mv: Move) -> u32 {
        let cell = mv.index() as u8;
        let reply =
            self.advantage(game, self.colouring.toggled(open, cell), position.theirs, cell).0;
        (TOP_RANK / 2).saturating_add_signed(-reply as i32)
    }

    /// Adds what the network sees to the empty `input`. Returns false until both knights are placed.
    #[inline(always)]
    pub fn add_features(&self, position: &Knights, open: Halves, input: &mut Input) -> bool {
        if position.own == UNPLACED {
            return false;
        }
        self.describe(open, position.own, position.theirs).add_to(input);
        true
    }
}

/// The key of a position in the evaluation cache. It need not tell whose turn it is.
#[inline(always)]
fn cache_key(open: Halves, own: u8, theirs: u8) -> u64 {
    let knights = u64::from_le_bytes([own, theirs, 1, 0, 0, 0, 0, 0]);
    fold(fold(open[0], open[1]), knights)
}

impl Evaluator<Isolation> for Evaluation {
    /// The open cells.
    type State = Halves;
    type Undo = Halves;

    const TABLE_DEPTH: u32 = 4;

    #[inline(always)]
    fn state(&self, _: &Isolation, position: &Knights) -> Halves {
        self.colouring.halves(position.open)
    }

    #[inline(always)]
    fn make(
        &self,
        game: &Isolation,
        position: &Knights,
        open: &mut Halves,
        mv: Move,
    ) -> (Knights, Halves) {
        (
            game.play(position, mv),
            std::mem::replace(open, self.colouring.toggled(*open, mv.index() as u8)),
        )
    }

    #[inline(always)]
    fn unmake(&self, open: &mut Halves, undo: Halves) {
        *open = undo;
    }

    #[inline(always)]
    fn evaluate(&self, game: &Isolation, position: &Knights, open: &Halves) -> Value {
        let (estimate, is_separated) = self.advantage(game, *open, position.own, position.theirs);
        let search = ShortSearch { game, flood: &self.flood, nodes_left: RACE_NODES };
        match is_separated.then(|| search.plies_to_end(position)).flatten() {
            Some(plies) if plies % 2 == 1 => value::win(game.remaining(position) - plies),
            Some(plies) => -value::win(game.remaining(position) - plies),
            None => estimate,
        }
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Isolation,
        position: &Knights,
        open: &mut Halves,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let is_evaluated = depth >= EVALUATED_DEPTH && game.targets(position).several();
        for cell in game.targets(position).cells().map(|cell| cell as u8) {
            let open = self.colouring.toggled(*open, cell);
            self.cache.prefetch(cache_key(open, position.theirs, cell));
        }
        for mv in game.moves(position) {
            let record = history.rank(position.side, mv);
            let rank = if is_evaluated {
                self.rank(game, position, *open, mv) + record / 21
            } else {
                54 * promise(game, position, mv) + record / 16
            };
            queue.push(mv, rank);
        }
        Candidates::Complete
    }

    #[inline(always)]
    fn is_forced(&self, game: &Isolation, position: &Knights, _: &Halves) -> bool {
        !game.targets(position).several()
    }
}

/// Ranks `mv` by the moves that it leaves the mover, with a bonus if it takes a move from the
/// opponent.
#[inline(always)]
pub fn promise(game: &Isolation, position: &Knights, mv: Move) -> u32 {
    (game.jumps(mv.index() as u8) & position.open).count()
        + 2 * u32::from(game.jumps(position.theirs).has(mv.index()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::cpu::Tier;
    use crate::rules::random::{random_move, seeded};

    /// The plies to the end under perfect play: odd if the mover wins.
    fn by_minimax(game: &Isolation, position: &Knights) -> u32 {
        let lengths = game.moves(position).map(|mv| 1 + by_minimax(game, &game.play(position, mv)));
        lengths.max_by_key(|&plies| if plies % 2 == 1 { 1000 - plies } else { plies }).unwrap_or(0)
    }

    #[test]
    fn the_built_in_network_is_whole() {
        let Model::Network(network) = Model::built_in() else { unreachable!() };
        Network::read(&ARCHITECTURE, network.file()).unwrap();
    }

    #[test]
    fn a_leaf_is_either_the_networks_sum_or_a_race_with_the_value_that_minimax_gives() {
        let mut races = 0;
        for (seed, (width, height)) in (0..).zip([(5, 5), (3, 11), (7, 4), (11, 11)].repeat(100)) {
            let game = Isolation::new(width, height, Tier::Portable);
            let evaluation = Evaluation::new(&game, Model::built_in());
            let rng = &mut seeded(seed);
            let Model::Network(network) = &evaluation.model else { unreachable!() };
            let next = |at: &_| Some(game.play(at, random_move(&game, at, rng)?));
            for position in std::iter::successors(Some(game.start()), next).skip(2) {
                let open = evaluation.state(&game, &position);
                let value = evaluation.evaluate(&game, &position, &open);
                if value::is_estimate(value) {
                    let input = &mut Input::default();
                    assert!(evaluation.add_features(&position, open, input));
                    assert_eq!(value, input.value(network));
                } else if width < 11 && game.outcome(&position).is_none() {
                    let plies = by_minimax(&game, &position);
                    assert_eq!(
                        value,
                        [-1, 1][plies as usize % 2] * value::win(game.remaining(&position) - plies)
                    );
                    races += 1;
                }
            }
        }
        assert!(races > 100, "{races}");
    }
}
