//! Openings of a generic game: the lines of a file, or random moves among those an arbiter lists.

use std::collections::HashSet;
use std::path::Path;

use rand::RngExt;

use super::plan::{Drafts, OpeningPlan};
use super::random::WANTED_LINES;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::record::{MAX_GENERIC_PLIES, is_opaque_move};
use crate::formats::{Problems, Source, chess_epd};
use crate::protocol::words::{split_at_word, word};
use crate::referee::error::{Error, Failure};
use crate::referee::game::MoveList;
use crate::referee::generic::Arbiter;
use crate::referee::process::connection::Context;
use crate::rules::random::{Rng, seeded};
use crate::text::printable;

const MAX_LINE_BYTES: usize = 1 << 16;
/// How many lines of a file are tested with the arbiter, to decide whether they are move lists or
/// fens.
const LINES_TRIED: usize = 20;
const SAMPLE_GAMES: usize = 4;
const SAMPLE_PLIES: usize = 60;
/// After this many failures in a row, the openings of the current length count as used up.
const MAX_TRIES: u32 = 40;

pub struct Lines {
    lines: Vec<String>,
    plies: Option<usize>,
}

impl Lines {
    pub fn read(
        path: &Path,
        game: &GameSpec,
        plan: &OpeningPlan,
        seed: u64,
    ) -> Result<Self, Error> {
        let source = Source::open(path).map_err(Error::input)?;
        if let Some(format) = source.format_of_games() {
            return Err(Error::Input(format!(
                "{}: this is {format}, which a generic game cannot read; \
                 write an opening on each line, as \"startpos moves ...\" or a fen",
                source.name()
            )));
        }
        let (mut lines, mut problems) = (Vec::new(), Problems::default());
        let is_chess =
            matches!(game, GameSpec::Generic(Some(name)) if chess_epd::GAMES.contains(&&**name));
        // A fen may begin with `#`, so a comment needs a space after its `#`.
        let is_comment = |line: &str| line.split_whitespace().next().is_none_or(|it| it == "#");
        for (number, line) in source.lines().filter(|(_, line)| !is_comment(line)) {
            let fen = if is_chess { chess_epd::as_fen(line) } else { None };
            let line = fen.as_deref().unwrap_or(line);
            let moves = parse(line, false).moves;
            let fits = line.len() <= MAX_LINE_BYTES && moves.len() < MAX_GENERIC_PLIES;
            if fits && line == printable(line) && moves.iter().all(|it| is_opaque_move(it)) {
                lines.push(line.to_owned());
            } else {
                let cause = "the line or a move is too long, or it holds control characters";
                problems.add(format_args!("{}:{number}: {cause}", source.name()));
            }
        }
        problems.into_result().map_err(Error::Input)?;
        if lines.is_empty() {
            return Err(Error::Input(format!("{} holds no openings", source.name())));
        }
        plan.arrange(&mut lines, seed);
        Ok(Self { lines, plies: plan.plies })
    }

    /// Whether lines without a keyword are move lists. They are if the arbiter finds them legal.
    pub fn are_moves(
        &self,
        game: &GameSpec,
        arbiter: Option<&EngineConfig>,
        context: Context,
    ) -> Result<bool, Failure> {
        let bare = self.lines.iter().filter(|line| parse(line, true) != parse(line, false));
        let bare: Vec<MoveList> = bare.take(LINES_TRIED).map(|line| parse(line, true)).collect();
        let (Some(config), [_, ..]) = (arbiter, &bare[..]) else { return Ok(false) };
        let mut arbiter = Arbiter::start(config, game, context)?;
        for opening in &bare {
            if !arbiter.lists_moves() || arbiter.first_illegal(opening)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn openings(&self, bare_are_moves: bool) -> impl Iterator<Item = MoveList> + Send {
        self.lines.iter().map(move |line| {
            let mut opening = parse(line, bare_are_moves);
            opening.moves.truncate(self.plies.unwrap_or(usize::MAX));
            opening
        })
    }
}

/// Reads `[position] startpos|[fen] FEN [moves ...]`, or a line with none of those words.
fn parse(line: &str, bare_is_moves: bool) -> MoveList {
    let after = |text, keyword| word(text).ok().filter(|it| it.1 == keyword).map(|it| it.0.trim());
    let (head, moves) = split_at_word(after(line, "position").unwrap_or(line), "moves");
    let (fen, moves) = match (after(head, "fen"), moves) {
        (Some(fen), _) => (Some(fen), moves),
        _ if head.is_empty() || head == "startpos" => (None, moves),
        (None, None) if bare_is_moves => (None, Some(head)),
        (None, _) => (Some(head), moves),
    };
    let moves = moves.unwrap_or_default().split_whitespace().map(str::to_owned).collect();
    MoveList { fen: fen.map(str::to_owned), moves }
}

/// Random openings. If no arbiter lists moves and no length is given, the start position instead.
pub fn random<'a>(
    game: &GameSpec,
    arbiter: Option<&'a EngineConfig>,
    plies: Option<usize>,
    seed: u64,
    context: Context<'a>,
) -> Result<Drafts<'a>, Failure> {
    let arbiter = arbiter.map(|config| Arbiter::start(config, game, context)).transpose()?;
    let Some(mut arbiter) = arbiter.filter(Arbiter::lists_moves) else {
        let cause = "random openings of a generic game need an --arbiter that answers query moves";
        return match plies {
            Some(1..) => Err(Error::input(cause).into()),
            _ => Ok(Box::new(std::iter::repeat_with(|| Ok(MoveList::default())))),
        };
    };
    let length = plies.map_or_else(|| suitable_length(&mut arbiter), Ok)?;
    let longest = plies.unwrap_or(2 * length);
    let mut walker = Walker {
        arbiter,
        rng: seeded(seed),
        length,
        longest,
        seen: HashSet::new(),
        has_found: false,
    };
    Ok(Box::new(std::iter::from_fn(move || walker.next().transpose())))
}

/// The default opening length: enough plies for `WANTED_LINES` lines, up to a third of a game.
fn suitable_length(arbiter: &mut Arbiter) -> Result<usize, Failure> {
    let (mut rng, mut enough, mut plies) = (seeded(0), 0, 0);
    for _ in 0..SAMPLE_GAMES {
        let (_, choices) = walk(arbiter, SAMPLE_PLIES, &mut rng)?;
        let lines = choices
            .iter()
            .scan(1.0, |lines, &count| Some(std::mem::replace(lines, *lines * count as f64)));
        enough += lines.take_while(|&lines| lines < WANTED_LINES).count();
        plies += choices.len();
    }
    Ok((enough.min(plies / 3) / SAMPLE_GAMES).max(usize::from(plies > SAMPLE_GAMES)))
}

/// Plays up to `plies` random moves. Returns them, and the number of legal moves at each ply.
fn walk(
    arbiter: &mut Arbiter,
    plies: usize,
    rng: &mut Rng,
) -> Result<(MoveList, Vec<usize>), Failure> {
    let (mut game, mut choices) = (MoveList::default(), Vec::new());
    while game.moves.len() < plies {
        let mut legal = arbiter.legal_moves(&game)?;
        legal.retain(|word| is_opaque_move(word));
        if legal.is_empty() {
            break;
        }
        // Sort, so that the openings do not depend on the order in which the arbiter lists moves.
        legal.sort_unstable();
        choices.push(legal.len());
        game.moves.push(legal.swap_remove(rng.random_range(0..legal.len() as u32) as usize));
    }
    Ok((game, choices))
}

struct Walker<'a> {
    arbiter: Arbiter<'a>,
    rng: Rng,
    length: usize,
    longest: usize,
    seen: HashSet<String>,
    has_found: bool,
}

impl Walker<'_> {
    /// The next opening. Old openings are reused when new ones run out, because `report` could not
    /// distinguish a generic match that ran out of openings from one that was cut short.
    fn next(&mut self) -> Result<Option<MoveList>, Failure> {
        loop {
            let mut unfinished = 0;
            for _ in 0..MAX_TRIES {
                let (game, _) = walk(&mut self.arbiter, self.length, &mut self.rng)?;
                if !self.arbiter.legal_moves(&game)?.is_empty() {
                    unfinished += 1;
                    if self.seen.insert(game.moves.join(" ")) {
                        self.has_found = true;
                        return Ok(Some(game));
                    }
                }
            }
            match unfinished {
                0 if self.length == 0 || !self.has_found => return Ok(None),
                0 => (self.length, self.longest) = (self.length - 1, 0),
                _ if self.length < self.longest => self.length += 1,
                _ => self.seen.clear(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_line_reaches_position_as_it_was_written() {
        for (line, fen, moves) in [
            ("startpos", None, ""),
            ("startpos moves Aa bB", None, "Aa bB"),
            ("position startpos moves 1,2", None, "1,2"),
            ("x5O/7 X 0 1", Some("x5O/7 X 0 1"), ""),
            ("fen #.# b moves A", Some("#.# b"), "A"),
        ] {
            let opening = parse(line, false);
            assert_eq!((opening.fen.as_deref(), &*opening.moves.join(" ")), (fen, moves));
        }
    }
}
