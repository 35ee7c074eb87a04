//! Othello's opening book, as a match sees it.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::Scratch;

fn games(own_book: bool, seed: u32) -> Vec<Value> {
    let (scratch, engine) = (Scratch::new(), "--engine './plyline --hash 1'");
    let engines = format!("{engine} name=a option.OwnBook={own_book} {engine} name=b");
    let flags = format!("--openings none --games 40 --seed {seed} --each nodes=2000");
    scratch.run(0, &format!("match {engines} {flags} --journal j"));
    scratch.games(&["j"])
}

fn lines(games: &[Value]) -> HashSet<String> {
    games.iter().map(|game| game["moves"].to_string()).collect()
}

#[test]
fn one_side_with_the_book_varies_the_games_as_the_seed_says() {
    let with_book = games(true, 1);
    assert!(lines(&with_book).len() >= 36);
    assert_eq!(lines(&games(true, 1)), lines(&with_book));
    assert_ne!(lines(&games(true, 2)), lines(&with_book));
    assert_eq!(
        with_book[0]["nodes"].as_array().unwrap()[..5].iter().filter(|&it| it == 1).count(),
        3
    );
    assert_eq!(lines(&games(false, 1)).len(), 1);
}
