//! The game and its review as files for the browser to save.

use super::desk::Desk;
use super::http::Answer;
use crate::formats::Casual;
use crate::page::review::{Reviewed, page};
use crate::play::save::to_save;
use crate::review::table;

impl Desk<'_> {
    /// The extensions of the files that [`Self::download`] can give now.
    pub fn extensions(&self) -> Vec<&'static str> {
        let review = self.review.as_ref().is_some_and(|it| it.is_finished()).then_some("html");
        Casual::extensions(self.session.board()).into_iter().chain(review).collect()
    }

    pub fn download(&self, extension: &str) -> Answer {
        let (game, title) = (to_save(&self.session), self.session.board().title());
        let stem = title.split(':').next().unwrap_or_default();
        if let ("html", Some(review)) = (extension, &self.review) {
            let (record, judgements) = (review.record.clone(), review.judgements().clone());
            let text = table::whole(record.line, &judgements, false);
            let names = game.names.map(|name| Some(name.to_owned()));
            let shown = [Reviewed { record, names, judgements, text }];
            let page = page(&game.names.join(" vs "), game.start, &shown, 1);
            return Answer::file(&format!("{stem}-review.html"), page.into_bytes());
        }
        match game.write(extension) {
            Some(bytes) => Answer::file(&format!("{stem}.{extension}"), bytes),
            None => Answer::refusal(404, "The game cannot be saved in that format."),
        }
    }
}
