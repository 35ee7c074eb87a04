//! Shortens move values to fit in a board cell.

use crate::api::appraisal::Value;
use crate::search::{Bound, Score};

/// The best value for `key`. `values` is sorted best first, so this is the first match.
pub fn value_of<Key: PartialEq>(values: &[(Key, Value)], key: Key) -> Option<Value> {
    values.iter().find(|it| it.0 == key).map(|it| it.1)
}

/// The longest form of `value` that fits in `width` characters. A bound always keeps its `≤` or
/// `≥`.
pub fn brief(value: Value, width: usize) -> String {
    let mark = match value.proof {
        Some(Bound::Lower) => "≥",
        Some(Bound::Upper) => "≤",
        _ => "",
    };
    let sign = if value.score.merit() < 0 { '-' } else { '+' };
    let shorter = match value.score {
        Score::Mate(plies) => vec![format!("{sign}M{}", plies.abs()), format!("{sign}M")],
        Score::Centi(0) => vec![if value.is_exact() { "=0" } else { "0" }.to_owned()],
        Score::Centi(centi) if value.is_exact() => vec![format!("{:+}", centi / 100)],
        Score::Centi(centi) => {
            let units = centi as f64 / 100.0;
            let tenths = format!("{units:+.1}");
            vec![
                tenths.replacen(&format!("{sign}0."), &format!("{sign}."), 1),
                format!("{units:+.0}"),
            ]
        }
    };
    let forms = shorter.into_iter().chain([sign.to_string()]).map(|form| format!("{mark}{form}"));
    let mut forms = std::iter::once(value.to_string()).chain(forms);
    forms.find(|form| form.chars().count() <= width).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_gives_up_digits_before_its_sign_or_its_bound() {
        for (score, proof, expected) in [
            (Score::Centi(-84), None, ["-0.84", "-.8", "-1"]),
            (Score::Centi(1049), None, ["+10.49", "+10", "+"]),
            (Score::Centi(-400), Some(Bound::Exact), ["=-4.00", "-4", "-4"]),
            (Score::Mate(5), Some(Bound::Exact), ["+M5", "+M5", "+M"]),
            (Score::Mate(-40), Some(Bound::Upper), ["<=-M40", "≤-M", "≤-"]),
        ] {
            assert_eq!([7, 3, 2].map(|width| brief(Value { score, proof }, width)), expected);
        }
    }
}
