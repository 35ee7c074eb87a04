//! The commands, their keys, and their buttons on the last line.

use ratatui::layout::Rect;

use crate::play::session::Session;
use crate::rules::Side;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Undo,
    /// Steps through the game by this many plies; negative is backwards.
    Step(isize),
    Hint,
    Pause,
    Values,
    Line,
    Save,
    New,
    Quit,
}

const ACTIONS: [(Action, char, &str); 10] = [
    (Action::Undo, 'u', "Undo"),
    (Action::Step(-1), '<', ""),
    (Action::Step(1), '>', ""),
    (Action::Hint, 'h', "Hint"),
    (Action::Pause, 'p', "Pause"),
    (Action::Values, 'v', "Values"),
    (Action::Line, 'l', "Line"),
    (Action::Save, 's', "Save"),
    (Action::New, 'n', "New game"),
    (Action::Quit, 'q', "Quit"),
];

pub struct Button {
    pub action: Action,
    pub text: String,
    pub area: Rect,
}

/// The actions available with these players, each with its key and its name.
fn offered(session: &Session) -> impl Iterator<Item = (Action, char, &'static str)> {
    let has_engine = [Side::First, Side::Second].iter().any(|&it| !session.seat(it).is_person());
    let applies = move |&(action, ..): &(Action, char, &str)| match action {
        Action::Hint => session.has_people(),
        Action::Pause => !session.has_people(),
        Action::Line => has_engine,
        _ => true,
    };
    let keyed = |(action, letter, name)| (action, shortcut(session, letter), name);
    ACTIONS.into_iter().filter(applies).map(keyed)
}

/// The key for a command: `letter`, or its capital if `letter` also names a column and so starts a
/// typed move.
fn shortcut(session: &Session, letter: char) -> char {
    let diagram = session.board().diagram();
    let is_column = (0..diagram.grid.frame.width)
        .any(|column| diagram.column_label(column).starts_with(letter));
    if is_column && session.has_people() { letter.to_ascii_uppercase() } else { letter }
}

pub fn action_of(session: &Session, key: char) -> Option<Action> {
    let key = match key {
        '?' => 'H',
        ',' => '<',
        '.' => '>',
        other => other,
    };
    offered(session).find(|it| key == it.1 || key == it.1.to_ascii_uppercase()).map(|it| it.0)
}

pub fn all(session: &Session, is_held: bool, screen: Rect) -> Vec<Button> {
    let mut x = 0;
    let button = |(action, key, name): (Action, char, &str)| {
        let name = if action == Action::Pause && is_held { "Go on" } else { name };
        let text = format!(" {} ", format!("{key} {name}").trim_end());
        let area = Rect::new(x, screen.height.saturating_sub(1), text.len() as u16, 1);
        x = area.right() + 1;
        Button { action, text, area: area.intersection(screen) }
    };
    offered(session).map(button).collect()
}
