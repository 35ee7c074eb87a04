//! One iteration at the root, by any of the drivers.

use super::negamax::Negamax;
use super::{Driver, Heuristics};
use crate::rules::Game;
use crate::search::alphabeta::progress::RootMove;
use crate::search::alphabeta::value::{self, INFINITY, Value};
use crate::search::alphabeta::window::{Window, aspiration_search};
use crate::search::ordering::sort_by_key;
use crate::search::{Bound, Stopped};

/// The half-width of the first aspiration window, in hundredths of the evaluator's unit.
const ASPIRATION: Value = 500;

impl<G: Game, H: Heuristics<G>> Negamax<'_, '_, G, H> {
    /// Brings the best of `moves` to the front, with its exact value at `depth`.
    pub fn find_best(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove],
        depth: u32,
    ) -> Result<(), Stopped> {
        let (driver, guess) = (self.search.driver, moves[0].value);
        let search = &mut |window| self.search_root(root, moves, depth, window);
        let value = match driver {
            Driver::Mtdf => mtdf(guess, search)?,
            Driver::AlphaBeta if depth > 3 && value::is_estimate(guess) => {
                aspiration_search(guess, ASPIRATION, search)?
            }
            _ => search(Window::FULL)?,
        };
        moves[0] = RootMove { value, bound: Bound::Exact, depth, ..moves[0] };
        if self.search.reduces { Ok(()) } else { self.break_tie(root, moves) }
    }

    /// Searches `moves` in `window`, and returns the best value. A move that beats alpha goes to the front.
    fn search_root(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove],
        depth: u32,
        mut window: Window,
    ) -> Result<Value, Stopped> {
        let (game, mut best_value) = (self.search.game, -INFINITY);
        for place in 0..moves.len() {
            let mv = moves[place].mv;
            let (child, child_depth) = (game.play(root, mv), depth - u32::from(!game.is_pass(mv)));
            let value = match place {
                0 => self.search_child(&child, child_depth, window)?,
                // A root move is reduced as if half as many moves had been tried before it.
                _ => self.search_late_move(&child, child_depth, window, place as u32 / 2)?,
            };
            best_value = best_value.max(value);
            if value > window.alpha {
                moves[place] = RootMove { mv, value, bound: window.bound(value), depth };
                moves[..=place].rotate_right(1);
                window.alpha = value;
            }
            if value >= window.beta {
                break;
            }
        }
        Ok(best_value)
    }

    /// Of the moves that are as good as the first, brings the one with precedence to the front.
    fn break_tie(&mut self, root: &G::Position, moves: &mut [RootMove]) -> Result<(), Stopped> {
        let best = moves[0];
        let mut places: Vec<usize> = (0..moves.len()).collect();
        sort_by_key(&mut places, &|&at| {
            self.search.heuristics.precedence(root, moves[at].mv).into()
        });
        for place in places.into_iter().take_while(|&place| place > 0) {
            let (rival, at_least_as_good) = (moves[place], Window::above(best.value - 1));
            if self.search_root(root, &mut [rival], best.depth, at_least_as_good)? >= best.value {
                moves[place] = RootMove { mv: rival.mv, ..best };
                moves[..=place].rotate_right(1);
                break;
            }
        }
        Ok(())
    }
}

/// MTD(f): each null-window search moves the lower or the upper bound, until the two meet.
fn mtdf(
    mut guess: Value,
    search: &mut dyn FnMut(Window) -> Result<Value, Stopped>,
) -> Result<Value, Stopped> {
    let (mut lower, mut upper) = (-INFINITY, INFINITY);
    while lower < upper {
        let alpha = if guess == lower { guess } else { guess - 1 };
        guess = search(Window::above(alpha))?;
        if guess > alpha {
            lower = guess;
        } else {
            upper = guess;
        }
    }
    Ok(lower)
}
