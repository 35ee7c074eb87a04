//! A game in play and its clocks, in the Generic Game Format that NBoard engines are sent.

use std::fmt::Write;
use std::time::Duration;

use super::seconds;
use crate::referee::game::Clock;
use crate::referee::game::history::{History, Ply};
use crate::rules::Side;

/// One side's clock as a record states it. Replaying the side's moves leaves the true time.
#[derive(Clone, Copy)]
struct StatedClock {
    start: Duration,
    increment: Duration,
    /// What `start` was rounded up by, which the side's first move is said to have taken.
    excess: Duration,
}

impl StatedClock {
    /// GGF's clocks count whole seconds, but the times of its moves have fractions.
    fn new(clock: Clock, has_moved: bool, in_fractions: bool) -> Self {
        let left = clock.left();
        // A move is paid for before its increment comes, so no move leaves less than that.
        let increment =
            if has_moved && left < clock.increment { Duration::ZERO } else { clock.increment };
        if in_fractions {
            return Self { start: left, increment, excess: Duration::ZERO };
        }
        // A time of zero would mean no clock.
        let whole = left.as_secs() + u64::from(has_moved && left.subsec_nanos() > 0);
        let start = Duration::from_secs(whole.max(1));
        let increment = Duration::from_secs(increment.as_secs());
        Self { start, increment, excess: start.saturating_sub(left) }
    }
}

impl std::fmt::Display for StatedClock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write_time(f, self.start)?;
        if !self.increment.is_zero() {
            f.write_char('/')?;
            write_time(f, self.increment)?;
        }
        Ok(())
    }
}

fn write_time(out: &mut impl Write, time: Duration) -> std::fmt::Result {
    write!(out, "{:02}:{:02}", time.as_secs() / 60, time.as_secs() % 60)?;
    match time.subsec_millis() {
        0 => Ok(()),
        millis => write!(out, ".{millis:03}"),
    }
}

pub fn spell(ply: &Ply) -> String {
    if ply.target.is_some() { ply.text.to_ascii_uppercase() } else { "PA".to_owned() }
}

/// The game so far. Its clocks are in whole seconds unless `in_fractions`.
pub fn record(history: &History, clocks: Option<[Clock; 2]>, in_fractions: bool) -> String {
    let clocks = clocks.map(|clocks| {
        [Side::First, Side::Second].map(|side| {
            let has_moved = history.plies().iter().any(|ply| ply.side == side);
            StatedClock::new(clocks[side.index()], has_moved, in_fractions)
        })
    });
    let mut record = "(;GM[Othello]PC[plyline]PB[x]PW[o]RE[?]".to_owned();
    let _ = match clocks {
        None => write!(record, "TI[15:00]"),
        Some(both @ [black, white]) => {
            write!(record, "TI[{}]TB[{black}]TW[{white}]", both[history.board().side().index()])
        }
    };
    let disc = |cell: char| match cell {
        'x' => '*',
        'o' => 'O',
        _ => '-',
    };
    let start = history.start();
    let cells: String = start.diagram().grid.rows().flatten().map(|&cell| disc(cell)).collect();
    let _ = write!(record, "TY[8]BO[8 {cells} {}]", disc(start.side().symbol()));
    for (number, ply) in history.plies().iter().enumerate() {
        let _ = write!(record, "{}[{}", ['B', 'W'][ply.side.index()], spell(ply));
        if let Some(clock) = clocks.map(|clocks| clocks[ply.side.index()]) {
            // Each move gives back its increment, and the side's first one the excess too.
            let time = clock.increment + if number < 2 { clock.excess } else { Duration::ZERO };
            if !time.is_zero() {
                let _ = write!(record, "//{}", seconds(time));
            }
        }
        record.push(']');
    }
    record + ";)"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Board;
    use crate::formats::ggf;

    fn game(moves: &str) -> History {
        let mut history = History::new(Board::new("othello").unwrap(), None);
        moves.split(' ').for_each(|word| history.play_word(word).unwrap());
        history
    }

    #[test]
    fn a_game_record_has_the_start_board_and_the_moves() {
        let board = "---------------------------O*------*O---------------------------";
        let record = record(&game("f5 d6"), None, false);
        assert!(record.ends_with(&format!("TY[8]BO[8 {board} *]B[F5]W[D6];)")));
    }

    #[test]
    fn replaying_a_record_leaves_the_true_time_on_each_clock() {
        let history = game("f5 d6 c3 d3 c4");
        for (tc, in_fractions, left, increment) in [
            ("0.9+0.1", true, 900, 100),
            ("0.9+0.1", false, 900, 0),
            ("0.25+2", true, 250, 0),
            ("2.25+2", false, 2250, 2000),
            ("61.5+1", false, 61_500, 1000),
        ] {
            let clock = Clock::new(tc.parse().unwrap(), Duration::ZERO);
            let record = record(&history, Some([clock; 2]), in_fractions);
            for clock in ggf::read(history.start(), &record).unwrap().clocks {
                let told = clock.map(|it| [it.left, it.increment].map(|time| time.as_millis()));
                assert_eq!(told, Some([left, increment]), "{record}");
            }
            assert!(in_fractions || !record.split("TY").next().unwrap().contains('.'), "{record}");
        }
    }
}
