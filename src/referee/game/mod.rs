//! One game between two players, judged by its rules and by our own clocks.

mod adjudication;
mod clock;
mod expected_lines;
pub mod history;
mod player;
mod position;
mod rules;
mod swap2;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use clock::Clock;
use expected_lines::ExpectedLines;
pub use player::{Answer, Player, Thought, Turn, illegal};
pub use position::{MoveList, Position, Status};
pub use rules::{BuiltIn, LineEnd, Players, Rules, SideFailure};
pub use swap2::Swap2Answer;

use super::console::warn;
use super::error::{Error, Failure};
use super::process::meter::Meter;
use crate::formats::journal::adjudication::Adjudication;
use crate::formats::journal::engine::Proto;
use crate::formats::journal::record::{Fault, GameRecord, Reason, Score};
use crate::formats::journal::settings::Settings;
use crate::rules::{Outcome, Side};

/// If a side's last move took at least this long, its opponent's CPU use is measured during its
/// next move. For faster moves, measuring would take longer than the move.
const WORTH_WATCHING: Duration = Duration::from_millis(2);

/// An engine that makes this many moves in a game without reporting a score is assumed to report
/// none.
const MOVES_WITHOUT_A_SCORE: usize = 3;

/// Plays game `index` from `opening`. Returns `None` if the run is halted during the game.
pub fn play(
    index: u64,
    opening: &MoveList,
    rules: &mut dyn Rules,
    players: Players,
    settings: &Settings,
) -> Result<Option<GameRecord>, Error> {
    let configs = players.each_ref().map(|player| player.config());
    let margins = configs.map(|engine| settings.margin_of(engine));
    let mut game = Game {
        clocks: configs.map(|engine| settings.clock_of(engine)),
        players,
        margins,
        adjudication: settings.adjudication,
        is_swap2: settings.is_swap2(),
        has_swapped: false,
        opening_plies: opening.moves.len(),
        last_times: [Duration::ZERO; 2],
        answers: Vec::new(),
        opinions: Vec::new(),
        expected: ExpectedLines::default(),
        keeps_lines: settings.record_pv,
    };
    let (outcome, reason, offence) = match game.play_out(index, opening, rules) {
        Ok((outcome, reason)) => (outcome, reason, None),
        Err((side, Failure::Fault(reason, detail))) => {
            (Outcome::Win(side.opponent()), reason, Some((side, detail)))
        }
        Err((_, Failure::Halted)) => return Ok(None),
        Err((_, Failure::Fatal(error))) => return Err(error),
    };
    game.name_engines_without_scores(index);
    let usage = game.players.each_mut().map(|it| it.meter()?.reading(offence.is_some()));
    let fault = offence.map(|(side, detail)| Fault {
        detail,
        position: rules.position().describe(),
        evidence: game.players[side.index()].forfeit(),
    });
    game.players.iter_mut().for_each(|player| player.stop_pondering());
    let opening_plies = game.opening_plies;
    let answers = || std::iter::repeat_n(None, opening_plies).chain(game.answers.iter().map(Some));
    let [first, second] = game.players.each_ref().map(|it| it.config().name.clone());
    Ok(Some(GameRecord {
        index,
        first,
        second,
        fen: opening.fen.clone(),
        opening_plies,
        swapped: game.is_swap2.then_some(game.has_swapped),
        result: outcome.into(),
        reason,
        times_ms: answers()
            .map(|answer| Some(answer?.elapsed.as_micros() as f64 / 1000.0))
            .collect(),
        scores: answers().map(|answer| answer?.score).collect(),
        depths: answers().map(|answer| answer?.depth).collect(),
        nodes: answers().map(|answer| answer?.nodes).collect(),
        seldepths: answers().map(|answer| answer?.seldepth).collect(),
        pvs: match game.keeps_lines {
            true => std::iter::repeat_n(None, opening_plies).chain(game.expected.kept).collect(),
            false => Vec::new(),
        },
        bad_pvs: game.expected.bad,
        pass_words: game.players.each_ref().map(|player| player.pass_word()),
        movers: matches!(rules.position(), Position::Opaque(_))
            .then(|| game.opinions.iter().map(|(side, _)| side.symbol()).collect()),
        checked: rules.checked(),
        usage,
        moves: rules.take_moves(),
        fault,
        builds: None,
        machine: None,
    }))
}

struct Game<'a> {
    players: Players<'a>,
    clocks: [Option<Clock>; 2],
    margins: [Duration; 2],
    adjudication: Adjudication,
    is_swap2: bool,
    /// Whether the players have changed places in the swap2 opening.
    has_swapped: bool,
    opening_plies: usize,
    /// How long each side took over its last move.
    last_times: [Duration; 2],
    /// The answer for each move after the opening.
    answers: Vec<Answer>,
    /// The mover and its score for each move after the opening.
    opinions: Vec<(Side, Option<Score>)>,
    expected: ExpectedLines,
    keeps_lines: bool,
}

impl Game<'_> {
    fn play_out(
        &mut self,
        index: u64,
        opening: &MoveList,
        rules: &mut dyn Rules,
    ) -> Result<(Outcome, Reason), SideFailure> {
        rules.set_up(opening).map_err(|it| (Side::First, it))?;
        for side in [Side::First, Side::Second] {
            let player = &mut self.players[side.index()];
            player.start_game(index, rules.position()).map_err(|it| (side, it))?;
            player.meter().into_iter().for_each(Meter::start);
        }
        if self.is_swap2 {
            self.play_swap2(rules)?;
        }
        let mut claims_the_end = false;
        loop {
            let side = match rules.status(&mut self.players)? {
                Status::Over(_) if self.answers.is_empty() => {
                    let cause = format!("the game is already over at the opening {opening}");
                    return Err((Side::First, Error::Input(cause).into()));
                }
                Status::Over(outcome) => {
                    if claims_the_end {
                        self.score_last_move(outcome);
                    }
                    return Ok((outcome, Reason::Rules));
                }
                Status::ToMove(side) => side,
            };
            let plies = self.opening_plies + self.answers.len();
            if let Some(outcome) = self.adjudication.judge(plies, &self.opinions) {
                return Ok((outcome, Reason::Adjudication));
            }
            let mut answer = self.ask(side, rules.position()).map_err(|it| (side, it))?;
            // Some engines report `mate 0` when they win, and others when they lose. The score is
            // ambiguous, so it must not count towards a resignation.
            claims_the_end = answer.score.take_if(|score| *score == Score::Mate(0)).is_some();
            if answer.is_resignation() {
                return Ok((Outcome::Win(side.opponent()), Reason::Resign));
            }
            self.make_move(side, &mut answer, rules).map_err(|it| (side, it))?;
            if let Some(clock) = &mut self.clocks[side.index()] {
                // Charge exactly what the journal records, so that `replay` finds the same clocks.
                clock.charge(Duration::from_micros(answer.elapsed.as_micros() as u64));
            }
            self.last_times[side.index()] = answer.elapsed;
            self.opinions.push((side, answer.score));
            let reply = answer.reply.take();
            self.answers.push(answer);
            self.ponder(side, reply, rules).map_err(|it| (side, it))?;
        }
    }

    /// Checks the line that the mover expects, and plays its move.
    fn make_move(
        &mut self,
        side: Side,
        answer: &mut Answer,
        rules: &mut dyn Rules,
    ) -> Result<(), Failure> {
        let proto = self.players[side.index()].config().proto;
        let is_known = matches!(rules.position(), Position::Known(_));
        let line = self.expected.take(proto == Proto::Uci && is_known);
        if proto.is_like_uci()
            && !line.is_empty()
            && let LineEnd::Illegal(place) = rules.follow(&line)?
        {
            self.expected.count_bad(side, rules.position().plies(), &line[..=place]);
        }
        // GTP ignores the case of a move.
        if proto == Proto::Gtp
            && let Some(word) = rules.respell(&answer.word)?
        {
            answer.word = word;
        }
        rules.play(&answer.word)?;
        if self.keeps_lines {
            self.expected.keep(line, &answer.word);
        }
        Ok(())
    }

    /// Lets `side` ponder on the `reply` that it expects, if that is legal and the game goes on.
    fn ponder(
        &mut self,
        side: Side,
        reply: Option<String>,
        rules: &mut dyn Rules,
    ) -> Result<(), Failure> {
        let player = &mut self.players[side.index()];
        let (true, Some(reply)) = (player.config().ponder, reply) else { return Ok(()) };
        if rules.follow(std::slice::from_ref(&reply))? != LineEnd::Open {
            return Ok(());
        }
        let (limits, margin) = (player.config().limits, self.margins[side.index()]);
        player.ponder(&Turn::of(rules.position(), side, limits, self.clocks, margin), &reply);
        Ok(())
    }

    /// Records the last move as a win in one ply, if it has won the game.
    fn score_last_move(&mut self, outcome: Outcome) {
        if let (Some(answer), Some(&(side, _))) = (self.answers.last_mut(), self.opinions.last())
            && outcome == Outcome::Win(side)
        {
            answer.score = Some(Score::Mate(1));
        }
    }

    /// Warns, once for each engine, if it gives no scores while `--resign` or `--draw` needs them.
    fn name_engines_without_scores(&self, index: u64) {
        static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        if self.adjudication.resign.is_none() && self.adjudication.draw.is_none() {
            return;
        }
        for side in [Side::First, Side::Second] {
            let mut own = self.opinions.iter().filter(|(mover, _)| *mover == side);
            let name = &self.players[side.index()].config().name;
            if own.clone().count() >= MOVES_WITHOUT_A_SCORE
                && own.all(|(_, score)| score.is_none())
                && NAMED.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone())
            {
                warn(format_args!(
                    "engine {name} gave no score in game {index}; \
                     --resign and --draw need scores from both engines"
                ));
            }
        }
    }

    fn ask(&mut self, side: Side, position: Position) -> Result<Answer, Failure> {
        let [first, second] = &mut self.players;
        let (mover, opponent) = side.arrange(first, second);
        let is_watched = self.last_times[side.index()] >= WORTH_WATCHING;
        let watch = if is_watched { opponent.meter().map(Meter::watch) } else { None };
        let (limits, margin) = (mover.config().limits, self.margins[side.index()]);
        let on_thought = &|thought: Thought| self.expected.hear(thought);
        let turn = Turn { on_thought, ..Turn::of(position, side, limits, self.clocks, margin) };
        let answer = mover.choose(&turn)?;
        drop(watch);
        mover.meter().into_iter().for_each(Meter::count_move);
        Ok(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Board;
    use crate::formats::journal::engine::{EngineConfig, Limits, TimeControl};
    use crate::formats::journal::record::{Evidence, GameResult};
    use crate::formats::journal::settings::Event;

    /// Plays the first legal move, claims to have taken 30 ms, and notes what it was told.
    #[derive(Default)]
    struct Scripted {
        config: EngineConfig,
        allowances: Vec<u128>,
        clocks_shown: Vec<[u128; 2]>,
    }

    impl Player for Scripted {
        fn config(&self) -> &EngineConfig {
            &self.config
        }

        fn status(&mut self, _: &MoveList) -> Result<Status, Failure> {
            unreachable!("our own rules ask nobody")
        }

        fn meter(&mut self) -> Option<&mut Meter> {
            None
        }

        fn start_game(&mut self, _: u64, _: Position) -> Result<(), Failure> {
            Ok(())
        }

        fn choose(&mut self, turn: &Turn<Position>) -> Result<Answer, Failure> {
            self.allowances.extend(turn.allowance.map(|time| time.as_millis()));
            self.clocks_shown.extend(turn.clocks.map(|both| both.map(|it| it.left().as_millis())));
            let Position::Known(history) = turn.history else { unreachable!() };
            let board = history.board();
            let word = board.format_move(board.moves()[0]);
            Ok(Answer { word, elapsed: Duration::from_millis(30), ..Answer::default() })
        }

        fn forfeit(&mut self) -> Evidence {
            Evidence::default()
        }
    }

    #[test]
    fn clocks_gain_increments_and_the_margin_is_not_renewed() {
        let on_clock = |base_ms, movetime_ms| {
            let tc = Some(TimeControl { base_ms, increment_ms: 10, ..TimeControl::default() });
            let limits = Limits { tc, movetime_ms, ..Limits::default() };
            Scripted {
                config: EngineConfig { limits, ..EngineConfig::default() },
                ..Scripted::default()
            }
        };
        let (mut first, mut second) = (on_clock(30, None), on_clock(500, Some(470)));
        let mut rules = BuiltIn::new(&Board::new("tictactoe").unwrap());
        let settings = Settings { margin_ms: 100, ..Settings::new(Event::Match, 0) };
        let record =
            play(0, &MoveList::default(), &mut rules, [&mut first, &mut second], &settings);
        let record = record.unwrap().unwrap();

        assert_eq!((record.result, record.moves.len()), (GameResult::P1Win, 7));
        assert_eq!(first.allowances, [130, 110, 90, 70]);
        assert_eq!(first.clocks_shown, [[30, 500], [10, 480], [1, 460], [1, 440]]);
        assert_eq!(second.allowances, [570, 570, 560]);
    }
}
