//! Othello over the Go Text Protocol.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::time::Duration;

use super::{Interpreter, TOO_LONG, UNTIMED_MOVE, require_othello};
use crate::api::Board;
use crate::protocol::gtp::{COMMANDS, Command, Period, Request, Response, RulesQuery, color_name};
use crate::rules::Side;
use crate::search::Limits;
use crate::server::lines::Line;
use crate::server::state::{SearchRequest, Server, VERSION};

const GAME: &str = "Othello";
const SIZE: u32 = 8;

/// The text of a success response or of a failure response.
type Answer = Result<String, String>;

#[derive(Default)]
pub struct Session {
    /// The board before each move that `undo` can take back.
    history: Vec<Board>,
    /// A game of Go ends with two passes, so some controllers keep passing after the game is over.
    passes_after_the_end: u64,
    clocks: Clocks,
}

impl Interpreter for Session {
    fn execute(&mut self, server: &mut Server, line: &Line) -> ControlFlow<()> {
        let Request { id, command } = match Request::parse(&line.text) {
            Some(request) => request,
            None => return ControlFlow::Continue(()),
        };
        let command = if line.too_long {
            Err(TOO_LONG.to_owned())
        } else {
            command.map_err(|why| why.to_string())
        };
        let quits = command == Ok(Command::Quit);
        let body = command.and_then(|command| self.run(server, command));
        server.say(Response { id, body });
        if quits { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Session {
    fn run(&mut self, server: &mut Server, command: Command) -> Answer {
        match command {
            Command::ProtocolVersion => return Ok("2".to_owned()),
            Command::Name => return Ok(server.name().to_owned()),
            Command::Version => return Ok(VERSION.to_owned()),
            Command::Known(name) => {
                return Ok(COMMANDS.contains(&&*name.to_ascii_lowercase()).to_string());
            }
            Command::ListCommands => return Ok(COMMANDS.join("\n")),
            Command::ListGames => return Ok(GAME.to_owned()),
            Command::SetGame(name)
                if Board::new(name).is_ok_and(|game| game.name() == "othello") =>
            {
                if server.board.name() != "othello" {
                    server.choose_game(name).map_err(|error| error.to_string())?;
                }
            }
            Command::SetGame(_) => return Err("unsupported game".to_owned()),
            Command::Quit => {}
            _ if server.board.name() != "othello" => require_othello(server, "GTP")?,
            Command::ShowBoard => return Ok(format!("\n{}", server.board.diagram())),
            Command::FinalScore => return final_score(&server.board),
            Command::Rules(query) => return Ok(rules(&server.board, query)),
            Command::GenMove(side) => {
                let mv = self.choose(server, side)?;
                return self.play(&mut server.board, side, &mv).map(|()| mv);
            }
            Command::RegGenMove(side) => {
                let clocks = self.clocks;
                let mv = self.choose(server, side);
                self.clocks = clocks;
                return mv;
            }
            Command::BoardSize(SIZE) | Command::ClearBoard => {
                server.new_game();
                *self = Self {
                    clocks: Clocks::new(self.clocks.main, self.clocks.overtime),
                    ..Self::default()
                };
            }
            Command::BoardSize(_) => return Err("unacceptable size".to_owned()),
            Command::TimeSettings { main, overtime } => self.clocks = Clocks::new(main, overtime),
            Command::TimeLeft(side, left) => self.clocks.left[side.index()] = Some(left),
            Command::Play(side, mv) => self.play(&mut server.board, side, mv)?,
            Command::Undo if self.passes_after_the_end > 0 => self.passes_after_the_end -= 1,
            Command::Undo => server.board = self.history.pop().ok_or("cannot undo")?,
            Command::Komi(_) => {}
        }
        Ok(String::new())
    }

    fn play(&mut self, board: &mut Board, side: Side, word: &str) -> Result<(), String> {
        if board.outcome().is_some() && word.eq_ignore_ascii_case("pass") {
            self.passes_after_the_end += 1;
            return Ok(());
        }
        // Controllers expect exactly the text "illegal move", so the cause goes to the log instead.
        let illegal = |cause: String| {
            log::info!("{cause}");
            "illegal move".to_owned()
        };
        let mut next = turn_of(board, side).map_err(illegal)?;
        next.make(next.parse_move(word).map_err(|error| illegal(error.to_string()))?);
        self.history.push(std::mem::replace(board, next));
        Ok(())
    }

    /// Searches for a move for `side` without playing it, and deducts the time from that side's
    /// clock.
    fn choose(&mut self, server: &mut Server, side: Side) -> Answer {
        let turn = turn_of(&server.board, side)?;
        if turn.forced_pass().is_some() {
            self.clocks.spend(side, Duration::ZERO);
            return Ok("pass".to_owned());
        }
        let found = server.search_aside(turn, SearchRequest::new(self.clocks.limits(server, side)));
        let Some((choice, elapsed)) = found.map_err(|error| error.to_string())? else {
            return Ok("pass".to_owned());
        };
        // Also deduct the move overhead, because the controller's clock counts communication time
        // and the controller may never send `time_left`.
        self.clocks.spend(side, elapsed + server.settings().move_overhead());
        Ok(server.board.format_move(choice.mv))
    }
}

/// The board with `side` to move, after any forced pass that the controller left out.
fn turn_of(board: &Board, side: Side) -> Result<Board, String> {
    let mut board = board.clone();
    if board.side() != side && board.outcome().is_none() {
        board.make(board.forced_pass().ok_or("it is the other side's turn")?);
    }
    Ok(board)
}

fn final_score(board: &Board) -> Answer {
    board.outcome().ok_or("cannot score")?;
    let grid = board.diagram().grid;
    let [black, white] =
        [Side::First, Side::Second].map(|side| grid.holding(side.symbol()).count());
    let margin = grid.cells().count() - 2 * black.min(white);
    Ok(match black.cmp(&white) {
        Ordering::Greater => format!("B+{margin}"),
        Ordering::Less => format!("W+{margin}"),
        Ordering::Equal => "0".to_owned(),
    })
}

/// GoGui draws row 1 at the bottom, and expects squares in upper case and `pass` in lower case.
fn rules(board: &Board, query: RulesQuery) -> String {
    match query {
        RulesQuery::GameId => GAME.to_owned(),
        RulesQuery::BoardSize => SIZE.to_string(),
        RulesQuery::Board => {
            let rows = board.diagram().grid.to_plain().to_ascii_uppercase();
            rows.rsplit('/').flat_map(|row| ["\n", row]).collect()
        }
        RulesQuery::LegalMoves if board.forced_pass().is_some() => "pass".to_owned(),
        RulesQuery::LegalMoves => {
            let moves: Vec<_> = board.moves().into_iter().map(|mv| board.format_move(mv)).collect();
            moves.join(" ").to_ascii_uppercase()
        }
        RulesQuery::SideToMove => color_name(board.side()).to_owned(),
        RulesQuery::FinalResult => final_score(board).unwrap_or_else(|_| "unfinished".to_owned()),
    }
}

/// Both players' clocks. The engine tracks them itself, because not every controller sends
/// `time_left`.
#[derive(Clone, Copy, Default)]
struct Clocks {
    main: Duration,
    overtime: Period,
    /// Each player's time left, or `None` if there is no limit. A period with 0 stones is main
    /// time.
    left: [Option<Period>; 2],
}

impl Clocks {
    fn new(main: Duration, overtime: Period) -> Self {
        let left = match (main.is_zero(), overtime.time.is_zero(), overtime.stones) {
            // Both patterns mean "no time limit": overtime with 0 stones is the standard form, and
            // some controllers send zero times.
            (_, false, 0) | (true, true, _) => None,
            (true, false, _) => Some(overtime),
            (false, ..) => Some(Period { time: main, stones: 0 }),
        };
        Self { main, overtime, left: [left; 2] }
    }

    fn limits(&self, server: &Server, side: Side) -> Limits {
        let clock = self.left[side.index()].map(|left| match left.stones {
            0 => {
                let overtime_a_move =
                    self.overtime.time.checked_div(self.overtime.stones).unwrap_or_default();
                server.clock(left.time + overtime_a_move, overtime_a_move, None)
            }
            stones => server.clock(left.time, Duration::ZERO, Some(stones)),
        });
        Limits { clock, movetime: clock.is_none().then_some(UNTIMED_MOVE), ..Limits::default() }
    }

    fn spend(&mut self, side: Side, mut elapsed: Duration) {
        let Some(left) = &mut self.left[side.index()] else { return };
        if left.stones == 0 && elapsed >= left.time && self.overtime.stones > 0 {
            elapsed -= left.time;
            *left = self.overtime;
        }
        *left = match left.stones {
            1 => self.overtime,
            stones => {
                Period { time: left.time.saturating_sub(elapsed), stones: stones.saturating_sub(1) }
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_time_runs_into_overtime_which_is_refilled_after_its_stones() {
        let period = |seconds, stones| Period { time: Duration::from_secs(seconds), stones };
        let mut clocks = Clocks::new(Duration::from_secs(10), period(30, 2));
        for (spent, left) in [(6, period(4, 0)), (5, period(29, 1)), (9, period(30, 2))] {
            clocks.spend(Side::Second, Duration::from_secs(spent));
            assert_eq!(clocks.left, [Some(period(10, 0)), Some(left)]);
        }
        assert_eq!(Clocks::new(Duration::from_secs(10), period(1, 0)).left, [None; 2]);
    }
}
