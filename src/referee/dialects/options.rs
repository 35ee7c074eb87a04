//! Checks the user's `option.` settings against the options that the engine lists.

use crate::protocol::native::{Command, OptionKind, OptionLine};
use crate::protocol::words::integer;
use crate::text::{as_one_word, printable};

/// An option that the user set. If the engine lists the option, the engine's spelling is used.
pub struct Setting {
    /// The name as the user wrote it.
    given: String,
    /// Whether the engine lists exactly this name. If so, `_` in it is not matched to other names.
    is_listed_as_given: bool,
    name: String,
    value: String,
    /// Why the engine may ignore this setting. The engine's name is put before this text.
    warning: Option<String>,
}

impl Setting {
    pub fn new((name, value): &(String, String)) -> Self {
        let warning = Some(format!("does not list the option {name}"));
        let (given, name, value) = (name.clone(), name.clone(), value.clone());
        Self { given, is_listed_as_given: false, name, value, warning }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether the user may have meant the engine's option `name`.
    pub fn may_mean(&self, name: &str) -> bool {
        [name, &as_one_word(name)].iter().any(|name| self.given.eq_ignore_ascii_case(name))
    }

    /// Compares this setting with one `option` line of the engine, which may be for another option.
    /// `Move_Overhead` also matches `Move Overhead`, so that a shell needs no quotes for it.
    pub fn compare(&mut self, OptionLine { name, kind }: &OptionLine) {
        if self.given.eq_ignore_ascii_case(name) {
            self.is_listed_as_given = true;
        } else if self.is_listed_as_given || !self.may_mean(name) {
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

    /// Matches the value to one of `choices`, ignoring case. If none matches, returns them as a
    /// list.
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
