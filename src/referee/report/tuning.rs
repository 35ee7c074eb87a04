//! The values that a tuning run has reached.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::formats::journal::parameter::Parameter;
use crate::referee::results::tuner::Tuner;
use crate::text::as_one_word;

/// The tuned values. In JSON this is an object that maps each name to its value.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub parameters: Vec<Parameter>,
    values: Vec<f64>,
    /// Snapshots of all the values during the run, each with the number of pairs played by then.
    pub history: Vec<(u64, Vec<f64>)>,
}

impl Tuning {
    pub const COLUMNS: [&str; 5] = ["Parameter", "Value", "Start", "Min", "Max"];

    pub fn of(tuner: &Tuner) -> Self {
        Self {
            parameters: tuner.parameters.clone(),
            values: tuner.values().to_vec(),
            history: tuner.history(),
        }
    }

    /// Each name and value as text, rounded to the precision that tuning can resolve.
    fn spelled(&self) -> impl Iterator<Item = (&Parameter, String)> {
        self.parameters.iter().zip(&self.values).map(|(parameter, &value)| {
            let decimals =
                (4.0 - (parameter.max - parameter.min).log10().floor()).max(0.0) as usize;
            let rounded: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
            (parameter, parameter.spell(rounded.clamp(parameter.min, parameter.max)))
        })
    }

    pub fn rows(&self) -> impl Iterator<Item = [String; 5]> {
        self.spelled().map(|(Parameter { name, start, min, max, .. }, value)| {
            [name.clone(), value, start.to_string(), min.to_string(), max.to_string()]
        })
    }

    /// The values as settings of `--engine`. Each is one word without quotes, so the line can be
    /// pasted into a command or passed on by `$(...)`.
    pub fn as_settings(&self) -> String {
        let words: Vec<String> = self.parameters.iter().map(|it| as_one_word(&it.name)).collect();
        let setting = |(parameter, value): (&Parameter, String)| {
            let word = as_one_word(&parameter.name);
            // If two names differ only in punctuation, `_` would be ambiguous, so quote the real
            // name.
            if words.iter().filter(|other| other.eq_ignore_ascii_case(&word)).count() > 1 {
                return format!(
                    "option.{}={value}",
                    shlex::try_quote(&parameter.name).unwrap_or_default()
                );
            }
            format!("option.{word}={value}")
        };
        self.spelled().map(setting).collect::<Vec<_>>().join(" ")
    }
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = |(parameter, value): (&Parameter, String)| {
            (parameter.name.clone(), value.parse::<Value>().ok())
        };
        serializer.collect_map(self.spelled().map(entry))
    }
}
