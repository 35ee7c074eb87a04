//! Builds both revisions, plays each game's match, and reports on them together.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::build::Build;
use super::git::Repository;
use super::trial::Trial;
use crate::formats::journal::engine::{EngineConfig, Limits, Proto};
use crate::formats::journal::settings::MAX_GAMES;
use crate::output::{Claims, Output};
use crate::referee::console::warn;
use crate::referee::dialects;
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::process::builds;
use crate::referee::process::system::Supervisor;
use crate::referee::report::{self, KINDS, Regression, Summary};
use crate::text::printable;

/// A limit by nodes makes the result the same on any machine.
const DEFAULT_NODES: u64 = 5000;
const DEFAULT_MOVETIME_MS: u64 = 100;
/// The reports that `--out` gets for each game, by flag and extension.
const KEPT_REPORTS: [(&str, &str); 3] = [("json", "json"), ("junit", "xml"), ("html", "html")];

pub struct Comparison<'a> {
    /// The base and the new one.
    pub revisions: [String; 2],
    pub build: Option<&'a str>,
    /// The engine, as it is run in either copy.
    pub engine: EngineConfig,
    pub out: Option<&'a Path>,
}

impl Comparison<'_> {
    /// `start_clock` gives the switch that ends play, and is called when the builds are made.
    pub fn run(
        mut self,
        trials: Vec<Trial>,
        mut run: Run,
        claims: Claims,
        start_clock: impl FnOnce() -> Halt,
    ) -> Result<ExitCode, Error> {
        let overall: Vec<_> =
            run.outputs.0.extract_if(.., |(kind, _)| kind.write_regression.is_some()).collect();
        let for_one = run
            .outputs
            .0
            .first()
            .map(|(kind, _)| kind.flag)
            .or(run.journal.as_ref().map(|_| "journal"));
        if let Some(flag) = for_one.filter(|_| trials.len() > 1) {
            return Err(Error::Input(format!(
                "--{flag} holds one game's match; for several, use --out DIR"
            )));
        }
        self.choose_limit();
        let (planned, console) = (trials.len(), run.console);
        let (mut summaries, mut halt) = (Vec::new(), Halt::default());
        let played = self.build_both(&trials, &run, &halt).and_then(|builds| {
            halt = start_clock();
            self.play(trials, &builds, (run, claims), &halt, &mut summaries)
        });
        let error = played.as_ref().err().map(Error::with_causes);
        let regression =
            Regression::new(self.revisions.map(|name| printable(&name)), summaries, planned, error);
        if !regression.games.is_empty() {
            console.say(&regression);
        }
        let failures = overall.iter().filter_map(|(kind, output)| {
            let write = kind.write_regression?;
            output.write(|out| write(out, &regression)).err()
        });
        match report::first_of(played.err().into_iter().chain(failures.map(Error::from))) {
            Err(error) if halt.is_interrupted() => warn(error.with_causes()),
            ending => ending?,
        }
        Ok(halt.exit_code(regression.exit_code()))
    }

    fn choose_limit(&mut self) {
        let EngineConfig { limits, proto, .. } = &mut self.engine;
        match proto {
            _ if *limits != Limits::default() => {}
            Proto::Plyline | Proto::Ugi | Proto::Uci => limits.nodes = Some(DEFAULT_NODES),
            _ => limits.movetime_ms = Some(DEFAULT_MOVETIME_MS),
        }
    }

    /// The new build and the base's, once all that can be checked without them has been.
    fn build_both(&self, trials: &[Trial], run: &Run, halt: &Halt) -> Result<[Build; 2], Error> {
        for Trial { settings, openings, .. } in trials {
            let mut settings = settings.clone();
            settings.engines = ["new", "base"]
                .map(|name| EngineConfig { name: name.to_owned(), ..self.engine.clone() })
                .into();
            settings.validate().map_err(Error::Input)?;
            dialects::vet(&settings.engines[0], &settings.game_spec()?, openings.have_fens)?;
        }
        let repository = Repository::here()?;
        let (base, new) =
            (repository.revision(&self.revisions[0])?, repository.revision(&self.revisions[1])?);
        if new.name == "HEAD" && repository.has_changes() {
            warn("only commits are built, so the changes in the working tree are left out");
        }
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let build = |revision| Build::of(&repository, revision, self.build, run.console, halt);
        Ok([build(&new)?, build(&base)?])
    }

    fn engine_in(&self, build: &Build, name: &str) -> Result<EngineConfig, Error> {
        if let Some(dir) = self.engine.dir.as_ref().filter(|dir| Path::new(dir).has_root()) {
            return Err(Error::Input(format!(
                "dir={dir} is in neither build; give it from the repository's root"
            )));
        }
        let dir = self
            .engine
            .dir
            .as_ref()
            .map_or_else(|| build.folder.clone(), |dir| build.folder.join(dir));
        let program = Path::new(&self.engine.command[0]);
        // It would be looked for next in the working tree, whose engine is neither revision's.
        if program.components().count() > 1 && !dir.join(program).exists() {
            let (program, dir) = (program.display(), dir.display());
            return Err(Error::Input(format!(
                "--run: there is no {program} in the {name} build, {dir}; does --build make it?"
            )));
        }
        let engine = EngineConfig {
            name: name.to_owned(),
            dir: Some(dir.display().to_string()),
            ..self.engine.clone()
        };
        let files = builds::files(&engine);
        if files.iter().any(|file| file.starts_with(&build.folder)) {
            return Ok(engine);
        }
        // Were both sides to run one file, any change would pass as none.
        let here = std::env::current_dir().map_err(Error::System)?;
        if let Some(file) = files.iter().find(|file| file.starts_with(&here)) {
            let file = file.display();
            return Err(Error::Input(format!(
                "--run: {file} is in neither build; give it from the repository's root, as in ./engine"
            )));
        }
        if program.is_relative() && dir.join(program).is_file() {
            let program = program.display();
            return Err(Error::Input(format!(
                "--run: {program} would be looked for on the PATH; the build's own is ./{program}"
            )));
        }
        warn(format_args!(
            "--run names no file of the {name} build; make sure that it runs that revision's engine"
        ));
        Ok(engine)
    }

    fn play(
        &self,
        trials: Vec<Trial>,
        [new, base]: &[Build; 2],
        (mut run, mut claims): (Run, Claims),
        halt: &Halt,
        summaries: &mut Vec<Summary>,
    ) -> Result<(), Error> {
        // A change that mends a crash must not fail for the base's.
        let base = EngineConfig { max_faults: Some(MAX_GAMES), ..self.engine_in(base, "base")? };
        let engines = vec![self.engine_in(new, "new")?, base];
        let scratch = tempfile::tempdir().map_err(Error::System)?;
        let (own_journal, own_reports) = (run.journal.take(), run.outputs.0.clone());
        run.resume = true;
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        for mut trial in trials.into_iter().take_while(|_| !halt.is_interrupted()) {
            trial.settings.engines.clone_from(&engines);
            let stem = trial.stem_in(self.out.unwrap_or(scratch.path()))?;
            let is_journalled = self.out.is_some() || trial.is_audited;
            run.journal = match &own_journal {
                None if is_journalled => Some(claims.journal(&stem.with_extension("jsonl"))?),
                own => own.clone(),
            };
            run.outputs.0.clone_from(&own_reports);
            if self.out.is_some() {
                run.outputs.0.extend(kept_reports(stem, &mut claims)?);
            }
            let (summary, published) = trial.play(&run, halt)?;
            summaries.push(summary);
            published?;
        }
        Ok(())
    }
}

fn kept_reports(
    stem: PathBuf,
    claims: &mut Claims,
) -> Result<Vec<(&'static report::Kind, Output)>, Error> {
    let kept = KINDS
        .iter()
        .filter_map(|kind| Some((kind, KEPT_REPORTS.iter().find(|it| it.0 == kind.flag)?.1)));
    kept.map(|(kind, extension)| Ok((kind, claims.output(&stem.with_extension(extension))?)))
        .collect()
}
