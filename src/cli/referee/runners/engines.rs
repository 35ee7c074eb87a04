//! Translates the settings of `-engine` and `-each`.

use std::path::Path;

use crate::platform::command_line;
use crate::platform::program::file_at;
use crate::text::{seconds_as_millis, setting};

/// The settings of cutechess-cli for which we have nothing.
const UNSUPPORTED: [&str; 7] =
    ["conf", "initstr", "stderr", "book", "bookdepth", "whitepov", "tscale"];

/// Returns the words of `--engine`. A clock has no margin, as in those runners, unless
/// `timemargin=` or our `--margin` gives one.
pub fn translate(words: &[String], has_margin: bool) -> Result<Vec<String>, String> {
    let (mut program, mut folder, mut arguments) = (None, "", Vec::new());
    let mut settings = Vec::new();
    for word in words {
        let (key, value) = setting(word).unwrap_or((word, ""));
        let refusal = |why: &str| format!("-engine {word:?}: {why}");
        match (key, value) {
            ("cmd", _) => program = Some(value),
            ("arg", _) => arguments.push(value.to_owned()),
            ("args", _) => {
                arguments =
                    command_line::split(value).ok_or_else(|| refusal("a quote is not closed"))?;
            }
            ("tc", "inf" | "infinite") => settings.retain(|it: &String| !it.starts_with("tc=")),
            ("tc", _) => {
                let clock = value.trim_start_matches("infinite/").trim_start_matches("inf/");
                settings.push(format!("tc={}", clock.replace('s', "")));
            }
            ("st", _) => {
                let millis = seconds_as_millis(value.trim_end_matches('s'), 0.001);
                settings
                    .push(format!("movetime={}", millis.map_err(|it| refusal(&it.to_string()))?));
            }
            ("timemargin", _) => settings.push(format!("margin={value}")),
            ("plies", _) => settings.push(format!("depth={value}")),
            ("ponder", "" | "true") => settings.push("ponder=on".to_owned()),
            // Only xboard engines claim results, or ask to be restarted.
            ("trust", "") | ("restart", "auto") => {}
            _ if UNSUPPORTED.contains(&key) => return Err(refusal("this is not supported")),
            _ => {
                folder = if key == "dir" { value } else { folder };
                settings.push(word.clone());
            }
        }
    }
    let has = |key: &str| settings.iter().any(|word| setting(word).is_some_and(|it| it.0 == key));
    if !["tc", "movetime", "depth", "nodes"].into_iter().any(has) {
        return Err("-engine: each engine needs a limit: tc=, st=, depth= or nodes=".to_owned());
    }
    if has("tc") && !has("margin") && !has_margin {
        settings.push("margin=0".to_owned());
    }
    let program = program.ok_or("-engine: each engine needs cmd=COMMAND")?;
    settings.insert(0, format!("cmd={}", command(program, folder, arguments)?));
    Ok(settings)
}

/// The command as one quoted line. `program` is a file in `folder`, as fastchess has it, or else a
/// command with arguments, as cutechess-cli allows.
fn command(program: &str, folder: &str, arguments: Vec<String>) -> Result<String, String> {
    let mut words = if file_at(&Path::new(folder).join(program)).is_some() {
        let is_bare = Path::new(program).components().count() == 1;
        vec![if is_bare { format!("./{program}") } else { program.to_owned() }]
    } else {
        command_line::split(program).ok_or("-engine: a quote in cmd= is not closed")?
    };
    words.extend(arguments);
    command_line::join(words.iter().map(String::as_str)).map_err(|why| format!("-engine: {why}"))
}
