//! Writes GGF: a game in progress with its clocks, to send to NBoard engines, or a game to save.

use std::fmt::Write;
use std::time::Duration;

use super::Clock;
use crate::api::Board;
use crate::api::appraisal::Value;
use crate::formats::Casual;
use crate::protocol::nboard::move_name;
use crate::protocol::words::in_seconds;
use crate::rules::Side;
use crate::search::Score;
use crate::text::printable;

/// One side's clock as written in the record. Subtracting the recorded move times from it gives the
/// true time left.
#[derive(Clone, Copy)]
struct StatedClock {
    start: Duration,
    increment: Duration,
    /// How much `start` was rounded up. This is added to the time of the side's first move, to
    /// cancel it out.
    excess: Duration,
}

impl StatedClock {
    /// Rounds the clock to whole seconds, as GGF requires. Move times may have fractions, so they
    /// make up the difference.
    fn new(clock: Clock, has_moved: bool, in_fractions: bool) -> Self {
        let left = clock.left;
        // The increment is added after a move's time is deducted, so the time left is never less
        // than the increment.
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

/// Writes the game of `moves` played from `start`. Clocks are in whole seconds unless
/// `in_fractions` is set.
pub fn write(
    start: &Board,
    moves: &[&str],
    clocks: Option<[Clock; 2]>,
    in_fractions: bool,
) -> String {
    write_with("PB[x]PW[o]RE[?]", start, moves, clocks, in_fractions)
}

pub fn write_casual(game: &Casual) -> String {
    // GGF has no way to escape the characters that end a value or begin a game.
    let [black, white] = game.names.map(|name| printable(name).replace([']', ';'], "_"));
    let mut end = game.start.clone();
    let outcome = game.moves.iter().try_for_each(|mv| end.play(mv)).ok().and(end.outcome());
    let result = match outcome.map(|outcome| Value::of_finished(&end, outcome).score) {
        Some(Score::Centi(centi)) => {
            format!("{:+}.000", if end.side() == Side::First { centi } else { -centi } / 100)
        }
        _ => "?".to_owned(),
    };
    let facts = format!("PB[{black}]PW[{white}]RE[{result}]");
    write_with(&facts, game.start, &game.moves, None, false) + "\n"
}

/// `facts` are the properties that name the players and the result.
fn write_with(
    facts: &str,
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
    let mut record = format!("(;GM[Othello]PC[plyline]{facts}");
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
            // Record each move as taking exactly the increment, so that it leaves the clock
            // unchanged. Each side's first move also takes the time that was added by rounding its
            // clock up.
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
