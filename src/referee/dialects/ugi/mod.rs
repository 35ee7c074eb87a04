//! The native protocol, plain UGI, UCI and UAI, which share a grammar.

mod handshake;
mod progress;

use std::ops::RangeInclusive;
use std::time::Duration;

use progress::Progress;

use super::dialect::Dialect;
use super::queries::synchronize;
use crate::api::Board;
use crate::formats::journal::engine::{EngineConfig, Proto};
use crate::protocol::native::{Command, Flavor, Go, Position, Reply};
use crate::protocol::uci;
use crate::protocol::words::split_at_word;
use crate::referee::error::{Error, Failure};
use crate::referee::game::history::History;
use crate::referee::game::{self, Answer, MoveList, Turn};
use crate::referee::process::connection::Connection;

/// A game of Othello after which Black has to pass.
const BEFORE_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";

pub struct Ugi<'a> {
    config: &'a EngineConfig,
    /// UAI has the flavor of UCI.
    flavor: Flavor,
    is_generic: bool,
    /// The name and value of the option that selects the game, for protocols without `newgame`.
    game_option: Option<(&'static str, String)>,
    /// The name of the engine's option for a seed, and the seeds that it takes.
    seeds: Option<(String, RangeInclusive<i128>)>,
    /// The engine's own word for a pass, such as `0000`, once it has passed.
    pass: Option<String>,
    /// Whether we still have to ask the engine for its word for a pass.
    must_ask_for_pass: bool,
    /// The fen for the `position` command; `None` for the start position.
    fen: Option<String>,
    /// The first `spelled` moves of the game, as text for the `position` command.
    moves: String,
    spelled: usize,
    /// While the engine ponders, the moves of the position that it was given.
    pondered: Option<String>,
}

impl<'a> Ugi<'a> {
    pub fn new(config: &'a EngineConfig, game: &Board) -> Self {
        let choose = |name, usual: Option<&str>| {
            config.option(name).or(usual).map(|value| (name, value.to_owned()))
        };
        let (flavor, game_option) = match config.proto {
            Proto::Uci => (Flavor::Uci, choose(uci::VARIANT_OPTION, game.uci_variant())),
            Proto::Ugi => (Flavor::Ugi, choose("Game", Some(game.spec()))),
            _ => (Flavor::Ugi, None),
        };
        let must_ask_for_pass = config.proto == Proto::Ugi && game.name() == "othello";
        Self { must_ask_for_pass, ..Self::with(config, flavor, game_option) }
    }

    /// Creates a dialect for the generic game `name`, whose moves are passed on as they are.
    pub fn generic(config: &'a EngineConfig, name: Option<&str>) -> Self {
        let (flavor, option) = match config.proto {
            Proto::Uci => (Flavor::Uci, Some(uci::VARIANT_OPTION)),
            Proto::Uai => (Flavor::Uci, None),
            _ => (Flavor::Ugi, Some("Game")),
        };
        let game = option.and_then(|it| Some((it, config.option(it).or(name)?.to_owned())));
        Self { is_generic: true, ..Self::with(config, flavor, game) }
    }

    fn with(
        config: &'a EngineConfig,
        flavor: Flavor,
        game_option: Option<(&'static str, String)>,
    ) -> Self {
        Self {
            config,
            flavor,
            game_option,
            seeds: None,
            pass: None,
            must_ask_for_pass: false,
            fen: None,
            moves: String::new(),
            spelled: 0,
            is_generic: false,
            pondered: None,
        }
    }

    fn send_seed(&self, engine: &mut Connection, seed: u64) -> Result<(), Failure> {
        if let Some((name, seeds)) = &self.seeds {
            let seed = seeds.start() + i128::from(seed) % (seeds.end() - seeds.start() + 1);
            // A seed that the user set is also resent for each game, so games do not affect each
            // other.
            let seed = self.config.option("Seed").map_or_else(|| seed.to_string(), str::to_owned);
            engine.send(Command::SetOption { name, value: Some(&seed) })?;
        }
        Ok(())
    }

    fn send_position(&self, engine: &mut Connection) -> Result<(), Failure> {
        engine.skip_unasked()?;
        engine
            .send(Command::Position(Position { fen: self.fen.as_deref(), moves: &self.moves }))?;
        // The UGI specification requires `isready` after each `position`.
        if self.is_generic || self.config.proto == Proto::Ugi {
            synchronize(engine)?;
        }
        Ok(())
    }

    fn go(&self, turn: &Turn<()>) -> Go<'static> {
        let limits = &self.config.limits;
        // In Ataxx, which UAI is for, Black moves first.
        let sides = if self.config.proto == Proto::Uai { [1, 0] } else { [0, 1] };
        Go {
            flavor: self.flavor,
            time: sides.map(|side| turn.clocks.map(|clocks| clocks[side].left())),
            increment: sides.map(|side| turn.clocks.map(|clocks| clocks[side].increment)),
            moves_to_go: turn.clocks.and_then(|clocks| clocks[turn.side.index()].moves_to_go),
            movetime: limits.movetime(),
            depth: limits.depth,
            nodes: limits.nodes,
            ..Go::default()
        }
    }

    /// Asks for a move after `self.moves`. The time that it takes to stop pondering on another
    /// position is charged to the move.
    fn search(&mut self, engine: &mut Connection, turn: &Turn<()>) -> Result<Answer, Failure> {
        if self.pondered.take_if(|moves| *moves == self.moves).is_some() {
            engine.send(Command::PonderHit)?;
            return self.await_move(engine, turn);
        }
        let spent = self.stop(engine, turn.allowance)?;
        self.send_position(engine)?;
        engine.send(self.go(turn))?;
        let allowance = turn.allowance.map(|time| time.saturating_sub(spent));
        let answer = self.await_move(engine, &Turn { allowance, ..*turn })?;
        Ok(Answer { elapsed: answer.elapsed + spent, ..answer })
    }

    /// Ends any pondering, and returns how long that took.
    fn stop(
        &mut self,
        engine: &mut Connection,
        limit: Option<Duration>,
    ) -> Result<Duration, Failure> {
        if self.pondered.take().is_none() {
            return Ok(Duration::ZERO);
        }
        engine.send(Command::Stop)?;
        let is_move = |line: &str| matches!(Reply::parse(line), Some(Reply::BestMove(_)));
        engine.expect("bestmove", limit, |line| is_move(line).then_some(()))?;
        Ok(engine.answer_time())
    }

    fn await_move(&self, engine: &mut Connection, turn: &Turn<()>) -> Result<Answer, Failure> {
        let has_drops = self.flavor == Flavor::Uci && !self.is_generic;
        let read = |word: &str| if has_drops { uci::landing_square(word) } else { word }.to_owned();
        let mut progress = Progress::default();
        let (word, reply) =
            engine.expect("bestmove", turn.allowance, |line| match Reply::parse(line)? {
                Reply::BestMove(word) => {
                    let reply =
                        split_at_word(line, "ponder").1.and_then(|it| it.split_whitespace().next());
                    Some((read(word), reply.map(read)))
                }
                Reply::Info(info) if info.multipv.is_none_or(|rank| rank <= 1) => {
                    progress.note(&info, self.flavor);
                    (turn.on_thought)(progress.thought(info.pv));
                    None
                }
                _ => None,
            })?;
        let (score, depth) = progress.score_and_depth();
        Ok(Answer {
            word,
            reply,
            elapsed: engine.answer_time(),
            score,
            depth,
            seldepth: progress.seldepth,
            nodes: progress.nodes,
        })
    }

    /// Learns the engine's word for a pass, which UGI does not specify, by asking for a move in a
    /// position where passing is forced. We may need to send the engine a pass before it has made
    /// one.
    fn ask_for_pass(&mut self, engine: &mut Connection, game: &Board) -> Result<(), Failure> {
        let mut board = game.clone();
        board.set_up_from(None, BEFORE_A_PASS).map_err(Error::input)?;
        engine.send(Command::Restart(self.flavor))?;
        synchronize(engine)?;
        engine.send(Command::Position(Position { fen: None, moves: BEFORE_A_PASS }))?;
        synchronize(engine)?;
        let limits = &self.config.limits;
        engine.send(Go {
            flavor: self.flavor,
            time: [limits.tc.map(|_| Duration::from_secs(1)); 2],
            increment: [limits.tc.map(|_| Duration::ZERO); 2],
            movetime: limits.movetime().map(|time| time.min(Duration::from_millis(50))),
            depth: limits.depth.map(|depth| depth.min(1)),
            nodes: limits.nodes.map(|nodes| nodes.min(1000)),
            ..Go::default()
        })?;
        let word = engine.expect("bestmove", None, |line| match Reply::parse(line)? {
            Reply::BestMove(word) => Some(word.to_owned()),
            _ => None,
        })?;
        self.note_pass(&board, &word);
        Ok(())
    }

    /// If the engine's move `word` is a pass, uses that word for every pass sent to it from now on.
    fn note_pass(&mut self, board: &Board, word: &str) {
        let is_pass = board.forced_pass().is_some() && board.parse_move(word).is_ok();
        if is_pass && self.pass.as_deref() != Some(word) {
            self.pass = Some(word.to_owned());
            self.moves.clear();
            self.spelled = 0;
        }
    }

    fn spell_new_moves(&mut self, history: &History) {
        for ply in &history.plies()[self.spelled..] {
            if !self.moves.is_empty() {
                self.moves.push(' ');
            }
            match (ply.target, &self.pass) {
                (Some(square), _) if self.flavor == Flavor::Uci => {
                    self.moves.push_str(&uci::Drop(square).to_string());
                }
                (None, Some(pass)) => self.moves.push_str(pass),
                _ => self.moves.push_str(&ply.text),
            }
        }
        self.spelled = history.plies().len();
    }
}

impl Dialect for Ugi<'_> {
    fn objection(&self, game: &Board, _openings_have_fens: bool) -> Option<String> {
        let limits = self.config.limits.as_settings();
        match self.config.proto {
            Proto::Uai => Some("UAI needs --game generic and an --arbiter".to_owned()),
            Proto::Uci if !game.has_uci_notation() => {
                Some(format!("UCI carries connect and tictactoe, not {}", game.name()))
            }
            Proto::Uci if self.game_option.is_none() => Some(format!(
                "UCI has no name for {}; give the engine's own as option.UCI_Variant=NAME",
                game.spec()
            )),
            Proto::Ugi if limits.len() > 1 => {
                Some(format!("UGI carries one limit at a time, not {}", limits.join(" and ")))
            }
            _ => None,
        }
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        self.pondered = None;
        self.shake_hands(engine)
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        seed: u64,
    ) -> Result<(), Failure> {
        if std::mem::take(&mut self.must_ask_for_pass) {
            self.ask_for_pass(engine, opening.board())?;
        }
        self.fen = opening.fen().and_then(|fen| match self.flavor {
            Flavor::Ugi => Some(fen.to_owned()),
            Flavor::Uci => opening.start().uci_fen(),
        });
        self.moves.clear();
        self.spelled = 0;
        self.send_seed(engine, seed)?;
        engine.send(match self.config.proto {
            Proto::Plyline => Command::NewGame(Some(opening.board().spec())),
            _ => Command::Restart(self.flavor),
        })?;
        synchronize(engine).map(drop)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        self.spell_new_moves(turn.history);
        let answer = self.search(engine, &turn.about(()))?;
        self.note_pass(turn.history.board(), &answer.word);
        Ok(answer)
    }

    fn pass_word(&self) -> Option<&str> {
        self.pass.as_deref().filter(|&word| word != "pass")
    }

    fn start_generic_game(&mut self, engine: &mut Connection, seed: u64) -> Result<(), Failure> {
        self.send_seed(engine, seed)?;
        engine.send(format_args!("{}newgame", self.protocol_name()))?;
        synchronize(engine).map(drop)
    }

    fn choose_generic(
        &mut self,
        engine: &mut Connection,
        turn: &Turn<&MoveList>,
    ) -> Result<Answer, Failure> {
        (self.fen, self.moves) = (turn.history.fen.clone(), turn.history.moves.join(" "));
        self.search(engine, &turn.about(()))
    }

    fn ponder(
        &mut self,
        engine: &mut Connection,
        turn: &Turn<game::Position>,
        reply: &str,
    ) -> Result<(), Failure> {
        let played = (self.moves.len(), self.spelled);
        match turn.history {
            game::Position::Known(history) => {
                let mut expected = history.clone();
                expected.play_word(reply).map_err(Error::input)?;
                self.spell_new_moves(&expected);
            }
            game::Position::Opaque(game) => {
                self.moves = format!("{} {reply}", game.moves.join(" "))
            }
        }
        self.send_position(engine)?;
        engine.send(Go { ponder: true, ..self.go(&turn.about(())) })?;
        self.pondered = Some(self.moves.clone());
        self.moves.truncate(played.0);
        self.spelled = played.1;
        engine.flush()
    }

    fn stop_pondering(&mut self, engine: &mut Connection) -> Result<(), Failure> {
        self.stop(engine, None).map(drop)
    }
}
