//! `plyline book` and `train network`, which go on from their files.

use std::fs;

use tempfile::TempDir;

use crate::process::{Run, plyline};

const CONNECT_BOOK: &[u8] = include_bytes!("../../src/games/connect/data/book.bin");
const QUARTO_BOOK: &[u8] = include_bytes!("../../src/games/quarto/data/book.bin");
const OTHELLO_BOOK: &[u8] = include_bytes!("../../src/games/othello/data/openings.bin");
const ISOLATION_NETWORK: &[u8] = include_bytes!("data/networks/isolation-format-1.bin");

/// Runs a job on a file with these contents, and checks that it leaves them as they are.
fn run_on(job: &str, contents: &[u8]) -> Run {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("work");
    fs::write(&path, contents).unwrap();
    let mut command = plyline(&[]);
    command.args(job.split(' ')).arg("--out").arg(&path);
    let run = Run::of(command, "");
    assert!(fs::read(path).unwrap() == contents, "{run:?}");
    run
}

/// The built-in files are the samples of format 1.
#[test]
fn a_finished_file_of_format_1_needs_no_more_work() {
    assert!(CONNECT_BOOK.starts_with(b"plyline proof book\n\x01"));
    for (job, file, news) in [
        ("book --game connect --hash 1", CONNECT_BOOK, "is complete"),
        ("book --game quarto --hash 1 --plies 4", QUARTO_BOOK, "is complete"),
        ("train network --game isolation", ISOLATION_NETWORK, "generations"),
        ("book --game othello", OTHELLO_BOOK, "is complete"),
    ] {
        let run = run_on(job, file);
        assert!(run.code == Some(0) && run.stdout.contains(news), "{run:?}");
    }
}

#[test]
fn a_file_that_is_not_the_jobs_own_is_refused_and_kept() {
    for (job, file, cause) in [
        ("book --game connect", QUARTO_BOOK, "not a book of this game"),
        ("book --game connect", &CONNECT_BOOK[..CONNECT_BOOK.len() - 1], "not a book"),
        ("book --game quarto", b"my notes", "not a book"),
        ("book --game othello", CONNECT_BOOK, "not a book of this game"),
        ("train network --game gomoku", ISOLATION_NETWORK, "isolation"),
        ("train network --game isolation", &ISOLATION_NETWORK[..1000], "damaged"),
        ("train network --game othello", OTHELLO_BOOK, "network"),
    ] {
        let run = run_on(job, file);
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_network_is_the_same_on_any_number_of_threads_and_plays() {
    for game in ["connect", "gomoku", "isolation"] {
        let folder = TempDir::new().unwrap();
        let [alone, together] = ["1", "3"].map(|threads| {
            let job = format!(
                "train network --game {game} --generations 2 --games 70 --nodes 1 --out {threads}"
            );
            let mut command = plyline(&job.split(' ').collect::<Vec<_>>());
            command.current_dir(&folder).env("RAYON_NUM_THREADS", threads);
            let run = Run::of(command, "");
            assert!(run.code == Some(0) && run.stdout.contains("holds 2 generations"), "{run:?}");
            fs::read(folder.path().join(threads)).unwrap()
        });
        assert!(alone == together, "{game}");

        let mut command = plyline(&["--game", game, "--hash", "1", "--agent", "best:model=1"]);
        command.current_dir(&folder);
        let run = Run::of(command, "go nodes 100\n");
        assert!(run.code == Some(0) && run.stdout.contains("bestmove"), "{run:?}");

        let mut command = plyline(&["train", "isolation", "--games", "1", "--out", "1"]);
        command.current_dir(&folder);
        let run = Run::of(command, "");
        assert!(run.code == Some(2) && run.stderr.contains("holds a network"), "{run:?}");
        assert!(fs::read(folder.path().join("1")).unwrap() == alone, "{game}");
    }
}

#[test]
fn a_missing_model_is_named_before_a_game_is_chosen() {
    let run = Run::of(plyline(&["--agent", "best:model=typo.bin"]), "");
    assert!(run.code == Some(2) && run.stderr.contains("cannot load the model"), "{run:?}");
}

#[test]
fn an_opening_book_goes_on_with_the_nodes_that_it_began_with() {
    let folder = TempDir::new().unwrap();
    let grow = |flags: &str| {
        let mut command = plyline(&["book", "--game", "othello"]);
        command.args(flags.split(' ')).current_dir(&folder);
        Run::of(command, "")
    };
    for book in ["told", "untold"] {
        assert_eq!(grow(&format!("--out {book} --entries 10 --nodes 200")).code, Some(0));
    }
    let other = grow("--out told --entries 20 --nodes 300");
    assert!(other.code == Some(2) && other.stderr.contains("--nodes 200, not 300"), "{other:?}");
    assert_eq!(grow("--out told --entries 20 --nodes 200").code, Some(0));
    assert_eq!(grow("--out untold --entries 20").code, Some(0));
    let [told, untold] = ["told", "untold"].map(|book| fs::read(folder.path().join(book)).unwrap());
    assert_eq!(told, untold);
}
