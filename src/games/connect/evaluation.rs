//! The evaluation of `best`: the network, kept up to date stone by stone.

use std::sync::Arc;

use super::Connect;
use super::changes::Changes;
use super::features::{ARCHITECTURE, BLOCK_ROWS, Contents, Features, Stone, WIDTH};
use crate::games::lines::Stones;
use crate::learn::network::{Accumulator, Aligned, Network, Row};
use crate::learn::training::Input;
use crate::rules::bits::Bits;
use crate::rules::{Game, Move, Side};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::{self, MAX_EVALUATION, Value};
use crate::search::ordering::{History, MoveQueue};

/// From this depth up, it pays to order moves by the evaluation.
const EVALUATED_DEPTH: u32 = 3;

pub fn built_in_network() -> Arc<Network> {
    static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("data/network.bin"));
    Network::built_in(&ARCHITECTURE, FILE)
}

pub struct Evaluation {
    features: Features,
    changes: Changes,
    network: Arc<Network>,
}

/// The part of the state that is small enough to be copied for each move.
#[derive(Clone, Copy)]
pub struct Summary<B> {
    accumulator: Accumulator<WIDTH>,
    /// For each side, the empty cells that would win.
    threats: [B; 2],
}

#[derive(Clone)]
pub struct State<B> {
    segments: Vec<Contents>,
    summary: Summary<B>,
}

impl<B: Bits> Summary<B> {
    #[inline(always)]
    fn threats(&self, side: Side) -> B {
        self.threats[side.index()]
    }

    /// The playable cells that do not lose at once; or the value, if the threats decide the game
    /// within two moves.
    #[inline(always)]
    fn safe_landings(&self, game: &Connect<B>, position: &Stones<B>) -> Result<B, Value> {
        let (landings, side) = (game.landings(position), position.side());
        if (landings & self.threats(side)).any() {
            return Err(value::win(game.remaining(position) - 1));
        }
        let safe = super::safe_landings(landings, self.threats(side.opponent()));
        if safe.any() {
            Ok(safe)
        } else {
            Err(-value::win(game.remaining(position).saturating_sub(2)))
        }
    }
}

impl Evaluation {
    pub fn new<B: Bits>(game: &Connect<B>, network: Arc<Network>) -> Self {
        let features = Features::new(game);
        let rows = &network.rows()[features.block * BLOCK_ROWS..];
        let changes = Changes::new(&features, game.geometry.size.line, rows);
        Self { features, changes, network }
    }

    #[inline(always)]
    fn rows(&self) -> &[Row<WIDTH>] {
        &self.network.rows()[self.features.block * BLOCK_ROWS..][..BLOCK_ROWS]
    }

    /// The summary once `side` has a stone on `cell`. If `KEPT`, the segments are updated too.
    #[inline(always)]
    fn with_stone<B: Bits, const KEPT: bool>(
        &self,
        game: &Connect<B>,
        state: &mut State<B>,
        cell: u32,
        side: Side,
    ) -> Summary<B> {
        let (rows, place) = (self.rows(), &self.features.cells[cell as usize]);
        let (stone, feature) = place.stones[side.index()];
        let (mut accumulator, mut new_threats) = (state.summary.accumulator, B::EMPTY);
        accumulator.add(&rows[feature]);
        let (changes, mut is_threat) = (self.changes.of_stone(side, place.is_first_players), false);
        for &number in &place.segments {
            let segment = &mut state.segments[usize::from(number)];
            let change = changes(*segment);
            accumulator.add(change.row);
            is_threat |= change.is_threat;
            if KEPT {
                *segment = segment.with(stone);
            }
        }
        if is_threat {
            for &number in &place.segments {
                let segment = state.segments[usize::from(number)];
                let new = if KEPT { segment } else { segment.with(stone) };
                if let Some(threat) = new.threat(side, game.geometry.size.line - 1) {
                    new_threats = new_threats | B::cell(threat);
                }
            }
        }
        let ([first, second], empty) = (state.summary.threats, !B::cell(cell));
        let (for_first, for_second) = side.arrange(new_threats, B::EMPTY);
        Summary { accumulator, threats: [first & empty | for_first, second & empty | for_second] }
    }

    #[inline(always)]
    fn value<B: Bits>(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        summary: &Summary<B>,
    ) -> Value {
        if let Err(value) = summary.safe_landings(game, position) {
            return value;
        }
        let (rows, mut sum) = (self.rows(), summary.accumulator);
        self.features.of_threats(
            game,
            position,
            &summary.threats,
            #[inline(always)]
            |feature| sum.add(&rows[feature]),
        );
        self.network.value(self.features.output(position), &sum.rectified())
    }

    /// The value for the mover of playing on `cell`, which must not win at once.
    #[inline(always)]
    pub fn value_of_move<B: Bits>(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        state: &mut State<B>,
        cell: u32,
    ) -> Value {
        let summary = self.with_stone::<B, false>(game, state, cell, position.side());
        let reply = self.value(game, &after(position, B::cell(cell), false), &summary);
        -reply.clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Adds what the network sees to the empty `input`. Returns false if the threats decide the game instead.
    pub fn describe<B: Bits>(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        state: &State<B>,
        input: &mut Input,
    ) -> bool {
        if state.summary.safe_landings(game, position).is_err() {
            return false;
        }
        let features = &self.features;
        input.output = features.output(position);
        let mut count = |feature| input.count(features.block * BLOCK_ROWS + feature);
        let segments = state.segments.iter().map(|&contents| features.of_segment(contents));
        segments.filter(|&feature| !Features::is_blank(feature)).for_each(&mut count);
        features.of_board().into_iter().for_each(&mut count);
        for (cell, side) in stones(position) {
            count(features.cells[cell as usize].stones[side.index()].1);
        }
        features.of_threats(game, position, &state.summary.threats, count);
        true
    }
}

fn stones<B: Bits>(position: &Stones<B>) -> impl Iterator<Item = (u32, Side)> {
    let owner =
        |cell| if position.own.has(cell) { position.side() } else { position.side().opponent() };
    position.taken.cells().map(move |cell| (cell, owner(cell)))
}

#[inline(always)]
fn after<B: Bits>(position: &Stones<B>, cell: B, wins: bool) -> Stones<B> {
    Stones {
        own: position.theirs(),
        taken: position.taken | cell,
        count: position.count + 1,
        lost: wins,
    }
}

impl<B: Bits> Evaluator<Connect<B>> for Evaluation {
    type State = State<B>;
    type Undo = (Summary<B>, u32, Stone);

    fn state(&self, game: &Connect<B>, position: &Stones<B>) -> State<B> {
        let mut summary = Summary {
            accumulator: Accumulator::ZERO,
            threats: [game.geometry.completions(B::EMPTY); 2],
        };
        self.features
            .of_board()
            .into_iter()
            .for_each(|feature| summary.accumulator.add(&self.rows()[feature]));
        let mut state = State { segments: self.features.segments.clone(), summary };
        for (cell, side) in stones(position) {
            state.summary = self.with_stone::<B, true>(game, &mut state, cell, side);
        }
        state
    }

    #[inline(always)]
    fn make(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        state: &mut State<B>,
        mv: Move,
    ) -> (Stones<B>, Self::Undo) {
        let (landing, side, before) =
            (game.landing(position, mv.index()), position.side(), state.summary);
        let cell = landing.first();
        state.summary = self.with_stone::<B, true>(game, state, cell, side);
        let stone = self.features.cells[cell as usize].stones[side.index()].0;
        (after(position, landing, (before.threats(side) & landing).any()), (before, cell, stone))
    }

    #[inline(always)]
    fn unmake(&self, state: &mut State<B>, (before, cell, stone): Self::Undo) {
        state.summary = before;
        for &number in &self.features.cells[cell as usize].segments {
            let segment = &mut state.segments[usize::from(number)];
            *segment = segment.without(stone);
        }
    }

    #[inline(always)]
    fn key_after(&self, game: &Connect<B>, position: &Stones<B>, _: &State<B>, mv: Move) -> u64 {
        game.key(&after(position, game.landing(position, mv.index()), false))
    }

    #[inline(always)]
    fn evaluate(&self, game: &Connect<B>, position: &Stones<B>, state: &State<B>) -> Value {
        self.value(game, position, &state.summary)
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        state: &mut State<B>,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let safe = match state.summary.safe_landings(game, position) {
            Ok(safe) => safe,
            Err(value) => return Candidates::Settled(value),
        };
        let (side, is_evaluated) = (position.side(), depth >= EVALUATED_DEPTH && safe.several());
        for cell in safe.cells() {
            let merit = history.rank(side, Move::new(cell));
            let rank = if is_evaluated {
                (MAX_EVALUATION + self.value_of_move(game, position, state, cell)) as u32
                    + merit / 32
            } else {
                merit + 32 * self.features.cells[cell as usize].segments.len() as u32
            };
            queue.push(Move::new(self.features.cells[cell as usize].column), rank);
        }
        Candidates::Complete
    }

    #[inline(always)]
    fn history_slot(&self, game: &Connect<B>, position: &Stones<B>, mv: Move) -> Move {
        Move::new(game.landing(position, mv.index()).first())
    }

    fn blocking_moves(&self, game: &Connect<B>, position: &Stones<B>) -> Vec<Move> {
        let urgent = game.landings(position) & game.geometry.completions(position.theirs());
        urgent.cells().map(|cell| Move::new(game.geometry.size.square(cell).column)).collect()
    }

    #[inline(always)]
    fn is_forced(&self, game: &Connect<B>, position: &Stones<B>, state: &State<B>) -> bool {
        (game.landings(position) & state.summary.threats(position.side().opponent())).any()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::lines::Size;
    use crate::platform::cpu::Tier;
    use crate::rules::bits::Wide;
    use crate::rules::random::{random_move, seeded};

    #[test]
    fn the_built_in_network_is_whole() {
        Network::read(&ARCHITECTURE, include_bytes!("data/network.bin")).unwrap();
    }

    #[test]
    fn what_is_kept_move_by_move_is_what_the_rules_and_a_fresh_sum_give() {
        let sizes = [
            (7, 6, 4),
            (10, 8, 5),
            (9, 7, 4),
            (19, 19, 19),
            (19, 19, 6),
            (4, 1, 2),
            (1, 3, 1),
            (3, 3, 9),
        ];
        for (seed, (width, height, line)) in (0..).zip(sizes.repeat(6)) {
            let game = Connect::<Wide>::new(Size { width, height, line }, Tier::Portable);
            let (evaluation, mut position, rng) =
                (Evaluation::new(&game, built_in_network()), game.start(), &mut seeded(seed));
            let mut state = evaluation.state(&game, &position);
            while let Some(mv) = random_move(&game, &position, rng) {
                let threats = game.geometry.completions(position.own) & !position.taken;
                assert_eq!(state.summary.threats(position.side()), threats);
                let input = &mut Input::default();
                if evaluation.describe(&game, &position, &state, input) {
                    assert_eq!(
                        evaluation.evaluate(&game, &position, &state),
                        input.value(&evaluation.network)
                    );
                }
                let (before, (_, undo)) =
                    (state.segments.clone(), evaluation.make(&game, &position, &mut state, mv));
                evaluation.unmake(&mut state, undo);
                assert_eq!(state.segments, before);
                let key = evaluation.key_after(&game, &position, &state, mv);
                let next = evaluation.make(&game, &position, &mut state, mv).0;
                assert_eq!(key, game.key(&next));
                assert_eq!(next, game.play(&position, mv));
                position = next;
            }
        }
    }
}
