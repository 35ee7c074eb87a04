//! The flags that ask for another runner's output. They are hidden, since only the translation of
//! that runner's command line gives them.

use std::path::PathBuf;

use clap::Args;

use crate::formats::pgn::Detail;
use crate::output::{Claims, Kind};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::imitation::{Imitation, PgnOut, Runner};

#[derive(Args, Debug)]
pub struct ImitationArgs {
    #[arg(long, hide = true)]
    runner_output: Option<Runner>,
    #[arg(long, hide = true)]
    runner_rating_interval: Option<u64>,
    #[arg(long, hide = true)]
    runner_score_interval: Option<u64>,
    #[arg(long, hide = true, conflicts_with = "plan")]
    runner_pgn: Option<PathBuf>,
    #[arg(long, hide = true)]
    runner_replace_pgn: bool,
    #[arg(long, hide = true)]
    runner_pgn_nodes: bool,
    #[arg(long, hide = true)]
    runner_pgn_seldepth: bool,
    #[arg(long, hide = true)]
    runner_pgn_minimal: bool,
    #[arg(long, hide = true)]
    runner_event: Option<String>,
    #[arg(long, hide = true)]
    runner_site: Option<String>,
}

impl ImitationArgs {
    /// A resumed run always appends to the PGN file, which holds its earlier games.
    pub fn claim(
        &self,
        claims: &mut Claims,
        console: Console,
        resume: bool,
    ) -> Result<Option<Imitation>, Error> {
        let Some(runner) = self.runner_output else { return Ok(None) };
        let appends = resume || !self.runner_replace_pgn;
        let claim = |path: &PathBuf| {
            claims.output(path, if appends { Kind::AnyPgn } else { Kind::Pgn }).map(|output| {
                PgnOut {
                    output,
                    appends,
                    detail: Detail {
                        is_minimal: self.runner_pgn_minimal,
                        has_nodes: self.runner_pgn_nodes,
                        has_seldepth: self.runner_pgn_seldepth,
                    },
                    event: self.runner_event.clone(),
                    site: self.runner_site.clone(),
                }
            })
        };
        Ok(Some(Imitation {
            runner,
            console,
            rating_interval: self.runner_rating_interval.unwrap_or(10),
            score_interval: self.runner_score_interval.unwrap_or(1),
            pgn: self.runner_pgn.as_ref().map(claim).transpose()?,
        }))
    }
}
