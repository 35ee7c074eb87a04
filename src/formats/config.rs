//! Reads the TOML file of the referee's `--config`, and turns it into command-line flags and their
//! arguments.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Source;
use crate::platform::command_line;

/// One key of the file.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub line: usize,
    /// The long flag, without its dashes.
    pub flag: String,
    /// The arguments of each occurrence of the flag. A table is one occurrence, and a list of
    /// tables is one per table.
    pub uses: Vec<Vec<Word>>,
}

/// One command-line argument: a plain value, or `key=value` for an entry of a table.
#[derive(Debug, PartialEq)]
pub struct Word {
    pub line: usize,
    pub text: String,
}

/// Returns the entries in file order, or the line number and message of an error.
pub fn read(source: &Source) -> Result<Vec<Entry>, (usize, String)> {
    let text = source.text();
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |offset: usize| 1 + breaks.partition_point(|&at| at < offset);
    let table = DeTable::parse(text).map_err(|error| {
        (line(error.span().map_or(0, |span| span.start)), format!("bad TOML: {}", error.message()))
    })?;
    let entries = in_order(table.get_ref()).map(|(key, value)| {
        let uses = match value.get_ref() {
            DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
                items.iter().collect()
            }
            _ => vec![value],
        };
        let uses = uses.into_iter().map(|value| {
            let mut words = Vec::new();
            spell("", value, &mut |offset, text| words.push(Word { line: line(offset), text }));
            words
        });
        Entry {
            line: line(key.span().start),
            flag: key.get_ref().replace('_', "-"),
            uses: uses.collect(),
        }
    });
    Ok(entries.collect())
}

type Value<'a> = Spanned<DeValue<'a>>;

fn in_order<'a, 'b>(
    table: &'a DeTable<'b>,
) -> impl Iterator<Item = (&'a Spanned<std::borrow::Cow<'b, str>>, &'a Value<'b>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter()
}

/// Calls `add` with each command-line argument that `value` stands for, and its byte offset in the
/// file. Nested keys are joined by dots.
fn spell(key: &str, value: &Value, add: &mut dyn FnMut(usize, String)) {
    let text = match value.get_ref() {
        DeValue::Table(table) => {
            let dot = if key.is_empty() { "" } else { "." };
            return in_order(table).for_each(|(inner, value)| {
                spell(&format!("{key}{dot}{}", inner.get_ref()), value, add)
            });
        }
        DeValue::Array(items) if key.is_empty() => {
            return items.iter().for_each(|item| spell(key, item, add));
        }
        DeValue::Array(items) => {
            let mut parts = Vec::new();
            items.iter().for_each(|item| spell("", item, &mut |_, text| parts.push(text)));
            match key {
                "cmd" => command_line::join(parts.iter().map(String::as_str)).unwrap_or_default(),
                _ => parts.join(","),
            }
        }
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix())
            .map_or_else(|_| whole.to_string(), |it| it.to_string()),
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => time.to_string(),
    };
    add(value.span().start, if key.is_empty() { text } else { format!("{key}={text}") });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uses(text: &str) -> Vec<String> {
        let entries = read(&Source::from_bytes("c", text.as_bytes()).unwrap()).unwrap();
        let spelled = |entry: &Entry, words: &Vec<Word>| {
            words
                .iter()
                .fold(entry.flag.clone(), |all, word| format!("{all}|{}@{}", word.text, word.line))
        };
        entries
            .iter()
            .flat_map(|entry| entry.uses.iter().map(move |words| spelled(entry, words)))
            .collect()
    }

    #[test]
    fn tables_and_lists_become_the_words_of_flags() {
        let text = "max_faults = 1_000\ngame = ['a', 'b']\nparam.X = [1, 0.5, 0x10]\n\
                    [[engine]]\ncmd = ['my bot', '-v']\noption.Z = true\noption.A = 3\n[[engine]]\ncmd = 'b'";
        let expected = [
            "max-faults|1000@1",
            "game|a@2|b@2",
            "param|X=1,0.5,16@3",
            "engine|cmd='my bot' -v@5|option.Z=true@6|option.A=3@7",
            "engine|cmd=b@9",
        ];
        assert_eq!(uses(text), expected);
    }
}
