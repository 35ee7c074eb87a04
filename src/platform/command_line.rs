//! Splits an engine's command line into words, and joins words into such a line.
//!
//! The rules are those of a Unix shell. On Windows, where paths are full of backslashes, only white
//! space and the two kinds of quotes have a meaning.

/// `None` if a quote is not closed.
pub fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_without_escapes(line) } else { shlex::split(line) }
}

/// The line that [`split`] turns into `words`.
pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<String, shlex::QuoteError> {
    if cfg!(windows) { Ok(join_without_escapes(words)) } else { shlex::try_join(words) }
}

fn split_without_escapes(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    for character in line.chars() {
        match open_quote {
            Some(quote) if character == quote => open_quote = None,
            None if character.is_ascii_whitespace() => words.extend(word.take()),
            None if "'\"".contains(character) => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

fn join_without_escapes<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_special = |it: char| it.is_ascii_whitespace() || "'\"".contains(it);
    let quote = |word: &str| match word.is_empty() || word.contains(is_special) {
        true => format!("'{}'", word.replace('\'', r#"'"'"'"#)),
        false => word.to_owned(),
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_backslash_is_an_ordinary_character() {
        let line = r#" .\new.exe  \\host\share\ "C:\O'Brien's nets\" --name='a "b"' '' #1"#;
        let words =
            [r".\new.exe", r"\\host\share\", r"C:\O'Brien's nets\", r#"--name=a "b""#, "", "#1"];
        assert_eq!(split_without_escapes(line).unwrap(), words);
        assert_eq!(split_without_escapes(&join_without_escapes(words)).unwrap(), words);
        assert_eq!(split_without_escapes(r"C:\O'Brien\bot"), None);
    }
}
