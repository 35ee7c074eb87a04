//! Chooses the games that a page embeds, within a size limit and regardless of arrival order.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};
use serde_json::json;

use crate::api::Board;
use crate::formats::journal::record::{GameRecord, Reason};
use crate::formats::journal::settings::Settings;
use crate::page::frames::{Remark, frames, frames_without_board};
use crate::page::replay;
use crate::referee::report::summary::Summary;
use crate::referee::results::tally::MAX_FAULTS_SHOWN;
use crate::rules::Side;
use crate::rules::spec::SpecError;

const FIRST_GAMES: usize = 100;
const FIRST_LOSSES: usize = 100;
/// The size limit for a tournament's sample games (one pair per pairing).
const PAIRINGS_BYTES: usize = 8 << 20;
/// The size limit for each other group: the first games, the first losses, and the forfeits.
const SHELF_BYTES: usize = 2 << 20;

pub struct Selection {
    /// `None` for a generic game.
    start: Option<Board>,
    places: HashMap<String, usize>,
    is_tournament: bool,
    first: Shelf<u64>,
    losses: Shelf<u64>,
    forfeits: Shelf<u64>,
    /// Keyed first by the difference between the engines' indices, so that every engine appears
    /// even if the size limit is reached.
    pairings: Shelf<[usize; 3]>,
}

/// Keeps the games with the lowest keys, up to a size limit. For equal keys it keeps the earlier
/// game.
struct Shelf<Key> {
    /// Each game's index and its JSON.
    games: BTreeMap<Key, (u64, String)>,
    most: usize,
    room: isize,
    /// The lowest key that was dropped for lack of room. No key from there up is accepted.
    cut_off: Option<Key>,
}

impl<Key: Ord + Copy> Shelf<Key> {
    fn new(most: usize, bytes: usize) -> Self {
        Self { games: BTreeMap::new(), most, room: bytes as isize, cut_off: None }
    }

    fn offer(&mut self, key: Key, index: u64, json: &impl std::ops::Deref<Target = String>) {
        let has_earlier = self.games.get(&key).is_some_and(|&(kept, _)| kept < index);
        if has_earlier || self.cut_off.is_some_and(|cut_off| key >= cut_off) {
            return;
        }
        let replaced = self.games.insert(key, (index, json.to_string()));
        self.room += replaced.map_or(0, |(_, json)| json.len() as isize) - json.len() as isize;
        while (self.room < 0 || self.games.len() > self.most)
            && let Some((key, (_, json))) = self.games.pop_last()
        {
            self.room += json.len() as isize;
            self.cut_off = Some(key);
        }
    }
}

impl Selection {
    pub fn new(settings: &Settings) -> Result<Self, SpecError> {
        Ok(Self {
            start: settings.game_spec()?.board().cloned(),
            places: settings.engines.iter().map(|engine| engine.name.clone()).zip(0..).collect(),
            is_tournament: settings.event.is_tournament(),
            first: Shelf::new(FIRST_GAMES, SHELF_BYTES),
            losses: Shelf::new(FIRST_LOSSES, SHELF_BYTES),
            forfeits: Shelf::new(MAX_FAULTS_SHOWN, SHELF_BYTES),
            pairings: Shelf::new(usize::MAX, PAIRINGS_BYTES),
        })
    }

    pub fn offer(&mut self, record: &GameRecord) {
        let [Some(&x), Some(&o)] =
            [&record.first, &record.second].map(|name| self.places.get(name))
        else {
            return;
        };
        let (index, start) = (record.index, self.start.as_ref());
        let json = LazyCell::new(|| as_json(record, [x, o], start));
        self.first.offer(index, index, &json);
        if record.offender().is_some() {
            self.forfeits.offer(index, index, &json);
        }
        if self.is_tournament {
            self.pairings.offer(pairing_key([x, o]), index, &json);
        } else if record.loser().is_some_and(|side| [x, o][side.index()] == 0) {
            self.losses.offer(index, index, &json);
        }
    }

    /// Whether the game with this index is embedded.
    pub fn has(&self, index: u64) -> bool {
        [&self.first, &self.losses, &self.forfeits].iter().any(|it| it.games.contains_key(&index))
            || self.pairings.games.values().any(|&(kept, _)| kept == index)
    }

    pub fn has_pairing(&self, [one, other]: [usize; 2]) -> bool {
        [[one, other], [other, one]]
            .into_iter()
            .any(|places| self.pairings.games.contains_key(&pairing_key(places)))
    }

    pub fn has_engine(&self, place: usize) -> bool {
        (0..self.places.len()).any(|opponent| self.has_pairing([place, opponent]))
    }

    pub fn section(&self, summary: &Summary) -> Markup {
        let shelves = [&self.first, &self.losses, &self.forfeits]
            .into_iter()
            .flat_map(|shelf| shelf.games.values());
        let games: BTreeMap<u64, &str> = shelves
            .chain(self.pairings.games.values())
            .map(|(index, json)| (*index, json.as_str()))
            .collect();
        let names: Vec<&str> = summary.engines.iter().map(|engine| engine.name.as_str()).collect();
        html! {
            h2 #replay { "Replay" }
            p #embedded .quiet {
                "This page embeds " (games.len()) " of the " (summary.games()) " games"
                @if (games.len() as u64) < summary.games() {
                    ": the first " (self.first.games.len()) ", "
                    @if !self.is_tournament {
                        "the first engine's first " (FIRST_LOSSES) " losses"
                    } @else if self.pairings.cut_off.is_none() {
                        "a pair from every pairing"
                    } @else {
                        "a pair from as many pairings as fit in " (PAIRINGS_BYTES >> 20) " MiB"
                    }
                    ", and the first " (MAX_FAULTS_SHOWN) " forfeits"
                }
                "."
            }
            @if !games.is_empty() { (replay::viewer(self.start.as_ref(), &names, games.into_values())) }
        }
    }
}

fn pairing_key([x, o]: [usize; 2]) -> [usize; 3] {
    [x.abs_diff(o), x.min(o), usize::from(x > o)]
}

fn as_json(record: &GameRecord, places: [usize; 2], start: Option<&Board>) -> String {
    let remark = |ply: usize| Remark {
        score: record.scores.get(ply).copied().flatten(),
        depth: record.depths.get(ply).copied().flatten(),
        ms: record.times_ms.get(ply).copied().flatten(),
    };
    let frames = match start.and_then(|start| record.replay(start).ok()) {
        Some((moves, positions)) => frames(&positions[0], &moves, &remark),
        None => frames_without_board(record, &remark),
    };
    let game = json!({
        "index": record.index,
        "engines": places,
        "loser": record.loser().map(Side::index),
        "forfeit": record.offender().is_some(),
        "ending": ending(record),
        "fen": record.fen,
        "opening": record.opening_plies,
        "frames": frames,
    });
    replay::embeddable(&game)
}

/// Who won and why, in words.
fn ending(record: &GameRecord) -> String {
    let reason = record.reason;
    let how = if reason == Reason::Adjudication { " by adjudication" } else { "" };
    let Some(side) = record.loser() else { return format!("drawn{how}") };
    let (winner, loser) = (record.name(side.opponent()), record.name(side));
    match reason {
        Reason::Rules | Reason::Adjudication => format!("{winner} won{how}"),
        Reason::Resign => format!("{winner} won: {loser} resigned"),
        _ => {
            let detail = record.fault.as_ref().map(|fault| format!(": it {}", fault.detail));
            format!("{loser} forfeited ({reason}){}", detail.unwrap_or_default())
        }
    }
}
