//! The flags that end games before the rules do.

use clap::Args;

use crate::formats::journal::adjudication::{Adjudication, Agreement};
use crate::formats::journal::record::MAX_GENERIC_PLIES;
use crate::referee::error::Error;
use crate::text::{number, setting};

#[derive(Args, Debug)]
pub struct AdjudicationArgs {
    /// End a game that both engines see one side winning: score=CP moves=N [after=PLY] [twosided=false]
    #[arg(long, value_name = "SETTING", num_args = 1..)]
    resign: Vec<String>,
    /// Draw a game that both engines see as level: score=CP moves=N [after=PLY]
    #[arg(long, value_name = "SETTING", num_args = 1..)]
    draw: Vec<String>,
    /// Draw a game that reaches this many plies, the opening included
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1..=MAX_GENERIC_PLIES))]
    max_plies: Option<usize>,
}

impl AdjudicationArgs {
    /// Takes each setting from these flags, or from `recorded` if its flag was not given.
    pub fn over(&self, recorded: Adjudication) -> Result<Adjudication, Error> {
        let read = |flag: &str, words: &[String]| {
            let terms = (!words.is_empty()).then(|| agreement(words, flag == "resign"));
            terms.transpose().map_err(|why| Error::Input(format!("--{flag}: {why}")))
        };
        Ok(Adjudication {
            resign: read("resign", &self.resign)?.or(recorded.resign),
            draw: read("draw", &self.draw)?.or(recorded.draw),
            max_plies: self.max_plies.or(recorded.max_plies),
        })
    }
}

fn agreement(words: &[String], is_resignation: bool) -> Result<Agreement, String> {
    const FORM: &str = "score=CP moves=N [after=PLY]";
    let (mut score, mut moves, mut after) = (None, 1, 0);
    let (least_score, mut one_sided) = (u32::from(is_resignation), false);
    for word in words.iter().flat_map(|word| word.split_whitespace()) {
        let read = match setting(&word.to_ascii_lowercase()) {
            Some(("score", text)) => {
                number(text, least_score..=u32::MAX).map(|it| score = Some(it))
            }
            Some(("moves", text)) => number(text, 1..=MAX_GENERIC_PLIES).map(|it| moves = it),
            Some(("after", text)) => number(text, 0..=MAX_GENERIC_PLIES).map(|it| after = it),
            Some(("twosided", text @ ("true" | "false"))) if is_resignation => {
                one_sided = text == "false";
                Ok(())
            }
            _ => return Err(format!("{word:?} is not part of {FORM}")),
        };
        read.map_err(|why| format!("{word:?}: {why}"))?;
    }
    Ok(Agreement {
        score: score.ok_or_else(|| format!("expected {FORM}"))?,
        moves,
        after,
        one_sided,
    })
}
