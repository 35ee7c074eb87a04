//! Chooses the lines of an engine's handshake that a journal keeps for `replay`.

use super::options::Setting;
use crate::formats::journal::engine::EngineConfig;
use crate::protocol::native::Reply;
use crate::protocol::uci::VARIANT_OPTION;

/// The options that the referee sets by itself.
const REFEREES_OPTIONS: [&str; 3] = ["Seed", "Game", VARIANT_OPTION];
/// This keeps the first line of a journal with hundreds of engines within its limit.
const MAX_BYTES: usize = 6000;

/// Leaves out the options that are never sent to the engine.
pub fn essentials(mut lines: Vec<String>, engine: &EngineConfig) -> Vec<String> {
    let settings: Vec<Setting> = engine.options.iter().map(Setting::new).collect();
    let is_sent = |name: &str| {
        REFEREES_OPTIONS.iter().any(|it| it.eq_ignore_ascii_case(name))
            || settings.iter().any(|setting| setting.may_mean(name))
    };
    let mut bytes = 0;
    lines.retain(|line| {
        if matches!(Reply::parse(line), Some(Reply::Option(option)) if !is_sent(option.name)) {
            return false;
        }
        bytes += line.len();
        bytes <= MAX_BYTES
    });
    lines
}
