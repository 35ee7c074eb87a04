//! Othello's opening book, as a match sees it.

use std::collections::HashSet;

use crate::support::Scratch;

/// The distinct games among 40 from the start position.
fn games(own_book: bool, seed: u32) -> HashSet<String> {
    let (scratch, engine) = (Scratch::new(), "--engine './plyline --hash 1'");
    let each = format!("--each nodes=2000 option.OwnBook={own_book}");
    let flags = format!("--openings none --games 40 --seed {seed} --journal j");
    scratch.run(0, &format!("match --game othello {engine} name=a {engine} name=b {each} {flags}"));
    scratch.games(&["j"]).iter().map(|game| game["moves"].to_string()).collect()
}

#[test]
fn the_book_varies_the_games_as_the_seed_says() {
    let with_book = games(true, 1);
    assert!(with_book.len() >= 36, "{}", with_book.len());
    assert_eq!(games(true, 1), with_book);
    assert_ne!(games(true, 2), with_book);
    assert_eq!(games(false, 1).len(), 1);
}
