//! Five in a row over the Gomocup protocol.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::time::Duration;

use super::{Interpreter, TOO_LONG, UNTIMED_MOVE};
use crate::api::five_in_a_row_spec;
use crate::protocol::gomocup::{
    Cell, Command, EXACTLY_FIVE, FREESTYLE, Key, LINE_LENGTH, Malformed, OTHER_RULES, Owner, RENJU,
    Reply, UNLIMITED,
};
use crate::protocol::native::Score;
use crate::rules::Side;
use crate::rules::grid::{EMPTY, Frame, Grid};
use crate::search::{self, Bound, Limits};
use crate::server::lines::Line;
use crate::server::settings::{Settings, THREADS};
use crate::server::state::{SearchRequest, Server, VERSION};

/// The memory that the process needs apart from its hash tables.
const RESERVED_MIB: u64 = 12;

type Stones = HashMap<Cell, Owner>;

pub struct Session {
    /// `None` until a `START` is accepted.
    frame: Option<Frame>,
    stones: Stones,
    /// The stones received since `BOARD`, or the first error among them.
    list: Option<Result<Stones, Refusal>>,
    /// The last value of each `INFO` key. `INFO` gets no reply, so a bad value is reported when the
    /// next move is requested.
    info: BTreeMap<Key, Result<u64, String>>,
    /// The value of `--hash`. `max_memory` can shrink the hash tables below this size, but not
    /// enlarge them.
    most_hash_mib: usize,
    has_searched: bool,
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
        let result = match Command::parse(&line.text) {
            _ if line.too_long => Err(TOO_LONG.into()),
            Ok(Command::End) => return ControlFlow::Break(()),
            Ok(command) => self.run(server, command),
            Err(error @ Malformed::Info(key, _)) => {
                self.info.insert(key, Err(error.to_string()));
                Ok(())
            }
            Err(error @ Malformed::Unknown(_)) => Err(Refusal::Unknown(error.to_string())),
            Err(error) => Err(error.into()),
        };
        // A `BOARD` list gets only one reply, after `DONE`, so keep any error until then.
        match (result, &mut self.list) {
            (Ok(()), _) | (_, Some(Err(_))) => {}
            (Err(refusal), Some(list)) => *list = Err(refusal),
            (Err(Refusal::Unknown(cause)), None) => server.say(Reply::Unknown(&cause)),
            (Err(Refusal::Error(cause)), None) => server.say(Reply::Error(&cause)),
        }
        ControlFlow::Continue(())
    }
}

impl Session {
    pub fn new(server: &Server) -> Self {
        Self {
            frame: None,
            stones: Stones::new(),
            list: None,
            info: BTreeMap::from([(
                Key::Rule,
                Ok(server.board.gomocup_rule().unwrap_or(FREESTYLE)),
            )]),
            most_hash_mib: server.settings().hash_mib,
            has_searched: false,
        }
    }

    fn run(&mut self, server: &mut Server, command: Command) -> Result<(), Refusal> {
        match command {
            Command::About => server.say(Reply::About {
                name: server.name(),
                version: VERSION,
                author: server.author(),
            }),
            Command::Info(key, value) => drop(self.info.insert(key, checked(key, value))),
            Command::OtherInfo { .. } | Command::Stop | Command::End => {}
            Command::Start { width, height } => {
                self.start(server, Frame::upright(width, height))?
            }
            Command::Restart => self.start(server, self.frame()?)?,
            Command::Board => self.list = Some(Ok(Stones::new())),
            Command::Swap2Board => {
                self.list = Some(Err(Refusal::Unknown("the swap2 opening is not played".into())));
            }
            Command::Stone(cell, owner) => {
                let frame = self.frame()?;
                if let Ok(stones) = self.list.as_mut().ok_or("a stone must follow BOARD")? {
                    place(stones, frame, cell, owner)?;
                }
            }
            Command::Done => {
                let stones = self.list.take().ok_or("DONE must follow BOARD")??;
                self.reply_to(server, stones)?;
            }
            _ if self.list.is_some() => return Err("only stones may come before DONE".into()),
            Command::Begin if self.stones.is_empty() => self.reply_to(server, Stones::new())?,
            Command::Begin => return Err("BEGIN needs an empty board; send RESTART first".into()),
            Command::Turn(cell) => {
                let mut stones = self.stones.clone();
                place(&mut stones, self.frame()?, cell, Owner::Opponent)?;
                self.reply_to(server, stones)?;
            }
            Command::Play(cell) => {
                let frame = self.frame()?;
                place(&mut self.stones, frame, cell, Owner::Own)?;
                server.say(Reply::Move(cell));
            }
            Command::TakeBack(cell) => {
                self.stones.remove(&cell).ok_or_else(|| format!("{cell} holds no stone"))?;
                server.say(Reply::Ok);
            }
        }
        Ok(())
    }

    fn frame(&self) -> Result<Frame, Refusal> {
        Ok(self.frame.ok_or("there is no board yet; send START first")?)
    }

    fn value(&self, key: Key) -> Option<u64> {
        self.info.get(&key)?.as_ref().ok().copied()
    }

    fn start(&mut self, server: &mut Server, frame: Frame) -> Result<(), Refusal> {
        let board = &server.board;
        (self.frame, self.list) = (None, None);
        if server.game_is_chosen() && board.gomocup_rule().is_none() {
            return Err(format!("Gomocup carries only five in a row, not {}", board.spec()).into());
        }
        if frame.width.min(frame.height) < LINE_LENGTH {
            return Err(format!("a side of the board needs at least {LINE_LENGTH} cells").into());
        }
        self.set_up(server, frame)?;
        (self.frame, self.stones) = (Some(frame), Stones::new());
        // Starting a new game allocates the hash tables. Skip that before the first search, because
        // managers send `max_memory` only after the first `START`.
        if std::mem::take(&mut self.has_searched) {
            server.new_game();
        }
        self.info.remove(&Key::TimeLeft);
        server.say(Reply::Ok);
        Ok(())
    }

    /// Updates the server's game and settings to match what the manager has sent.
    fn set_up(&self, server: &mut Server, frame: Frame) -> Result<(), Refusal> {
        let rule = self.value(Key::Rule).unwrap_or(FREESTYLE);
        server.choose_game(&five_in_a_row_spec(rule, frame)?)?;
        let mut settings = Settings { hash_mib: self.most_hash_mib, ..server.settings().clone() };
        if let Some(bytes @ 1..) = self.value(Key::MaxMemory) {
            let free_mib = ((bytes >> 20) - RESERVED_MIB) / 4 * 3;
            settings.hash_mib = free_mib.clamp(1, self.most_hash_mib as u64) as usize;
        }
        if let Some(threads) = self.value(Key::ThreadNum) {
            settings.threads = threads.clamp(1, *THREADS.end() as u64) as usize;
        }
        Ok(server.configure(settings)?)
    }

    /// Sets up the position of `stones` and plays a move. On an error, the board is unchanged.
    fn reply_to(&mut self, server: &mut Server, mut stones: Stones) -> Result<(), Refusal> {
        let frame = self.frame()?;
        self.info.values().try_for_each(|value| value.as_ref().map(drop))?;
        self.set_up(server, frame)?;
        server.board.set_fen(&fen(&stones, frame))?;
        let found = server.search(SearchRequest::new(self.limits(server)), |_, _| ())?;
        let (choice, elapsed) = found.ok_or("the game is over")?;
        let cell = Cell::of(server.board.target(choice.mv).ok_or("no cell is empty")?, frame);
        stones.insert(cell, Owner::Own);
        (self.stones, self.has_searched) = (stones, true);
        // Not every manager sends `time_left`.
        if let Some(left) = self.time_left() {
            let spent = (elapsed + server.settings().move_overhead()).as_millis() as u64;
            self.info.insert(Key::TimeLeft, Ok(left.saturating_sub(spent)));
        }
        match choice.line.as_ref().map(progress) {
            Some(progress) => server.say(format_args!("{progress}\n{}", Reply::Move(cell))),
            None => server.say(Reply::Move(cell)),
        }
        Ok(())
    }

    fn time_left(&self) -> Option<u64> {
        match self.value(Key::TimeoutMatch) {
            Some(0) => None,
            whole => self.value(Key::TimeLeft).or(whole).filter(|&left| left < UNLIMITED),
        }
    }

    fn limits(&self, server: &Server) -> Limits {
        let time = |key| self.value(key).filter(|&ms| ms < UNLIMITED).map(Duration::from_millis);
        let bound = |key| self.value(key).filter(|&bound| bound > 0);
        let increment = time(Key::TimeIncrement).unwrap_or_default();
        let overhead = server.settings().move_overhead();
        let limits = Limits {
            // `timeout_turn` is a hard deadline, so keep the move overhead in reserve.
            movetime: time(Key::TimeoutTurn).map(|turn| turn - overhead.min(turn / 2)),
            clock: self
                .time_left()
                .map(|ms| server.clock(Duration::from_millis(ms), increment, None)),
            depth: bound(Key::MaxDepth).map(|depth| depth.min(u16::MAX.into()) as u32),
            nodes: bound(Key::MaxNode),
        };
        if limits == Limits::default() {
            Limits { movetime: Some(UNTIMED_MOVE), ..limits }
        } else {
            limits
        }
    }
}

/// Returns the value of an `INFO` key, or an error if the engine cannot obey it.
fn checked(key: Key, value: u64) -> Result<u64, String> {
    match key {
        Key::Rule if ![FREESTYLE, EXACTLY_FIVE, RENJU].contains(&value) => {
            let named = OTHER_RULES.iter().rfind(|(bit, _)| value & bit != 0);
            let name = named.map_or("unknown", |(_, name)| name);
            Err(format!(
                "rule {value} ({name}) is not played; only 0 (five or more), 1 (exactly five) and 4 (renju) are"
            ))
        }
        Key::MaxMemory if value > 0 && value >> 20 < RESERVED_MIB => {
            Err(format!("max_memory must be at least {} bytes, not {value}", RESERVED_MIB << 20))
        }
        _ => Ok(value),
    }
}

fn place(stones: &mut Stones, frame: Frame, cell: Cell, owner: Owner) -> Result<(), String> {
    if cell.square(frame).is_none() {
        return Err(format!("{cell} is off the board of {}x{}", frame.width, frame.height));
    }
    if stones.contains_key(&cell) {
        return Err(format!("{cell} is occupied"));
    }
    stones.insert(cell, owner);
    Ok(())
}

/// The position with the engine to move. The engine plays `x` if the number of stones is even.
fn fen(stones: &Stones, frame: Frame) -> String {
    let side = Side::after(stones.len() as u32);
    let grid = Grid::from_fn(frame, |square| match stones.get(&Cell::of(square, frame)) {
        Some(Owner::Own) => side.symbol(),
        Some(Owner::Opponent) => side.opponent().symbol(),
        None => EMPTY,
    });
    format!("{} {}", grid.to_runs(), side.symbol())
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
