//! Recognises the files that our programs write, by their first lines.
//!
//! The tests are deliberately strict, so that we never overwrite a user's own HTML, PGN or JSON
//! file.

use std::fmt;

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Json,
    Junit,
    Html,
    Markdown,
    Csv,
    Pgn,
    /// PGN from any program, to which games are only appended.
    AnyPgn,
    Log,
    Openings,
    /// A model file written by the named learner.
    Model(&'static str),
}

impl Kind {
    /// Whether a file that begins with the lines `head` is of this kind.
    pub(super) fn matches(self, head: &str) -> bool {
        let first = head.lines().next().unwrap_or_default();
        let has_key = |key: &str| head.contains(&format!("\"{key}\":"));
        match self {
            Self::Json => {
                head.starts_with('{')
                    && ["verdict", "pentanomial", "shard"].into_iter().any(has_key)
            }
            Self::Junit => {
                head.starts_with('<') && head.contains("<testsuites name=\"plyline-referee\"")
            }
            Self::Html => {
                head.starts_with("<!DOCTYPE html>")
                    && head.contains("content=\"default-src 'none';")
            }
            Self::Markdown => {
                // Our Markdown reports start with a heading that names the engines or revisions
                // compared.
                let is_headline = first.starts_with("## ")
                    && [" at ", " against "].iter().any(|words| first.contains(words));
                let has_figures = head.contains("\n|---|") || head.contains("```text\n");
                let is_error = first == "## Error in plyline-referee";
                is_error || (is_headline && (has_figures || head.trim_end() == first))
            }
            Self::Csv => first.starts_with("name,") && first.contains(",points,games,faults,"),
            Self::Pgn => first == "[Event \"plyline-referee\"]",
            Self::AnyPgn => head.trim_start_matches('\u{feff}').trim_start().starts_with("[Event "),
            Self::Log => is_log_line(first),
            Self::Openings => head.lines().all(is_opening),
            Self::Model(learner) => {
                let compact: String = head.split_whitespace().collect();
                head.starts_with('{') && compact.contains(&format!("\"learner\":\"{learner}\""))
            }
        }
    }
}

/// Whether the text looks like a journal, even one that is truncated or has lost its header.
pub(super) fn is_journal(head: &str) -> bool {
    let first = head.lines().next().unwrap_or_default();
    let has = |key: &str| first.contains(&format!("\"{key}\""));
    first.starts_with('{') && ((has("format") && !has("learner")) || has("opening_plies"))
}

/// Whether `line` looks like a line of a `--log` file: `0.001250 new[0] < isready`.
fn is_log_line(line: &str) -> bool {
    let Some((seconds, rest)) = line.split_once(' ') else { return false };
    seconds.contains('.')
        && seconds.parse::<f64>().is_ok()
        && [" < ", " > ", " ! "].iter().any(|mark| rest.contains(mark))
}

/// Whether `line` looks like output of the `openings` command: a fen, a cutechess fen, or a move
/// list.
fn is_opening(line: &str) -> bool {
    let start = line.split_once(" moves ").map_or(line, |(start, _)| start);
    let is_fen = [" x", " o", " - - 0 1"].iter().any(|ending| start.ends_with(ending));
    (start == "startpos" || is_fen) && !line.contains([';', '#'])
}

/// Names the kind for error messages, as the end of the sentence "it is not ...".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Json => "a JSON report of plyline-referee",
            Self::Junit => "a JUnit report of plyline-referee",
            Self::Html => "a page that plyline wrote",
            Self::Markdown => "a Markdown report of plyline-referee",
            Self::Csv => "a cross table of plyline-referee",
            Self::Pgn => "PGN that plyline-referee wrote",
            Self::AnyPgn => "PGN",
            Self::Log => "a log of plyline-referee",
            Self::Openings => "a file that `plyline-referee openings` wrote",
            Self::Model(learner) => return write!(f, "a model of `plyline train {learner}`"),
        })
    }
}
