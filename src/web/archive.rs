//! The games of a file or a text that the page has sent.

use std::io::Cursor;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::api::Board;
use crate::formats::{Record, Records, Stream};

const MAX_GAMES: usize = 100_000;
/// The most games that one list shows.
const MAX_LISTED: usize = 200;
/// This many legal moves of Othello do not come about by chance.
const CONVINCING_PLIES: usize = 4;

pub struct Archive {
    name: String,
    /// Each game with its title. There is at least one.
    games: Vec<(String, Record)>,
    /// How many records could not be read, and why the first could not.
    damage: Option<(usize, String)>,
}

impl Archive {
    /// Reads `bytes` as the game whose spec is `chosen` or, without one, as the game that they seem
    /// to hold. `shown` is the spec of the game on the board. `name` is used only in messages.
    pub fn read(
        name: &str,
        bytes: Vec<u8>,
        chosen: Option<&str>,
        shown: Option<&str>,
    ) -> Result<Self, String> {
        let bytes = Arc::<[u8]>::from(bytes);
        let open = || Stream::new(name, Cursor::new(Arc::clone(&bytes)));
        let game = match chosen {
            Some(spec) => Board::new(spec).map_err(|cause| cause.to_string())?,
            None => likely_game(&open, shown.unwrap_or("othello"))?,
        };
        let (mut games, mut damage) = (Vec::new(), None);
        for (index, record) in Records::of_stream(open(), &game).enumerate() {
            match record {
                _ if index == MAX_GAMES => {
                    return Err(format!("{name} has more than the limit of {MAX_GAMES} games"));
                }
                Ok(record) => games.push((title(index + 1, &record), record)),
                Err(cause) => damage.get_or_insert_with(|| (0, cause.to_string())).0 += 1,
            }
        }
        if games.is_empty() {
            let cause = damage.map_or_else(|| format!("{name} holds no games"), |it| it.1);
            let is_guess = chosen.is_none() && matches!(open().named_game(), Ok(None));
            if is_guess && cause.contains(" is illegal in ") {
                let advice = "press Open and choose the game there";
                return Err(format!("{cause}. If this is not {}, {advice}.", game.title()));
            }
            return Err(cause);
        }
        Ok(Self { name: name.to_owned(), games, damage })
    }

    pub fn choose(&self, number: usize) -> Result<Record, String> {
        let found = number.checked_sub(1).and_then(|index| self.games.get(index));
        let (_, record) = found.ok_or_else(|| format!("{} has no game {number}", self.name))?;
        Ok(record.clone())
    }

    pub fn summary(&self) -> Value {
        let Self { name, games, damage } = self;
        json!({ "name": name, "count": games.len(), "damage": damage })
    }

    /// The numbers and titles of the first games that have every word of `filter` in their titles,
    /// and how many such games there are.
    pub fn list(&self, filter: &str) -> Value {
        let filter = filter.to_lowercase();
        let titles = (1..).zip(self.games.iter().map(|(title, _)| title));
        let is_wanted = |(_, title): &(usize, &String)| {
            let title = title.to_lowercase();
            filter.split_whitespace().all(|word| title.contains(word))
        };
        let found: Vec<_> = titles.filter(is_wanted).collect();
        json!({ "matches": found.len(), "games": found[..found.len().min(MAX_LISTED)] })
    }
}

/// The game that the file names, or else one in which its first record is legal.
///
/// Nearly any list of cells is legal in five in a row, so that game is never guessed. If it is on
/// the board, it is kept unless the file contradicts it, because many files omit the rule.
fn likely_game(open: &dyn Fn() -> Stream, shown: &str) -> Result<Board, String> {
    let plies = |game: &Board| Some(Records::of_stream(open(), game).next()?.ok()?.moves.len());
    let named = open().named_game().map_err(|cause| cause.to_string())?;
    let [shown, othello, connect, quarto] = [shown, "othello", "connect", "quarto"].map(Board::new);
    let shown = shown.map_err(|cause| cause.to_string())?;
    Ok(match (named, othello) {
        (Some(named), _) if plies(&shown).is_none() => named,
        (None, Ok(othello)) if plies(&othello) >= Some(CONVINCING_PLIES) => othello,
        _ if plies(&shown).is_some() => shown,
        (_, othello) => {
            let mut guesses = [othello, connect, quarto].into_iter().flatten();
            guesses.find(|game| plies(game).is_some()).unwrap_or(shown)
        }
    })
}

/// Such as `7. Ann vs Bob, Paris Open, 60 plies, 33-31`.
fn title(number: usize, record: &Record) -> String {
    let players = match record.names() {
        [None, None] => None,
        names => Some(names.map(|name| name.unwrap_or_else(|| "?".to_owned())).join(" vs ")),
    };
    let tag = |name| record.tag(name).map(|value| value.chars().take(60).collect());
    let points = record.board.outcome().and(record.board.diagram().points);
    let result = points.map(|[x, o]| format!("{x}-{o}")).or_else(|| tag("Result").or(tag("RE")));
    let parts = [players, tag("Event"), Some(format!("{} plies", record.moves.len())), result];
    format!("{number}. {}", Vec::from_iter(parts.into_iter().flatten()).join(", "))
}
