//! Starts every engine once before play, so that all broken engines are reported together.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::formats::journal::engine::{EngineConfig, Proto};
use crate::formats::journal::parameter::Parameter;
use crate::formats::journal::settings::{Event, Settings};
use crate::protocol::native::{Command, Flavor, OptionKind, OptionLine, Reply};
use crate::referee::console::warn;
use crate::referee::engine_player::EnginePlayer;
use crate::referee::error::{Error, Failure};
use crate::referee::game::Player;
use crate::referee::process::connection::{Connection, Context};

/// Starts an engine, and makes sure that it can do what the event needs.
pub(super) fn check_engine(engine: &mut EnginePlayer, settings: &Settings) -> Result<(), Error> {
    for warning in engine.try_out()? {
        warn(format_args!("engine {} {warning}", engine.config().name));
    }
    if settings.arbiter.is_some() || settings.game_spec()?.board().is_some() {
        return Ok(());
    }
    engine.try_queries().map_err(|error| match error {
        Error::Start { name, cause } => Error::Start {
            name,
            cause: format!("{cause}\n  with no --arbiter, both players are asked"),
        },
        other => other,
    })
}

/// Combines the engines' start errors into one. Succeeds if there are none.
pub(super) fn refuse(mut errors: Vec<Error>, settings: &Settings) -> Result<(), Error> {
    if errors.len() == 1 && !settings.event.is_tournament() {
        return Err(errors.remove(0));
    }
    let mut lines: Vec<String> = errors.iter().map(Error::with_causes).collect();
    if lines.is_empty() {
        return Ok(());
    }
    if settings.event.is_tournament() {
        lines.push("--skip-broken leaves out the engines that do not start".to_owned());
    }
    Err(Error::Input(lines.join("\n")))
}

/// What to do about the engines that do not start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfBroken {
    Refuse,
    LeaveOut,
    /// They stay in the event and forfeit their games, because it has already begun with them.
    KeepIn,
}

/// Starts each engine that has a game in this run, `at_once` at a time, and records their
/// handshakes in `settings`.
pub fn take(
    settings: &mut Settings,
    if_broken: IfBroken,
    at_once: usize,
    context: Context,
) -> Result<(), Error> {
    let answers = call(settings, at_once, context)?;
    let mut broken = Vec::new();
    settings.greetings = vec![Vec::new(); settings.engines.len()];
    for (place, answer) in answers {
        match answer {
            Ok(greeting) => settings.greetings[place] = greeting,
            Err(error) => broken.push((place, error)),
        }
    }
    match if_broken {
        IfBroken::Refuse => refuse(broken.into_iter().map(|it| it.1).collect(), settings),
        IfBroken::LeaveOut => leave_out(broken, settings),
        IfBroken::KeepIn => keep_in(&broken, settings),
    }
}

/// An engine's index, with its greeting or the reason that it did not start.
type Answer = (usize, Result<Vec<String>, Error>);

fn call(settings: &Settings, at_once: usize, context: Context) -> Result<Vec<Answer>, Error> {
    let (game, players, next) = (settings.game_spec()?, settings.players(), AtomicUsize::new(0));
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let places = turns.map_while(|turn| players.get(turn));
        let answers = places.take_while(|_| !context.halt.is_set()).map(|&place| {
            let mut engine = EnginePlayer::of(&settings.engines[place], &game, 0, context);
            let checked = check_engine(&mut engine, settings);
            engine.dismiss();
            (place, checked.map(|()| engine.greeting))
        });
        answers.collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let threads = (0..at_once.min(players.len()))
            .map(|_| thread::Builder::new().spawn_scoped(scope, work));
        let threads: Vec<_> = threads.collect::<Result<_, _>>().map_err(Error::System)?;
        let joined = threads
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        let mut answers: Vec<_> = joined.flatten().collect();
        answers.sort_by_key(|&(place, _)| place);
        Ok(answers)
    })
}

/// Takes the `broken` engines out of the event.
fn leave_out(broken: Vec<(usize, Error)>, settings: &mut Settings) -> Result<(), Error> {
    broken.iter().for_each(|(_, error)| warn(error.with_causes()));
    if settings.event == Event::Gauntlet && broken.first().is_some_and(|&(place, _)| place == 0) {
        return Err(Error::input("a gauntlet cannot be played without its first engine"));
    }
    if settings.engines.len() - broken.len() < 2 {
        return Err(Error::input("fewer than two engines start"));
    }
    for &(place, _) in broken.iter().rev() {
        settings.greetings.remove(place);
        settings.skipped.insert(0, settings.engines.remove(place).name);
    }
    Ok(())
}

/// Keeps the `broken` engines in a resumed event, where they forfeit. Fails if at least half of the
/// event's engines are broken.
fn keep_in(broken: &[(usize, Error)], settings: &Settings) -> Result<(), Error> {
    broken.iter().for_each(|(_, error)| warn(error.with_causes()));
    let (count, field) = (broken.len(), settings.engines.len());
    if 2 * count >= field {
        return Err(Error::Input(format!(
            "{count} of {field} engines no longer start, so the cause is not likely to be theirs"
        )));
    }
    Ok(())
}

/// Starts `engine`, which must speak UGI or UCI, and passes each option that it lists to `hear`.
pub fn list_options(
    engine: &EngineConfig,
    context: Context,
    mut hear: impl FnMut(&OptionLine),
) -> Result<(), Failure> {
    let flavor = if engine.proto == Proto::Uci { Flavor::Uci } else { Flavor::Ugi };
    let (mut connection, done) = (Connection::open(engine, context)?, Reply::HandshakeOk(flavor));
    connection.send(Command::Handshake(flavor))?;
    let listed = connection.expect(&done.to_string(), None, |line| {
        let reply = Reply::parse(line)?;
        if let Reply::Option(option) = &reply {
            hear(option);
        }
        (reply == done).then_some(())
    });
    if let Err(Failure::Fault(_, detail)) = &listed {
        let cause = format!("it {detail}{}", connection.evidence());
        return Err(Error::Start { name: engine.name.clone(), cause }.into());
    }
    connection.quit("quit");
    listed
}

/// Checks `parameters` against the engine's options, and copies their spelling and types.
pub fn confirm_parameters(
    engine: &EngineConfig,
    parameters: &mut [Parameter],
    context: Context,
) -> Result<(), Error> {
    if !matches!(engine.proto, Proto::Plyline | Proto::Ugi | Proto::Uci) {
        return Err(Error::input(
            "tune needs an engine that lists options: proto=plyline, ugi or uci",
        ));
    }
    let unlisted = |it: &Parameter| Some(format!("does not list the option {}", it.name));
    let mut objections: Vec<Option<String>> = parameters.iter().map(unlisted).collect();
    let listed = list_options(engine, context, |option| {
        if let Some(at) = parameters.iter().position(|it| it.name.eq_ignore_ascii_case(option.name))
        {
            option.name.clone_into(&mut parameters[at].name);
            objections[at] = fit(&mut parameters[at], &option.kind);
        }
    });
    listed.map_err(|it| it.into_error().unwrap_or_else(|| Error::input("stopped before play")))?;
    let objections: Vec<String> =
        objections.into_iter().flatten().map(|it| format!("engine {} {it}", engine.name)).collect();
    if objections.is_empty() { Ok(()) } else { Err(Error::Input(objections.join("\n"))) }
}

/// Checks that an option accepts the parameter's range, and returns the reason if not. For a spin
/// option, marks the parameter as an integer.
fn fit(parameter: &mut Parameter, kind: &OptionKind) -> Option<String> {
    let Parameter { name, min: least, max: most, .. } = &*parameter;
    match *kind {
        OptionKind::Spin { min, max, .. } => {
            let fits = |it: f64| it.fract() == 0.0 && (min as f64..=max as f64).contains(&it);
            let objection = (!fits(*least) || !fits(*most)).then(|| {
                format!("lists the option {name} as a whole number from {min} to {max}, not from {least} to {most}")
            });
            parameter.is_integer = true;
            objection
        }
        OptionKind::Check { .. } | OptionKind::Combo { .. } => {
            Some(format!("lists the option {name} as a choice, not a number"))
        }
        OptionKind::String { .. } | OptionKind::Other(_) => None,
    }
}
