//! Divides a command line into flags, each with the words that follow it.

use crate::text::setting;

#[derive(Clone, Copy)]
pub struct Flag<'a> {
    /// The flag as it was typed, with its dashes.
    pub name: &'a str,
    pub values: &'a [String],
}

/// Whether `word` is a dash and a name, such as `-engine`. Our own `-h` and `-V` are not.
pub fn is_runners_flag(word: &str) -> bool {
    let is_name = |name: &str| name.len() > 1 && name.starts_with(char::is_alphabetic);
    word.strip_prefix('-').is_some_and(is_name)
}

pub fn flags(words: &[String]) -> impl Iterator<Item = Flag<'_>> {
    let groups = words.chunk_by(|_, next| !is_runners_flag(next) && !next.starts_with("--"));
    groups.map(|group| Flag { name: &group[0], values: &group[1..] })
}

impl<'a> Flag<'a> {
    pub fn single(self) -> Result<&'a str, String> {
        match self.values {
            [value] => Ok(value),
            values => Err(format!("expected one value, not {}", values.len())),
        }
    }

    /// The values as keys and values. A word without `=` is a key with an empty value.
    pub fn settings(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.values.iter().map(|word| setting(word).unwrap_or((word, "")))
    }

    /// Whether this is our long flag `name`, which may be joined to its value by `=`.
    pub fn is(self, name: &str) -> bool {
        self.name.split('=').next() == Some(name)
    }

    /// The first value, if this is our long flag `name`.
    pub fn value_of(self, name: &str) -> Option<&'a str> {
        let joined = setting(self.name).map(|(_, value)| value);
        if self.is(name) { joined.or(self.values.first().map(String::as_str)) } else { None }
    }
}
