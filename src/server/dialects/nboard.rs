//! Othello over the NBoard protocol.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Interpreter, TOO_LONG, require_othello};
use crate::api::Board;
use crate::api::appraisal::Value;
use crate::formats::ggf;
use crate::protocol::nboard::{self, Command, Depth, Reply};
use crate::rules::Move;
use crate::search::{self, Bound, Limits, Report, Score};
use crate::server::lines::Line;
use crate::server::state::{SearchRequest, Server};

const DEFAULT_DEPTH: u32 = 12;
/// The GUI lets a game continue after a player's time has run out, so assume at least this much
/// time is left.
const LEAST_CLOCK: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Session {
    depth: Option<u32>,
    clocks: [Option<ggf::Clock>; 2],
    /// The positions before each move of the game.
    earlier: Vec<Board>,
    /// Why the last `set game` was rejected, if it was.
    bad_game: Option<String>,
}

impl Interpreter for Session {
    fn execute(&mut self, server: &mut Server, line: &Line) -> ControlFlow<()> {
        let result = match Command::parse(&line.text) {
            Some(Command::SetGame(_)) if line.too_long => self.reject_game(TOO_LONG.to_owned()),
            _ if line.too_long => Err(TOO_LONG.to_owned()),
            Some(Command::Quit) => return ControlFlow::Break(()),
            Some(command) => self.run(server, command),
            None => Ok(()),
        };
        if let Err(cause) = result {
            server.say(Reply::Status(&format!("error: {cause}")));
        }
        ControlFlow::Continue(())
    }
}

impl Session {
    fn run(&mut self, server: &mut Server, command: Command) -> Result<(), String> {
        if let Command::SetGame(_)
        | Command::Move(_)
        | Command::Hint(_)
        | Command::Go
        | Command::Analyze = command
        {
            require_othello(server, "NBoard")?;
        }
        match command {
            Command::Hello => server.say(Reply::MyName(server.name())),
            Command::SetDepth(depth) => self.depth = Some(depth),
            Command::SetGame(text) => match ggf::read(&server.board, text) {
                Ok(game) => {
                    self.earlier = game.record.steps().map(|(board, _)| board).collect();
                    (server.board, self.clocks, self.bad_game) =
                        (game.record.board, game.clocks, None)
                }
                Err(cause) => self.reject_game(cause.to_string())?,
            },
            Command::Move(text) => {
                let (word, time) = ggf::timed_move(text);
                let mv = server.board.parse_move(word).map_err(|error| error.to_string())?;
                self.clocks[server.board.side().index()]
                    .iter_mut()
                    .for_each(|clock| clock.spend(time));
                self.earlier.push(server.board.clone());
                server.board.make(mv);
            }
            Command::Hint(count) => {
                let multi_pv = count.clamp(1, server.board.moves().len().max(1));
                self.search(
                    server,
                    SearchRequest { multi_pv, ..SearchRequest::new(self.depth_limit()) },
                )?;
                server.say(Reply::Status(""));
            }
            Command::Go => self.go(server)?,
            Command::Ping(number) => server.say(Reply::Pong(number)),
            Command::Learn => server.say(Reply::Learned),
            Command::Analyze => self.analyze(server)?,
            Command::SetContempt(_) | Command::Quit => {}
        }
        Ok(())
    }

    fn reject_game(&mut self, cause: String) -> Result<(), String> {
        self.bad_game = Some(cause.clone());
        Err(cause)
    }

    fn depth_limit(&self) -> Limits {
        Limits { depth: Some(self.depth.unwrap_or(DEFAULT_DEPTH).max(1)), ..Limits::default() }
    }

    fn go(&self, server: &mut Server) -> Result<(), String> {
        let clock = self.clocks[server.board.side().index()];
        let clock =
            clock.map(|clock| server.clock(clock.left.max(LEAST_CLOCK), clock.increment, None));
        match self.search(server, SearchRequest::new(Limits { clock, ..self.depth_limit() }))? {
            Some((choice, time)) => {
                let eval = choice.line.map(|line| discs(line.score));
                server.say(Reply::Move { mv: &move_name(&server.board, choice.mv), eval, time });
            }
            None => server.say(Reply::Move { mv: "PA", eval: None, time: Duration::ZERO }),
        }
        Ok(())
    }

    /// Evaluates each position of the game, from the last to the first.
    fn analyze(&self, server: &mut Server) -> Result<(), String> {
        self.bad_game.clone().map_or(Ok(()), Err)?;
        let boards: Vec<_> = self.earlier.iter().chain([&server.board]).cloned().collect();
        for (moves_made, board) in boards.into_iter().enumerate().rev() {
            let ending = board.outcome().map(|outcome| Value::of_finished(&board, outcome));
            let found = server.search_aside(board, SearchRequest::new(self.depth_limit()));
            let eval = match found.map_err(|error| error.to_string())? {
                Some(_) if server.was_stopped() => break,
                Some((choice, _)) => choice.line.map_or(0.0, |line| discs(line.score)),
                None => ending.map_or(0.0, |value| discs(value.score)),
            };
            server.say(Reply::Analysis { moves_made, eval });
        }
        server.say(Reply::Status(""));
        Ok(())
    }

    /// Searches, and sends the GUI the lines found and the nodes and time used.
    fn search(
        &self,
        server: &mut Server,
        request: SearchRequest,
    ) -> Result<Option<(search::Choice, Duration)>, String> {
        self.bad_game.clone().map_or(Ok(()), Err)?;
        let link = server.link();
        let show = |board: &Board, line: &search::Line| {
            let pv: String = line.moves.iter().map(|&mv| move_name(board, mv)).collect();
            if let Some(depth) = depth(line) {
                link.say(Reply::Search { pv: &pv, eval: discs(line.score), depth });
            }
        };
        let found = server.search(request, |board, Report { line, .. }| show(board, line));
        let found = found.map_err(|error| error.to_string())?;
        if let Some((choice, time)) = &found {
            match &choice.line {
                Some(line) => show(&server.board, line),
                // A hint must name a move, even if the agent gave no score for it.
                None => link.say(Reply::Search {
                    pv: &move_name(&server.board, choice.mv),
                    eval: 0.0,
                    depth: Depth::Plies(0),
                }),
            }
            link.say(Reply::NodeStats { nodes: choice.nodes, time: *time });
        }
        Ok(found)
    }
}

fn move_name(board: &Board, mv: Move) -> String {
    nboard::move_name(&board.format_move(mv))
}

fn discs(score: Score) -> f64 {
    match score {
        Score::Centi(hundredths) => hundredths as f64 / 100.0,
        Score::Mate(plies) => 64.0_f64.copysign(plies.into()),
    }
}

/// The depth to report for `line`. Returns `None` if the score is a bound that does not prove who
/// wins, because NBoard cannot express that.
fn depth(line: &search::Line) -> Option<Depth> {
    let is_proven = line.certainty == search::Line::PROVEN;
    match (line.bound, line.score) {
        // A mate score says who wins, but not by how many discs.
        (_, Score::Mate(_)) if is_proven => Some(Depth::Result),
        (Bound::Exact, _) if is_proven => Some(Depth::Exact),
        (Bound::Exact, _) => {
            Some(line.certainty.map_or(Depth::Plies(line.depth), Depth::Selective))
        }
        (Bound::Lower, Score::Centi(1..)) | (Bound::Upper, Score::Centi(..0)) if is_proven => {
            Some(Depth::Result)
        }
        (Bound::Lower | Bound::Upper, _) => None,
    }
}
