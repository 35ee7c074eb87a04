//! Translates a command line of fastchess or cutechess-cli into one of `match` or `tournament`.

mod engines;
mod flags;
mod words;

use std::ffi::OsString;

use flags::Translation;
use words::is_runners_flag;

use crate::formats::journal::game::GameSpec;
use crate::protocol::uci::VARIANTS;

/// The command of the arbiter for chess. Windows starts a script only through its interpreter.
const CHESS_ARBITER: &str =
    if cfg!(windows) { r#""python scripts\chess_arbiter.py""# } else { "scripts/chess_arbiter.py" };

/// Returns our own form of `arguments`, which begin with the program's name. They are unchanged
/// unless they are flags alone, and the first is another runner's or one of them is `-engine`.
pub fn translate(mut arguments: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let first = arguments.get(1).and_then(|word| word.to_str()).unwrap_or_default();
    let has_engine = arguments.iter().any(|word| word == "-engine");
    if has_engine && ["match", "tournament"].contains(&first) {
        return Err(format!(
            "-engine is a flag of fastchess and cutechess-cli; leave out `{first}` to use their \
             flags, or write --engine"
        ));
    }
    let is_theirs = is_runners_flag(first) || (has_engine && first.starts_with("--"));
    if !is_theirs {
        return Ok(arguments);
    }
    let as_text = |word: OsString| word.into_string().map_err(|it| format!("{it:?} is not UTF-8"));
    let words: Vec<String> = arguments.drain(1..).map(as_text).collect::<Result<_, _>>()?;
    let mut translation = Translation::default();
    for flag in words::flags(&words) {
        match flag.name {
            "-help" | "-version" => {
                return Ok([arguments, vec![format!("-{}", flag.name).into()]].concat());
            }
            own if own.starts_with("--") => translation.own.push(flag),
            theirs => translation.read(flag).map_err(|why| format!("{theirs}: {why}"))?,
        }
    }
    arguments.extend(translation.into_words()?.into_iter().map(OsString::from));
    Ok(arguments)
}

impl Translation<'_> {
    fn into_words(mut self) -> Result<Vec<String>, String> {
        let game = self.game()?;
        let mut shared = Vec::new();
        let spec = game.parse::<GameSpec>().map_err(|why| format!("-variant: {why}"))?;
        if spec.board().is_none_or(|board| board.uci_variant().is_some()) {
            shared.push("proto=uci".to_owned());
        }
        if self.variant == Some("fischerandom") {
            shared.push("option.UCI_Chess960=true".to_owned());
        }
        self.set("--game", [game]);
        if let Some(games) = self.games()? {
            self.set("--games", [games]);
        }
        if !self.has("--openings") {
            self.set("--openings", ["none"]);
        }
        self.set("--repeat-openings", [""; 0]);
        if !self.has("--runner-output") {
            self.set("--runner-output", ["fastchess"]);
        }

        let is_tournament = self.engines.len() > 2;
        let mut words = vec![if is_tournament { "tournament" } else { "match" }.to_owned()];
        if is_tournament && self.is_gauntlet {
            words.push("--gauntlet".to_owned());
        }
        if self.engines.len() < 2 {
            return Err("give -engine at least twice".to_owned());
        }
        for own in &self.engines {
            // Both runners let `-each` override an engine's own settings.
            let settings =
                engines::translate(&[own, &self.each[..]].concat(), self.is_own("--margin"))?;
            words.push("--engine".to_owned());
            words.extend(settings);
        }
        if !shared.is_empty() {
            words.push("--each".to_owned());
            words.extend(shared);
        }
        for (name, values) in self.translated.iter().filter(|(name, _)| !self.is_own(name)) {
            match &values[..] {
                // Joined by `=`, a value may begin with a dash.
                [value] => words.push(format!("{name}={value}")),
                _ => words.extend(std::iter::once((*name).to_owned()).chain(values.clone())),
            }
        }
        for flag in &self.own {
            words.extend(std::iter::once(flag.name.to_owned()).chain(flag.values.to_vec()));
        }
        Ok(words)
    }

    /// The value of `--game`. A variant that we do not know is a generic game, if it has an arbiter.
    fn game(&self) -> Result<String, String> {
        if let Some(game) = self.own.iter().find_map(|flag| flag.value_of("--game")) {
            return Ok(game.to_owned());
        }
        let name = match self.variant {
            None | Some("standard") => "chess",
            Some(name) => name,
        };
        if let Some(variant) = VARIANTS.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
            return Ok(variant.1.to_owned());
        }
        match name.parse::<GameSpec>() {
            Ok(_) => Ok(name.to_owned()),
            Err(_) if self.is_own("--arbiter") => Ok(format!("generic:{name}")),
            Err(_) if ["chess", "fischerandom"].contains(&name) => Err(format!(
                "chess needs an arbiter: add --arbiter {CHESS_ARBITER}, or name another game with \
                 -variant"
            )),
            Err(why) => Err(format!("-variant: {why}; any other game needs --arbiter COMMAND")),
        }
    }

    /// The number of games between two engines. `None` leaves it to the SPRT.
    fn games(&self) -> Result<Option<u64>, String> {
        let in_a_round = self.games_in_a_round.unwrap_or(2);
        if in_a_round == 1 && !self.repeats {
            return Err("-games 1: each opening is played with both colours; add -repeat".into());
        }
        let rounds = match self.rounds {
            Some(rounds @ 1..) => rounds,
            _ if in_a_round > 2 => 1,
            _ if self.has("--sprt") => return Ok(None),
            Some(_) => return Err("-rounds 0 needs -sprt".to_owned()),
            None => 2,
        };
        match in_a_round * rounds {
            games if games.is_multiple_of(2) => Ok(Some(games)),
            games => Err(format!("-games and -rounds make {games} games, but we play in pairs")),
        }
    }
}
