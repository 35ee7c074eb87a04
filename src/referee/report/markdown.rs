//! The summary as Markdown, for a pull request or the summary of a CI job.

use std::io::{self, Write};

use super::breakdown::MachineRow;
use super::cross_table::{CrossTable, MAX_PRINTED};
use super::kind::{Kind, Report};
use super::ranking::Ranking;
use super::regression::Regression;
use super::summary::{Results, Summary};
use super::text::{self, ENGINE_COLUMNS, RATING_COLUMNS};
use super::tuning::Tuning;

pub const KIND: Kind = Kind {
    flag: "markdown",
    help: "Write the summary as Markdown, for a pull request",
    contents: crate::output::Kind::Markdown,
    has_previews: false,
    begin: |_| Ok(Box::new(Markdown)),
    write_regression: Some(write_regression),
    write_failure: Some(|out, error| {
        writeln!(out, "## Error in plyline-referee")?;
        write_verbatim(out, &error.headline())
    }),
};

struct Markdown;

impl Report for Markdown {
    fn write(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        writeln!(out, "## {}", escape(&headline(summary)))?;
        write_body(out, summary)
    }
}

fn headline(summary: &Summary) -> String {
    let outcome = text::outcome(summary).map(|outcome| format!(": {}", outcome.to_lowercase()));
    format!("{} at {}{}", text::title(summary), summary.game, outcome.unwrap_or_default())
}

fn write_regression(out: &mut dyn Write, regression: &Regression) -> io::Result<()> {
    writeln!(out, "## {}", escape(&regression.headline()))?;
    if let Some(error) = &regression.error_headline {
        write_verbatim(out, error)?;
    }
    if !regression.games.is_empty() {
        write_table(out, Regression::COLUMNS.map(str::to_owned), regression.rows())?;
    }
    regression.games.iter().try_for_each(|summary| {
        writeln!(out, "\n### {}", escape(&summary.game))?;
        write_body(out, summary)
    })
}

fn write_body(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    if let Some(error) = &summary.error_headline {
        write_verbatim(out, error)?;
    }
    match &summary.results {
        Results::Match(pairing) => {
            let (names, values): (Vec<_>, Vec<_>) =
                text::key_figures(summary, pairing).into_iter().unzip();
            write_table(out, names.into_iter().map(str::to_owned), [values].into_iter())?;
        }
        Results::Tournament { ranking, .. } => write_ranking(out, summary, ranking)?,
        Results::Tuning { params, .. } => {
            write_table(out, Tuning::COLUMNS.map(str::to_owned), params.rows())?;
            write_verbatim(out, &params.as_settings())?;
        }
    }
    let gates = text::gate_lines(summary).into_iter().map(|(_, _, line)| line);
    let faults = summary.too_many_faults.then(|| text::fault_line(summary));
    let seed = summary.own_seed().map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let played = format!("{} games{seed}", summary.games());
    writeln!(out)?;
    let evidence = summary.evidence.iter().map(text::evidence_line);
    let notes = summary.notes.iter().cloned().chain(text::particulars(summary));
    for line in gates.chain(faults).chain(evidence).chain(notes).chain([played]) {
        writeln!(out, "- {}", escape(&line))?;
    }
    write_table(
        out,
        ENGINE_COLUMNS.map(str::to_owned),
        summary.engines.iter().map(text::engine_row),
    )?;
    let machines = &summary.breakdowns.by_machine;
    if !machines.is_empty() {
        let heading = MachineRow::COLUMNS.map(str::to_owned);
        write_table(out, heading, machines.iter().map(MachineRow::cells))?;
    }
    let faults = summary.fault_reports.iter().map(|report| {
        [
            report.engine.clone(),
            report.index.map_or_else(|| report.game(), |index| index.to_string()),
            report.reason.to_string(),
            report.fault.detail.clone(),
        ]
    });
    if summary.faults > 0 {
        write_table(out, ["Forfeit by", "Game", "Reason", "It"].map(str::to_owned), faults)?;
    }
    Ok(())
}

fn write_ranking(out: &mut dyn Write, summary: &Summary, ranking: &Ranking) -> io::Result<()> {
    write_table(
        out,
        RATING_COLUMNS.map(str::to_owned),
        ranking.ratings.iter().map(text::rating_row),
    )?;
    if ranking.ratings.len() > MAX_PRINTED {
        return writeln!(out, "\n{}", text::NO_CROSS_TABLE);
    }
    let table = CrossTable::of(summary);
    let numbers = (1..=table.places.len()).map(|number| number.to_string());
    let rows = (1..).zip(&ranking.ratings).map(|(number, row)| {
        [format!("{number}: {}", row.name)].into_iter().chain(table.points(row.place, ""))
    });
    write_table(out, ["Points against".to_owned()].into_iter().chain(numbers), rows)
}

pub(super) fn write_table<Row: IntoIterator<Item = String>>(
    out: &mut dyn Write,
    columns: impl IntoIterator<Item = String>,
    mut rows: impl Iterator<Item = Row>,
) -> io::Result<()> {
    let columns: Vec<String> = columns.into_iter().collect();
    writeln!(out, "\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()))?;
    rows.try_for_each(|row| {
        let cells: Vec<String> = row.into_iter().map(|cell| escape(&cell)).collect();
        writeln!(out, "| {} |", cells.join(" | "))
    })
}

/// Writes `text` in a fence that is longer than any run of backticks in it.
fn write_verbatim(out: &mut dyn Write, text: &str) -> io::Result<()> {
    let fence = "`".repeat(longest_run_of_backticks(text).max(2) + 1);
    writeln!(out, "\n{fence}text\n{text}\n{fence}")
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).fold(0, usize::max)
}

/// Escapes text so that it shows literally within a line or a table cell.
pub(super) fn escape(text: &str) -> String {
    let words = text.split([' ', '\t', '\n', '\r']);
    let escaped = words.map(|word| if may_link(word) { as_code(word) } else { escape_word(word) });
    escaped.collect::<Vec<_>>().join(" ")
}

/// Whether GitHub or GitLab could make a mention, a link, a reference or an emoji of `word`.
fn may_link(word: &str) -> bool {
    let lower_case = word.to_ascii_lowercase();
    let is_numbered = |sign: &str| {
        let mut after_signs = lower_case.split(sign).skip(1);
        after_signs.any(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
    };
    ["@", "://", "www."].iter().any(|mark| lower_case.contains(mark))
        || ["#", "!", "gh-"].into_iter().any(is_numbered)
        || word.matches(':').count() > 1
}

/// Wraps `word` in a code span, since a backslash does not stop GitHub or GitLab from linking it.
fn as_code(word: &str) -> String {
    let ticks = "`".repeat(longest_run_of_backticks(word) + 1);
    let padding = if ticks.len() > 1 { " " } else { "" };
    // A `|` ends a table cell even inside a code span, so it is escaped.
    format!("{ticks}{padding}{}{padding}{ticks}", word.replace('|', "\\|"))
}

fn escape_word(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // An underscore after a letter or a digit cannot start emphasis.
            '_' if previous.is_alphanumeric() => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
        previous = character;
    }
    escaped
}
