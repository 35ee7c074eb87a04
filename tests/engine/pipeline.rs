//! `plyline train games`, `train fit` and `train network`.

use std::fs;
use std::process::Command;

use plyline::Board;
use tempfile::TempDir;

use crate::process::{Run, plyline};

const GAMES: [&str; 4] = ["connect", "gomoku", "isolation", "othello"];

/// A folder in which commands run.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, line: &str) -> Command {
        let mut command = plyline(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.0);
        command
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Run {
        let run = Run::of(self.command(line), "");
        assert_eq!(run.code, Some(0), "{line}: {run:?}");
        run
    }

    #[track_caller]
    fn refuse(&self, line: &str, cause: &str) {
        let run = Run::of(self.command(line), "");
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{line}: {run:?}");
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn sample(game: &str) -> Vec<u8> {
    fs::read(format!("tests/engine/data/games/{game}-format-1.games")).unwrap()
}

/// The held-out errors that a fit printed, in order.
fn errors(run: &Run) -> Vec<f64> {
    let number = |rest: &str| rest.split(['%', ' ']).next().unwrap().parse().unwrap();
    run.stdout.split("held-out error ").skip(1).map(number).collect()
}

/// Reads a file of one run as `docs/training.md` describes it, and replays its games by the public rules.
///
/// Returns the number of games and of scored positions.
fn replay_as_documented(game: &str, file: &[u8]) -> (u32, usize) {
    assert!(file.starts_with(&[b"plyline games\n\0\0\x01\0", game.as_bytes(), b"\0"].concat()));
    let (mut rest, mut games, mut positions) = (&file[64..], 0_u32, 0);
    while !rest.is_empty() {
        let length = usize::from(u16::from_le_bytes([rest[0], rest[1]]));
        let body = &rest[4..4 + length];
        assert_eq!(rest[4 + length..][..4], crc32fast::hash(&rest[..4 + length]).to_le_bytes());
        assert_eq!(body[..4], games.to_le_bytes());
        let [width, height, line, rule] = [4, 5, 6, 7].map(|at| u16::from(body[at]));
        let spec = match game {
            "connect" => format!("connect:w={width},h={height},n={line}"),
            "gomoku" => format!("gomoku:w={width},h={height},exact={}", rule == 1),
            "isolation" => format!("isolation:w={width},h={height}"),
            _ => game.to_owned(),
        };
        let square =
            |column: u16, row: u16| format!("{}{}", char::from(b'a' + column as u8), row + 1);
        let name = |number: u16| match game {
            "connect" => (number + 1).to_string(),
            "gomoku" => square(number / (height + 1), number % (height + 1)),
            "othello" if number == 64 => "pass".to_owned(),
            _ => square(number % width, number / width),
        };
        let mut board = Board::new(&spec).unwrap();
        let mut words = body[8..].chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
        for _ in 0..words.next().unwrap() {
            board.play(&name(words.next().unwrap())).unwrap();
        }
        let mut last_score = 0;
        while let Some(word) = words.next() {
            last_score = words.next().unwrap().cast_signed();
            if word & 0x4000 != 0 {
                board.clone().play(&name(words.next().unwrap())).unwrap();
            }
            board.play(&name(word & 0x1ff)).unwrap();
            positions += 1;
        }
        assert!(board.outcome().is_some(), "{game} {games}");
        // The side that makes the last move of Isolation wins.
        assert!(game != "isolation" || last_score == i16::MAX);
        (rest, games) = (&rest[length + 8..], games + 1);
    }
    (games, positions)
}

#[test]
fn data_of_format_1_follows_the_documented_layout_and_still_gives_a_network_that_plays() {
    for game in GAMES {
        let scratch = Scratch::new();
        let (games, positions) = replay_as_documented(game, &sample(game));
        scratch.write("data", sample(game));
        let run = scratch.succeed(&format!("train fit --game {game} --epochs 1 --out net data"));
        assert!(
            run.stdout.starts_with(&format!("{games} games, {positions} positions")),
            "{run:?}"
        );
        assert_eq!(scratch.names(), ["data", "net"]);
        // The header ends with the length of the convolution.
        assert_eq!(scratch.read("net")[60..64] != [0; 4], game == "gomoku");
        // The referee names the game only after the engine has started.
        let engine = scratch.command("--hash 1 --agent best:model=net");
        let run = Run::of(engine, format!("newgame {game}\ngo nodes 100\n"));
        assert!(run.stdout.contains("bestmove") && !run.stdout.contains("error"), "{run:?}");
    }
}

#[test]
fn games_and_fits_are_the_same_on_any_number_of_threads_and_any_cpu() {
    for game in GAMES {
        let scratch = Scratch::new();
        for (name, threads, tier) in [("a", 1, "portable"), ("b", 3, "")] {
            for job in [
                format!("games --games 24 --nodes 20 --out {name}.games"),
                format!("fit --epochs 1 --out {name}.bin {name}.games"),
            ] {
                let mut command =
                    scratch.command(&format!("train {job} --game {game} --threads {threads}"));
                command.env("PLYLINE_CPU", tier);
                assert_eq!(Run::of(command, "").code, Some(0), "{game}: {job}");
            }
        }
        assert_eq!(replay_as_documented(game, &scratch.read("a.games")).0, 24);
        assert!(scratch.read("a.games") == scratch.read("b.games"), "{game}");
        assert!(scratch.read("a.bin") == scratch.read("b.bin"), "{game}");
    }
}

#[test]
fn a_run_that_was_cut_anywhere_goes_on_to_the_same_file() {
    let (scratch, job) =
        (Scratch::new(), "train games --game connect --games 8 --nodes 20 --out data");
    scratch.succeed(job);
    let whole = scratch.read("data");
    for kept in [0, 5, 40, 64, 66, 100, whole.len() / 2, whole.len() - 1, whole.len()] {
        scratch.write("data", &whole[..kept]);
        assert_eq!(scratch.succeed(job).stdout, "data holds 8 games\n");
        assert!(scratch.read("data") == whole, "{kept}");
    }
}

#[test]
fn another_seed_node_count_or_network_gives_other_games_which_are_appended() {
    let (scratch, job) = (Scratch::new(), "train games --game isolation --games 4");
    scratch.succeed(&format!("{job} --nodes 20 --out first"));
    scratch.succeed("train fit --game isolation --out net first");
    let first = scratch.read("first");
    for options in ["--nodes 20 --seed 2", "--nodes 60", "--nodes 20 --model net"] {
        scratch.write("both", &first);
        scratch.write("second", "");
        scratch.succeed(&format!("{job} {options} --out second"));
        let run = scratch.succeed(&format!("{job} {options} --out both"));
        assert!(run.stdout == "both holds 8 games\n" && run.stderr.contains("4 games of another"));
        let second = scratch.read("second");
        assert!(
            second[64..] != first[64..] && scratch.read("both") == [&first[..], &second].concat()
        );
    }
    assert_eq!(
        scratch.succeed(&format!("{job} --nodes 20 --out both")).stdout,
        "both holds 8 games\n"
    );
    let run = scratch.succeed("train fit --game isolation --out net both first");
    assert!(
        run.stdout.starts_with("12 games") && run.stderr.contains("first repeats games of both")
    );
}

#[test]
fn a_fit_lowers_the_held_out_error_and_another_can_start_from_it() {
    let scratch = Scratch::new();
    scratch.succeed("train games --game isolation --games 400 --nodes 20 --out data");
    scratch.write("few", sample("isolation"));
    scratch.succeed("train fit --game isolation --epochs 1 --out poor few");
    let first = errors(
        &scratch.succeed("train fit --game isolation --from poor --epochs 3 --out good data"),
    );
    assert!(first.len() == 4 && first[3] < 0.9 * first[0], "{first:?}");
    let second = errors(
        &scratch.succeed("train fit --game isolation --from good --epochs 1 --out next data"),
    );
    assert_eq!(second[0], first[3]);
}

#[test]
fn a_low_rate_keeps_a_network_nearer_to_where_it_started() {
    let scratch = Scratch::new();
    scratch.write("data", sample("isolation"));
    scratch.succeed("train fit --game isolation --epochs 1 --out start data");
    let distance = |rate: u32| -> i32 {
        scratch.succeed(&format!(
            "train fit --game isolation --from start --rate {rate} --out next data"
        ));
        let weights = |name| {
            let file = scratch.read(name);
            let pairs = file[64..file.len() - 4].chunks(2);
            pairs.map(|pair| i32::from(i16::from_le_bytes([pair[0], pair[1]]))).collect::<Vec<_>>()
        };
        weights("start").iter().zip(weights("next")).map(|(old, new)| (old - new).abs()).sum()
    };
    assert!(3 * distance(5) < distance(100));
}

#[test]
fn a_held_out_game_is_not_learned_from() {
    let scratch = Scratch::new();
    let (data, mut changed) = (sample("isolation"), sample("isolation"));
    // Turn the last score of the first game, which is held out, from a win into a loss.
    let end = 68 + usize::from(u16::from_le_bytes([data[64], data[65]]));
    assert_eq!(data[end - 2..end], [0xff, 0x7f]);
    changed[end - 2..end].copy_from_slice(&[0x01, 0x80]);
    let checksum = crc32fast::hash(&changed[64..end]);
    changed[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
    let [(first, first_errors), (second, second_errors)] = [data, changed].map(|data| {
        scratch.write("data", data);
        let run = scratch.succeed("train fit --game isolation --out net data");
        (scratch.read("net"), errors(&run))
    });
    assert!(first == second && first_errors != second_errors);
}

#[test]
fn a_damaged_foreign_or_newer_data_file_is_refused_with_the_cause_and_kept() {
    let (scratch, good) = (Scratch::new(), sample("connect"));
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (file, cause) in [
        (changed(100), "damaged at byte 64: a checksum is wrong"),
        (changed(65), "damaged at byte 64: the length"),
        (changed(33), "damaged at byte 0"),
        (changed(16), "format 3"),
        (sample("othello"), r#"games of "othello", not of "connect""#),
        (b"my notes".to_vec(), "not a data file"),
    ] {
        scratch.write("data", &file);
        scratch.refuse("train fit --game connect --out net data", cause);
        scratch.refuse("train games --game connect --out data", cause);
        assert!(scratch.read("data") == file && scratch.names() == ["data"], "{cause}");
    }
}

#[test]
fn a_fit_and_a_run_of_generations_do_not_replace_each_others_networks() {
    let scratch = Scratch::new();
    scratch.write("data", sample("isolation"));
    let generations = "train network --game isolation --generations 1 --games 9 --nodes 1 --out";
    let fit = "train fit --game isolation --epochs 1 data --out";
    assert!(scratch.succeed(&format!("{generations} a")).stdout.ends_with("holds 1 generation\n"));
    scratch.succeed(&format!("{fit} b"));
    let networks = ["a", "b"].map(|name| scratch.read(name));
    scratch.refuse(&format!("{fit} a"), "a network of `plyline train network`");
    scratch.refuse(&format!("{generations} b"), "a network of `plyline train fit`");
    assert!(networks == ["a", "b"].map(|name| scratch.read(name)));
}

#[test]
fn a_game_with_a_right_checksum_is_still_checked_against_the_rules() {
    let (scratch, good) = (Scratch::new(), sample("connect"));
    let end = 68 + usize::from(u16::from_le_bytes([good[64], good[65]]));
    for (at, byte, cause) in
        [(72, 0, "unknown board"), (73, 200, "unknown board"), (78, 30, "illegal move")]
    {
        let mut file = good.clone();
        file[at] = byte;
        let checksum = crc32fast::hash(&file[64..end]);
        file[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
        scratch.write("data", file);
        scratch.refuse("train fit --game connect --out net data", cause);
    }
}

#[test]
fn a_fit_uses_the_whole_games_of_a_file_that_is_cut_short_if_there_are_enough() {
    let (scratch, good) = (Scratch::new(), sample("connect"));
    let job = "train fit --game connect --out net data";
    scratch.refuse(job, "cannot use data");
    for (kept, cause) in [(0, "empty"), (30, "no games"), (70, "no games")] {
        scratch.write("data", &good[..kept]);
        scratch.refuse(job, cause);
    }
    scratch.write("data", &good[..good.len() - 1]);
    let run = scratch.succeed(job);
    assert!(
        run.stdout.starts_with("2 games") && run.stderr.contains("data is cut short"),
        "{run:?}"
    );
}

#[test]
fn an_output_replaces_nothing_of_another_kind() {
    let scratch = Scratch::new();
    for (name, game) in [("data", "connect"), ("more", "connect"), ("knights", "isolation")] {
        scratch.write(name, sample(game));
    }
    scratch.write("notes", "my notes");
    scratch.succeed("train fit --game connect --out net data");
    scratch.succeed("train fit --game isolation --out other knights");
    let contents = || scratch.names().into_iter().map(|it| scratch.read(&it)).collect::<Vec<_>>();
    let before = contents();
    for (job, cause) in [
        ("fit --out more data", "not a network"),
        ("fit --out notes data", "not a network"),
        ("fit --out other data", r#"for "isolation""#),
        ("fit --out data data", "two purposes"),
        ("fit --out net --from net data", "two purposes"),
        ("fit --out net --from other data", r#"for "isolation""#),
        ("fit --out . data", "directory"),
        ("games --out net", "not a data file"),
        ("games --out new --model other", r#"for "isolation""#),
        ("network --out net", "train fit"),
        ("network --out data", "not a network"),
    ] {
        scratch.refuse(&format!("train {job} --game connect"), cause);
    }
    assert!(contents() == before);
}

/// These tests start a job that would run for days, and wait for the files that show it to be at work.
#[cfg(unix)]
mod running {
    use std::process::{Child, Stdio};
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::process::HANG_LIMIT;

    struct Job(Child);

    impl Job {
        /// Starts a job, and waits until the file `name` has more than `bytes`.
        fn start(scratch: &Scratch, line: &str, name: &str, bytes: u64) -> Self {
            let job = Self(scratch.command(line).stdout(Stdio::null()).spawn().unwrap());
            let started = Instant::now();
            while !scratch.0.path().join(name).metadata().is_ok_and(|file| file.len() > bytes) {
                assert!(started.elapsed() < HANG_LIMIT, "{line} wrote no {name}");
                std::thread::sleep(Duration::from_millis(5));
            }
            job
        }

        fn end_by(mut self, signal: Signal) -> Option<i32> {
            kill_process(Pid::from_child(&self.0), signal).unwrap();
            self.0.wait().unwrap().code()
        }
    }

    impl Drop for Job {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }

    #[test]
    fn a_second_writer_of_games_is_refused_and_any_signal_leaves_whole_games() {
        let line =
            "train games --game connect --games 4000000000 --nodes 20 --threads 2 --out data";
        for (signal, code) in
            [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
        {
            let scratch = Scratch::new();
            let job = Job::start(&scratch, line, "data", 1000);
            scratch.refuse(&format!("{line} --seed 2"), "another run is writing");
            assert_eq!(job.end_by(signal), code);
            // This run finds enough games, and only removes one that the kill may have cut short.
            let run = scratch.succeed("train games --game connect --games 1 --nodes 20 --out data");
            let games = replay_as_documented("connect", &scratch.read("data")).0;
            assert!(games > 1 && run.stdout == format!("data holds {games} games\n"), "{run:?}");
        }
    }

    #[test]
    fn an_interrupted_fit_leaves_its_network_and_nothing_else() {
        let scratch = Scratch::new();
        scratch.succeed("train games --game isolation --games 100 --nodes 1 --out data");
        let line = "train fit --game isolation --epochs 100000 --threads 1 --out net data";
        let job = Job::start(&scratch, line, "net", 0);
        scratch.refuse(line, "another run is writing");
        assert_eq!(job.end_by(Signal::INT), Some(130));
        assert_eq!(scratch.names(), ["data", "net"]);
        scratch.succeed("train fit --game isolation --epochs 1 --from net --out next data");

        let finished = scratch.read("net");
        let job = Job::start(&scratch, line, "net.unfinished", 0);
        assert_eq!(job.end_by(Signal::INT), Some(130));
        assert!(scratch.read("net") == finished, "an unfinished fit replaced a network");
        let short_fit = "train fit --game isolation --epochs 2 --out net data";
        scratch.refuse(short_fit, "it holds an unfinished fit");
        fs::remove_file(scratch.0.path().join("net.unfinished")).unwrap();
        scratch.succeed(short_fit);
        assert_eq!(scratch.names(), ["data", "net", "next"]);
    }

    #[test]
    fn a_second_train_network_is_refused_and_a_killed_one_goes_on_and_tidies_up() {
        let (scratch, line) =
            (Scratch::new(), "train network --game isolation --nodes 1 --threads 1 --out net");
        // The first run reaches the file by a link, which leads nowhere when it starts.
        std::os::unix::fs::symlink("net", scratch.0.path().join("link")).unwrap();
        let first = line.replace("--out net", "--out link --games 100 --generations 100000");
        let job = Job::start(&scratch, &first, "net", 0);
        scratch.refuse(line, "another run is writing");
        scratch.refuse(&line.replace("--out net", "--out ./net"), "another run is writing");
        job.end_by(Signal::KILL);
        assert!(fs::read_dir(scratch.0.path().join("net.generations")).unwrap().count() > 0);

        let done = u32::from_le_bytes(scratch.read("net")[44..48].try_into().unwrap());
        let run = scratch.succeed(&format!("{line} --games 10 --generations {}", done + 1));
        assert!(run.stdout.starts_with(&format!("generation {}: ", done + 1)), "{run:?}");
        assert!(
            !scratch
                .names()
                .iter()
                .any(|name| name.contains("generations") || name.contains("lock"))
        );
    }
}
