//! One game between two players, judged by our own rules and clocks.

pub mod history;

use std::time::Duration;

use history::History;

use super::error::{Error, Failure};
use crate::api::Board;
use crate::formats::journal::engine::{Limits, TimeControl};
use crate::formats::journal::record::{Evidence, Fault, GameRecord, Reason, Score};
use crate::rules::{Move, Outcome, Side};

/// Whoever chooses the moves for one side.
pub trait Player {
    fn name(&self) -> &str;

    fn limits(&self) -> Limits;

    /// Gets ready for game `index`, which goes on from `opening`.
    fn start_game(&mut self, index: u64, opening: &History) -> Result<(), Failure>;

    /// Chooses a move, or fails with a timeout once `turn.allowance` has passed.
    fn choose(&mut self, turn: &Turn) -> Result<Answer, Failure>;

    /// Learns that it has forfeited, and hands over what shows why.
    fn forfeit(&mut self) -> Evidence;
}

/// What a player is told when it is to move.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub history: &'a History,
    /// Both sides' clocks, if the mover has one. An opponent without one is shown the same.
    pub clocks: Option<[Clock; 2]>,
    /// The longest that the move may take, margin included.
    pub allowance: Option<Duration>,
    /// Hears what the player thinks as it searches.
    pub on_thought: &'a dyn Fn(Thought),
}

/// A player's opinion so far.
#[derive(Clone, Copy, Debug)]
pub struct Thought<'a> {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    /// The moves that it expects, as it wrote them; may be empty.
    pub line: &'a str,
}

impl<'a> Turn<'a> {
    /// The turn of a mover with these `limits`, which nobody is watching.
    pub fn new(
        history: &'a History,
        limits: Limits,
        clocks: [Option<Clock>; 2],
        margin: Duration,
    ) -> Self {
        let own_clock = clocks[history.board().side().index()];
        let by_move = limits.movetime().map(|movetime| movetime + margin);
        Self {
            history,
            clocks: own_clock.map(|own| clocks.map(|clock| clock.unwrap_or(own))),
            allowance: by_move.into_iter().chain(own_clock.map(|own| own.until_forfeit)).min(),
            on_thought: &|_| (),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// A move, still to be judged, or `resign`.
    pub word: String,
    pub elapsed: Duration,
    pub score: Option<Score>,
    pub depth: Option<u32>,
}

impl Answer {
    /// The move, if it is legal on `board`; `None` if the player resigns.
    pub fn judge(&self, board: &Board) -> Result<Option<Move>, Failure> {
        if self.word.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        let fault =
            |cause| Failure::Fault(Reason::IllegalMove, format!("broke the rules: {cause}"));
        board.parse_move(&self.word).map(Some).map_err(fault)
    }
}

/// A side's clock. Time taken from the margin is owed, so the margin is not given anew each move.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    until_forfeit: Duration,
    margin: Duration,
    pub increment: Duration,
}

impl Clock {
    pub fn new(tc: TimeControl, margin: Duration) -> Self {
        let [base, increment] = [tc.base_ms, tc.increment_ms].map(Duration::from_millis);
        Self { until_forfeit: base + margin, margin, increment }
    }

    /// The time to tell the player, which UGI wants above zero.
    pub fn left(&self) -> Duration {
        self.until_forfeit.saturating_sub(self.margin).max(Duration::from_millis(1))
    }

    pub fn charge(&mut self, elapsed: Duration) {
        self.until_forfeit = self.until_forfeit.saturating_sub(elapsed) + self.increment;
    }
}

/// Plays game `index` from `opening`. A game that is halted has no record.
pub fn play(
    index: u64,
    opening: &History,
    players: [&mut dyn Player; 2],
    margin: Duration,
) -> Result<Option<GameRecord>, Error> {
    let opening_plies = opening.plies().len();
    let mut game = Game {
        clocks: players.each_ref().map(|it| it.limits().tc.map(|tc| Clock::new(tc, margin))),
        players,
        margin,
        history: opening.clone(),
        answers: Vec::new(),
    };
    let (outcome, reason, fault) = match game.play_out(index) {
        Ok((outcome, reason)) => (outcome, reason, None),
        Err((side, Failure::Fault(reason, detail))) => {
            let evidence = game.players[side.index()].forfeit();
            let fault = Fault { detail, position: game.history.board().fen(), evidence };
            (Outcome::Win(side.opponent()), reason, Some(fault))
        }
        Err((_, Failure::Halted)) => return Ok(None),
        Err((_, Failure::Fatal(error))) => return Err(error),
    };
    let answers = || std::iter::repeat_n(None, opening_plies).chain(game.answers.iter().map(Some));
    Ok(Some(GameRecord {
        index,
        first: game.players[0].name().to_owned(),
        second: game.players[1].name().to_owned(),
        fen: opening.fen().map(str::to_owned),
        opening_plies,
        result: outcome.into(),
        reason,
        times_ms: answers()
            .map(|answer| Some(answer?.elapsed.as_micros() as f64 / 1000.0))
            .collect(),
        scores: answers().map(|answer| answer?.score).collect(),
        depths: answers().map(|answer| answer?.depth).collect(),
        moves: game.history.into_moves(),
        fault,
        builds: None,
    }))
}

struct Game<'a> {
    players: [&'a mut dyn Player; 2],
    clocks: [Option<Clock>; 2],
    margin: Duration,
    history: History,
    /// One for each move after the opening.
    answers: Vec<Answer>,
}

impl Game<'_> {
    fn play_out(&mut self, index: u64) -> Result<(Outcome, Reason), (Side, Failure)> {
        for side in [Side::First, Side::Second] {
            self.players[side.index()].start_game(index, &self.history).map_err(|it| (side, it))?;
        }
        loop {
            if let Some(outcome) = self.history.board().outcome() {
                return Ok((outcome, Reason::Rules));
            }
            let side = self.history.board().side();
            let answer = self.ask(side).map_err(|failure| (side, failure))?;
            let Some(mv) = answer.judge(self.history.board()).map_err(|it| (side, it))? else {
                return Ok((Outcome::Win(side.opponent()), Reason::Resign));
            };
            self.history.play(mv);
            if let Some(clock) = &mut self.clocks[side.index()] {
                clock.charge(answer.elapsed);
            }
            self.answers.push(answer);
        }
    }

    fn ask(&mut self, side: Side) -> Result<Answer, Failure> {
        let player = &mut self.players[side.index()];
        player.choose(&Turn::new(&self.history, player.limits(), self.clocks, self.margin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::journal::record::GameResult;

    /// Plays the first legal move, claims to have taken 30 ms, and notes what it was told.
    #[derive(Default)]
    struct Scripted {
        limits: Limits,
        allowances: Vec<u128>,
        clocks_shown: Vec<[u128; 2]>,
    }

    impl Player for Scripted {
        fn name(&self) -> &str {
            "scripted"
        }

        fn limits(&self) -> Limits {
            self.limits
        }

        fn start_game(&mut self, _: u64, _: &History) -> Result<(), Failure> {
            Ok(())
        }

        fn choose(&mut self, turn: &Turn) -> Result<Answer, Failure> {
            self.allowances.extend(turn.allowance.map(|time| time.as_millis()));
            self.clocks_shown.extend(turn.clocks.map(|both| both.map(|it| it.left().as_millis())));
            let board = turn.history.board();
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
            let tc = Some(TimeControl { base_ms, increment_ms: 10 });
            Scripted {
                limits: Limits { tc, movetime_ms, ..Limits::default() },
                ..Scripted::default()
            }
        };
        let (mut first, mut second) = (on_clock(30, None), on_clock(500, Some(470)));
        let opening = History::new(Board::new("tictactoe").unwrap(), None);
        let margin = Duration::from_millis(100);
        let record = play(0, &opening, [&mut first, &mut second], margin).unwrap().unwrap();

        assert_eq!((record.result, record.moves.len()), (GameResult::P1Win, 7));
        assert_eq!(first.allowances, [130, 110, 90, 70]);
        assert_eq!(first.clocks_shown, [[30, 500], [10, 480], [1, 460], [1, 440]]);
        assert_eq!(second.allowances, [570, 570, 560]);
    }
}
