//! The HTML skeleton of every page. Its content security policy forbids loading external resources.

use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(super::STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}
