//! `check`: tests an engine against each rule of `protocol.md`, in a fresh process for each.

mod probe;
mod rules;

use std::process::ExitCode;
use std::time::Duration;

use probe::{Finding, Probe};

use super::console::Console;
use super::error::{Error, Failure};
use super::halt::{Halt, INTERRUPTED};
use super::process::connection::{Connection, Context};
use super::process::system::Supervisor;
use crate::api::Board;
use crate::formats::journal::engine::{EngineConfig, Proto};
use crate::formats::journal::record::Reason;

/// After this many stalls the remaining rules are skipped, so a silent engine wastes little time.
const MAX_STALLS: usize = 2;

pub fn run(
    config: &EngineConfig,
    start: &Board,
    margin: Duration,
    stall: Duration,
    required_only: bool,
) -> Result<ExitCode, Error> {
    if config.proto != Proto::Plyline {
        return Err(Error::input(
            "check tests proto=plyline; try an engine of another dialect in a match",
        ));
    }
    let halt = Halt::default();
    let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
    let context = Context { halt: &halt, log: None, stall };
    let optional: &[_] = if required_only { &[] } else { &rules::OPTIONAL };
    let required = rules::REQUIRED.iter().map(|rule| (rule, true));
    let (mut passed, mut required_passed, mut stalls) = (0, 0, 0);
    for ((title, test), is_required) in required.chain(optional.iter().map(|rule| (rule, false))) {
        let title = format!("{title} ({})", if is_required { "required" } else { "optional" });
        if stalls == MAX_STALLS {
            Console::Stdout.say(format_args!("skip  {title}"));
            continue;
        }
        let mut probe =
            Probe::new(Connection::open(config, context)?, config, start, margin, stall);
        let detail = match test(&mut probe) {
            _ if halt.is_set() => return Ok(ExitCode::from(INTERRUPTED)),
            Ok(()) => {
                passed += 1;
                required_passed += usize::from(is_required);
                Console::Stdout.say(format_args!("ok    {title}"));
                continue;
            }
            Err(Finding::Wrong(detail)) => detail,
            Err(Finding::Failure(Failure::Fault(reason, detail))) => {
                stalls += usize::from(reason == Reason::Stall);
                detail
            }
            Err(Finding::Failure(Failure::Halted)) => return Ok(ExitCode::from(INTERRUPTED)),
            Err(Finding::Failure(Failure::Fatal(error))) => return Err(error),
        };
        Console::Stdout
            .say(format_args!("FAIL  {title}\n  it {detail}{}", probe.engine.evidence()));
    }
    let total = rules::REQUIRED.len() + optional.len();
    Console::Stdout.say(format_args!(
        "{} keeps {passed} of {total} rules in {}",
        config.name,
        start.spec()
    ));
    Console::Stdout.say(if required_passed == rules::REQUIRED.len() {
        "It keeps every required rule, so it can play matches."
    } else {
        "It breaks a rule that matches depend on."
    });
    Ok(ExitCode::from(u8::from(passed < total)))
}
