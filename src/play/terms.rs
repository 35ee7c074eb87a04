//! Who plays, how strongly and on what clock; and the PGN tags in which a saved game keeps that.

use std::time::Duration;

use crate::api::options::LEVELS;
use crate::formats::Record;
use crate::formats::journal::engine::TimeControl;
use crate::rules::Side;
use crate::text::number;

const TYPE_TAGS: [&str; 2] = ["WhiteType", "BlackType"];
const CLOCK_TAGS: [&str; 2] = ["WhiteClock", "BlackClock"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// Whether an engine plays each side. If not, a person does.
    pub engines: [bool; 2],
    /// `None` leaves the engines as they are configured.
    pub level: Option<usize>,
    pub clock: Option<TimeControl>,
}

impl Terms {
    /// The tags of these terms, and of the time `left` on each clock.
    pub(super) fn tags(self, left: [Duration; 2]) -> Vec<(&'static str, String)> {
        let types = self.engines.map(|it| if it { "program" } else { "human" }.to_owned());
        let mut tags = Vec::from_iter(TYPE_TAGS.into_iter().zip(types));
        tags.extend(self.level.map(|level| ("Level", level.to_string())));
        if let Some(clock) = self.clock {
            tags.push(("TimeControl", clock.to_string()));
            tags.extend(CLOCK_TAGS.into_iter().zip(left.map(write_time)));
        }
        tags
    }

    /// The terms of a game that `play` saved before its end.
    pub fn of_adjourned(record: &Record) -> Option<Self> {
        let [first, second] = TYPE_TAGS.map(|tag| record.tag(tag));
        let terms = Self {
            engines: [first?, second?].map(|it| it == "program"),
            level: record.tag("Level").and_then(|level| number(level, LEVELS).ok()),
            clock: record.tag("TimeControl").and_then(|clock| clock.parse().ok()),
        };
        (!record.is_decided()).then_some(terms)
    }

    /// The time that `side` had left when `record` was adjourned, if that was on this clock.
    pub(super) fn time_left(self, record: &Record, side: Side) -> Option<Duration> {
        if Self::of_adjourned(record)?.clock != self.clock {
            return None;
        }
        read_time(record.tag(CLOCK_TAGS[side.index()])?)
    }
}

fn write_time(time: Duration) -> String {
    let seconds = time.as_secs();
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    format!("{hours}:{minutes:02}:{:02}.{:03}", seconds % 60, time.subsec_millis())
}

fn read_time(text: &str) -> Option<Duration> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.parse::<f64>().ok()?);
    let seconds = text.splitn(3, ':').try_fold(0.0, add)?;
    (0.0..1e9).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}
