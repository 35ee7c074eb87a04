//! One iteration at the root: aspiration windows, MTD(f) and several lines.

use std::collections::VecDeque;

use super::evaluator::Evaluator;
use super::node::Searcher;
use super::style::Driver;
use super::value::{self, INFINITY, Value};
use super::window::Window;
use crate::rules::{Game, Move};
use crate::search::ordering::sort_by_key;
use crate::search::{Bound, Stopped};

/// A root move and the latest that is known of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rated {
    pub mv: Move,
    pub value: Value,
    pub bound: Bound,
    /// 0 until the move has been the best.
    pub depth: u32,
}

impl<G: Game, E: Evaluator<G>> Searcher<'_, '_, G, E> {
    /// Brings the best of `moves` to the front, with its exact value at `depth`.
    pub fn find_best(
        &mut self,
        root: &G::Position,
        moves: &mut [Rated],
        depth: u32,
    ) -> Result<(), Stopped> {
        let guess = moves[0].value;
        let value = match self.style.driver {
            Driver::Mtdf if E::IS_TEXTBOOK => self.mtdf(root, moves, depth, guess)?,
            Driver::AlphaBeta if depth > 3 && value::is_estimate(guess) => {
                self.aspire(root, moves, depth, guess)?
            }
            _ => self.search_root(root, moves, depth, Window::FULL)?,
        };
        moves[0] = Rated { value, bound: Bound::Exact, depth, ..moves[0] };
        if E::IS_TEXTBOOK && self.style.exact_depth { self.break_tie(root, moves) } else { Ok(()) }
    }

    /// Brings the best `lines` of `moves` to the front in order, with their exact values, in one pass.
    pub fn find_several(
        &mut self,
        root: &G::Position,
        moves: &mut [Rated],
        depth: u32,
        lines: usize,
    ) -> Result<(), Stopped> {
        let (game, evaluator, breaks_ties) = (self.game, self.evaluator, self.style.exact_depth);
        let order = |rated: &Rated| {
            let precedence = breaks_ties.then(|| evaluator.precedence(game, root, rated.mv));
            (-rated.value, precedence)
        };
        for place in 0..moves.len() {
            let mv = moves[place].mv;
            let child_depth = depth - u32::from(!game.is_pass(mv));
            // Once the lines are full, a move has to beat the last of them.
            let tried = place.checked_sub(lines).map(|rivals| 1 + rivals as u32);
            let alpha =
                tried.map_or(-INFINITY, |_| moves[lines - 1].value - Value::from(breaks_ties));
            let window = Window { alpha, ..Window::FULL };
            let reduction = tried.map(|tried| self.reduction(child_depth, tried / 2, 0, window));
            let value = self
                .try_root_move(root, mv, child_depth, window, reduction, false)?
                .unwrap_or(alpha);
            if value > alpha {
                let rated = Rated { mv, value, bound: Bound::Exact, depth };
                let rank =
                    moves[..place.min(lines)].partition_point(|it| order(it) <= order(&rated));
                moves[place] = rated;
                moves[rank..=place].rotate_right(1);
            }
        }
        Ok(())
    }

    /// Of the moves that are as good as the first, brings the one with precedence to the front.
    fn break_tie(&mut self, root: &G::Position, moves: &mut [Rated]) -> Result<(), Stopped> {
        let best = moves[0];
        let mut places: Vec<usize> = (0..moves.len()).collect();
        sort_by_key(&mut places, &|&at| {
            self.evaluator.precedence(self.game, root, moves[at].mv).into()
        });
        for place in places.into_iter().take_while(|&place| place > 0) {
            let as_good = Window::above(best.value - 1);
            let mut rival = [moves[place]];
            if self.search_root(root, &mut rival, best.depth, as_good)? >= best.value {
                moves[place] = Rated { mv: rival[0].mv, ..best };
                moves[..=place].rotate_right(1);
                break;
            }
        }
        Ok(())
    }

    /// Searches in a window round `guess`, and widens it on the side where the value falls out.
    fn aspire(
        &mut self,
        root: &G::Position,
        moves: &mut [Rated],
        depth: u32,
        guess: Value,
    ) -> Result<Value, Stopped> {
        let mut margin = Value::from(self.style.parameters.aspiration);
        let mut window = Window { alpha: guess - margin, beta: guess + margin };
        loop {
            let value = self.search_root(root, moves, depth, window)?;
            margin = margin.saturating_mul(2).min(INFINITY);
            let margin = if value::is_estimate(value) { margin } else { INFINITY };
            match window.bound(value) {
                Bound::Exact => return Ok(value),
                Bound::Upper => window.alpha = (value - margin).max(-INFINITY),
                Bound::Lower => window.beta = (value + margin).min(INFINITY),
            }
        }
    }

    /// MTD(f): tests the latest bound with a null window until the two bounds meet.
    fn mtdf(
        &mut self,
        root: &G::Position,
        moves: &mut [Rated],
        depth: u32,
        mut guess: Value,
    ) -> Result<Value, Stopped> {
        let (mut lower, mut upper) = (-INFINITY, INFINITY);
        while lower < upper {
            let alpha = if guess == lower { guess } else { guess - 1 };
            guess = self.search_root(root, moves, depth, Window::above(alpha))?;
            *(if guess > alpha { &mut lower } else { &mut upper }) = guess;
        }
        Ok(lower)
    }

    /// The best value among `moves`, as a search in `window` gives it. A move that beats `alpha` goes to the front.
    #[inline(never)]
    fn search_root(
        &mut self,
        root: &G::Position,
        moves: &mut [Rated],
        depth: u32,
        mut window: Window,
    ) -> Result<Value, Stopped> {
        let mut waiting: VecDeque<(Move, bool)> =
            moves.iter().map(|rated| (rated.mv, true)).collect();
        let (mut best_value, mut tried) = (-INFINITY, 0);
        while let Some((mv, fresh)) = waiting.pop_front() {
            let child_depth = depth - u32::from(!self.game.is_pass(mv));
            let reduction = (tried > 0).then(|| self.reduction(child_depth, tried / 2, 0, window));
            let may_wait = tried > 0 && fresh;
            let Some(value) =
                self.try_root_move(root, mv, child_depth, window, reduction, may_wait)?
            else {
                waiting.push_back((mv, false));
                continue;
            };
            tried += 1;
            best_value = best_value.max(value);
            if value > window.alpha {
                let place = moves.iter().position(|rated| rated.mv == mv).unwrap_or(0);
                moves[place] = Rated { mv, value, bound: window.bound(value), depth };
                moves[..=place].rotate_right(1);
                window.alpha = value;
            }
            if value >= window.beta {
                break;
            }
        }
        Ok(best_value)
    }

    /// As [`Searcher::try_move`]; `None` if the move `may_wait` and another thread is searching it.
    #[inline(never)]
    fn try_root_move(
        &mut self,
        root: &G::Position,
        mv: Move,
        depth: u32,
        window: Window,
        reduction: Option<u32>,
        may_wait: bool,
    ) -> Result<Option<Value>, Stopped> {
        self.after(root, mv, |searcher, child| {
            if may_wait && searcher.is_busy(child, depth) {
                return Ok(None);
            }
            searcher.try_move(child, depth, window, reduction).map(Some)
        })
    }
}
