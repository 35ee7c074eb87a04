//! The `train lms` command, which learns tic-tac-toe weights by least mean squares.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, value_parser};

use super::classic::{ModelArgs, progress};
use crate::api::Board;
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::formats::{Record, Source};
use crate::games::tictactoe::LineWeights;
use crate::learn::lms::{Course, Experience, Lesson};
use crate::rules::random::{derive_seed, seeded};

const EXPERT_GAMES: u64 = 100;

/// To play with the trained model, use `--game tictactoe --agent lms:model=FILE`.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    output: ModelArgs,
    /// Learn from the games in this file instead of playing: a journal, PGN, or one move list per
    /// line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["experience", "experts"])]
    teacher: Option<PathBuf>,
    /// The sources of training games, used in rotation [default: all]
    #[arg(long, value_name = "SOURCE,...", value_delimiter = ',', ignore_case = true)]
    experience: Vec<Kind>,
    /// The games for expert-positions [default: `best` against itself from random openings]
    #[arg(long, value_name = "FILE")]
    experts: Option<PathBuf>,
    /// The number of training games; with --teacher, they are drawn at random from its file
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The learning rate in the first game; it falls evenly to 0
    #[arg(long, default_value_t = 0.01, value_parser = rate)]
    rate: f64,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    /// Self-play from the start
    SelfPlay,
    /// Self-play from a random legal position
    RandomPositions,
    /// Self-play after a move that was not tried in the previous game
    UntriedMoves,
    /// Games against `random`
    RandomOpponent,
    /// Self-play from a position in an expert's game
    ExpertPositions,
}

impl From<&Kind> for Experience {
    fn from(kind: &Kind) -> Self {
        match kind {
            Kind::SelfPlay => Self::SelfPlay,
            Kind::RandomPositions => Self::RandomPositions,
            Kind::UntriedMoves => Self::UntriedMoves,
            Kind::RandomOpponent => Self::RandomOpponent,
            Kind::ExpertPositions => Self::ExpertPositions,
        }
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate| 0.0 < rate && rate <= 1.0);
    rate.ok_or("it must be a number above 0, and at most 1")
}

pub(super) fn run(options: &Options) -> Result<(), Failure> {
    let Options { output, teacher, experience, experts, games, rate } = options;
    let output = output.claim::<LineWeights>(teacher.as_deref().or(experts.as_deref()))?;
    let game = Board::new("tictactoe")?;
    let kinds = if experience.is_empty() { Kind::value_variants() } else { experience };
    let (sources, origin) = match teacher {
        Some(_) => (vec![Experience::Teacher], "--teacher".to_owned()),
        None => {
            let names = kinds.iter().flat_map(Kind::to_possible_value);
            let names: Vec<String> = names.map(|name| name.get_name().to_owned()).collect();
            (kinds.iter().map(Into::into).collect(), format!("--experience {}", names.join(",")))
        }
    };
    let records = match teacher.as_ref().or(experts.as_ref()) {
        Some(path) => read_lessons(&game, path)?,
        None => expert_games(&game, output.seed)?,
    };
    let course =
        Course { sources, records, games: (*games).into(), rate: *rate, seed: output.seed };
    let mut step = progress(course.games, "games");
    let train = |keep: &dyn Fn(&LineWeights)| {
        let on_game = |model: Option<LineWeights>| {
            model.iter().for_each(keep);
            step();
        };
        LineWeights::learn(&course, on_game).ok_or(Failure::Diverged)
    };
    output.train_and_save(&format!("--games {games} --rate {rate} {origin}"), train, |model| {
        writeln!(
            io::stdout(),
            "weights={}",
            model.weights.map(|weight| weight.to_string()).join("/")
        )?;
        output.report(&game, "lms")
    })
}

fn read_lessons(game: &Board, path: &Path) -> Result<Vec<Lesson>, Failure> {
    let source = Source::open(path)?;
    let (mut lessons, mut has_result) = (Vec::new(), false);
    for record in source.records(game) {
        let Record { fen, moves, board, .. } = record?;
        has_result |= board.outcome().is_some();
        lessons.push(Lesson { fen, moves });
    }
    has_result
        .then_some(lessons)
        .ok_or_else(|| checkpoint::unusable(path, "it holds no finished game"))
}

fn expert_games(game: &Board, seed: u64) -> Result<Vec<Lesson>, Failure> {
    let (mut first, mut second) = (game.engine("best", 1)?, game.engine("best", 1)?);
    let lesson = |number| {
        let seed = derive_seed(seed, number);
        let mut board = game.after_random_moves(1 + number as u32 % 2, &mut seeded(seed));
        Lesson { fen: Some(board.fen()), moves: board.play_out([&mut first, &mut second], seed) }
    };
    Ok((0..EXPERT_GAMES).map(lesson).collect())
}
