//! The `list` command: every game, agent and evaluator, with its parameters.

use std::io::{self, Write};

use super::failure::Failure;
use crate::agents::Listing;
use crate::api::{AGENTS, Board, GAMES};

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "Games and agents are written name[:key=value,...]. Defaults, or the first choice, are shown."
    )?;
    writeln!(
        out,
        "An evaluator's parameters go in the agent's spec: greedy:eval=shared,mirror=true"
    )?;
    section(&mut out, "\nAgents for every game", &AGENTS)?;
    for entry in GAMES {
        let spec = |values: &mut dyn Iterator<Item = u32>| {
            let written = entry.parameters.iter().zip(values).map(|(it, value)| it.written(value));
            with_parameters(entry.name, &written.collect::<Vec<_>>().join(","))
        };
        writeln!(out, "\nGame {}", spec(&mut entry.parameters.iter().map(|it| it.default)))?;
        for parameter in entry.parameters {
            let range =
                parameter.range.as_ref().map(|it| format!("{} to {}", it.start(), it.end()));
            writeln!(
                out,
                "  {} is {}",
                parameter.key,
                range.as_deref().unwrap_or("true or false")
            )?;
        }
        if !entry.aliases.is_empty() {
            writeln!(out, "  Also called {}", entry.aliases.join(", "))?;
        }
        for (name, values) in entry.presets {
            writeln!(out, "  {name} is {}", spec(&mut values.iter().copied()))?;
        }
        let catalogue = Board::new(entry.name)?.catalogue();
        let (greedy, minimax) = (catalogue.for_greedy, catalogue.for_minimax);
        let title = format!("  Evaluators (default: {greedy} for greedy, {minimax} for minimax)");
        section(&mut out, &title, catalogue.evaluators)?;
        section(&mut out, "  Agents", catalogue.agents)?;
    }
    Ok(())
}

fn with_parameters(name: &str, parameters: &str) -> String {
    if parameters.is_empty() { name.to_owned() } else { format!("{name}:{parameters}") }
}

fn section(out: &mut impl Write, title: &str, listings: &[Listing]) -> io::Result<()> {
    if !listings.is_empty() {
        writeln!(out, "{title}")?;
    }
    for Listing { name, parameters, summary } in listings {
        writeln!(out, "    {name:<11}{summary}")?;
        if !parameters.is_empty() {
            writeln!(out, "{:15}{parameters}", "")?;
        }
    }
    Ok(())
}
