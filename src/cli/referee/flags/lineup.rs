//! The flags that choose the game and the engines.

use clap::Args;

use super::engines::EngineArgs;
use super::resume::adopt_recorded_form;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::Settings;
use crate::referee::error::Error;

#[derive(Args, Debug)]
pub struct Lineup {
    /// The game, such as connect:w=8,h=7, quarto, isolation, tictactoe or generic[:NAME] [default: othello]
    #[arg(long, value_name = "GAME")]
    game: Option<GameSpec>,
    #[command(flatten)]
    pub engines: EngineArgs,
}

impl Lineup {
    /// Whether neither a game nor an engine is named.
    pub fn is_empty(&self) -> bool {
        self.game.is_none() && self.engines.is_empty()
    }

    pub fn set_game(&self, settings: &mut Settings) {
        if let Some(game) = &self.game {
            settings.game = game.to_string();
        }
    }

    /// Sets the game and the engines. If no engine is named, uses `copies` instances of our own
    /// engine.
    pub fn apply(&self, settings: &mut Settings, copies: usize) -> Result<(), Error> {
        self.set_game(settings);
        let mut engines = self.engines.over(&settings.engines, copies)?;
        engines.retain(|engine| !settings.skipped.contains(&engine.name));
        for (engine, recorded) in engines.iter_mut().zip(&settings.engines) {
            adopt_recorded_form(engine, recorded);
        }
        settings.engines = engines;
        Ok(())
    }
}
