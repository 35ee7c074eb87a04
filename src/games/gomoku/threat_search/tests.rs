//! Checks the threat search against searches that know only the rules.

use super::ThreatSolver;
use crate::agents::BestParts;
use crate::games::gomoku::tests::{Gomoku, Position, RULES, wins_by_fours};
use crate::games::lines::{Rule, Size};
use crate::platform::cpu::Tier;
use crate::rules::random::{random_move, seeded};
use crate::rules::{Game, Notation, Outcome, Side};
use crate::search::proof::root::SolverHandle;
use crate::search::proof::solver::{SolverContext, win_in};
use crate::search::proof::table::ProofTable;
use crate::search::proof::threats::{ForcedEnd, Threats};
use crate::search::{Budget, Limits, Task};

struct Fixture {
    game: Gomoku,
    solver: ThreatSolver,
    table: ProofTable,
}

impl Fixture {
    fn new(side: u32, rule: Rule) -> Self {
        let game = Gomoku::new(Size { width: side, height: side, line: 5 }, rule, Tier::chosen());
        Self { game, solver: ThreatSolver::default(), table: ProofTable::new(8 << 20).unwrap() }
    }

    /// The positions of some random games in which nobody can make five at once.
    fn positions(&self, games: u64) -> Vec<Position> {
        let game = &self.game;
        let positions = (0..games).flat_map(|seed| {
            let mut rng = seeded(seed);
            let next = move |at: &Position| Some(game.play(at, random_move(game, at, &mut rng)?));
            std::iter::successors(Some(game.start()), next)
        });
        positions.filter(|at| game.outcome(at).is_none() && !wins_by_fours(game, at, 1)).collect()
    }

    /// The win that is found within `nodes`. Its line is replayed by the rules.
    fn win(
        &self,
        position: &Position,
        attacker: Side,
        threats: Threats,
        nodes: u64,
    ) -> Option<ForcedEnd> {
        let (game, task) = (&self.game, Task::new(Limits::nodes(nodes)));
        let found = Budget::new(&task, 0).solo(|worker| {
            let context = SolverContext { table: &self.table, worker, selectivity: 0 };
            self.solver.search(game, context, position, attacker, threats)
        });
        let end = found.ok()??;
        let last = end.line.iter().fold(*position, |at, &mv| {
            assert!(game.is_legal(&at, mv), "{}", game.fen(position));
            game.play(&at, mv)
        });
        assert_eq!(game.outcome(&last), Some(Outcome::Win(attacker)), "{}", game.fen(position));
        assert!(end.line.len() as u32 <= end.plies);
        Some(end)
    }
}

#[test]
fn the_win_by_fours_is_the_shortest_and_none_is_missed() {
    for rule in RULES {
        let (fixture, mut long_wins) = (Fixture::new(9, rule), 0);
        for position in fixture.positions(25) {
            let found = fixture.win(&position, position.side(), Threats::Vcf, u64::MAX);
            let shortest =
                [3, 5, 7].into_iter().find(|&plies| wins_by_fours(&fixture.game, &position, plies));
            let plies = found.map(|end| end.plies).filter(|&plies| plies <= 7);
            assert_eq!(plies, shortest, "{rule:?} {}", fixture.game.fen(&position));
            long_wins += u32::from(plies >= Some(5));
        }
        assert!(long_wins > 10, "{rule:?} {long_wins}");
    }
}

#[test]
fn on_a_small_board_the_exact_solver_confirms_each_win_by_threats() {
    let mut confirmed = 0;
    for rule in [Rule::Freestyle, Rule::Exact] {
        let fixture = Fixture::new(7, rule);
        let Fixture { game, table, .. } = &fixture;
        let (solver, task) = (game.solver(), Task::new(Limits::nodes(100_000)));
        let handle = SolverHandle { game, solver: &solver, table };
        for position in fixture.positions(90).iter().filter(|at| game.remaining(at) <= 34) {
            for attacker in [Side::First, Side::Second] {
                let Some(end) = fixture.win(position, attacker, Threats::Vct, 5000) else {
                    continue;
                };
                let (value, is_mover) =
                    (win_in(end.plies, game.remaining(position)), attacker == position.side());
                let alpha = if is_mover { value - 1 } else { -value };
                if let Ok(exceeds) = handle.exceeds(&mut Budget::new(&task, 0), position, alpha) {
                    assert_eq!(exceeds, is_mover, "{rule:?} {}", game.fen(position));
                    confirmed += u32::from(is_mover && !wins_by_fours(game, position, 9));
                }
            }
        }
    }
    assert!(confirmed > 10, "{confirmed}");
}

/// The search leaves out the replies that cannot matter. Here each of them is played.
#[test]
fn after_the_first_threat_every_legal_reply_still_loses() {
    for rule in RULES {
        let (fixture, mut checked) = (Fixture::new(11, rule), 0);
        let game = &fixture.game;
        for position in fixture.positions(12) {
            let win =
                |at: &Position, threats, nodes| fixture.win(at, position.side(), threats, nodes);
            let Some(end) = win(&position, Threats::Vct, 300) else { continue };
            if win(&position, Threats::Vcf, u64::MAX).is_none() {
                let after = game.play(&position, end.line[0]);
                for reply in game.moves(&after) {
                    let next = game.play(&after, reply);
                    assert!(
                        win(&next, Threats::Vct, 1_000_000).is_some(),
                        "{rule:?} {}",
                        game.fen(&next)
                    );
                }
                checked += 1;
            }
        }
        assert!(checked > 10, "{rule:?} {checked}");
    }
}
