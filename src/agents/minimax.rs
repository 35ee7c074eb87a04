//! The agents `minimax` and `greedy`, which is minimax at depth 1.

use super::{Agent, ClassicParts};
use crate::rules::bits::mix;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{MAX_MOVES, Move, Outcome, Side};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::parameters::Parameters;
use crate::search::alphabeta::style::{Driver, Style};
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::alphabeta::value::{MAX_ESTIMATE, Value};
use crate::search::ordering::{History, MoveQueue, sort_by_key};
use crate::search::{Budget, Choice, Limits, Task};

const DRIVERS: [(&str, Driver); 3] =
    [("alphabeta", Driver::AlphaBeta), ("mtdf", Driver::Mtdf), ("plain", Driver::Plain)];

const STYLE: Style = Style {
    exact_depth: true,
    parameters: Parameters { aspiration: 500, ..Parameters::PLAIN },
    ..Style::FULL_WIDTH
};

/// What a level of the game's ranking counts for beside a move's history.
const RANK_PER_LEVEL: u32 = History::MAX / 16;

pub struct Minimax<G: ClassicParts> {
    evaluator: G::ClassicEvaluator,
    depth: Option<u32>,
    style: Style,
    table: TranspositionTable,
}

impl<G: ClassicParts> Minimax<G> {
    /// `minimax`, with the parameters in `spec` and a table of `bytes`.
    pub fn from_spec(game: &G, spec: &mut Spec, bytes: usize) -> Result<Self, SpecError> {
        let evaluator = evaluator(game, spec, G::CATALOGUE.for_minimax)?;
        let mut agent = Self::new(evaluator, Self::depth(spec)?, bytes)?;
        agent.style.driver = spec.choice("driver", &DRIVERS)?.unwrap_or(Driver::AlphaBeta);
        agent.style.is_selective = spec.flag("lmr")?.unwrap_or(false);
        agent.style.exact_depth = !agent.style.is_selective;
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
        // One ply has no transpositions.
        let bytes = if depth == Some(1) { 0 } else { bytes };
        let table = TranspositionTable::new(bytes).map_err(SpecError::out_of_memory)?;
        Ok(Self { evaluator, depth, style: STYLE, table })
    }

    /// Reads the parameter `depth`.
    pub fn depth(spec: &mut Spec) -> Result<Option<u32>, SpecError> {
        spec.number("depth", 1..=MAX_MOVES as u32)
    }

    /// The moves worth a search: a win in one, else the evaluator's move by rote, else all.
    fn shortlist(&self, game: &G, position: &G::Position, task: &Task) -> Vec<Move> {
        let mut moves = task.root_moves(game, position);
        sort_by_key(&mut moves, &|&mv| game.precedence(position, mv).into());
        let win = Some(Outcome::Win(game.side(position)));
        let winning =
            moves.iter().copied().find(|&mv| game.outcome(&game.play(position, mv)) == win);
        let by_rote = || game.rote_move(&self.evaluator, position).filter(|mv| moves.contains(mv));
        winning.filter(|_| task.multi_pv == 1).or_else(by_rote).map_or(moves.clone(), |mv| vec![mv])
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
            // One ply takes no time to speak of, and cutting it short would let the machine's load pick the move.
            let untimed = Task::new(Limits { movetime: None, clock: None, ..task.limits });
            (task.limits, task.stop) = (untimed.limits, untimed.stop);
        }
        let has_no_choice = task.has_no_choice(game, position);
        let searcher = game.side(position);
        let viewpoint = Viewpoint::<G> { evaluator: &self.evaluator, searcher };
        let style = Style { key_salt: mix(searcher as u64), ..self.style };
        self.table.begin_search();
        let mut deepening = Deepening::new(game, &viewpoint, &self.table, style, position, &task);
        let mut budget = Budget::new(&task, game.remaining(position));
        while deepening.deepen(&mut budget).is_ok() {
            budget.report(deepening.lines());
            if has_no_choice || deepening.is_finished() || !budget.allows_more() {
                break;
            }
        }
        Choice { mv: deepening.best_move(), line: deepening.best_line(), nodes: budget.nodes() }
    }
}

/// An evaluator as one side sees it. The search takes the opponent to want just the opposite.
struct Viewpoint<'a, G: ClassicParts> {
    evaluator: &'a G::ClassicEvaluator,
    searcher: Side,
}

impl<G: ClassicParts> Evaluator<G> for Viewpoint<'_, G> {
    type State = ();
    type Undo = ();

    const IS_TEXTBOOK: bool = true;

    fn state(&self, _: &G, _: &G::Position) {}

    #[inline(always)]
    fn make(&self, game: &G, position: &G::Position, (): &mut (), mv: Move) -> (G::Position, ()) {
        (game.play(position, mv), ())
    }

    fn unmake(&self, (): &mut (), (): ()) {}

    #[inline(always)]
    fn evaluate(&self, game: &G, position: &G::Position, (): &()) -> Value {
        let hundredths = 100.0 * game.estimate(self.evaluator, position, self.searcher);
        let value = (hundredths.round_ties_even() as Value).clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
        if game.side(position) == self.searcher { value } else { -value }
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &G,
        position: &G::Position,
        (): &mut (),
        _depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let side = game.side(position);
        game.rank(
            position,
            #[inline(always)]
            |mv, level| queue.push(mv, RANK_PER_LEVEL * level + history.rank(side, mv)),
        );
        Candidates::Complete
    }

    fn precedence(&self, game: &G, position: &G::Position, mv: Move) -> u32 {
        game.precedence(position, mv)
    }
}
