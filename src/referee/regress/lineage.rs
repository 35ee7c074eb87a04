//! Lists the commits that `history` and `bisect` go through, the oldest first.

use std::collections::HashSet;

use super::git::{Repository, Revision};
use crate::referee::error::Error;

const MAX_COMMITS: usize = 100_000;

impl Repository {
    /// The full ids of `from`, and of its descendants along the first parents of `to`.
    pub fn lineage(&self, from: &str, to: &str) -> Result<Vec<String>, Error> {
        let [first, last] = [self.revision(from)?, self.revision(to)?];
        let [first_id, last_id] = [&first.commit.commit, &last.commit.commit];
        if self.git(&["merge-base", "--is-ancestor", first_id, last_id]).is_err() {
            return Err(Error::public(format!(
                "{} is not an ancestor of {}; name the older commit first",
                first.name, last.name
            )));
        }
        let range = format!("{first_id}..{last_id}");
        let list = |which| self.git(&["rev-list", which, "--reverse", &range, "--"]);
        let line = list("--first-parent").map_err(Error::Input)?;
        // If `from` is on a merged branch, the commits before the merge lack its changes.
        let descendants = list("--ancestry-path").map_err(Error::Input)?;
        let descendants: HashSet<_> = descendants.lines().collect();
        let later = line.lines().filter(|id| descendants.contains(id));
        let ids: Vec<_> = [first_id.as_str()].into_iter().chain(later).collect();
        if ids.len() > MAX_COMMITS {
            return Err(Error::public(format!("a range has at most {MAX_COMMITS} commits")));
        }
        Ok(ids.into_iter().map(str::to_owned).collect())
    }

    /// The commits that these `words` name, each a revision or a range `FROM..TO`. Of a range, only
    /// its ends and every `every`th commit are taken.
    pub fn select(&self, words: &[String], every: usize) -> Result<Vec<Revision>, Error> {
        let (mut chosen, mut tips) = (HashSet::new(), Vec::new());
        for word in words {
            let ids = match word.split_once("..") {
                Some((_, to)) if to.starts_with('.') => {
                    return Err(Error::input("write a range with two dots, as FROM..TO"));
                }
                Some((from, to)) => self.lineage(or_head(from), or_head(to))?,
                None => vec![self.revision(word)?.commit.commit],
            };
            chosen.extend(ids.iter().step_by(every).chain(ids.last()).cloned());
            tips.extend(ids.last().cloned());
        }
        // Dates alone would not do: they can be equal, and a rebase can put them out of order.
        let tips = tips.iter().map(String::as_str);
        let arguments: Vec<_> = ["rev-list", "--date-order", "--reverse"]
            .into_iter()
            .chain(tips)
            .chain(["--"])
            .collect();
        let all = self.git(&arguments).map_err(Error::Input)?;
        all.lines().filter(|&id| chosen.contains(id)).map(|id| self.revision_by_id(id)).collect()
    }

    /// The revision of a full commit id, named by the short form of that id.
    pub fn revision_by_id(&self, id: &str) -> Result<Revision, Error> {
        let revision = self.revision(id)?;
        Ok(Revision { name: revision.commit.short_id().to_owned(), ..revision })
    }
}

/// As in git, an end of a range that is left out means `HEAD`.
fn or_head(name: &str) -> &str {
    if name.is_empty() { "HEAD" } else { name }
}
