//! Ends a game before its rules do, under `--resign`, `--draw` or `--max-plies`.

use crate::formats::journal::adjudication::{Adjudication, Agreement};
use crate::formats::journal::record::{GameRecord, GameResult, MAX_GENERIC_PLIES, Score};
use crate::rules::{Outcome, Side};

impl Adjudication {
    /// Whether these settings, applied to a recorded game, give the result that it records.
    pub fn bears_out(&self, record: &GameRecord) -> bool {
        let plies = record.moves.len();
        let opinion = |ply| (record.mover(ply), record.scores.get(ply).copied().flatten());
        let played: Vec<_> = (record.opening_plies..plies).map(opinion).collect();
        self.judge(plies, &played).map(GameResult::from) == Some(record.result)
    }

    /// Adjudicates a game after `plies` plies. `played` has the side and score of each engine move.
    pub fn judge(&self, plies: usize, played: &[(Side, Option<Score>)]) -> Option<Outcome> {
        let resignation = self.resign.and_then(|terms| {
            [Side::First, Side::Second].into_iter().find(|&winner| {
                let judges = [winner.opponent(), winner];
                let judges = if terms.one_sided { &judges[..1] } else { &judges[..] };
                terms.holds(plies, played, judges, |side, score| {
                    let sign = if side == winner { 1 } else { -1 };
                    match score {
                        Score::Cp(value) => value.saturating_mul(sign) >= terms.score.into(),
                        Score::Mate(plies) => (plies > 0) == (side == winner),
                    }
                })
            })
        });
        let is_level = |terms: Agreement| {
            terms.holds(plies, played, &[Side::First, Side::Second], |_, score| {
                matches!(score, Score::Cp(value) if value.unsigned_abs() <= terms.score.into())
            })
        };
        let most_plies = self.max_plies.unwrap_or(usize::MAX).min(MAX_GENERIC_PLIES);
        let is_drawn = self.draw.is_some_and(is_level) || plies >= most_plies;
        resignation.map(Outcome::Win).or(is_drawn.then_some(Outcome::Draw))
    }
}

impl Agreement {
    /// Whether the last scores of the `judges` all satisfy `agrees`. A move without a score does not.
    fn holds(
        self,
        plies: usize,
        played: &[(Side, Option<Score>)],
        judges: &[Side],
        agrees: impl Fn(Side, Score) -> bool,
    ) -> bool {
        plies >= self.after
            && judges.iter().all(|&side| {
                let own = played.iter().rev().filter(|(mover, _)| *mover == side);
                let run = own.take_while(|(_, score)| score.is_some_and(|it| agrees(side, it)));
                run.take(self.moves).count() == self.moves
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outcome after four opening plies and these scores, which `x` and `o` give in turn.
    fn judge(terms: Adjudication, scores: &str) -> Option<Outcome> {
        let score = |word: &str| match word.strip_prefix('M') {
            Some(plies) => plies.parse().ok().map(Score::Mate),
            None => word.parse().ok().map(Score::Cp),
        };
        let played: Vec<_> = (0..).map(Side::after).zip(scores.split(' ').map(score)).collect();
        terms.judge(4 + played.len(), &played)
    }

    #[test]
    fn a_resignation_needs_both_engines_to_name_the_same_winner() {
        let resign = Some(Agreement { score: 300, moves: 2, after: 0, one_sided: false });
        let terms = Adjudication { resign, ..Adjudication::default() };
        assert_eq!(judge(terms, "0 -300 300 M-4 M3"), Some(Outcome::Win(Side::First)));
        assert_eq!(judge(terms, "-900 900 -900 900"), Some(Outcome::Win(Side::Second)));
        for scores in ["300 -300 300", "900 900 900 900", "300 -299 300 -300", "300 ? 300 -300"] {
            assert_eq!(judge(terms, scores), None, "{scores}");
        }
    }

    #[test]
    fn a_draw_needs_level_scores_late_enough_or_the_last_ply() {
        let draw = Some(Agreement { score: 10, moves: 1, after: 7, one_sided: false });
        let terms = Adjudication { draw, max_plies: Some(9), resign: None };
        assert_eq!(judge(terms, "99 10 -10"), Some(Outcome::Draw));
        assert_eq!(judge(terms, "99 99 99 99 99"), Some(Outcome::Draw));
        for scores in ["0 0", "0 11 0", "0 M1 0", "0 0 0 ?"] {
            assert_eq!(judge(terms, scores), None, "{scores}");
        }
    }
}
