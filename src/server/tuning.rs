//! The search parameters as options, for a tuner. Each becomes a parameter of the agent's spec.

use crate::protocol::native::OptionKind;
use crate::search::alphabeta::parameters::Parameters;

/// One spin option per search parameter. The listed default is only nominal: a parameter that has
/// not been set keeps its game's own value.
pub fn options() -> Vec<(&'static str, OptionKind<'static>)> {
    let spin = |(name, range, value): (_, std::ops::RangeInclusive<i32>, &mut i32)| {
        (
            name,
            OptionKind::Spin {
                default: (*value).into(),
                min: (*range.start()).into(),
                max: (*range.end()).into(),
            },
        )
    };
    { Parameters::PLAIN }.fields().into_iter().map(spin).collect()
}

pub fn is_parameter(name: &str) -> bool {
    options().iter().any(|&(known, _)| known == name)
}

/// The spec `agent` with `name` set to `value`.
pub fn agent_with(agent: &str, name: &str, value: &str) -> String {
    let (agent, given) = agent.split_once(':').unwrap_or((agent, ""));
    let others = given
        .split(',')
        .filter(|pair| pair.split_once('=').is_some_and(|(key, _)| key.trim() != name));
    format!("{agent}:{}{name}={value}", others.map(|pair| format!("{pair},")).collect::<String>())
}
