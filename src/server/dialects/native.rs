//! The native protocol, and UCI. The differences in UCI's notation are in [`uci`].

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Interpreter, TOO_LONG};
use crate::api::{Board, SetupError};
use crate::protocol::native::{
    Bound, Command, CommandError, Flavor, Go, Info, OptionKind, OptionLine, Position, Query, Reply,
    Score,
};
use crate::protocol::uci;
use crate::protocol::words::word;
use crate::rules::notation::quoted;
use crate::rules::spec::SpecError;
use crate::rules::{Move, Outcome, Side};
use crate::search::{self, Limits, Report};
use crate::server::bot::BOT_OPTIONS;
use crate::server::lines::Line;
use crate::server::settings::SettingError;
use crate::server::state::{SearchRequest, Server, VERSION};

const HELP: &str = "\
newgame [GAME]                 othello, connect, quarto, isolation or tictactoe
position startpos|fen FEN [moves ...]
go [movetime MS] [depth N] [nodes N] [p1time MS p2time MS p1inc MS p2inc MS]
   [movestogo N] [searchmoves MOVE...] [infinite] [ponder]
go perft DEPTH                 count move sequences
stop                           end the search
ponderhit                      the move pondered on was played
query p1turn|gameover|result|moves|fen|game|forbidden
board                          draw the position
ugi                            list the options
setoption name NAME value VALUE
isready
quit";

/// Why a line is refused.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("searchmoves: {0}")]
    SearchMoves(#[from] crate::api::MoveError),
    #[error("unknown variant {0} (choices: {choices})", choices = uci::VARIANTS.map(|it| it.0).join(", "))]
    Variant(String),
    #[error("{TOO_LONG}")]
    TooLong,
    #[error("an earlier line chose the dialect, and it cannot change")]
    OtherDialect,
    #[error("the last position or newgame was rejected; send a good one first")]
    PositionInDoubt,
}

#[derive(Default)]
pub struct Session {
    flavor: Flavor,
    flavor_is_fixed: bool,
    position_in_doubt: bool,
}

impl Interpreter for Session {
    fn execute(&mut self, server: &mut Server, line: &Line) -> ControlFlow<()> {
        let result = match Command::parse(&line.text, self.flavor) {
            _ if line.too_long => Err(Refusal::TooLong),
            Ok(Some(Command::Quit)) => return ControlFlow::Break(()),
            Ok(Some(command)) => self.run(server, command),
            Ok(None) => Ok(()),
            Err(error) => Err(error.into()),
        };
        if let Err(refusal) = result {
            server.say(Reply::Error(&refusal.to_string()));
            let command = self.flavor.command_in(&line.text);
            match word(command).unwrap_or_default().1.to_ascii_lowercase().as_str() {
                "go" => server.say(Reply::BestMove("none")),
                "position" | "newgame" => self.position_in_doubt = true,
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }
}

impl Session {
    fn run(&mut self, server: &mut Server, command: Command) -> Result<(), Refusal> {
        if !self.flavor_is_fixed
            && let Some(flavor) = command.implied_flavor()
        {
            (self.flavor, self.flavor_is_fixed) = (flavor, true);
            if flavor == Flavor::Uci && !server.game_is_chosen() {
                server.presume_game(uci::DEFAULT_VARIANT)?;
            }
        }
        match command {
            Command::Handshake(flavor) if flavor != self.flavor => {
                return Err(Refusal::OtherDialect);
            }
            Command::Handshake(_) => self.introduce(server),
            Command::IsReady => {
                server.prepare();
                server.say(Reply::ReadyOk);
            }
            Command::NewGame(Some(game)) => {
                self.choose_game(server, game)?;
                server.new_game();
            }
            Command::NewGame(None) | Command::Restart(_) => {
                server.new_game();
                self.position_in_doubt = false;
            }
            Command::SetOption { name, value } => {
                self.set_option(server, name, value.unwrap_or_default())?
            }
            Command::Position(Position { fen, moves }) => {
                server.board.set_up_from(fen, moves)?;
                self.position_in_doubt = false;
            }
            Command::Go(_) | Command::Perft(_) if self.position_in_doubt => {
                return Err(Refusal::PositionInDoubt);
            }
            Command::Go(go) => self.go(server, &go)?,
            Command::Perft(depth) => perft(server, depth),
            Command::Query(query) => {
                server.say(Reply::Response(&self.answer(&server.board, query)))
            }
            Command::Board => {
                server.say(format_args!("{}\nfen: {}", server.board.diagram(), server.board.fen()))
            }
            Command::Help => server.say(HELP),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Debug(_) => {}
        }
        Ok(())
    }

    fn introduce(&self, server: &Server) {
        let game = server.board.spec();
        let version = if server.bot.is_some() { "" } else { VERSION };
        server.say(Reply::IdName(format!("{} {version}", server.name()).trim_end()));
        server.say(Reply::IdAuthor(server.author()));
        server.say(Reply::Option(OptionLine {
            name: "Game",
            kind: OptionKind::String { default: game },
        }));
        let applies = |name: &str| server.bot.is_none() || BOT_OPTIONS.contains(&name);
        server.settings().option_lines(applies).iter().for_each(|line| server.say(line));
        if self.flavor == Flavor::Uci {
            server.say(Reply::Option(uci::variant_option(game)));
        }
        server.say(Reply::HandshakeOk(self.flavor));
    }

    fn choose_game(&mut self, server: &mut Server, spec: &str) -> Result<(), Refusal> {
        server.choose_game(spec)?;
        self.position_in_doubt = false;
        Ok(())
    }

    fn set_option(&mut self, server: &mut Server, name: &str, value: &str) -> Result<(), Refusal> {
        let is = |option: &str| name.eq_ignore_ascii_case(option);
        if is("Game") {
            return self.choose_game(server, value);
        }
        if is(uci::VARIANT_OPTION) && self.flavor == Flavor::Uci {
            let game = uci::game_of_variant(value, server.board.spec());
            let game = game.ok_or_else(|| Refusal::Variant(quoted(value)))?.to_owned();
            return self.choose_game(server, &game);
        }
        server.configure(server.settings().with(name, value)?)?;
        if is("Seed") {
            server.restart_random_stream();
        }
        Ok(())
    }

    fn go(&self, server: &mut Server, go: &Go) -> Result<(), Refusal> {
        let (list, mut search_moves) = (go.search_moves.to_ascii_lowercase(), Vec::new());
        for word in list.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
            for word in server.board.split_moves(word)? {
                search_moves.push(server.board.parse_move(word)?);
            }
        }
        let request = SearchRequest {
            limits: limits(server, go),
            search_moves,
            multi_pv: server.settings().multi_pv,
        };
        let (link, is_ranked) = (server.link(), request.multi_pv > 1);
        let info = |board: &Board, rank: usize, line, nodes, elapsed| {
            self.info(
                board,
                line,
                Info { multipv: is_ranked.then_some(rank as u32), ..cost(nodes, elapsed) },
            )
        };
        let report = |board: &Board, Report { rank, line, nodes, elapsed }: &Report| {
            link.say(info(board, *rank, Some(line.clone()), *nodes, *elapsed));
        };
        let found = if go.ponder {
            server.ponder(request, report)?
        } else {
            server.search(request, report)?
        };
        let expected = match &found {
            Some((choice, _)) if server.settings().ponder => server.expected_reply(choice),
            _ => None,
        };
        let board = &server.board;
        let (summary, mv) = match found {
            Some((choice, elapsed)) => (
                info(board, 1, choice.line, choice.nodes, elapsed),
                self.move_name(board, choice.mv),
            ),
            None => (cost(0, Duration::ZERO).to_string(), "none".to_owned()),
        };
        let expected = expected.map(|(board, reply)| self.move_name(&board, reply));
        let answer =
            expected.as_ref().map_or(Reply::BestMove(&mv), |reply| Reply::Ponder(&mv, reply));
        // Send both lines in one write, so that the runner is woken only once.
        server.say(format_args!("{summary}\n{answer}"));
        Ok(())
    }

    /// Builds an `info` line from the node count and time in `cost`, plus the depth, score and
    /// moves of `line` if there is one.
    fn info(&self, board: &Board, line: Option<search::Line>, cost: Info) -> String {
        let Some(line) = line else { return cost.to_string() };
        let score = match line.score {
            search::Score::Centi(value) => Score::Cp(value),
            search::Score::Mate(plies) if self.flavor == Flavor::Uci => {
                Score::Mate(uci::mate_in_moves(plies))
            }
            search::Score::Mate(plies) => Score::Mate(plies),
        };
        let bound = match line.bound {
            search::Bound::Exact => None,
            search::Bound::Lower => Some(Bound::Lower),
            search::Bound::Upper => Some(Bound::Upper),
        };
        let mut board = board.clone();
        let name_and_play = |&mv: &Move| {
            let name = self.move_name(&board, mv);
            board.make(mv);
            name
        };
        let pv = &line.moves.iter().map(name_and_play).collect::<Vec<_>>().join(" ");
        Info {
            depth: Some(line.depth),
            seldepth: Some(line.seldepth),
            score: Some(score),
            bound,
            certainty: if self.flavor == Flavor::Ugi { line.certainty } else { None },
            pv,
            ..cost
        }
        .to_string()
    }

    fn move_name(&self, board: &Board, mv: Move) -> String {
        match self.flavor {
            Flavor::Ugi => board.format_move(mv),
            Flavor::Uci => board.uci_move(mv),
        }
    }

    fn answer(&self, board: &Board, query: Query) -> String {
        match query {
            Query::P1Turn => (board.side() == Side::First).to_string(),
            Query::GameOver => board.outcome().is_some().to_string(),
            Query::Result => match board.outcome() {
                Some(Outcome::Win(Side::First)) => "p1win",
                Some(Outcome::Win(Side::Second)) => "p2win",
                Some(Outcome::Draw) => "draw",
                None => "none",
            }
            .to_owned(),
            Query::Moves => {
                let names = board.moves().into_iter().map(|mv| self.move_name(board, mv));
                names.collect::<Vec<_>>().join(" ")
            }
            Query::Forbidden => {
                let cells = board.diagram().forbidden;
                cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
            }
            Query::Fen => board.fen(),
            Query::Game => board.spec().to_owned(),
        }
    }
}

fn limits(server: &Server, go: &Go) -> Limits {
    let mover = server.board.side().index();
    let limits = Limits { movetime: go.movetime, clock: None, depth: go.depth, nodes: go.nodes };
    // A timed `go` that leaves out the mover's clock must not become an infinite one.
    let is_timed = go.time.iter().chain(&go.increment).any(Option::is_some);
    let remaining =
        go.time[mover].or((is_timed && limits == Limits::default()).then_some(Duration::ZERO));
    let increment = go.increment[mover].unwrap_or_default();
    Limits {
        clock: remaining.map(|remaining| server.clock(remaining, increment, go.moves_to_go)),
        ..limits
    }
}

fn cost(nodes: u64, elapsed: Duration) -> Info<'static> {
    let nps = crate::search::per_second(nodes, elapsed);
    Info {
        nodes: Some(nodes),
        nps: Some(nps),
        time: Some(elapsed.as_millis() as u64),
        ..Info::default()
    }
}

fn perft(server: &mut Server, depth: u32) {
    let link = server.link();
    match server.perft(depth, |mv, count| link.say(format_args!("{mv}: {count}"))) {
        Some(total) => link.say(format_args!("Nodes searched: {total}")),
        None => link.say(Reply::Error("perft was stopped before it had a total")),
    }
}
