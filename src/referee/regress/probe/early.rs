//! Compares the two builds in the first plies, which the match's openings skip.

use super::Findings;
use super::openings::ProbeOpenings;
use super::table::{BASE, NEW, Prober, Terms, side_of_new};
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::record::{GameRecord, Reason};
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::stats::Pentanomial;

/// Stop playing the base after this many forfeits that involved a long wait.
const MAX_BASE_STALLS: usize = 2;
/// A base that plays this many identical games from one opening is assumed to be deterministic.
const REPEATS: usize = 8;

pub struct EarlyPlay<'a> {
    pub prober: Prober<'a>,
    pub openings: &'a ProbeOpenings,
}

impl EarlyPlay<'_> {
    /// `from_start` holds each build's full self-play game from the start position.
    pub fn examine(
        &self,
        from_start: [&GameRecord; 2],
        findings: &mut Findings,
    ) -> Result<(), Failure> {
        let ProbeOpenings { early_plies, ladder, .. } = self.openings;
        let new = self.prober.play_all(self.ladder_terms(NEW), ladder, |record| {
            record.reason != Reason::Timeout && findings.note_forfeit(record)
        })?;
        // A loss on time counts only if it repeats.
        for (record, opening) in new.iter().zip(ladder) {
            if record.as_ref().is_some_and(|it| it.reason == Reason::Timeout)
                && !findings.is_faulty()
            {
                findings.note_forfeit(&self.prober.play(self.ladder_terms(NEW), opening)?);
            }
        }
        if findings.is_faulty() {
            return Ok(());
        }
        let base = self.prober.play_all(self.ladder_terms(BASE), ladder, count_stalls())?;
        let games =
            new.iter().zip(&base).filter_map(|(new, base)| Some([new.as_ref()?, base.as_ref()?]));
        let difference = games.chain([from_start]).find(|[new, base]| differ(new, base));

        let asked = match early_plies {
            0 | 1 => "new played from the start position".to_owned(),
            _ => format!(
                "new played from the start position and from each of the first {early_plies} plies"
            ),
        };
        match difference {
            _ if *early_plies == 0 => findings.hold(format!("{asked}, as it does in the match.")),
            None => findings.hold(format!("{asked}, and made the same moves as base.")),
            Some([_, base]) => self.measure(&asked, &opening_of(base), findings)?,
        }
        Ok(())
    }

    /// The settings for games that stop soon after the plies that the match skips.
    fn ladder_terms(&self, build: usize) -> Terms {
        Terms { max_plies: Some(self.openings.early_plies + 2), ..Terms::self_play(build) }
    }

    /// Plays the builds against each other from the shortest openings, since their play differs in
    /// the first plies.
    fn measure(
        &self,
        asked: &str,
        example: &MoveList,
        findings: &mut Findings,
    ) -> Result<(), Failure> {
        let pairs = self.play_short_openings(findings)?;
        let result = match pairs.mean_and_error() {
            Some((score, _)) => {
                format!("{:.0} % in the {} pairs that differ", 100.0 * score, pairs.pairs())
            }
            None => "the same as base".to_owned(),
        };
        let found = format!(
            "{asked}. Its moves there differ from base's, and from short openings it scored {result}"
        );
        if self.prober.is_clearly_weaker(&pairs) {
            findings
                .add(Statement::against(Topic::Coverage, format!("{found}: it is weaker there.")));
            return Ok(());
        }
        findings.hold(format!("{found}."));

        if !self.prober.is_shown_no_weaker(&pairs) && self.is_base_deterministic(example)? {
            let how = format!("from the position `{example}`");
            findings.note_untested(&how, "--openings random:2 --min-score 0.5");
        }
        Ok(())
    }

    fn play_short_openings(&self, findings: &mut Findings) -> Result<Pentanomial, Failure> {
        let mut has_stalled_enough = count_stalls();
        self.prober.play_pairs(None, &self.openings.short, |record| {
            if record.offender() != Some(side_of_new(record)) {
                return has_stalled_enough(record);
            }
            record.reason != Reason::Timeout && findings.note_forfeit(record)
        })
    }

    /// If the base varies its own play, then a difference from it does not show a change.
    fn is_base_deterministic(&self, opening: &MoveList) -> Result<bool, Failure> {
        let first = self.prober.play(self.ladder_terms(BASE), opening)?;
        for _ in 1..REPEATS {
            if self.prober.play(self.ladder_terms(BASE), opening)?.moves != first.moves {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether the new build's moves differ from the base's, up to any forfeit by the base.
fn differ(new: &GameRecord, base: &GameRecord) -> bool {
    match (base.offender(), new.reason) {
        (_, Reason::Timeout) => !base.moves.starts_with(&new.moves),
        (Some(_), _) => !new.moves.starts_with(&base.moves),
        (None, _) => new.moves != base.moves,
    }
}

fn opening_of(record: &GameRecord) -> MoveList {
    MoveList { fen: record.fen.clone(), moves: record.moves[..record.opening_plies].into() }
}

/// Returns a predicate that becomes true once too many games have stalled.
fn count_stalls() -> impl FnMut(&GameRecord) -> bool + Send {
    let mut stalls = 0;
    move |record| {
        stalls += usize::from(record.reason == Reason::Stall);
        stalls >= MAX_BASE_STALLS
    }
}
