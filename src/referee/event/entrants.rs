//! Decides which engines in different journals are the same entry of a rating list.

use std::collections::HashMap;

use crate::formats::journal::settings::{DataFile, Settings};

/// A journal's settings, and the checksums of its engines' code.
pub struct Source {
    pub settings: Settings,
    pub builds: Vec<String>,
}

pub struct Entrants {
    /// For each journal, the entry's name for each of its engines.
    pub names: Vec<Vec<String>>,
    /// Whether `--same-builds` has merged different builds into one entry.
    pub are_merged: bool,
}

/// One engine of one journal.
struct Appearance<'a> {
    name: &'a str,
    /// The short id of its commit, if `regress` built it.
    commit: Option<&'a str>,
    /// Empty in a journal that has no checksums.
    build: String,
}

/// Names the entries so that different builds get different names: the commit, or else
/// `NAME@CHECKSUM`.
pub fn name_entrants(sources: &[Source], same_builds: bool) -> Entrants {
    let journals: Vec<Vec<Appearance>> = sources.iter().map(appearances).collect();
    let all = || journals.iter().flatten();
    // Keep names such as `new` and `base` only if each refers to the same commit in every journal.
    // Otherwise name the engines by their commits.
    let mut commits = HashMap::new();
    let by_commit = all().any(|it| *commits.entry(it.name).or_insert(it.commit) != it.commit);
    let label = |it: &Appearance| match it.commit {
        Some(commit) if by_commit => commit.to_owned(),
        _ => it.name.to_owned(),
    };
    let mut builds: HashMap<String, Vec<&str>> = HashMap::new();
    for appearance in all().filter(|it| !it.build.is_empty()) {
        let known = builds.entry(label(appearance)).or_default();
        if !known.contains(&appearance.build.as_str()) {
            known.push(&appearance.build);
        }
    }
    let name = |it: &Appearance| match builds.get(&label(it)) {
        Some(builds) if builds.len() > 1 && !same_builds && !it.build.is_empty() => {
            format!("{}@{}", label(it), it.build)
        }
        _ => label(it),
    };
    let names_in = |journal: &Vec<Appearance>| {
        let mut names: Vec<String> = journal.iter().map(name).collect();
        // A commit that played against itself needs two different entry names.
        if names.len() == 2 && names[0] == names[1] {
            names[0] = format!("{}/{}", names[0], journal[0].name);
        }
        names
    };
    Entrants {
        names: journals.iter().map(names_in).collect(),
        are_merged: same_builds && builds.values().any(|builds| builds.len() > 1),
    }
}

fn appearances(Source { settings, builds }: &Source) -> Vec<Appearance<'_>> {
    let commits = settings.preflight.as_ref().map(|it| [&it.commits.new, &it.commits.base]);
    let appearance = |(place, name): (usize, _)| {
        let data: Vec<&DataFile> =
            settings.data_files.iter().filter(|it| it.engine == name).collect();
        let mut build = builds.get(place).cloned().unwrap_or_default();
        if !data.is_empty() {
            let checksums = data.iter().fold(build, |all, file| all + &file.checksum);
            build = format!("{:08x}", crc32fast::hash(checksums.as_bytes()));
        }
        let commit = commits.and_then(|commits| Some(commits.get(place)?.short_id()));
        Appearance { name, commit, build }
    };
    settings.engines.iter().map(|engine| engine.name.as_str()).enumerate().map(appearance).collect()
}
