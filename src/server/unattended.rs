//! Runs a whole session inside this process, for property tests and fuzzing.

use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use super::inbox::{QueuedLine, Urgency};
use super::lines::Line;
use super::link::Link;
use super::serve::{execute_all, read_all};
use super::settings::Settings;
use super::state::Server;

struct Capture(Sender<Vec<u8>>);

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What the engine prints for `input`, with every search stopped as it starts.
pub fn output(input: &[u8]) -> String {
    let (sender, printed) = mpsc::channel();
    let link = Link::new(Capture(sender));
    read_all(input, &link);
    let line = Line { text: String::new(), too_long: false };
    link.inbox.put(QueuedLine { line, urgency: Urgency::Stop, arrived: Instant::now() });
    link.inbox.end_input();
    execute_all(Server::new(&link, None, Settings { hash_mib: 1, ..Settings::default() }).unwrap());
    String::from_utf8(printed.try_iter().flatten().collect()).unwrap()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::output;

    const ARGUMENTS: &str = "( (startpos|fen|moves|name|value|game|agent|random|multipv|depth|wtime|p2inc|\
        movestogo|searchmoves|ttt|quarto|connect:w=1|b|w|f5|d6|pass|4|:7|P@d1|-?[0-9]{1,21}|[^#\\pC]{1,2})){0,5}";

    fn script(commands: &str) -> impl Strategy<Value = Vec<String>> {
        let line = prop::string::string_regex(&format!("({commands}){ARGUMENTS}")).unwrap();
        prop::collection::vec(line, 1..20)
    }

    fn count(lines: impl IntoIterator<Item = impl AsRef<str>>, first_word: &str) -> usize {
        lines.into_iter().filter(|line| line.as_ref().split(' ').next() == Some(first_word)).count()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_go_gets_one_bestmove(
            first in "ugi|uci",
            lines in script("go|position|position startpos moves|newgame|setoption name|query|stop"),
        ) {
            let printed = output(format!("{first}\n{}", lines.join("\n")).as_bytes());
            prop_assert_eq!(count(printed.lines(), "bestmove"), count(&lines, "go"));
        }

        #[test]
        fn every_gtp_command_gets_one_response(
            lines in script("play b|play w|genmove|undo|time_settings|time_left b|boardsize|showboard|final_score"),
        ) {
            let printed = output(lines.join("\n").as_bytes());
            let responses: Vec<_> = printed.split_terminator("\n\n").collect();
            prop_assert_eq!(responses.len(), lines.len());
            prop_assert!(responses.iter().all(|response| response.starts_with(['=', '?'])));
        }

        #[test]
        fn gomocup_starts_afresh_after_anything(
            lines in script("START|RESTART|BEGIN|TURN [0-9],[0-9]|BOARD|[0-9],[0-9],[12]|DONE|TAKEBACK 1,1|INFO time_left"),
        ) {
            let printed = output(format!("START 9\n{}\nSTART 9", lines.join("\n")).as_bytes());
            // The last line is the reply to the empty line that `output` queues to stop every
            // search.
            prop_assert_eq!(printed.lines().nth_back(1), Some("OK"));
        }

        #[test]
        fn nboard_answers_ping_after_anything(lines in script("go|hint|move|set depth|set game|set game \\(;B\\[f5\\];\\)")) {
            let printed = output(format!("nboard 2\n{}\nping 1", lines.join("\n")).as_bytes());
            prop_assert_eq!(printed.lines().last(), Some("pong 1"));
        }
    }
}
