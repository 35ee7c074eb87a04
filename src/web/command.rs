//! What the page can ask for. No command names a file or a program.

use serde::Deserialize;

use super::archive::Archive;
use super::desk::Desk;
use super::http::Answer;
use super::reviewing::Reviewing;
use crate::api::Board;
use crate::api::options::LEVELS;
use crate::formats;
use crate::play::inquiry::Inquiry;
use crate::play::session::NodeId;
use crate::play::terms::Terms;
use crate::text::number;

/// The most positions that a game and its variations may have.
const MAX_NODES: usize = 5000;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Command {
    /// Makes a move in the position `from`, unless the board now shows another position. If it is a
    /// person's turn in the game itself, this is their move. Anywhere else it begins a variation.
    Move {
        from: NodeId,
        text: String,
    },
    /// Adds `moves` as a variation from the position `from`, and displays the position after the
    /// first `shown` of them.
    Line {
        from: NodeId,
        moves: Vec<String>,
        shown: usize,
    },
    Visit {
        node: NodeId,
    },
    Undo,
    Pause,
    /// Goes on with the game from the displayed position.
    Resume,
    Hint,
    Analysis {
        on: bool,
    },
    Review,
    New(NewGame),
    /// Lists the archive's games whose titles have the words of `filter`.
    List {
        filter: String,
    },
    /// Opens the archive's game of this number, from 1.
    Pick {
        number: usize,
    },
}

#[derive(Deserialize)]
pub struct NewGame {
    game: String,
    position: String,
    engines: [bool; 2],
    level: Option<String>,
    clock: Option<String>,
}

impl Desk<'_> {
    /// Answers with the new state, or with why nothing was done.
    pub fn obey(&mut self, command: Command) -> Answer {
        if let (Command::List { filter }, Some(archive)) = (&command, &self.archive) {
            return Answer::json(&archive.list(filter));
        }
        let done = self.execute(command);
        self.answer(done)
    }

    /// Shows the first game of `archive`, and keeps the others to choose from.
    pub fn open(&mut self, archive: Archive) -> Answer {
        self.archive = Some(archive);
        let done = self.pick(1);
        self.answer(done)
    }

    fn answer(&mut self, done: Result<(), String>) -> Answer {
        self.version += 1;
        done.map_or_else(|cause| Answer::complaint(&cause), |()| Answer::json(&self.view()))
    }

    fn execute(&mut self, command: Command) -> Result<(), String> {
        let (before, session) = (self.session.cursor(), &mut self.session);
        match command {
            Command::Move { from, text } if from == before => self.make_move(&text)?,
            Command::Move { .. } | Command::List { .. } => {}
            Command::Line { from, moves, shown } => self.add_line(from, &moves, shown)?,
            Command::Visit { node } => self.visit(node),
            Command::Undo => self.undo()?,
            Command::Pause => session.hold(),
            Command::Resume if session.is_browsing() => {
                session.play_on();
                self.position_changed();
            }
            Command::Hint if session.board().outcome().is_none() => {
                self.hint.get_or_insert_with(|| Inquiry::hint(session.board()));
            }
            Command::Resume | Command::Hint => {}
            Command::Analysis { on } => self.shows_analysis = on,
            Command::Review => {
                self.review = Some(Reviewing::begin(session)?);
                if session.outcome().is_none() {
                    session.hold();
                }
            }
            Command::New(game) => self.new_game(game)?,
            Command::Pick { number } => self.pick(number)?,
        }
        if self.session.cursor() != before {
            self.review.iter_mut().for_each(Reviewing::leave_cursor_alone);
            self.position_changed();
        }
        Ok(())
    }

    /// Whether a move now would be a person's move in the game itself.
    pub fn is_persons_turn(&self) -> bool {
        let is_latest = self.session.main_line().last() == Some(&self.session.cursor());
        is_latest && self.session.awaits_person()
    }

    fn make_move(&mut self, text: &str) -> Result<(), String> {
        self.check_room(1)?;
        let mv = self.session.board().parse_move(text).map_err(|it| it.to_string())?;
        if self.is_persons_turn() {
            self.session.play(mv);
        } else if self.session.is_browsing() {
            self.session.explore(mv);
        } else {
            return Err("It is not your turn.".to_owned());
        }
        Ok(())
    }

    fn add_line(&mut self, from: NodeId, moves: &[String], shown: usize) -> Result<(), String> {
        self.check_room(moves.len())?;
        self.session.visit(from);
        self.position_changed();
        let mut nodes = vec![self.session.cursor()];
        for text in moves {
            self.session
                .explore(self.session.board().parse_move(text).map_err(|it| it.to_string())?);
            nodes.push(self.session.cursor());
        }
        self.visit(nodes[shown.min(moves.len())]);
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<(), String> {
        if self.session.nodes().count() + more > MAX_NODES {
            return Err(format!("A game and its variations may have at most {MAX_NODES} moves."));
        }
        Ok(())
    }

    fn undo(&mut self) -> Result<(), String> {
        if !self.session.undo() {
            return Err("There is no move to take back.".to_owned());
        }
        if !self.session.has_people() {
            self.session.hold();
        }
        Ok(())
    }

    fn new_game(
        &mut self,
        NewGame { game, position, engines, level, clock }: NewGame,
    ) -> Result<(), String> {
        let start = Board::new(&game).map_err(|cause| cause.to_string())?;
        let record = formats::position(&start, &position).map_err(|cause| cause.to_string())?;
        let level = level.map(|level| number(&level, LEVELS)).transpose()?;
        let clock = clock.map(|it| it.parse().map_err(|cause| format!("The clock: {cause}")));
        self.start(&record, Terms { engines, level, clock: clock.transpose()? })
    }

    fn pick(&mut self, number: usize) -> Result<(), String> {
        let record = self.archive.as_ref().ok_or("No file is open.")?.choose(number)?;
        self.start(&record, Terms::of_adjourned(&record).unwrap_or_default())
    }
}
