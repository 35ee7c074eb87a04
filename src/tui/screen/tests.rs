//! Drives the board by keys and clicks, and reads it as a person would: from the screen.

use std::time::{Duration, Instant};

use rand::RngExt;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use tempfile::TempDir;

use super::app::{App, Exit};
use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::play::session::{Seat, Session};
use crate::play::thinker::{Conditions, Thinker};
use crate::referee::halt::Halt;
use crate::rules::random::seeded;

/// A tic-tac-toe engine that takes the first empty cell: a1, b1, c1, a2 and so on.
const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/referee/mocks/faulty.sh");

struct Desk {
    app: App,
    terminal: Terminal<TestBackend>,
    folder: TempDir,
}

impl Desk {
    /// Each of `players` is `person`, or the name of a behaviour of the mock engine.
    fn new(game: &str, position: &str, players: [&str; 2]) -> Self {
        let (start, folder) = (Board::new(game).unwrap(), TempDir::new().unwrap());
        let thinker = |habit: &str| {
            let words = [format!("'{MOCK}' {habit}"), format!("dir={}", folder.path().display())];
            let each = ["name=mock", "depth=1"].map(str::to_owned);
            let config = EngineConfig::parse_all(&[words.to_vec()], &each).unwrap().remove(0);
            let (margin, stall) = (Duration::ZERO, Duration::from_secs(600));
            Thinker::new(
                config,
                Conditions { game: start.clone(), seed: 0, margin, stall },
                Halt::default(),
            )
            .unwrap()
        };
        let seats = players.map(|player| match player {
            "person" => Seat::person("Ann", None),
            habit => Seat::engine(thinker(habit)).unwrap(),
        });
        let record = crate::formats::position(&start, position).unwrap();
        let session = Session::new(&record, seats, Default::default());
        let app = App::new(session, Duration::ZERO, folder.path().into());
        Self { app, terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(), folder }
    }

    fn for_two(game: &str, position: &str) -> Self {
        Self::new(game, position, ["person"; 2])
    }

    fn lines(&mut self) -> Vec<String> {
        self.app.tick();
        let frame = self.terminal.draw(|frame| self.app.draw(frame.buffer_mut())).unwrap();
        let rows = frame.buffer.content.chunks(usize::from(frame.area.width).max(1));
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect()).collect()
    }

    fn count(&mut self, text: &str) -> usize {
        self.lines().iter().map(|line| line.matches(text).count()).sum()
    }

    /// Waits for `text`, and gives the column and line of its middle.
    #[track_caller]
    fn see(&mut self, text: &str) -> (u16, u16) {
        let started = Instant::now();
        loop {
            let lines = self.lines();
            let found =
                (0..).zip(&lines).find_map(|(y, line)| Some((&line[..line.find(text)?], y)));
            if let Some((before, y)) = found {
                return ((before.chars().count() + text.chars().count() / 2) as u16, y);
            }
            assert!(started.elapsed().as_secs() < 30, "no {text:?} in\n{}", lines.join("\n"));
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn press(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.app.handle(&Event::Key(key.into()));
        }
    }

    fn write(&mut self, text: &str) {
        let key = |key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        self.press(&text.chars().map(key).collect::<Vec<_>>());
    }

    fn click(&mut self, (column, row): (u16, u16)) -> Option<Exit> {
        let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
        self.app.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers }))
    }

    fn click_on(&mut self, text: &str) -> Option<Exit> {
        let place = self.see(text);
        self.click(place)
    }

    /// Clicks where the labels of a column and a row cross.
    fn click_cell(&mut self, column: &str, row: u32) {
        let lines = self.lines();
        let y = lines.iter().position(|line| line.starts_with(&format!("{row:>2}"))).unwrap();
        let labels = lines.iter().skip_while(|line| !line.contains('└')).nth(1).unwrap();
        self.click((labels.find(column).unwrap() as u16, y as u16));
    }

    fn moves(&self) -> String {
        self.app.session.history().to_string().replace("startpos moves ", "")
    }
}

#[test]
fn every_default_board_fits_80_by_24_and_is_played_to_its_end_by_clicks() {
    for game in ["tictactoe", "connect", "othello", "quarto", "isolation"] {
        let (mut desk, mut rng) = (Desk::for_two(game, "startpos"), seeded(4));
        let mut board = Board::new(game).unwrap();
        while board.outcome().is_none() {
            let moves = board.moves();
            let mv = moves[rng.random_range(0..moves.len() as u32) as usize];
            let word = board.format_move(mv);
            if let Some(square) = board.target(mv) {
                desk.click_cell(&word[..1], square.row + 1);
            }
            if let Some((_, piece)) = word.split_once(':') {
                let piece = u16::from_str_radix(piece, 16).unwrap();
                desk.lines();
                desk.click((41 + 6 * (piece % 4), 11 + 3 * (piece / 4)));
            }
            board.make(mv);
            if board.forced_pass().is_none() {
                desk.lines();
                assert_eq!(desk.app.session.board().fen(), board.fen(), "{game} {word}");
            }
        }
        desk.see("Game over");
    }
}

#[test]
fn the_screen_shows_legal_moves_the_last_move_and_the_discs() {
    let mut desk = Desk::for_two("othello", "f5");
    assert_eq!([desk.count("•"), desk.count("[X]")], [3, 1]);
    desk.see(" 5 │   │   │   │ X │>X<│[X]│   │   │");
    desk.see(" 4  0:0");
    desk.see("1. f5");
}

#[test]
fn the_winning_line_is_marked_and_nothing_else() {
    for (game, position, mark, cells) in [
        ("ttt", "a1 a2 b1 b2 c3 a3 c1", "*X*", 3),
        ("connect", "1 1 2 2 4 4 5 5 3", "*X*", 5),
        ("connect", "1 2 2 3 4 3 3 4 5 4 4", "*X*", 4),
        ("quarto", ":0 a1:f a2:1 b1:2 c1:3 d1", "*", 8),
        ("quarto:squares=true", ":0 a1:1 a2:2 b1:3 b2", "*", 8),
    ] {
        assert_eq!(Desk::for_two(game, position).count(mark), cells, "{game} {position}");
    }
}

#[test]
fn arrows_tab_and_typing_all_make_moves() {
    use KeyCode::{Down, Enter, Left, Right, Tab, Up};
    let mut desk = Desk::for_two("ttt", "startpos");
    desk.press(&[Enter, Up, Up, Left, Enter, Tab, Enter, Down, Down, Right, Enter]);
    desk.write("A1\n");
    assert_eq!(desk.moves(), "b2 a3 b3 c1 a1");

    let mut desk = Desk::for_two("connect", "startpos");
    desk.press(&[Enter, Enter, Right, Up, Enter]);
    desk.write("1\n");
    assert_eq!(desk.moves(), "4 4 5 1");

    let mut desk = Desk::for_two("quarto", "startpos");
    desk.press(&[Right, Down, Enter, Enter, Enter]);
    desk.write("a1:f\nb1\n0\n");
    assert_eq!(desk.moves(), ":5 c3:6 a1:f b1:0");
}

#[test]
fn a_wrong_move_is_explained_and_changes_nothing() {
    let mut desk = Desk::for_two("ttt", "b2");
    desk.click_cell("b", 2);
    desk.see("Not b2: the square is occupied");
    desk.write("d9\n");
    desk.see("Not d9: there is no such square");
    assert_eq!(desk.moves(), "b2");
}

#[test]
fn a_column_letter_types_and_its_capital_commands() {
    let mut desk = Desk::for_two("othello", "startpos");
    desk.see(" H Hint ");
    desk.write("h");
    desk.see("Move: h_");
}

#[test]
fn a_forced_pass_is_made_for_the_person_and_undone_with_the_move_before() {
    let mut desk = Desk::for_two("othello", "d3 c3 b3 b2 f5 a3 a1");
    desk.write("c1\n");
    desk.see("o (Ann) to move, as x had to pass");
    desk.write("u");
    assert!(desk.moves().ends_with("a1"));
}

#[test]
fn an_engine_answers_and_undo_hint_and_new_game_work_by_key_and_button() {
    let mut desk = Desk::new("ttt", "startpos", ["person", "none"]);
    desk.write("b2\n");
    desk.see("1. b2   a1");
    desk.write("c1\n");
    desk.see("2. c1   b1");
    desk.write("h");
    desk.see("Hint: a3 +M1, then ");
    desk.write("\n");
    desk.see("x (Ann) wins");
    desk.write("u");
    desk.click_on("Undo");
    assert_eq!(desk.moves(), "b2 a1");
    desk.click_on("New game");
    desk.write("u");
    desk.see("no move to take back");
    assert!(matches!(desk.click_on("Quit"), Some(Exit::Quit)));
}

#[test]
fn undo_stops_an_engine_that_is_thinking() {
    let mut desk = Desk::new("ttt", "startpos", ["person", "hang"]);
    desk.write("b2\n");
    desk.see("o (mock) to move");
    desk.write("c3\nu");
    desk.see("x (Ann) to move");
    assert_eq!(desk.moves(), "startpos");
}

#[test]
fn a_crash_forfeits_and_the_engine_is_back_for_the_next_game() {
    let mut desk = Desk::new("ttt", "startpos", ["crash", "person"]);
    desk.see("o (Ann) wins, as x exited with status 3");
    assert!(desk.app.farewell().contains("about to go wrong"));
    desk.write("n");
    desk.see("1. a1");
}

#[test]
fn two_engines_play_by_themselves_and_undo_pauses_them() {
    let mut desk = Desk::new("ttt", "startpos", ["none", "none"]);
    desk.see("Game over: x (mock) wins");
    desk.write("uu");
    desk.see("paused");
    assert_eq!(desk.moves(), "a1 b1 c1 a2 b2");
    desk.write("p");
    desk.see("Game over");
}

#[test]
fn a_small_window_asks_for_room_and_the_board_comes_back() {
    let mut desk = Desk::for_two("ttt:w=19,h=19,n=5", "s19");
    desk.terminal.backend_mut().resize(60, 10);
    desk.see("This board needs 71x23");
    desk.terminal.backend_mut().resize(80, 24);
    desk.see("[X");
}

#[test]
fn the_largest_board_fits_80_by_24_under_its_usual_name() {
    let mut desk = Desk::new("ttt:w=20,h=20,n=5", "t20 a1", ["person", "hang"]);
    desk.see("gomoku:w=20,h=20 ");
    desk.see(" Q Quit ");
    Desk::for_two("gomoku", "startpos").see("   gomoku  ");
    Desk::for_two("ttt:w=15,h=15,n=4", "startpos").see("tictactoe:w=15,h=15,n=4");
}

#[test]
fn a_loaded_game_is_stepped_through_while_its_engine_waits() {
    let whole = "b2 a2 a1 c3 b1 b3 c1";
    let mut desk = Desk::new("ttt", whole, ["person", "none"]);
    desk.write("<<");
    desk.see("Ply 6 of 7: o went on with b3");
    desk.see("4. c1");
    assert_eq!(desk.app.session.thinking_time(crate::Side::Second), None);
    desk.press(&[KeyCode::Home, KeyCode::PageDown]);
    assert_eq!(desk.moves(), "b2");
    assert!(desk.app.farewell().ends_with(whole));

    desk.write("<<\n");
    desk.see("3. b1   c1");
    desk.write(">");
    desk.see("no further");
    desk.write("n");
    assert_eq!(desk.moves(), "startpos");
    desk.press(&[KeyCode::End]);
    desk.write("u");
    assert_eq!(desk.moves(), "b2 a2 a1 c3 b1 b3");
}

#[test]
fn values_are_drawn_on_their_cells_and_follow_the_position() {
    let mut desk = Desk::for_two("ttt", "a1 a2 b1 b2");
    desk.write("v");
    desk.see("Best: c1 +M1, c2 =+0.00");
    desk.see(">O<  │=+0.00 │");
    assert_eq!([desk.count("│  -M2  "), desk.count("•")], [3, 0]);
    desk.write("<");
    desk.see("o went on with b2. Best: c1 ");
    desk.write("v");
    assert_eq!(desk.count("Best"), 0);

    let mut desk = Desk::for_two("quarto", ":0 a1:1 b1:2 c1:f");
    desk.write("va4\n");
    desk.see("4 -M2 5 -M2");
}

#[test]
fn in_five_in_a_row_only_the_few_playable_moves_have_values() {
    let mut desk = Desk::for_two("gomoku", "h8 j10 i9 j12 g9 j9");
    desk.write("v");
    desk.see("Best: ");
    assert!(desk.count("-M") <= 2, "{}", desk.lines().join("\n"));
}

#[test]
fn each_save_takes_the_next_free_name() {
    let mut desk = Desk::for_two("ttt", "b2");
    desk.click_on("Save");
    desk.see("Saved as tictactoe-1.pgn");
    desk.write("a1\ns");
    desk.see("Saved as tictactoe-2.pgn");
    let saved = |name| std::fs::read_to_string(desk.folder.path().join(name)).unwrap();
    assert!(saved("tictactoe-1.pgn").contains("1. b2 *"));
    assert!(saved("tictactoe-2.pgn").contains("1. b2 a1 *"));
}

#[test]
fn no_size_key_or_click_causes_a_panic() {
    use KeyCode::{Backspace, Char, Down, Enter, Esc, Left, Right, Tab, Up};
    let keys = [
        Enter,
        Enter,
        Tab,
        Tab,
        Up,
        Down,
        Left,
        Right,
        Esc,
        Backspace,
        Char('u'),
        Char('1'),
        Char(':'),
        Char('é'),
        Char('<'),
        Char('>'),
    ];
    let mut rng = seeded(1);
    for game in [
        "ttt:w=1,h=1,n=1",
        "gomoku",
        "connect:w=19,h=2",
        "connect:w=1,h=19",
        "othello",
        "quarto",
        "isolation:w=11,h=11",
    ] {
        let mut desk = Desk::for_two(game, "startpos");
        for step in 0..400 {
            if step % 8 == 0 {
                let (width, height) = (rng.random_range(0..130), rng.random_range(0..50));
                desk.terminal.backend_mut().resize(width, height);
            }
            desk.lines();
            desk.click((rng.random_range(0..80), rng.random_range(0..22)));
            desk.press(&[keys[rng.random_range(0..keys.len() as u32) as usize]]);
        }
        let reached = &desk.app.session;
        let mut replayed = Board::new(game).unwrap();
        replayed.set_up(&reached.history().to_string()).unwrap();
        assert_eq!(replayed.fen(), reached.board().fen());
    }
}
