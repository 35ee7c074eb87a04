//! Handles keys and mouse clicks, and draws the whole screen.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::buttons::{self, Action, Button};
use super::chooser::Chooser;
use super::layout::Layout;
use super::{board, panel};
use crate::api::appraisal::Appraisal;
use crate::formats::journal::record::Evidence;
use crate::play::advice;
use crate::play::inquiry::Inquiry;
use crate::play::save::save;
use crate::play::session::{News, Session};

const MAX_TYPED: usize = 8;

pub enum Exit {
    Quit,
    Interrupt,
}

pub struct App {
    pub session: Session,
    /// Where games are saved. Empty for the current folder.
    folder: PathBuf,
    chooser: Chooser,
    typed: String,
    /// Shown in place of the status until something else happens.
    notice: Option<String>,
    /// The details of the last forfeit, which are printed on exit.
    evidence: Evidence,
    /// The pause between moves when two engines play.
    delay: Duration,
    /// When the current pause between moves began.
    last_moved: Instant,
    is_paused: bool,
    /// The background searches of the displayed position, for a hint and for move values.
    hint: Option<Inquiry>,
    values: Option<Inquiry>,
    shows_values: bool,
    /// Whether to show the engines' expected continuations, which would reveal a human player's
    /// best reply.
    shows_lines: bool,
    /// The screen as it was last drawn.
    area: Rect,
}

impl App {
    pub fn new(session: Session, delay: Duration, folder: PathBuf) -> Self {
        Self {
            chooser: Chooser::new(session.board()),
            delay: if session.has_people() { Duration::ZERO } else { delay },
            shows_lines: !session.has_people(),
            session,
            folder,
            hint: None,
            values: None,
            shows_values: false,
            typed: String::new(),
            notice: None,
            evidence: Evidence::default(),
            last_moved: Instant::now(),
            is_paused: false,
            area: Rect::ZERO,
        }
    }

    /// Advances the engines and clocks, without blocking.
    pub fn tick(&mut self) {
        self.attend_to_advice();
        let is_thinking = self.session.thinking_time(self.session.board().side()).is_some();
        if !is_thinking && (self.is_paused || self.last_moved.elapsed() < self.delay) {
            return;
        }
        match self.session.advance(Duration::ZERO) {
            Some(News::Moved(_)) => self.position_changed(),
            Some(News::Forfeit(evidence)) => {
                self.position_changed();
                self.evidence = evidence;
            }
            None => {}
        }
    }

    fn attend_to_advice(&mut self) {
        let board = self.session.board();
        let hint = self.hint.take_if(|hint| hint.progress().answer.is_some());
        match hint.and_then(|hint| hint.progress().answer).as_deref() {
            Some(Ok(found)) => {
                self.chooser.suggest(board, found.moves[0].0);
                self.notice = Some(advice::hint(board, found));
            }
            Some(Err(cause)) => self.notice = Some(cause.clone()),
            None => {}
        }
        // Search for move values only while no engine is thinking, so as not to take its CPU time.
        let is_waiting = self.session.awaits_person() || self.is_held();
        if self.shows_values && is_waiting && board.outcome().is_none() {
            self.values.get_or_insert_with(|| Inquiry::values(board));
        }
    }

    fn values(&self) -> Option<Arc<Result<Appraisal, String>>> {
        self.values.as_ref()?.progress().answer
    }

    fn is_held(&self) -> bool {
        self.is_paused || self.session.is_browsing()
    }

    fn position_changed(&mut self) {
        (self.hint, self.values) = (None, None);
        self.chooser.begin_turn(self.session.board());
        (self.notice, self.evidence, self.last_moved) = (None, Evidence::default(), Instant::now());
    }

    pub fn farewell(&mut self) -> String {
        if self.session.is_browsing() {
            self.session.step(isize::MAX);
        }
        format!("{}{}\n{}", self.session.status(), self.evidence, self.session.history())
    }

    pub fn handle(&mut self, event: &Event) -> Option<Exit> {
        match *event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            _ => None,
        }
    }

    fn press(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Exit> {
        self.notice = None;
        let board = self.session.board();
        match code {
            KeyCode::Char('c' | 'd') if modifiers == KeyModifiers::CONTROL => {
                return Some(Exit::Interrupt);
            }
            KeyCode::Char('j') if modifiers == KeyModifiers::CONTROL => self.enter(),
            KeyCode::Char(_) if modifiers.contains(KeyModifiers::CONTROL) => {}
            KeyCode::Char(' ') if !self.session.has_people() => return self.act(Action::Pause),
            KeyCode::Enter | KeyCode::Char(' ') => self.enter(),
            KeyCode::Char(key) => return self.type_key(key),
            KeyCode::Left => self.chooser.shift(board, -1, 0),
            KeyCode::Right => self.chooser.shift(board, 1, 0),
            KeyCode::Up => self.chooser.shift(board, 0, -1),
            KeyCode::Down => self.chooser.shift(board, 0, 1),
            KeyCode::Tab => self.chooser.next_choice(board),
            KeyCode::PageUp => return self.act(Action::Step(-1)),
            KeyCode::PageDown => return self.act(Action::Step(1)),
            KeyCode::Home => return self.act(Action::Step(isize::MIN)),
            KeyCode::End => return self.act(Action::Step(isize::MAX)),
            KeyCode::Backspace if self.typed.pop().is_some() => {}
            KeyCode::Backspace | KeyCode::Esc => {
                self.typed.clear();
                self.chooser.take_back();
            }
            _ => {}
        }
        None
    }

    fn type_key(&mut self, key: char) -> Option<Exit> {
        if let Some(action) = buttons::action_of(&self.session, key) {
            return self.act(action);
        }
        if key.is_ascii_graphic() && self.typed.len() < MAX_TYPED && self.session.has_people() {
            self.typed.push(key);
        }
        None
    }

    fn act(&mut self, action: Action) -> Option<Exit> {
        self.typed.clear();
        match action {
            Action::Undo if self.chooser.take_back() => {}
            Action::Undo if self.session.undo() => {
                self.position_changed();
                self.is_paused = !self.session.has_people();
            }
            Action::Undo => self.notice = Some("There is no move to take back".to_owned()),
            Action::Step(plies) if self.session.step(plies) => self.position_changed(),
            Action::Step(_) => self.notice = Some("The game goes no further that way".to_owned()),
            Action::Hint if self.session.awaits_person() => {
                self.hint.get_or_insert_with(|| Inquiry::hint(self.session.board()));
            }
            Action::Hint => {}
            Action::Pause if self.is_held() => {
                self.is_paused = false;
                self.session.play_on();
            }
            Action::Pause => self.is_paused = true,
            Action::Values => (self.shows_values, self.values) = (!self.shows_values, None),
            Action::Line => self.shows_lines = !self.shows_lines,
            Action::Save => {
                let saved = save(&self.session, &self.folder, None);
                self.notice = Some(saved.unwrap_or_else(|cause| format!("Error: {cause}")));
            }
            Action::New => {
                self.session.restart();
                self.position_changed();
                self.is_paused = false;
            }
            Action::Quit => return Some(Exit::Quit),
        }
        None
    }

    /// Plays what was typed, or else what the cursor is on.
    fn enter(&mut self) {
        let typed = std::mem::take(&mut self.typed);
        if !self.session.awaits_person() {
            if self.session.is_browsing() && typed.is_empty() {
                self.session.play_on();
            }
            return;
        }
        match self.chooser.choose(self.session.board(), &typed) {
            Ok(Some(mv)) => {
                self.session.play(mv);
                self.position_changed();
            }
            Ok(None) => self.notice = None,
            Err(cause) => self.notice = Some(cause),
        }
    }

    fn point(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) -> Option<Exit> {
        let (at, board) = (Position::new(column, row), self.session.board());
        let layout = Layout::new(self.area, &board.diagram()).ok()?;
        if kind == MouseEventKind::Moved {
            self.chooser.point_at(board, &layout, at);
        } else if kind == MouseEventKind::Down(MouseButton::Left) {
            if let Some(button) = self.buttons().iter().find(|it| it.area.contains(at)) {
                return self.act(button.action);
            }
            if layout.square_at(at).is_some() {
                self.chooser.take_back();
            }
            if self.chooser.point_at(board, &layout, at) && self.session.awaits_person() {
                self.typed.clear();
                self.enter();
            }
        }
        None
    }

    fn buttons(&self) -> Vec<Button> {
        buttons::all(&self.session, self.is_held(), self.area)
    }

    fn status_line(&self) -> String {
        let session = &self.session;
        if !self.typed.is_empty() {
            return format!("Move: {}_", self.typed);
        }
        let has_reserve = session.board().diagram().reserve.is_some();
        let passed =
            session.history().plies().last().filter(|ply| ply.target.is_none() && !has_reserve);
        let remark = match () {
            () if session.is_over() => String::new(),
            () if self.hint.is_some() => ": looking for a hint".to_owned(),
            () if self.values.is_some() => match self.values().as_deref() {
                Some(Ok(found)) => format!(". Best: {}", found.listed(session.board())),
                Some(Err(cause)) => format!(". {cause}"),
                None => ". Valuing the moves".to_owned(),
            },
            () if session.is_browsing() && session.awaits_person() => {
                ". Step on, or move".to_owned()
            }
            () if session.is_browsing() => ". Step on, or Enter to play from here".to_owned(),
            () if self.is_paused => ": paused".to_owned(),
            () if let Some(ply) = passed => format!(", as {} had to pass", ply.side.symbol()),
            () if session.awaits_person() => format!(": {}", self.chooser.advice(session.board())),
            () => String::new(),
        };
        let text = self.notice.clone().unwrap_or_else(|| session.status() + &remark);
        // If a list of values is too long, cut it between entries.
        let ends = text.match_indices(", ").map(|(at, _)| at).chain([text.len()]);
        let end = ends.take_while(|&end| end <= self.area.width.into()).last();
        text[..if matches!(self.values().as_deref(), Some(Ok(_))) {
            end.unwrap_or(text.len())
        } else {
            text.len()
        }]
            .to_owned()
    }

    pub fn draw(&mut self, screen: &mut Buffer) {
        self.area = screen.area;
        let (session, area) = (&self.session, self.area);
        let diagram = session.board().diagram();
        let layout = match Layout::new(area, &diagram) {
            Ok(layout) => layout,
            Err((width, height)) => {
                let text =
                    format!("This board needs {width}x{height}. Enlarge the window, or Q to quit.");
                return Paragraph::new(text).wrap(Wrap { trim: true }).render(area, screen);
            }
        };
        let line = |y| Rect { y, height: 1, ..area };
        let mut marks = match session.awaits_person() {
            true => self.chooser.marks(session.board()),
            false => board::Marks::default(),
        };
        marks.last = session.history().plies().iter().rev().find_map(|ply| ply.target);
        if let Some(Ok(found)) = self.values().as_deref() {
            self.chooser.mark_values(session.board(), &found.moves, &mut marks);
        }
        Line::from(format!("   {}", session.board().title())).bold().render(line(0), screen);
        board::draw(&layout, &diagram, &marks, screen);
        if let Some(reserve) = &diagram.reserve {
            board::draw_reserve(&layout, reserve, &self.chooser.slots, &marks, screen);
        }
        panel::draw(session, self.shows_lines, layout.panel, screen);
        Line::from(self.status_line()).bold().render(line(area.height - 2), screen);
        for Button { text, area, .. } in self.buttons() {
            Line::from(text).reversed().render(area, screen);
        }
    }
}
