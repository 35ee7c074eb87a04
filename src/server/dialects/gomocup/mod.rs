//! Five in a row over the Gomocup protocol, with swap2 and the commands of Yixin-Board.

mod axes;
mod info;
mod stones;
mod swap2;

use std::ops::ControlFlow;
use std::time::Instant;

use axes::Axes;
use info::Info;
use rand::TryRng;
use rand::rngs::SysRng;
use stones::Stones;

use super::{Interpreter, TOO_LONG};
use crate::api::{Board, five_in_a_row_spec};
use crate::protocol::gomocup::{
    Cell, Command, FREESTYLE, LINE_LENGTH, List, Malformed, Owner, Reply,
};
use crate::protocol::native::Score;
use crate::rules::Move;
use crate::rules::grid::Frame;
use crate::rules::random::{Rng, seeded};
use crate::search::{self, Bound, Choice, Limits, Report};
use crate::server::lines::Line;
use crate::server::settings::{HASH_MIB, THREADS};
use crate::server::state::{SearchRequest, Server, VERSION};

const NO_BOARD: &str = "there is no board yet; send START first";

pub struct Session {
    /// `None` until a `START` is accepted.
    stones: Option<Stones>,
    /// The list that is being received, with its stones so far or the first error among them.
    list: Option<(List, Result<Stones, Refusal>)>,
    /// Whether the stones that come now belong to a command that is not carried out.
    skips_stones: bool,
    info: Info,
    /// Whether the manager has asked to see each iteration of a search.
    shows_search: bool,
    has_searched: bool,
    /// Chooses swap2's openings.
    rng: Rng,
}

/// Why a command is not carried out.
enum Refusal {
    Unknown(String),
    Error(String),
}

impl<Cause: ToString> From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self::Error(cause.to_string())
    }
}

impl Interpreter for Session {
    fn execute(&mut self, server: &mut Server, line: &Line) -> ControlFlow<()> {
        let is_yixin = line.text.get(..2).is_some_and(|it| it.eq_ignore_ascii_case("yx"));
        self.info.is_yixin |= is_yixin;
        let command = Command::parse(&line.text);
        let skips_stones = self.skips_stones;
        self.skips_stones = match command {
            Ok(Command::Stone(..)) => skips_stones,
            Ok(Command::QueryDatabase) | Err(Malformed::Unknown(_)) => {
                is_yixin && self.list.is_none()
            }
            _ => false,
        };
        let result = match command {
            _ if line.too_long => Err(TOO_LONG.into()),
            Ok(Command::Stone(..) | Command::Done) if skips_stones => Ok(()),
            Ok(Command::End) => return ControlFlow::Break(()),
            Ok(command) => self.run(server, command),
            Err(error @ Malformed::Info(key, _)) => {
                self.info.set(key, Err(error.to_string()));
                Ok(())
            }
            Err(error @ Malformed::Unknown(_)) => Err(Refusal::Unknown(error.to_string())),
            Err(error) => Err(error.into()),
        };
        // A list gets only one reply, after `DONE`, so keep any error until then.
        match (result, &mut self.list) {
            (Ok(()), _) | (_, Some((_, Err(_)))) => {}
            (Err(refusal), Some((_, stones))) => *stones = Err(refusal),
            (Err(Refusal::Unknown(cause)), None) => server.say(Reply::Unknown(&cause)),
            (Err(Refusal::Error(cause)), None) => server.say(Reply::Error(&cause)),
        }
        ControlFlow::Continue(())
    }
}

impl Session {
    pub fn new(server: &Server) -> Self {
        // A manager gives no seed, and its games must not all open alike.
        let seed = match server.settings().seed {
            0 => SysRng.try_next_u64().unwrap_or_default(),
            seed => seed,
        };
        let (info, rng) = (Info::new(server), seeded(seed));
        Self {
            stones: None,
            list: None,
            skips_stones: false,
            info,
            shows_search: false,
            has_searched: false,
            rng,
        }
    }

    fn run(&mut self, server: &mut Server, command: Command) -> Result<(), Refusal> {
        match command {
            Command::About => server.say(Reply::About {
                name: server.name(),
                version: VERSION,
                author: server.author(),
            }),
            Command::Info(key, value) => self.info.set(key, Ok(value)),
            Command::OtherInfo { .. } | Command::QueryDatabase | Command::Stop | Command::End => {}
            Command::Start { width, height } => {
                // Only Yixin-Board asks to see the search, and it does so first of all.
                let frame = Frame::upright(width, height);
                self.start(server, Axes { frame, is_row_first: self.shows_search })?
            }
            Command::Restart => self.start(server, self.stones()?.axes)?,
            Command::List(list) => {
                self.list = Some((list, self.stones().map(|it| Stones::empty(it.axes))))
            }
            Command::Stone(cell, owner) => self.add_to_list(cell, owner)?,
            Command::Done => {
                let (list, stones) = self.list.take().ok_or("DONE must follow BOARD")?;
                let mut stones = stones?;
                stones.mover = Owner::Own;
                match list {
                    List::Board => self.reply_to(server, stones, 1)?,
                    List::Silent => self.stones = Some(stones),
                    List::Swap2 => self.play_swap2(server, stones)?,
                }
            }
            _ if self.list.is_some() => return Err("only stones may come before DONE".into()),
            Command::Begin => match self.stones()? {
                stones if stones.count() == 0 => {
                    self.reply_to(server, Stones::empty(stones.axes), 1)?
                }
                _ => return Err("BEGIN needs an empty board; send RESTART first".into()),
            },
            Command::Turn(cell) => {
                let mut stones = self.stones()?;
                stones.place(cell, Owner::Opponent)?;
                self.reply_to(server, stones, 1)?;
            }
            Command::Play(cell) => {
                self.stones.as_mut().ok_or(NO_BOARD)?.place(cell, Owner::Own)?;
                server.say(Reply::Move(cell));
            }
            Command::TakeBack(cell) => {
                self.stones.as_mut().ok_or(NO_BOARD)?.take_back(cell)?;
                server.say(Reply::Ok);
            }
            Command::BestMoves(count) => {
                self.reply_to(server, self.stones()?, count.max(1) as usize)?
            }
            Command::ShowForbidden => {
                let stones = self.stones()?;
                self.set_up(server, &stones)?;
                let squares = server.board.diagram().forbidden.into_iter();
                server.say(Reply::Forbidden(
                    &squares.map(|it| stones.axes.cell(it)).collect::<Vec<_>>(),
                ));
            }
            Command::ShowInfo => {
                self.shows_search = true;
                server.say(Reply::Capacity { threads: *THREADS.end(), hash_mib: *HASH_MIB.end() });
            }
            Command::ClearHash => self.forget(server),
        }
        Ok(())
    }

    fn stones(&self) -> Result<Stones, Refusal> {
        Ok(self.stones.clone().ok_or(NO_BOARD)?)
    }

    fn add_to_list(&mut self, cell: Cell, owner: Option<Owner>) -> Result<(), Refusal> {
        let (list, stones) = self.list.as_mut().ok_or("a stone must follow BOARD")?;
        let Ok(stones) = stones else { return Ok(()) };
        let owner = match (list, owner) {
            // Swap2's stones alternate, and the engine is asked to answer as White.
            (List::Swap2, _) => [Owner::Opponent, Owner::Own][stones.count() % 2],
            (_, owner) => {
                owner.ok_or("expected: X,Y,1 for an own stone or X,Y,2 for the opponent's")?
            }
        };
        Ok(stones.place(cell, owner)?)
    }

    fn start(&mut self, server: &mut Server, axes: Axes) -> Result<(), Refusal> {
        let frame = axes.frame;
        (self.stones, self.list) = (None, None);
        if server.game_is_chosen() && server.board.gomocup_rule().is_none() {
            return Err(
                format!("Gomocup carries only five in a row, not {}", server.board.spec()).into()
            );
        }
        if frame.width.min(frame.height) < LINE_LENGTH {
            return Err(format!("a side of the board needs at least {LINE_LENGTH} cells").into());
        }
        // The manager may still change the rule, so a rule that does not suit this board is not
        // reported yet.
        let spec = self.info.rule().and_then(|rule| five_in_a_row_spec(rule, frame));
        server.choose_game(&spec.or_else(|_| five_in_a_row_spec(FREESTYLE, frame))?)?;
        server.configure(self.info.settings(server))?;
        self.stones = Some(Stones::empty(axes));
        self.forget(server);
        self.info.restart_clock();
        server.say(Reply::Ok);
        Ok(())
    }

    /// Empties the hash tables. That also allocates them, so it is skipped before the first search:
    /// managers send `max_memory` only after the first `START`.
    fn forget(&mut self, server: &mut Server) {
        if std::mem::take(&mut self.has_searched) {
            server.new_game();
        }
    }

    /// Gives the server the position of `stones`, and the game and settings that the manager has sent.
    fn set_up(&self, server: &mut Server, stones: &Stones) -> Result<(), Refusal> {
        self.info.check()?;
        server.choose_game(&five_in_a_row_spec(self.info.rule()?, stones.axes.frame)?)?;
        server.configure(self.info.settings(server))?;
        Ok(server.board.set_fen(&stones.fen())?)
    }

    fn search(
        &mut self,
        server: &mut Server,
        stones: &Stones,
        limits: Limits,
        lines: usize,
    ) -> Result<(Choice, Cell), Refusal> {
        self.set_up(server, stones)?;
        let (link, shows_search) = (server.link(), self.shows_search || lines > 1);
        let on_report = |board: &Board, Report { rank, line, .. }: &Report| {
            if shows_search {
                let pv = board.format_moves(&line.moves).join(" ");
                link.say(format_args!("{} multipv {rank} pv {pv}", progress(line)));
            }
            if self.shows_search
                && *rank == 1
                && let Some(cell) = cell_of(board, stones.axes, line.moves[0])
            {
                link.say(Reply::BestSoFar(cell));
            }
        };
        let request = SearchRequest { multi_pv: lines, ..SearchRequest::new(limits) };
        let (choice, elapsed) = server.search(request, on_report)?.ok_or("the game is over")?;
        self.has_searched = true;
        self.info.charge(elapsed + server.settings().move_overhead());
        let cell = cell_of(&server.board, stones.axes, choice.mv).ok_or("no cell is empty")?;
        Ok((choice, cell))
    }

    /// Plays a move in the position of `stones`. On an error, the board is unchanged.
    fn reply_to(
        &mut self,
        server: &mut Server,
        stones: Stones,
        lines: usize,
    ) -> Result<(), Refusal> {
        let (choice, cell) = self.search(server, &stones, self.info.limits(server), lines)?;
        self.play(server, stones, &choice, cell)
    }

    fn play(
        &mut self,
        server: &Server,
        mut stones: Stones,
        choice: &Choice,
        cell: Cell,
    ) -> Result<(), Refusal> {
        stones.place(cell, stones.mover)?;
        self.stones = Some(stones);
        match choice.line.as_ref().map(progress) {
            Some(progress) => server.say(format_args!("{progress}\n{}", Reply::Move(cell))),
            None => server.say(Reply::Move(cell)),
        }
        Ok(())
    }

    /// Opens the game, or takes the colour that stands better. Adding two stones instead would only
    /// hand that choice to the opponent.
    fn play_swap2(&mut self, server: &mut Server, mut stones: Stones) -> Result<(), Refusal> {
        match stones.count() {
            0 => {
                self.set_up(server, &stones)?;
                let (started, limits) = (Instant::now(), self.info.limits(server));
                let moves = swap2::propose(server, &limits, &mut self.rng)?;
                self.info.charge(started.elapsed() + server.settings().move_overhead());
                let cells =
                    moves.into_iter().filter_map(|mv| cell_of(&server.board, stones.axes, mv));
                server.say(Reply::Stones(&cells.collect::<Vec<_>>()));
                (self.stones, self.has_searched) = (Some(stones), true);
            }
            3 | 5 => {
                let (choice, cell) =
                    match self.search(server, &stones, self.info.limits(server), 1)? {
                        // The time ran out before there was a score to choose a colour by.
                        (Choice { line: None, .. }, _) => {
                            self.search(server, &stones, Limits::depth(1), 1)?
                        }
                        found => found,
                    };
                if choice.line.as_ref().is_none_or(|line| line.score.merit() >= 0) {
                    return self.play(server, stones, &choice, cell);
                }
                stones.swap();
                self.stones = Some(stones);
                server.say(Reply::Swap);
            }
            count => return Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {count}").into()),
        }
        Ok(())
    }
}

fn cell_of(board: &Board, axes: Axes, mv: Move) -> Option<Cell> {
    Some(axes.cell(board.target(mv)?))
}

/// The progress message for a line of play. The protocol cannot mark a score as a bound, so such a
/// score is left out.
fn progress(line: &search::Line) -> Reply<'static> {
    let score = match line.score {
        search::Score::Centi(value) => Score::Cp(value),
        search::Score::Mate(plies) => Score::Mate(plies),
    };
    Reply::Progress {
        depth: Some(line.depth),
        score: (line.bound == Bound::Exact).then_some(score),
    }
}
