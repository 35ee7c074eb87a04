//! The table of games: their names and parameters, and how each is opened.

use std::ops::RangeInclusive;

use super::erased::{ErasedPosition, erase};
use crate::games::connect::Connect;
use crate::games::gomoku;
use crate::games::isolation::Isolation;
use crate::games::lines::{Rule, Size, TicTacToe};
use crate::games::othello::Othello;
use crate::games::othello::kernel::with_kernel;
use crate::games::quarto::Quarto;
use crate::platform::cpu::Tier;
use crate::rules::bits::Wide;
use crate::rules::spec::{Spec, SpecError};

/// One game.
pub struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Alternative names, each with its own default values in the order of the parameters.
    pub presets: &'static [(&'static str, &'static [u32])],
    pub parameters: &'static [Parameter],
    /// Takes a value for each parameter, in their order.
    open: fn(&[u32], Tier) -> ErasedPosition,
}

pub struct Parameter {
    pub key: &'static str,
    pub default: u32,
    /// `None` for a flag, whose values are 0 and 1.
    pub range: Option<RangeInclusive<u32>>,
}

const fn number(key: &'static str, default: u32, range: RangeInclusive<u32>) -> Parameter {
    Parameter { key, default, range: Some(range) }
}

const fn flag(key: &'static str) -> Parameter {
    Parameter { key, default: 0, range: None }
}

/// Opens a game of lines on the narrowest bitboard that holds it, or on the widest if `is_wide`.
macro_rules! open_lines {
    ($game:ident, $values:ident, $is_wide:expr, $($argument:expr),+) => {{
        let size = Size { width: $values[0], height: $values[1], line: $values[2] };
        match if $is_wide(size) { u32::MAX } else { size.bits() } {
            ..=64 => erase($game::<u64>::new(size, $($argument),+)),
            65..=128 => erase($game::<u128>::new(size, $($argument),+)),
            _ => erase($game::<Wide>::new(size, $($argument),+)),
        }
    }};
}

/// A build for the Gomocup tournament has only five in a row, to keep it small.
pub static GAMES: &[Entry] = if cfg!(five_in_a_row_only) {
    &[TICTACTOE, RENJU]
} else {
    &[TICTACTOE, RENJU, CONNECT, OTHELLO, QUARTO, ISOLATION]
};
/// The engine's game until it is told another.
pub const DEFAULT_GAME: &str = if cfg!(five_in_a_row_only) { "gomoku" } else { "othello" };

const TICTACTOE: Entry = Entry {
    name: "tictactoe",
    aliases: &["ttt", "tic-tac-toe"],
    presets: &[("gomoku", &[15, 15, 5, 0])],
    parameters: &[
        number("w", 3, 1..=20),
        number("h", 3, 1..=20),
        number("n", 3, 1..=20),
        flag("exact"),
    ],
    open: |values, tier| {
        open_lines!(TicTacToe, values, gomoku::suits, Rule::exact_if(values[3] != 0), tier)
    },
};

const RENJU: Entry = Entry {
    name: "renju",
    aliases: &[],
    presets: &[],
    parameters: &[],
    open: |_, tier| erase(TicTacToe::<Wide>::new(gomoku::STANDARD_SIZE, Rule::Renju, tier)),
};

const CONNECT: Entry = Entry {
    name: "connect",
    aliases: &["connect4", "cfour", "connect-n"],
    presets: &[],
    parameters: &[number("w", 7, 1..=19), number("h", 6, 1..=19), number("n", 4, 1..=19)],
    open: |values, tier| open_lines!(Connect, values, |_| false, tier),
};

const OTHELLO: Entry = Entry {
    name: "othello",
    aliases: &["reversi"],
    presets: &[],
    parameters: &[],
    open: |_, tier| with_kernel!(tier, |kernel| erase(Othello { kernel })),
};

const QUARTO: Entry = Entry {
    name: "quarto",
    aliases: &[],
    presets: &[],
    parameters: &[flag("squares")],
    open: |values, tier| erase(Quarto::new(values[0] != 0, tier)),
};

const ISOLATION: Entry = Entry {
    name: "isolation",
    aliases: &[],
    presets: &[],
    parameters: &[number("w", 11, 3..=11), number("h", 9, 3..=11)],
    open: |values, tier| erase(Isolation::new(values[0], values[1], tier)),
};

impl Parameter {
    fn read(&self, spec: &mut Spec) -> Result<Option<u32>, SpecError> {
        match &self.range {
            Some(range) => spec.number(self.key, range.clone()),
            None => Ok(spec.flag(self.key)?.map(u32::from)),
        }
    }

    /// The parameter as a spec has it: `key=value`.
    pub fn written(&self, value: u32) -> String {
        if self.range.is_some() {
            format!("{}={value}", self.key)
        } else {
            format!("{}={}", self.key, value != 0)
        }
    }
}

/// A game with a value for each of its parameters.
pub struct Variant {
    pub entry: &'static Entry,
    pub values: Vec<u32>,
}

impl Entry {
    fn defaults(&self) -> Vec<u32> {
        self.parameters.iter().map(|parameter| parameter.default).collect()
    }

    /// Its name, and those of its presets.
    fn main_names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.presets.iter().map(|&(name, _)| name))
    }

    /// The defaults that go with `name`, if it is one of this game's names.
    fn defaults_under(&self, name: &str) -> Option<Vec<u32>> {
        let preset = self
            .presets
            .iter()
            .find(|(preset, _)| *preset == name)
            .map(|(_, values)| values.to_vec());
        preset.or_else(|| {
            (self.name == name || self.aliases.contains(&name)).then(|| self.defaults())
        })
    }
}

impl Variant {
    pub fn parse(text: &str) -> Result<Self, SpecError> {
        let mut spec: Spec = text.parse()?;
        let found =
            GAMES.iter().find_map(|entry| Some((entry, entry.defaults_under(spec.name())?)));
        let (entry, mut values) = found.ok_or_else(|| SpecError::Unknown {
            kind: "game".to_owned(),
            name: spec.name().to_owned(),
            choices: GAMES.iter().flat_map(Entry::main_names).collect(),
        })?;
        for (value, parameter) in values.iter_mut().zip(entry.parameters) {
            *value = parameter.read(&mut spec)?.unwrap_or(*value);
        }
        spec.finish()?;
        Ok(Self { entry, values })
    }

    /// The canonical spec: just the name if all values are defaults, and otherwise every numeric
    /// parameter and each flag that is set.
    pub fn spec(&self) -> String {
        if self.values == self.entry.defaults() {
            return self.entry.name.to_owned();
        }
        let written = self
            .entry
            .parameters
            .iter()
            .zip(&self.values)
            .filter(|&(parameter, &value)| parameter.range.is_some() || value != 0)
            .map(|(parameter, &value)| parameter.written(value));
        format!("{}:{}", self.entry.name, written.collect::<Vec<_>>().join(","))
    }

    /// A spec for display. If a preset has the same line length `n`, it is that preset's name with
    /// the parameters that differ from it; otherwise it is [`Self::spec`].
    pub fn title(&self) -> String {
        let changed = |defaults: &'static [u32]| {
            let all = self.entry.parameters.iter().zip(&self.values).zip(defaults);
            all.filter_map(|((parameter, &value), &usual)| {
                (value != usual).then_some((parameter, value))
            })
        };
        let fits = |defaults| changed(defaults).all(|(parameter, _)| parameter.key != "n");
        let Some(&(name, defaults)) = self.entry.presets.iter().find(|it| fits(it.1)) else {
            return self.spec();
        };
        let written: Vec<_> = changed(defaults).map(|(it, value)| it.written(value)).collect();
        if written.is_empty() { name.to_owned() } else { format!("{name}:{}", written.join(",")) }
    }

    pub(super) fn open(&self, tier: Tier) -> ErasedPosition {
        (self.entry.open)(&self.values, tier)
    }
}
