//! Keeps the values of `option.` settings out of reports, since one may be a secret such as an API
//! key.

use super::engine::EngineConfig;
use super::record::Fault;

const MASK: &str = "[hidden]";
/// Any substring of a value that has this many bytes is hidden, so a truncated value is hidden too.
const FRAGMENT_BYTES: usize = 8;
/// A number with fewer characters is not hidden, because moves, depths and scores look just like
/// it.
const SHORTEST_SECRET_NUMBER: usize = 4;

/// Options that are not hidden: they name the game, which every report shows.
const GAME_OPTIONS: [&str; 2] = ["Game", "UCI_Variant"];

/// The option values of an event's engines.
#[derive(Clone, Debug, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of<'a>(engines: impl IntoIterator<Item = &'a EngineConfig>) -> Self {
        let options = engines.into_iter().flat_map(|engine| &engine.options);
        let options = options
            .filter(|(name, _)| !GAME_OPTIONS.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let values = options.map(|(_, value)| value.trim().to_ascii_lowercase());
        let values = values.filter(|value| may_be_secret(value));
        let mut secrets: Vec<String> = values.flat_map(|value| [as_json(&value), value]).collect();
        secrets.sort_unstable();
        secrets.dedup();
        Self(secrets)
    }

    /// `text` with a mask in place of each value, whatever its letter case.
    pub fn hide(&self, text: &str) -> String {
        let lower_case = text.to_ascii_lowercase();
        let mut is_hidden = vec![false; text.len()];
        for secret in &self.0 {
            mark(secret.as_bytes(), lower_case.as_bytes(), &mut is_hidden);
        }
        let mut shown = String::new();
        let mut is_in_mask = false;
        for (at, character) in text.char_indices() {
            let hides = is_hidden[at..at + character.len_utf8()].contains(&true);
            match (hides, is_in_mask) {
                (false, _) => shown.push(character),
                (true, false) => shown.push_str(MASK),
                (true, true) => {}
            }
            is_in_mask = hides;
        }
        shown
    }

    pub fn hide_in(&self, fault: &mut Fault) {
        let Fault { detail, evidence, .. } = fault;
        for text in evidence.transcript.iter_mut().chain(&mut evidence.stderr).chain([detail]) {
            *text = self.hide(text);
        }
    }
}

/// The value as an engine would echo it in ASCII-only JSON.
fn as_json(value: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ ..0x80) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    value.encode_utf16().map(escape).collect()
}

fn may_be_secret(value: &str) -> bool {
    let is_short_number = value.len() < SHORTEST_SECRET_NUMBER && value.parse::<f64>().is_ok();
    !is_short_number && !["", "true", "false"].contains(&value)
}

/// Marks the bytes of `text` that reveal `secret`. A short secret matches only as a whole word.
fn mark(secret: &[u8], text: &[u8], is_hidden: &mut [bool]) {
    let length = secret.len().min(FRAGMENT_BYTES);
    let is_in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    for (at, window) in text.windows(length).enumerate() {
        let is_word = !is_in_word(at.wrapping_sub(1)) && !is_in_word(at + length);
        if (is_word || length == FRAGMENT_BYTES) && secret.windows(length).any(|it| it == window) {
            is_hidden[at..at + length].fill(true);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn secrets(values: &[&str]) -> Secrets {
        let options = values.iter().map(|&value| ("Key".to_owned(), value.to_owned())).collect();
        Secrets::of([&EngineConfig { options, ..EngineConfig::default() }])
    }

    #[test]
    fn values_are_hidden_whole_or_in_part_and_the_rest_of_a_line_stays() {
        let secrets = secrets(&["sk-Live-0123456789", "go", "16", "true", "4711", "Passwörd1"]);
        for (text, shown) in [
            ("bad key 'SK-LIVE-0123456789'", "bad key '[hidden]'"),
            ("?key=sk-Live-01...", "?key=[hidden]..."),
            (r#"{"key": "Passw\u00f6rd1"}"#, r#"{"key": "[hidden]"}"#),
            ("style go is good", "style [hidden] is good"),
            ("depth 16 true pin=4711 47110", "depth 16 true pin=[hidden] 47110"),
        ] {
            assert_eq!(secrets.hide(text), shown);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_long_value_is_hidden_wherever_it_stands(
            before in ".{0,20}",
            secret in "[A-Zéß0-9/+]{8,40}",
            after in ".{0,20}",
        ) {
            let shown = secrets(&[&secret]).hide(&format!("{before}{secret}{after}"));
            prop_assert!(!shown.contains(&secret) && shown.contains(MASK));
        }
    }
}
