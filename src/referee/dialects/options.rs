//! The user's options for an engine, held against those that it lists.

use crate::protocol::native::{Command, OptionKind, OptionLine};
use crate::protocol::words::integer;
use crate::text::printable;

/// An option that the user gave, spelled as the engine spells it.
pub struct Setting {
    name: String,
    value: String,
    /// Why the engine may not honour it, as a sentence that begins with the engine's name.
    warning: Option<String>,
}

impl Setting {
    pub fn new((name, value): &(String, String)) -> Self {
        let warning = Some(format!("does not list the option {name}"));
        Self { name: name.clone(), value: value.clone(), warning }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Takes in one line of the engine's list, which may be about another option.
    pub fn compare(&mut self, OptionLine { name, kind }: &OptionLine) {
        if !self.is_named(name) {
            return;
        }
        (*name).clone_into(&mut self.name);
        let takes = match kind {
            OptionKind::Spin { min, max, .. } => {
                let fits = integer(self.value.trim()).is_some_and(|it| (*min..=*max).contains(&it));
                (!fits).then(|| format!("a whole number from {min} to {max}"))
            }
            OptionKind::Check { .. } => self.choose(&["true", "false"]),
            OptionKind::Combo { choices, .. } => self.choose(choices),
            OptionKind::String { .. } | OptionKind::Other(_) => None,
        };
        self.warning = takes.map(|takes| {
            printable(&format!("lists the option {name} as {takes}, but is sent {:?}", self.value))
        });
    }

    /// Adopts the spelling of the choice that the value names, or else lists the choices.
    fn choose(&mut self, choices: &[&str]) -> Option<String> {
        if !choices.contains(&self.value.as_str()) {
            match choices.iter().find(|choice| choice.eq_ignore_ascii_case(&self.value)) {
                Some(choice) => (*choice).clone_into(&mut self.value),
                None => return Some(choices.join(" or ")),
            }
        }
        None
    }

    pub fn command(&self) -> Command<'_> {
        Command::SetOption { name: &self.name, value: Some(&self.value) }
    }

    pub fn into_warning(self) -> Option<String> {
        self.warning
    }
}
