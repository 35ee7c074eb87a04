//! The `tune` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::flags::{EventArgs, FaultArgs, Lineup, STABLE_SEED, adopt_recorded_form};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::parameter::Parameter;
use crate::formats::journal::settings::{Event, Settings};
use crate::formats::{Problems, Source};
use crate::referee::error::Error;
use crate::referee::event::roll_call::confirm_parameters;
use crate::referee::process::connection::Context;

#[derive(Args, Debug)]
pub struct TuneArgs {
    /// An option to tune. It takes whole values if the three numbers are whole, or its type is spin
    #[arg(long, value_name = "NAME=START,MIN,MAX", value_parser = Parameter::from_flag)]
    param: Vec<Parameter>,
    /// A file of OpenBench's lines: name, int|float, start, min, max, c_end, r_end
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    faults: FaultArgs,
    #[command(flatten)]
    event: EventArgs,
}

impl TuneArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let recorded = self.event.recorded(Event::Tune)?;
        let is_new = recorded.is_none();
        let mut settings = recorded.map_or_else(|| self.fresh(), Ok)?;
        if is_new || self.lineup.engines.count() > 0 {
            let engine = self.lineup.engines.single("tune")?;
            let nudged =
                |sign| EngineConfig { name: format!("{}{sign}", engine.name), ..engine.clone() };
            let mut engines = vec![nudged('+'), nudged('-')];
            for (engine, recorded) in engines.iter_mut().zip(&settings.engines) {
                adopt_recorded_form(engine, recorded);
            }
            settings.engines = engines;
            self.lineup.set_game(&mut settings);
        } else {
            self.lineup.apply(&mut settings, 0)?;
        }
        settings.gates.max_faults = self.faults.max_faults.unwrap_or(settings.gates.max_faults);
        if !self.param.is_empty() || self.params.is_some() {
            settings.parameters = self.parameters()?;
        }
        self.event.play(settings, is_new, self.params.clone(), |_, settings, halt| {
            let context =
                Context { halt, log: None, stall: Duration::from_millis(settings.stall_ms) };
            let mut engine = settings.engines[0].clone();
            engine.name.pop();
            confirm_parameters(&engine, &mut settings.parameters, context)
        })
    }

    fn fresh(&self) -> Result<Settings, Error> {
        if self.event.games.is_none() {
            return Err(Error::input(
                "tune needs --games N, since its steps shrink towards the last game",
            ));
        }
        let mut settings =
            Settings { paired_seeds: true, ..Settings::new(Event::Tune, STABLE_SEED) };
        self.lineup.set_game(&mut settings);
        settings.prefer_balanced_openings()?;
        Ok(settings)
    }

    /// The parameters of `--params`, followed by those of `--param`.
    fn parameters(&self) -> Result<Vec<Parameter>, Error> {
        let (mut parameters, mut problems) = (Vec::new(), Problems::default());
        if let Some(path) = &self.params {
            let source = Source::open(path).map_err(Error::input)?;
            for (number, line) in source.lines() {
                match Parameter::from_line(line) {
                    Ok(parameter) => parameters.extend(parameter),
                    Err(cause) => problems.add(format_args!("{}:{number}: {cause}", source.name())),
                }
            }
        }
        problems.into_result().map_err(Error::Input)?;
        parameters.extend(self.param.iter().cloned());
        Ok(parameters)
    }
}
