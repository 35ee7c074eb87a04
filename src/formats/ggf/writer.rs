//! Writes a game in play and its clocks, as NBoard engines are sent it.

use std::fmt::Write;
use std::time::Duration;

use super::Clock;
use crate::api::Board;
use crate::protocol::nboard::move_name;
use crate::protocol::words::in_seconds;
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
        let left = clock.left;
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

/// The game of these plain `moves` from `start`. Its clocks are in whole seconds unless `in_fractions`.
pub fn write(
    start: &Board,
    moves: &[&str],
    clocks: Option<[Clock; 2]>,
    in_fractions: bool,
) -> String {
    let mover = |ply: usize| (start.side().index() + ply) % 2;
    let clocks = clocks.map(|clocks| {
        [Side::First, Side::Second].map(|side| {
            let has_moved = (0..moves.len()).any(|ply| mover(ply) == side.index());
            StatedClock::new(clocks[side.index()], has_moved, in_fractions)
        })
    });
    let mut record = "(;GM[Othello]PC[plyline]PB[x]PW[o]RE[?]".to_owned();
    let _ = match clocks {
        None => write!(record, "TI[15:00]"),
        Some(both @ [black, white]) => {
            write!(record, "TI[{}]TB[{black}]TW[{white}]", both[mover(moves.len())])
        }
    };
    let disc = |cell: char| match cell {
        'x' => '*',
        'o' => 'O',
        _ => '-',
    };
    let cells: String = start.diagram().grid.rows().flatten().map(|&cell| disc(cell)).collect();
    let _ = write!(record, "TY[8]BO[8 {cells} {}]", disc(start.side().symbol()));
    for (number, mv) in moves.iter().enumerate() {
        let _ = write!(record, "{}[{}", ['B', 'W'][mover(number)], move_name(mv));
        if let Some(clock) = clocks.map(|clocks| clocks[mover(number)]) {
            // Each move gives back its increment, and the side's first one the excess too.
            let time = clock.increment + if number < 2 { clock.excess } else { Duration::ZERO };
            if !time.is_zero() {
                let _ = write!(record, "//{}", in_seconds(time));
            }
        }
        record.push(']');
    }
    record + ";)"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::ggf;

    #[test]
    fn a_game_record_has_the_start_board_and_the_moves() {
        let board = "---------------------------O*------*O---------------------------";
        let record = write(&Board::new("othello").unwrap(), &["f5", "d6"], None, false);
        assert!(record.ends_with(&format!("TY[8]BO[8 {board} *]B[F5]W[D6];)")));
    }

    #[test]
    fn replaying_a_record_leaves_the_true_time_on_each_clock() {
        let (start, moves) = (Board::new("othello").unwrap(), ["f5", "d6", "c3", "d3", "c4"]);
        for (left, given, in_fractions, increment) in [
            (900, 100, true, 100),
            (900, 100, false, 0),
            (250, 2000, true, 0),
            (2250, 2000, false, 2000),
            (61_500, 1000, false, 1000),
        ] {
            let clock = Clock {
                left: Duration::from_millis(left),
                increment: Duration::from_millis(given),
            };
            let record = write(&start, &moves, Some([clock; 2]), in_fractions);
            for clock in ggf::read(&start, &record).unwrap().clocks {
                let told =
                    clock.map(|it| [it.left, it.increment].map(|time| time.as_millis() as u64));
                assert_eq!(told, Some([left, increment]), "{record}");
            }
            assert!(in_fractions || !record.split("TY").next().unwrap().contains('.'), "{record}");
        }
    }
}
