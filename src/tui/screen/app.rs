//! What keys and clicks do to a session, and the screen as a whole.

use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::chooser::Chooser;
use super::layout::Layout;
use super::{board, panel};
use crate::formats::journal::record::Evidence;
use crate::tui::session::{News, Session};

const MAX_TYPED: usize = 8;

pub enum Exit {
    Quit,
    Interrupt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Undo,
    Hint,
    Pause,
    New,
    Quit,
}

const ACTIONS: [(Action, char, &str); 5] = [
    (Action::Undo, 'u', "Undo"),
    (Action::Hint, 'h', "Hint"),
    (Action::Pause, 'p', "Pause"),
    (Action::New, 'n', "New game"),
    (Action::Quit, 'q', "Quit"),
];

pub struct App {
    pub session: Session,
    chooser: Chooser,
    typed: String,
    /// Shown in place of the status until something else happens.
    notice: Option<String>,
    /// Of the last forfeit, to be printed on leaving.
    evidence: Evidence,
    /// The pause between two engines' moves, and when the present one began.
    delay: Duration,
    last_moved: Instant,
    is_paused: bool,
    /// The screen as it was last drawn.
    area: Rect,
}

impl App {
    pub fn new(session: Session, delay: Duration) -> Self {
        Self {
            chooser: Chooser::new(session.board()),
            delay: if session.has_people() { Duration::ZERO } else { delay },
            session,
            typed: String::new(),
            notice: None,
            evidence: Evidence::default(),
            last_moved: Instant::now(),
            is_paused: false,
            area: Rect::ZERO,
        }
    }

    /// Lets the game go on by itself, without waiting.
    pub fn tick(&mut self) {
        let is_thinking = self.session.thinking_time(self.session.board().side()).is_some();
        if !is_thinking && (self.is_paused || self.last_moved.elapsed() < self.delay) {
            return;
        }
        match self.session.advance(Duration::ZERO) {
            Some(News::Moved(_)) => self.position_changed(),
            Some(News::Hint(mv)) => {
                self.chooser.suggest(self.session.board(), mv);
                self.notice = Some(format!("Hint: {}", self.session.board().format_move(mv)));
            }
            Some(News::NoHint(cause)) => self.notice = Some(cause),
            Some(News::Forfeit(evidence)) => {
                self.position_changed();
                self.evidence = evidence;
            }
            None => {}
        }
    }

    fn position_changed(&mut self) {
        self.chooser.begin_turn(self.session.board());
        (self.notice, self.evidence, self.last_moved) = (None, Evidence::default(), Instant::now());
    }

    pub fn farewell(&self) -> String {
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
        let key = if key == '?' { 'H' } else { key };
        let is_its_key = |&&(_, letter, _): &&(Action, char, &str)| {
            key == self.shortcut(letter) || key == letter.to_ascii_uppercase()
        };
        if let Some(&(action, ..)) = self.actions().find(is_its_key) {
            return self.act(action);
        }
        if key.is_ascii_graphic() && self.typed.len() < MAX_TYPED && self.session.has_people() {
            self.typed.push(key);
        }
        None
    }

    fn actions(&self) -> impl Iterator<Item = &'static (Action, char, &'static str)> + use<> {
        let useless = if self.session.has_people() { Action::Pause } else { Action::Hint };
        ACTIONS.iter().filter(move |(action, ..)| *action != useless)
    }

    /// A letter that names a column begins a typed move, so its command takes the capital.
    fn shortcut(&self, letter: char) -> char {
        let diagram = self.session.board().diagram();
        let is_column = (0..diagram.grid.frame.width)
            .any(|column| diagram.column_label(column).starts_with(letter));
        if is_column && self.session.has_people() { letter.to_ascii_uppercase() } else { letter }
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
            Action::Hint => self.session.ask_for_hint(),
            Action::Pause => self.is_paused = !self.is_paused,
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
            if let Some(&(action, ..)) = self.buttons().iter().find(|it| it.2.contains(at)) {
                return self.act(action);
            }
            if layout.square_at(at).is_some() {
                self.chooser.take_back();
            }
            if self.chooser.point_at(board, &layout, at) {
                self.typed.clear();
                self.enter();
            }
        }
        None
    }

    fn buttons(&self) -> Vec<(Action, String, Rect)> {
        let mut x = 0;
        let button = |&(action, letter, name): &(Action, char, &str)| {
            let name = if action == Action::Pause && self.is_paused { "Go on" } else { name };
            let text = format!(" {} {name} ", self.shortcut(letter));
            let area = Rect::new(x, self.area.height.saturating_sub(1), text.len() as u16, 1);
            x = area.right() + 1;
            (action, text, area.intersection(self.area))
        };
        self.actions().map(button).collect()
    }

    fn status_line(&self) -> String {
        let session = &self.session;
        if !self.typed.is_empty() {
            return format!("Move: {}_", self.typed);
        }
        let passed = session.history().plies().last().filter(|ply| ply.target.is_none());
        let passed = passed.filter(|_| session.board().diagram().reserve.is_none());
        let remark = match () {
            () if session.is_over() => String::new(),
            () if self.is_paused => ": paused".to_owned(),
            () if session.awaits_hint() => ": looking for a hint".to_owned(),
            () if let Some(ply) = passed => format!(", as {} had to pass", ply.side.symbol()),
            () if session.awaits_person() => format!(": {}", self.chooser.advice(session.board())),
            () => String::new(),
        };
        self.notice.clone().unwrap_or_else(|| session.status() + &remark)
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
        Line::from(format!("   {}", session.board().spec())).bold().render(line(0), screen);
        board::draw(&layout, &diagram, &marks, screen);
        if let Some(reserve) = &diagram.reserve {
            board::draw_reserve(&layout, reserve, &self.chooser.slots, &marks, screen);
        }
        panel::draw(session, layout.panel, screen);
        Line::from(self.status_line()).bold().render(line(area.height - 2), screen);
        for (_, text, area) in self.buttons() {
            Line::from(text).reversed().render(area, screen);
        }
    }
}
