use rand::RngExt;

use super::elo::*;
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
        let plain = PlainEstimate::of(counts.0);
        for (column, actual) in [(5, plain.elo), (8, plain.nelo), (9, plain.los)] {
            assert_near(actual, number(column).unwrap(), 1e-3);
        }
        assert_near(2.0 * plain.elo_margin, number(7).unwrap() - number(6).unwrap(), 2e-3);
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

/// An encounter whose pairs score `half_points` in turn, each from an opening of its own.
fn encounter(players: [usize; 2], half_points: impl IntoIterator<Item = u8>) -> Encounter {
    let mut encounter = Encounter::new(players);
    (0..).zip(half_points).for_each(|(opening, points)| encounter.add(opening, points));
    encounter
}

#[test]
fn ratings_recover_the_differences_that_made_the_scores() {
    // Scores of 3/4, 3/4 and 9/10 are odds of 3, 3 and 9: steps of 400·log10(3) = 190.85 Elo.
    let encounters = [([0, 1], &[2, 4][..]), ([1, 2], &[2, 4]), ([0, 2], &[2, 4, 4, 4, 4])]
        .map(|(players, cycle)| encounter(players, cycle.repeat(20_000)));
    for (rating, expected) in ratings(3, &encounters, None).iter().zip([190.85, 0.0, -190.85]) {
        assert_near(rating.elo, expected, 0.05);
    }
}

#[test]
fn a_clean_sweep_has_a_finite_rating_and_no_margin() {
    let winner = ratings(2, &[encounter([0, 1], [4; 10])], None)[0];
    assert!(winner.elo > 200.0 && winner.elo.is_finite() && winner.margin.is_none());
}

/// The share of `intervals` that contain their true value, ignoring any that are `None`.
fn coverage(intervals: &[(Option<[f64; 2]>, f64)]) -> Option<f64> {
    let held = |&(interval, truth): &(Option<[f64; 2]>, f64)| {
        interval.map(|[low, high]| (low..=high).contains(&truth))
    };
    let held: Vec<bool> = intervals.iter().filter_map(held).collect();
    let share = held.iter().filter(|&&held| held).count() as f64 / held.len() as f64;
    (!held.is_empty()).then_some(share)
}

#[test]
fn the_intervals_of_matches_hold_at_their_rate_or_are_withheld() {
    let mut rng = seeded(12);
    for (win, loss) in [(0.5, 0.5), (0.3, 0.3), (0.05, 0.05), (0.5, 0.3), (0.8, 0.1), (0.15, 0.05)]
    {
        let truth = elo_from_score(0.5 + (win - loss) / 2.0);
        for pairs in [3, 5, 10, 19, 20, 30, 50, 100, 300, 1000] {
            let mut game = || match rng.random::<f64>() {
                roll if roll < win => 2,
                roll => u8::from(roll >= win + loss),
            };
            let play_match = |_| {
                let mut counts = Pentanomial::default();
                (0..pairs).for_each(|_| counts.add(game() + game()));
                (counts.supported_estimate().elo95, truth)
            };
            let held = coverage(&(0..2000).map(play_match).collect::<Vec<_>>());
            println!("{win} won, {loss} lost, {pairs} pairs: {held:?}");
            assert_eq!(held.is_some(), pairs >= 20);
            assert!(held.is_none_or(|held| (0.90..=0.99).contains(&held)));
        }
    }
}

/// Models deterministic variants of one engine: each is good or bad at an opening, whoever the
/// opponent is.
#[test]
fn the_intervals_of_tournaments_hold_though_all_pairings_share_their_openings() {
    let mut rng = seeded(13);
    for (engines, games, has_intervals) in [(6, 100, true), (12, 20, true), (30, 4, false)] {
        let strength = |engine: usize| 300.0 * (engine as f64 / (engines - 1) as f64 - 0.5);
        let play_tournament = |_| {
            let pairings = (0..engines).flat_map(|it| (0..it).map(move |host| [host, it]));
            let mut encounters: Vec<Encounter> = pairings.map(Encounter::new).collect();
            for opening in 0..games / 2 {
                let form: Vec<f64> =
                    (0..engines).map(|_| rng.random_range(-400.0..400.0)).collect();
                for encounter in &mut encounters {
                    let [host, guest] = encounter.players.map(|it| strength(it) + form[it]);
                    let mut game = || 2 * u8::from(rng.random_bool(score_from_elo(host - guest)));
                    encounter.add(opening, game() + game());
                }
            }
            ratings(engines, &encounters, None)
        };
        let runs: Vec<_> = (0..200).map(play_tournament).collect();
        let mean = |engine: usize| runs.iter().map(|run| run[engine].elo).sum::<f64>() / 200.0;
        let intervals = runs.iter().flat_map(|run| run.iter().enumerate()).map(|(engine, it)| {
            (it.margin.map(|margin| [it.elo - margin, it.elo + margin]), mean(engine))
        });
        let held = coverage(&intervals.collect::<Vec<_>>());
        println!("{engines} engines, {games} games: {held:?}");
        assert_eq!(held.is_some(), has_intervals);
        assert!(held.is_none_or(|held| (0.90..=0.99).contains(&held)));
    }
}

/// Six engines play a round robin. Two later ones each play a gauntlet, from openings of their own.
#[test]
fn late_entrants_are_rated_against_an_anchor_with_intervals_that_hold() {
    const STRENGTHS: [f64; 8] = [0.0, 60.0, -90.0, 150.0, 30.0, -40.0, 210.0, -120.0];
    let mut rng = seeded(14);
    let mut play_list = |_| {
        let mut encounters = Vec::new();
        for (guests, openings) in [(1..6, 0..20), (6..7, 20..35), (7..8, 35..50)] {
            let pairings = guests.flat_map(|it: usize| (0..it.min(6)).map(move |host| [host, it]));
            let mut event: Vec<Encounter> = pairings.map(Encounter::new).collect();
            for opening in openings {
                for encounter in &mut event {
                    let [host, guest] = encounter.players.map(|it| STRENGTHS[it]);
                    let mut game = || 2 * u8::from(rng.random_bool(score_from_elo(host - guest)));
                    encounter.add(opening, game() + game());
                }
            }
            encounters.extend(event);
        }
        ratings(8, &encounters, Some(0))
    };
    let runs: Vec<_> = (0..400).map(&mut play_list).collect();
    for (engine, strength) in STRENGTHS.into_iter().enumerate().skip(1) {
        let mean = runs.iter().map(|run| run[engine].elo).sum::<f64>() / 400.0;
        let interval = |it: &Rating| it.margin.map(|margin| [it.elo - margin, it.elo + margin]);
        let intervals: Vec<_> = runs.iter().map(|run| (interval(&run[engine]), strength)).collect();
        let held = coverage(&intervals).unwrap();
        println!("{strength} Elo: rated {mean:.1}, held {held}");
        assert_near(mean, strength, 8.0);
        assert!((0.90..=0.99).contains(&held));
    }
}
