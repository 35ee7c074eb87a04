//! Turns a game's search scores into the labels that the network is fitted to.

use super::data::Ply;
use crate::learn::network::Target;

/// No margin is larger: 64 discs, in hundredths.
const MAX_MARGIN: f32 = 6400.0;

/// e to the `power`, by repeated squaring. The system's own `exp` differs from one machine to another.
pub fn exp(power: f32) -> f32 {
    (0..16).fold(1.0 + f64::from(power.clamp(-30.0, 30.0)) / 65536.0, |base, _| base * base) as f32
}

impl Target {
    /// What an output of the network predicts: a margin, or the mover's expected result from -0.5 to 0.5.
    pub(super) fn prediction(self, output: f32) -> f32 {
        match self {
            Self::Margin => output,
            Self::Odds => 1.0 / (1.0 + exp(-output)) - 0.5,
        }
    }

    /// What a search score predicts, on the same scale. For the opponent it is the negative.
    pub(super) fn prediction_of_score(self, score: i16) -> f32 {
        self.prediction(f32::from(score).clamp(-MAX_MARGIN, MAX_MARGIN) / self.scale())
    }
}

/// The TD(λ) label of each ply, for its mover: a blend of its own score and of the labels that follow.
///
/// That is less noisy than the game's result. The blend stops at a proven score, and at an
/// exploring move, since the game after one says nothing about the position before it.
pub fn labels(plies: &[Ply], target: Target, td_lambda: f32) -> Vec<f32> {
    let mut labels: Vec<f32> =
        plies.iter().map(|ply| target.prediction_of_score(ply.score)).collect();
    for index in (1..plies.len()).rev() {
        let (ply, next) = (plies[index - 1], -labels[index]);
        if ply.played == ply.best && !ply.is_exact {
            labels[index - 1] += td_lambda * (next - labels[index - 1]);
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Move;

    #[test]
    fn a_label_blends_in_the_rest_of_the_game_up_to_an_exploring_move_or_a_proof() {
        let ply = |score, best, is_exact| Ply {
            played: Move::new(0),
            best: Move::new(best),
            score,
            is_exact,
        };
        let plies = [
            ply(0, 0, false),
            ply(1600, 1, false),
            ply(1600, 0, false),
            ply(-3200, 0, true),
            ply(0, 0, false),
        ];
        assert_eq!(labels(&plies, Target::Margin, 0.5), [-0.5, 1.0, 1.5, -2.0, 0.0]);
    }

    #[test]
    fn a_score_of_200_ln_3_is_three_wins_in_four() {
        for (score, expected) in [(220, 0.25), (-220, -0.25), (i16::MAX, 0.5), (i16::MIN, -0.5)] {
            assert!((Target::Odds.prediction_of_score(score) - expected).abs() < 0.001, "{score}");
        }
    }
}
