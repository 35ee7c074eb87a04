use rand::RngExt;

use super::*;
use crate::rules::random::seeded;

/// Values computed with fishtest's statistics code.
const REFERENCE: &str = include_str!("reference.tsv");

fn sprt(elo0: f64, elo1: f64, model: Model) -> Sprt {
    Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, model }
}

fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[test]
fn reference_values_are_matched() {
    for row in REFERENCE.lines().skip(1) {
        let fields: Vec<&str> = row.split('\t').collect();
        let number = |column: usize| fields[column].parse::<f64>().ok();
        let counts: Pentanomial = fields[0].parse().unwrap();
        let model = if fields[3] == "logistic" { Model::Logistic } else { Model::Normalized };
        let test = sprt(number(1).unwrap(), number(2).unwrap(), model);
        assert_near(test.llr(&counts).unwrap(), number(4).unwrap(), 1e-3);

        let Estimate { elo, elo95, nelo, los, .. } = counts.estimate();
        let Some([low, high]) = elo95 else {
            assert_eq!((number(6), nelo, los), (None, None, None), "{row}");
            continue;
        };
        for (column, actual) in (5..).zip([elo.unwrap(), low, high, nelo.unwrap(), los.unwrap()]) {
            assert_near(actual, number(column).unwrap(), 1e-3);
        }
    }
}

#[test]
fn what_cannot_be_estimated_is_left_out() {
    for counts in [[0; 5], [7, 0, 0, 0, 0], [0, 0, 0, 0, 7]] {
        assert_eq!(Pentanomial(counts).estimate(), Estimate::default());
    }
    let all_even = Pentanomial([0, 0, 9, 0, 0]).estimate();
    assert_eq!(all_even, Estimate { elo: Some(0.0), ..Estimate::default() });
    let interval_passes_one = Pentanomial([0, 0, 0, 1, 9]).estimate();
    assert!(interval_passes_one.elo.is_some() && interval_passes_one.elo95.is_none());
}

#[test]
fn impossible_tests_are_refused() {
    let sound = sprt(-10.0, 0.0, Model::Normalized);
    assert_eq!(sound.validate(), Ok(()));
    for test in [
        sprt(-1500.0, -500.0, Model::Normalized),
        sprt(5.0, 5.0, Model::Logistic),
        sprt(f64::NAN, 5.0, Model::Logistic),
        sprt(0.0, f64::INFINITY, Model::Logistic),
        sprt(0.0, f64::INFINITY, Model::Normalized),
        Sprt { alpha: 0.0, ..sound },
        Sprt { beta: f64::NAN, ..sound },
        Sprt { alpha: 0.5, beta: 0.5, ..sound },
    ] {
        assert!(test.validate().is_err(), "{test:?}");
    }
}

/// How many of 2,000 simulated matches end in `wrong` when games are won and lost at these rates.
fn wrong_verdicts(test: Sprt, win: f64, loss: f64, wrong: Verdict) -> usize {
    let mut rng = seeded(2024);
    let mut game = move || match rng.random::<f64>() {
        roll if roll < win => 2,
        roll if roll < win + loss => 0,
        _ => 1,
    };
    let mut play_match = || {
        let mut counts = Pentanomial::default();
        while test.verdict(test.llr(&counts)) == Verdict::Undecided {
            counts.add(game() + game());
        }
        test.verdict(test.llr(&counts))
    };
    (0..2000).filter(|_| play_match() == wrong).count()
}

#[test]
fn simulated_matches_keep_the_promised_error_rates() {
    // Winning 36% of games and losing 24% scores 0.56, with a variance of 0.1464 a game.
    let logistic = 400.0 * (0.56f64 / 0.44).log10();
    let normalized = 347.4356 * 0.06 / 0.1464f64.sqrt();
    for test in [sprt(0.0, logistic, Model::Logistic), sprt(0.0, normalized, Model::Normalized)] {
        let false_passes = wrong_verdicts(test, 0.3, 0.3, Verdict::Pass);
        let false_failures = wrong_verdicts(test, 0.36, 0.24, Verdict::Fail);
        println!("{}: {false_passes} and {false_failures} wrong in 2000", test.model);
        assert!((50..=130).contains(&false_passes) && (50..=130).contains(&false_failures));
    }
}

#[test]
fn ratings_recover_the_differences_that_made_the_scores() {
    // Scores of 3/4, 3/4 and 9/10 are odds of 3, 3 and 9: steps of 400·log10(3) = 190.85 Elo.
    let encounter = |players, counts| Encounter { players, pairs: Pentanomial(counts) };
    let step = [0, 0, 50_000, 0, 50_000];
    let encounters = [([0, 1], step), ([1, 2], step), ([0, 2], [0, 0, 20_000, 0, 80_000])]
        .map(|(a, b)| encounter(a, b));
    for (rating, expected) in ratings(3, &encounters).iter().zip([190.85, 0.0, -190.85]) {
        assert_near(rating.elo, expected, 0.05);
    }
}

#[test]
fn two_players_split_the_margin_of_their_match() {
    // The reference table gives these counts the interval 6.25 to 19.87.
    let pairs = Pentanomial([100, 400, 1000, 500, 130]);
    for rating in ratings(2, &[Encounter { players: [0, 1], pairs }]) {
        assert_near(rating.margin.unwrap(), (19.87 - 6.25) / 4.0, 0.02);
    }
}

#[test]
fn a_clean_sweep_has_a_finite_rating_and_no_margin() {
    let sweep = Encounter { players: [0, 1], pairs: Pentanomial([0, 0, 0, 0, 10]) };
    let winner = ratings(2, &[sweep])[0];
    assert!(winner.elo > 200.0 && winner.elo.is_finite() && winner.margin.is_none());
}
