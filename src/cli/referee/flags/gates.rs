//! The flags that turn a result into an exit code.

use clap::Args;

use crate::formats::journal::settings::Gates;
use crate::referee::error::Error;
use crate::stats::{Model, Sprt};
use crate::text::{number, setting};

const SPRT_FORM: &str = "elo0=A elo1=B [alpha=0.05] [beta=0.05] [model=normalized|logistic]";

#[derive(Args, Debug)]
pub struct SprtArgs {
    /// Test the first engine: elo0=A elo1=B [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long = "sprt", value_name = "SETTING", num_args = 1..)]
    pub words: Vec<String>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Gates")]
pub struct GateArgs {
    #[command(flatten)]
    pub sprt: SprtArgs,
    /// Fail unless the first engine scores at least this, from 0 to 1
    #[arg(long, value_name = "FRACTION", value_parser = |text: &str| number(text, 0.0..=1.0))]
    min_score: Option<f64>,
    /// Stop if the engines play the first 200 pairs alike, and pass unless a gate asks for a gain
    #[arg(long)]
    pass_identical: bool,
    /// Fail if the first engine takes this much more CPU time a move than the second
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| number(text.trim_end_matches('%'), 0.0..=1e6))]
    max_slowdown: Option<f64>,
    #[command(flatten)]
    faults: FaultArgs,
}

#[derive(Args, Debug)]
pub struct FaultArgs {
    /// Forfeits tolerated before exit 4 [default: 0]
    #[arg(long, value_name = "N")]
    pub max_faults: Option<u64>,
}

impl GateArgs {
    /// Takes each gate from these flags, or else from `recorded`. Giving either `--sprt` or
    /// `--min-score` replaces both of the recorded ones.
    pub fn over(&self, recorded: Gates) -> Result<Gates, Error> {
        let given = Gates {
            sprt: self.sprt.parse()?,
            min_score: self.min_score,
            min_score_by_interval: false,
            max_faults: self.faults.max_faults.unwrap_or(recorded.max_faults),
            pass_identical: self.pass_identical || recorded.pass_identical,
            max_slowdown: self.max_slowdown.or(recorded.max_slowdown),
        };
        let Gates { sprt, min_score, min_score_by_interval, .. } =
            if given.judge_strength() { given } else { recorded };
        Ok(Gates { sprt, min_score, min_score_by_interval, ..given })
    }
}

impl SprtArgs {
    pub fn parse(&self) -> Result<Option<Sprt>, Error> {
        let parsed = (!self.words.is_empty()).then(|| self.read());
        parsed.transpose().map_err(|why| Error::Input(format!("--sprt: {why}")))
    }

    fn read(&self) -> Result<Sprt, String> {
        let (mut elo0, mut elo1, mut alpha, mut beta) = (None, None, None, None);
        let mut model = Model::Normalized;
        for word in self.words.iter().flat_map(|word| word.split_whitespace()) {
            let lower_case = word.to_ascii_lowercase();
            let value = |text: &str| {
                number(text, -1e9..=1e9)
                    .map(Some)
                    .map_err(|_| format!("{word:?} does not give a number"))
            };
            match setting(&lower_case) {
                Some(("elo0", text)) => elo0 = value(text)?,
                Some(("elo1", text)) => elo1 = value(text)?,
                Some(("alpha", text)) => alpha = value(text)?,
                Some(("beta", text)) => beta = value(text)?,
                Some(("model", "normalized")) => model = Model::Normalized,
                Some(("model", "logistic")) => model = Model::Logistic,
                _ => return Err(format!("{word:?} is not part of {SPRT_FORM}")),
            }
        }
        let (elo0, elo1) = elo0.zip(elo1).ok_or_else(|| format!("expected {SPRT_FORM}"))?;
        let sprt =
            Sprt { elo0, elo1, alpha: alpha.unwrap_or(0.05), beta: beta.unwrap_or(0.05), model };
        sprt.validate().map(|()| sprt).map_err(|error| error.to_string())
    }
}
