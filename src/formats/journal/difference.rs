//! Says in words how two events' settings differ.

use std::fmt::Display;

use super::engine::EngineConfig;
use super::preflight::Commits;
use super::secrets::Secrets;
use super::settings::{Event, Gates, Settings};
use crate::stats::Sprt;
use crate::text::printable;

impl Settings {
    /// Describes the first setting that differs, in words such as `seed is 1, not 2`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut values = self.values().into_iter().zip(other.values());
        let value = values.find(|(own, other)| own != other);
        let value =
            value.map(|((subject, own), (_, other))| format!("{subject} {own}, not {other}"));
        // When both settings name their commits, ignore the builds' cache folders.
        let compares_dirs = self.preflight.is_none() || other.preflight.is_none();
        let of_engines = || {
            let mut programs = self.programs().zip(other.programs());
            let text = programs.find_map(|(own, other)| engine(own, other, compares_dirs))?;
            Some(Secrets::of(self.programs().chain(other.programs())).hide(&text))
        };
        let difference = value.or_else(|| self.other_commits(other)).or_else(of_engines);
        difference.map(|text| printable(&text))
    }

    fn other_commits(&self, other: &Self) -> Option<String> {
        let name = |Commits { new, base }: &Commits| {
            format!("{} against {}", new.short_id(), base.short_id())
        };
        let (own, other) = (&self.preflight.as_ref()?.commits, &other.preflight.as_ref()?.commits);
        (name(own) != name(other))
            .then(|| format!("commits are {}, not {}", name(own), name(other)))
    }

    /// Why a journal with these settings cannot be resumed with the settings `wanted`.
    pub fn refusal_to_resume(&self, wanted: &Self) -> Option<String> {
        // An event may be extended, except a tuning run: its step sizes depend on its length.
        let games =
            if self.event == Event::Tune { self.games } else { self.games.max(wanted.games) };
        let repeat_openings = self.repeat_openings || wanted.repeat_openings;
        let difference = Self { games, repeat_openings, ..self.clone() }.difference(wanted)?;
        Some(format!("cannot resume with different settings: its {difference}"))
    }

    /// Each setting that affects the games or the verdict, as text. Engines are compared
    /// separately.
    fn values(&self) -> Vec<(&'static str, String)> {
        let Gates { sprt, min_score, max_faults, pass_identical, max_slowdown, .. } = self.gates;
        let sprt = sprt.map(|Sprt { elo0, elo1, alpha, beta, model }| {
            format!("elo0={elo0} elo1={elo1} alpha={alpha} beta={beta} model={model}")
        });
        let names: Vec<&str> = self.engines.iter().map(|engine| engine.name.as_str()).collect();
        let parameters: Vec<String> = self.parameters.iter().map(ToString::to_string).collect();
        vec![
            ("event is", self.event.to_string()),
            ("game is", self.game.clone()),
            ("engines are", format!("{names:?}")),
            ("arbiter is", given(self.arbiter.as_ref().map(|it| it.command.join(" ")))),
            ("number of games is", self.games.to_string()),
            ("seed is", self.seed.to_string()),
            ("openings are", self.openings_in_words()),
            ("--repeat-openings is", given(self.repeat_openings.then_some("set"))),
            ("margin is", format!("{} ms", self.margin_ms)),
            ("stall is", format!("{} s", self.stall_ms as f64 / 1000.0)),
            ("shard is", given(self.shard)),
            ("task has", given(self.block)),
            ("--sprt is", given(sprt)),
            ("--min-score is", given(min_score)),
            ("--max-faults is", max_faults.to_string()),
            ("--pass-identical is", given(pass_identical.then_some("set"))),
            ("--max-slowdown is", given(max_slowdown)),
            ("--resign is", given(self.adjudication.resign)),
            ("--draw is", given(self.adjudication.draw)),
            ("--max-plies is", given(self.adjudication.max_plies)),
            ("parameters are", format!("{parameters:?}")),
            ("engines' seeds go", if self.paired_seeds { "by pair" } else { "by game" }.to_owned()),
        ]
    }

    fn openings_in_words(&self) -> String {
        match self.openings.strip_prefix("file:").and_then(|rest| rest.split_once(':')) {
            Some((count, digest)) => format!("a file's {count} with the checksum {digest}"),
            None => self.openings.clone(),
        }
    }
}

fn given(value: Option<impl Display>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}

fn engine(own: &EngineConfig, other: &EngineConfig, compares_dirs: bool) -> Option<String> {
    let other = &EngineConfig {
        dir: if compares_dirs { &other.dir } else { &own.dir }.clone(),
        home: own.home.clone(),
        has_default_name: own.has_default_name,
        ..other.clone()
    };
    let only_in = |one: &EngineConfig, another: &EngineConfig| {
        let (mut settings, shared) = (one.as_settings(), another.as_settings());
        settings.retain(|setting| !shared.contains(setting));
        settings.join(" ")
    };
    let how = match (only_in(own, other).as_str(), only_in(other, own).as_str()) {
        _ if own == other => return None,
        ("", "") if own.limits != other.limits => {
            "has another time on its clock at the first move".to_owned()
        }
        ("", "") => "has its options in another order".to_owned(),
        ("", added) => format!("does not have {added}"),
        (dropped, "") => format!("also has {dropped}"),
        (dropped, added) => format!("has {dropped}, not {added}"),
    };
    Some(format!("engine {} {how}", own.name))
}
