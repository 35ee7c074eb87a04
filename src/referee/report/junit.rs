//! JUnit XML: a test case for each gate and one for faults, so that CI shows why it stopped.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::kind::{Kind, Report};
use super::regression::Regression;
use super::summary::Summary;
use super::text::{conclusion, evidence_line, fault_line, gate_lines, standings};
use crate::formats::journal::preflight::Commits;
use crate::stats::Verdict;

pub const KIND: Kind = Kind {
    flag: "junit",
    help: "Write the gates and faults as JUnit XML",
    contents: crate::output::Kind::Junit,
    has_previews: false,
    begin: |_| Ok(Box::new(Junit)),
    write_regression: Some(write_regression),
    write_failure: Some(|out, error| write_suites(out, [failed_run("run", &error.with_causes())])),
};

struct Junit;

impl Report for Junit {
    fn write(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        write_suites(out, [suite(summary)])
    }
}

fn write_regression(out: &mut dyn Write, regression: &Regression) -> io::Result<()> {
    let broken = regression.error.as_ref().map(|error| failed_run("regress", error));
    write_suites(out, regression.games.iter().map(suite).chain(broken))
}

fn failed_run(title: &str, error: &str) -> TestSuite {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type("error").set_message(error);
    let mut suite = TestSuite::new(title);
    suite.add_test_case(TestCase::new("run", status));
    suite
}

fn write_suites(
    out: &mut dyn Write,
    suites: impl IntoIterator<Item = TestSuite>,
) -> io::Result<()> {
    let mut report = quick_junit::Report::new("plyline-referee");
    report.add_test_suites(suites);
    report.serialize(out).map_err(io::Error::other)
}

fn suite(summary: &Summary) -> TestSuite {
    let names: Vec<&str> = summary.engines.iter().map(|engine| engine.name.as_str()).collect();
    let title = format!("{}: {}", summary.game, names.join(" vs "));
    let case = |name: &str, failure: Option<(&str, String)>, details: String| {
        let mut status = TestCaseStatus::success();
        if let Some((kind, message)) = failure {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(kind).set_message(message).set_description(&details);
        }
        let mut case = TestCase::new(name, status);
        case.set_classname(&title).set_system_out(details);
        case
    };

    let mut suite = TestSuite::new(&title);
    for (name, verdict, line) in gate_lines(summary) {
        let kind = verdict.to_string();
        let failure = (verdict != Verdict::Pass).then(|| (kind.as_str(), line.clone()));
        suite.add_test_case(case(name, failure, format!("{}\n{line}", standings(summary))));
    }
    for statement in summary.evidence.iter().filter(|it| it.best_verdict() != Verdict::Pass) {
        let (kind, line) = (statement.best_verdict().to_string(), evidence_line(statement));
        suite.add_test_case(case("evidence", Some((&kind, line.clone())), line));
    }
    if let Some(error) = &summary.error {
        suite.add_test_case(case("run", Some(("error", error.clone())), standings(summary)));
    }
    if !summary.is_final {
        let failure = ("undecided", "the run has not finished".to_owned());
        suite.add_test_case(case("finished", Some(failure), standings(summary)));
    }
    let faults: Vec<String> = summary.fault_reports.iter().map(ToString::to_string).collect();
    let failure = summary.too_many_faults.then(|| ("faults", fault_line(summary)));
    suite.add_test_case(case("faults", failure, faults.join("\n")));
    for engine in &summary.engines {
        let property = |millis: f64| (format!("ms_per_move.{}", engine.name), millis.to_string());
        suite.add_properties(engine.ms_per_move.map(property));
    }
    for (name, commit) in summary.commits.iter().flat_map(Commits::named) {
        suite.add_property((format!("commit.{name}"), commit.commit.clone()));
        suite.add_property((format!("commit_date.{name}"), commit.date.clone()));
    }
    suite.set_system_out(conclusion(summary));
    suite
}
