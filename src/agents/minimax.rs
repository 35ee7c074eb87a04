//! The agents `minimax` and `greedy`, which is minimax at depth 1.

use super::{Agent, ClassicParts};
use crate::rules::bits::mix;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{MAX_MOVES, Move, Outcome, Side};
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::alphabeta::value::{MAX_ESTIMATE, Value};
use crate::search::minimax::{Driver, Heuristics, Search};
use crate::search::ordering::{History, MoveQueue, sort_by_key};
use crate::search::{Choice, Limits, Task};

const DRIVERS: [(&str, Driver); 3] =
    [("alphabeta", Driver::AlphaBeta), ("mtdf", Driver::Mtdf), ("plain", Driver::Plain)];

/// The move-ordering bonus for each level of the game's own move ranking, on the scale of history
/// scores.
const RANK_PER_LEVEL: u32 = History::MAX / 16;

pub struct Minimax<G: ClassicParts> {
    evaluator: G::ClassicEvaluator,
    depth: Option<u32>,
    driver: Driver,
    reduces: bool,
    table: TranspositionTable,
}

impl<G: ClassicParts> Minimax<G> {
    /// `minimax`, with the parameters in `spec` and a table of `bytes`.
    pub fn from_spec(game: &G, spec: &mut Spec, bytes: usize) -> Result<Self, SpecError> {
        let evaluator = evaluator(game, spec, G::CATALOGUE.for_minimax)?;
        let mut agent = Self::new(evaluator, Self::depth(spec)?, bytes)?;
        agent.driver = spec.choice("driver", &DRIVERS)?.unwrap_or(Driver::AlphaBeta);
        agent.reduces = spec.flag("lmr")?.unwrap_or(false);
        Ok(agent)
    }

    /// `greedy`, with the evaluator in `spec`.
    pub fn greedy(game: &G, spec: &mut Spec) -> Result<Self, SpecError> {
        Self::new(evaluator(game, spec, G::CATALOGUE.for_greedy)?, Some(1), 0)
    }

    pub fn new(
        evaluator: G::ClassicEvaluator,
        depth: Option<u32>,
        bytes: usize,
    ) -> Result<Self, SpecError> {
        // A one-ply search meets no transpositions, so it needs no table.
        let bytes = if depth == Some(1) { 0 } else { bytes };
        let table = TranspositionTable::new(bytes).map_err(SpecError::out_of_memory)?;
        Ok(Self { evaluator, depth, driver: Driver::AlphaBeta, reduces: false, table })
    }

    /// Reads the parameter `depth`.
    pub fn depth(spec: &mut Spec) -> Result<Option<u32>, SpecError> {
        spec.number("depth", 1..=MAX_MOVES as u32)
    }

    /// The moves worth a search: a win in one, else the move that the evaluator prescribes, else all of them.
    fn shortlist(&self, game: &G, position: &G::Position, task: &Task) -> Vec<Move> {
        let mut moves = task.root_moves(game, position);
        sort_by_key(&mut moves, &|&mv| game.precedence(position, mv).into());
        let win = Some(Outcome::Win(game.side(position)));
        let winning =
            moves.iter().copied().find(|&mv| game.outcome(&game.play(position, mv)) == win);
        let prescribed = game.prescribed_move(&self.evaluator, position);
        match (winning, prescribed) {
            (Some(mv), _) if task.multi_pv == 1 => vec![mv],
            (_, Some(mv)) if moves.contains(&mv) => vec![mv],
            _ => moves,
        }
    }
}

fn evaluator<G: ClassicParts>(
    game: &G,
    spec: &mut Spec,
    default: &str,
) -> Result<G::ClassicEvaluator, SpecError> {
    let name = spec.text("eval").unwrap_or(default).to_ascii_lowercase();
    game.evaluator(&name, spec)?.ok_or_else(|| SpecError::Unfit {
        kind: "evaluator",
        name,
        choices: G::CATALOGUE.evaluators.iter().map(|listing| listing.name).collect(),
    })
}

impl<G: ClassicParts> Agent<G> for Minimax<G> {
    fn new_game(&mut self, _threads: usize) {
        self.table.forget();
    }

    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice {
        let depth = self.depth.into_iter().chain(task.limits.depth).min();
        let mut task = Task {
            limits: Limits { depth, ..task.limits },
            search_moves: self.shortlist(game, position, task),
            ..*task
        };
        if self.depth == Some(1) {
            // A one-ply search is almost instant, and a time limit would make its move depend on
            // the machine's load.
            let untimed = Task::new(Limits { movetime: None, clock: None, ..task.limits });
            (task.limits, task.stop) = (untimed.limits, untimed.stop);
        }
        self.table.begin_search();
        let Self { evaluator, table, driver, reduces, .. } = &*self;
        let heuristics = Viewpoint { game, evaluator, searcher: game.side(position) };
        Search { game, heuristics, table, driver: *driver, reduces: *reduces }
            .choose(position, &task)
    }
}

/// An evaluator from the searching side's point of view. The search treats its values as zero-sum.
struct Viewpoint<'a, G: ClassicParts> {
    game: &'a G,
    evaluator: &'a G::ClassicEvaluator,
    searcher: Side,
}

impl<G: ClassicParts> Heuristics<G> for Viewpoint<'_, G> {
    #[inline(always)]
    fn evaluate(&self, position: &G::Position) -> Value {
        let hundredths = 100.0 * self.game.estimate(self.evaluator, position, self.searcher);
        let value = (hundredths.round_ties_even() as Value).clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
        if self.game.side(position) == self.searcher { value } else { -value }
    }

    #[inline(always)]
    fn rank_moves(&self, position: &G::Position, history: &History, queue: &mut MoveQueue) {
        let side = self.game.side(position);
        self.game.rank(
            position,
            #[inline(always)]
            |mv, level| queue.push(mv, RANK_PER_LEVEL * level + history.rank(side, mv)),
        );
    }

    /// The two sides may value a position differently, so the key depends on the searching side.
    #[inline(always)]
    fn key(&self, position: &G::Position) -> u64 {
        self.game.key(position) ^ mix(self.searcher as u64)
    }

    fn precedence(&self, position: &G::Position, mv: Move) -> u32 {
        self.game.precedence(position, mv)
    }
}
