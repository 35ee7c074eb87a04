//! An engine's option that is being tuned, and the two ways of writing one.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{number, printable, setting};

pub const MAX_PARAMETERS: usize = 4096;
const LARGEST: f64 = 1e15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub is_integer: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// SPSA's final perturbation: how far the last pair's values are from the current value. `None`
    /// selects the default.
    pub c_end: Option<f64>,
    /// SPSA's final learning rate: each net win of the last pair moves the value by this times
    /// `c_end`.
    pub r_end: Option<f64>,
}

impl Parameter {
    /// Reads `NAME=START,MIN,MAX[,C_END[,R_END]]`. The parameter is an integer if START, MIN and
    /// MAX all are.
    pub fn from_flag(text: &str) -> Result<Self, String> {
        let form = "expected NAME=START,MIN,MAX, such as Mobility=10,0,40";
        let (name, numbers) = setting(text).ok_or(form)?;
        let numbers: Vec<&str> = numbers.split(',').map(str::trim).collect();
        if !(3..=5).contains(&numbers.len()) {
            return Err(form.to_owned());
        }
        Self::new(name, are_written_whole(&numbers[..3]), &numbers)
    }

    /// Reads a line in OpenBench's format, `name, int|float, start, min, max, c_end, r_end`, or in
    /// fishtest's, which omits the type. Returns `None` for a comment, a heading or an empty line.
    pub fn from_line(line: &str) -> Result<Option<Self>, String> {
        let line = line.split('#').next().unwrap_or_default();
        let cells = line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').trim());
        let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
        let is = |cell: &str, word: &str| cell.eq_ignore_ascii_case(word);
        match cells[..] {
            [] => Ok(None),
            [name, .., last] if is(name, "name") && last.parse::<f64>().is_err() => Ok(None),
            [name, kind, _, _, _, _, _] if is(kind, "int") || is(kind, "float") => {
                Self::new(name, is(kind, "int"), &cells[2..]).map(Some)
            }
            [name, start, _, _, _, _] if start.parse::<f64>().is_ok() => {
                Self::new(name, are_written_whole(&cells[1..4]), &cells[1..]).map(Some)
            }
            _ => Err("expected: name, int|float, start, min, max, c_end, r_end".to_owned()),
        }
    }

    fn new(name: &str, is_integer: bool, cells: &[&str]) -> Result<Self, String> {
        let read = |cell: &&str| {
            number(cell, -LARGEST..=LARGEST).map_err(|_| format!("{cell:?} is not a number"))
        };
        let numbers: Vec<f64> = cells.iter().map(read).collect::<Result<_, _>>()?;
        let parameter = Self {
            name: name.trim().to_owned(),
            is_integer,
            start: numbers[0],
            min: numbers[1],
            max: numbers[2],
            c_end: numbers.get(3).copied(),
            r_end: numbers.get(4).copied(),
        };
        parameter.validate().map(|()| parameter)
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let Self { name, start, min, max, .. } = self;
        let is_gain = |gain: &f64| (1e-15..=LARGEST).contains(gain);
        let cause = if name.is_empty() || *name != printable(name) {
            "its name is empty, or holds control characters"
        } else if min >= max || min.abs().max(max.abs()) > LARGEST {
            "its min must be below its max"
        } else if !(min..=max).contains(&start) {
            "its start must be from its min to its max"
        } else if self.is_integer && (min.fract() != 0.0 || max.fract() != 0.0) {
            "an int's min and max must be whole"
        } else if !self.c_end.iter().chain(&self.r_end).all(is_gain) {
            "c_end and r_end must be above 0"
        } else {
            return Ok(());
        };
        Err(format!("parameter {name:?}: {cause}"))
    }

    /// Formats a value for `setoption`.
    pub fn spell(&self, value: f64) -> String {
        // Adding zero turns -0 into 0.
        if self.is_integer { value.round() + 0.0 } else { value }.to_string()
    }
}

fn are_written_whole(numbers: &[&str]) -> bool {
    numbers.iter().all(|number| number.parse::<i64>().is_ok())
}

/// Writes the form that `--param` takes.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, start, min, max, .. } = self;
        match self.is_integer {
            true => write!(f, "{name}={start},{min},{max}")?,
            false => write!(f, "{name}={start:?},{min:?},{max:?}")?,
        }
        self.c_end.iter().chain(&self.r_end).try_for_each(|gain| write!(f, ",{gain}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Parameter;

    #[test]
    fn a_line_is_read_however_it_was_saved() {
        let plain = Parameter::from_flag("Late Move=3,1,8,0.5,0.002").unwrap();
        assert!(plain.is_integer && plain.c_end == Some(0.5));
        for line in [
            "Late Move, int, 3.0, 1.0, 8.0, 0.5, 0.002",
            "\"Late Move\";INT;3;1;8;0.5;2e-3;; # plies",
            "Late Move\t3\t1\t8\t0.5\t0.002",
        ] {
            assert_eq!(Parameter::from_line(line), Ok(Some(plain.clone())), "{line}");
        }
        for line in ["", "# none", ",,,", "name, type, start, min, max, c_end, r_end"] {
            assert_eq!(Parameter::from_line(line), Ok(None), "{line}");
        }
        assert!(!Parameter::from_flag("Scale=1.0,0,2").unwrap().is_integer);
    }

    #[test]
    fn a_line_without_a_type_is_a_float_if_it_has_a_fraction() {
        let scale = Parameter::from_line("Scale, 0.7, 0, 1, 0.1, 0.002").unwrap().unwrap();
        assert_eq!(scale.spell(scale.start), "0.7");
    }

    #[test]
    fn a_bad_parameter_is_refused_with_the_cause() {
        for (line, cause) in [
            ("A, int, 3, 1, 8", "expected"),
            ("A;float;0,5;0;1;0,1;0,002", "expected"),
            ("A, int, 9, 1, 8, 1, 1", "start"),
            ("A, int, 3, 8, 1, 1, 1", "below"),
            ("A, int, 3, 1.5, 8, 1, 1", "whole"),
            ("A, float, nan, 1, 8, 1, 1", "not a number"),
            ("A, float, 3, 1, 8, 0, 1", "above 0"),
        ] {
            assert!(Parameter::from_line(line).unwrap_err().contains(cause), "{line}");
        }
    }
}
