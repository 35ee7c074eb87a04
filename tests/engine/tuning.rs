//! The search parameters that `--features tuning` offers as options.

use crate::process::{fits, transcript};

#[test]
fn a_search_parameter_is_listed_and_changes_the_search() {
    let options = transcript("ugi\n");
    let listed = "option name reduction_base type spin default ... min -300 max 300";
    assert!(options.iter().any(|line| fits(line, listed)), "{options:?}");

    let nodes = |reduction: i32| -> u64 {
        let lines = transcript(format!(
            "newgame othello\nsetoption name reduction_base value {reduction}\ngo depth 8\n"
        ));
        let last = lines.iter().rev().find_map(|line| line.split_once(" nodes ")).unwrap();
        last.1.split(' ').next().unwrap().parse().unwrap()
    };
    assert!(nodes(300) < nodes(0), "reducing late moves by three more plies must save nodes");
}
