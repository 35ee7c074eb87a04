//! Starts a sequence of openings again each time that it runs out.

use super::plan::Drafts;
use crate::referee::error::Error;

/// Up to this many openings are kept for reuse, since finding the last few of a small set is slow.
const MOST_KEPT: usize = 100_000;

/// Repeats `drafts` endlessly. If there are too many to keep, `restart` generates them again.
pub fn repeating<'a>(
    mut drafts: Drafts<'a>,
    restart: impl Fn() -> Result<Drafts<'a>, Error> + Send + 'a,
) -> Drafts<'a> {
    let (mut kept, mut count) = (Vec::new(), 0);
    Box::new(std::iter::from_fn(move || {
        let draft = drafts.next().or_else(|| {
            drafts = match (count > MOST_KEPT).then(&restart) {
                Some(Err(error)) => return Some(Err(error.into())),
                Some(Ok(again)) => again,
                None => Box::new(std::mem::take(&mut kept).into_iter().cycle().map(Ok)),
            };
            drafts.next()
        });
        count += 1;
        if let (Some(Ok(opening)), ..=MOST_KEPT) = (&draft, count) {
            kept.push(opening.clone());
        }
        draft
    }))
}
