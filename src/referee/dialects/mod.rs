//! The referee's side of each engine protocol, which the code calls a dialect.

mod dialect;
mod gomocup;
pub mod greeting;
mod gtp;
mod nboard;
mod options;
pub mod queries;
mod ugi;

pub use dialect::Dialect;
pub use dialect::NEEDS_GOMOCUP;
use dialect::NEEDS_UGI;
pub use options::Setting;

use super::error::Error;
use crate::formats::journal::engine::{EngineConfig, Proto};
use crate::formats::journal::game::GameSpec;

pub fn open<'a>(config: &'a EngineConfig, game: &GameSpec) -> Box<dyn Dialect + 'a> {
    let game = match game {
        GameSpec::Known(board) => board,
        GameSpec::Generic(_) if config.proto == Proto::Gtp => {
            return Box::new(gtp::Gtp::generic(config));
        }
        GameSpec::Generic(name) => return Box::new(ugi::Ugi::generic(config, name.as_deref())),
    };
    match config.proto {
        Proto::Plyline | Proto::Ugi | Proto::Uci | Proto::Uai => {
            Box::new(ugi::Ugi::new(config, game))
        }
        Proto::Gtp => Box::new(gtp::Gtp::new(config)),
        Proto::Nboard => Box::new(nboard::NBoard::new(config)),
        Proto::Gomocup => Box::new(gomocup::Gomocup::new(config, game)),
    }
}

/// Checks before play that the engine's protocol can express this game and these settings.
pub fn check_support(
    config: &EngineConfig,
    game: &GameSpec,
    openings_have_fens: bool,
) -> Result<(), Error> {
    let has_periods = config.limits.tc.is_some_and(|tc| tc.moves.is_some());
    let objection = match (game, config.proto) {
        (_, proto) if config.ponder && !proto.is_like_uci() => {
            Some("its protocol has no ponder=on".to_owned())
        }
        (GameSpec::Generic(_), Proto::Nboard | Proto::Gomocup) => Some(NEEDS_UGI.to_owned()),
        (_, Proto::Gtp | Proto::Nboard | Proto::Gomocup) if has_periods => {
            Some("its protocol has no clock of so many moves in a period".to_owned())
        }
        (GameSpec::Generic(_), Proto::Gtp) => gtp::objection_to_limits(config).map(str::to_owned),
        (GameSpec::Generic(_), _) => None,
        (GameSpec::Known(board), _) => open(config, game).objection(board, openings_have_fens),
    };
    objection.map_or(Ok(()), |why| Err(Error::Input(format!("engine {}: {why}", config.name))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objection(game: &str, settings: &str, openings_have_fens: bool) -> Option<String> {
        let words = std::iter::once("engine").chain(settings.split(' ')).map(str::to_owned);
        let config = EngineConfig::parse_all(&[words.collect()], &[]).unwrap().remove(0);
        check_support(&config, &game.parse().unwrap(), openings_have_fens)
            .err()
            .map(|it| it.to_string())
    }

    #[test]
    fn what_a_dialect_cannot_carry_is_refused_with_the_cause() {
        for (game, settings, cause) in [
            ("connect", "proto=gtp", "only othello"),
            ("othello", "proto=gtp nodes=5", "node"),
            ("othello", "proto=gtp depth=5", "depth"),
            ("othello", "proto=gtp option.Hash=1", "options"),
            ("quarto", "proto=nboard depth=2", "only othello"),
            ("othello", "proto=nboard", "depth=N"),
            ("othello", "proto=nboard depth=2 movetime=5", "movetime"),
            ("othello", "proto=nboard depth=2 nodes=5", "node"),
            ("tictactoe", "proto=gomocup", "five in a row"),
            ("gomoku", "proto=gomocup option.rule=4", "the game's"),
            ("gomoku", "proto=gomocup option.timeout_turn=4", "movetime"),
            ("othello", "proto=uci", "othello"),
            ("othello", "proto=gtp tc=40/60", "period"),
            ("generic:go", "proto=nboard", "proto=ugi"),
            ("connect:w=8", "proto=uci", "UCI_Variant"),
            ("connect", "proto=ugi depth=2 nodes=5", "one limit"),
        ] {
            let objection = objection(game, settings, false).unwrap_or_default();
            assert!(objection.contains(cause), "{game} {settings}: {objection}");
        }
        assert!(objection("othello", "proto=gtp", true).unwrap().contains("fen"));
    }

    #[test]
    fn what_a_dialect_can_carry_is_accepted() {
        for (game, settings) in [
            ("isolation", "depth=2 nodes=5 movetime=1 tc=1"),
            ("quarto", "proto=ugi tc=1+1"),
            ("gomoku", "proto=uci depth=2 movetime=5"),
            ("connect:w=8", "proto=uci option.UCI_Variant=wide"),
            ("othello", "proto=nboard depth=2 tc=60"),
        ] {
            assert_eq!(objection(game, settings, true), None);
        }
        assert_eq!(objection("othello", "proto=gtp tc=5+1", false), None);
    }
}
