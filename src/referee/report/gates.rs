//! Each gate's settings, findings and verdict, as a summary holds them.

use serde::Serialize;

use crate::formats::journal::settings::Settings;
use crate::referee::results::speed::Speeds;
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::stats::{Pentanomial, Sprt, Verdict};

/// The result of each gate; `None` for a gate that was not requested.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GateResults {
    pub sprt: Option<SprtGate>,
    pub min_score: Option<ScoreGate>,
    pub slowdown: Option<SlowdownGate>,
    pub audit: Option<AuditGate>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SprtGate {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub bounds: [f64; 2],
    /// The pairs that the SPRT used: the earliest of those that count towards the gates.
    pub pentanomial: Pentanomial,
    pub verdict: Verdict,
    pub forfeits: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct ScoreGate {
    pub required: f64,
    pub verdict: Verdict,
    pub forfeits: u64,
}

/// How much more CPU time per move the first engine takes than the second, in per cent.
#[derive(Clone, Debug, Serialize)]
pub struct SlowdownGate {
    pub allowed: f64,
    pub found: Option<f64>,
    pub verdict: Verdict,
}

/// The moves by which each engine threw away a win or a draw of a solved game.
#[derive(Clone, Debug, Serialize)]
pub struct AuditGate {
    pub blunders: [u64; 2],
    pub verdict: Verdict,
}

impl GateResults {
    /// Judges each requested gate. None can pass unless `has_evidence` is set. The audit's result
    /// is added later, since an audit takes time.
    pub fn new(settings: &Settings, tally: &Tally, extent: Extent, has_evidence: bool) -> Self {
        if !settings.is_gated() {
            return Self::default();
        }
        let (gates, sample) = (&settings.gates, &tally.sample);
        let forfeits = tally.engines.iter().map(|engine| engine.faults).sum();
        let capped = |verdict: Verdict| {
            if has_evidence { verdict } else { verdict.min(Verdict::Undecided) }
        };
        let sprt = tally.test.as_ref().map(|test| SprtGate {
            sprt: test.sprt,
            bounds: test.sprt.bounds(),
            pentanomial: test.pairs,
            verdict: capped(extent.judge_sprt(test, sample)),
            forfeits,
        });
        let min_score = gates.min_score.map(|required| ScoreGate {
            required,
            verdict: capped(extent.judge_score(required, gates.min_score_by_interval, tally)),
            forfeits,
        });
        let slowdown = gates.max_slowdown.map(|allowed| {
            let found = Speeds { settings, tally }.slowdown_percent();
            let verdict = if tally.is_given_up() {
                Verdict::Undecided
            } else {
                capped(extent.judge_slowdown(allowed, found, sample))
            };
            SlowdownGate { allowed, found, verdict }
        });
        Self { sprt, min_score, slowdown, audit: None }
    }

    /// The worst verdict of the SPRT, the minimum score and the audit.
    pub fn strength(&self) -> Option<Verdict> {
        let verdicts = [
            self.sprt.as_ref().map(|gate| gate.verdict),
            self.min_score.as_ref().map(|gate| gate.verdict),
            self.audit.as_ref().map(|gate| gate.verdict),
        ];
        verdicts.into_iter().flatten().min()
    }
}

impl AuditGate {
    /// Fails only if the first engine blunders and the second does not.
    pub fn new(blunders: [u64; 2]) -> Self {
        let is_worse = blunders[0] > 0 && blunders[1] == 0;
        Self { blunders, verdict: if is_worse { Verdict::Fail } else { Verdict::Pass } }
    }
}
