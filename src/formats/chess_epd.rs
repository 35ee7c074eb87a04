//! Turns a line of a chess book in EPD into a fen, which is all that a UCI engine must understand.

/// The names of the generic games that are chess.
pub const GAMES: [&str; 4] = ["chess", "standard", "fischerandom", "chess960"];

/// The fen with both its counters and without the operations. Returns `None` if the line does not
/// begin with a chess position, or if moves follow the position.
pub fn as_fen(line: &str) -> Option<String> {
    let unquoted: String = line.split('"').step_by(2).collect();
    let mut operations = unquoted.split(';').map(|it| it.split_whitespace().collect::<Vec<_>>());
    let head = operations.next()?;
    let (position, first) = head.split_at_checked(4)?;
    if position[0].split('/').count() != 8 || unquoted.split_whitespace().any(|it| it == "moves") {
        return None;
    }
    let mut counters = ["0", "1"];
    let given = first.iter().take(2).take_while(|word| word.parse::<u32>().is_ok()).count();
    counters[..given].copy_from_slice(&first[..given]);
    for operation in std::iter::once(first[given..].to_vec()).chain(operations) {
        match operation[..] {
            ["hmvc", plies] => counters[0] = plies,
            ["fmvn", number] => counters[1] = number,
            _ => {}
        }
    }
    Some([position, &counters].concat().join(" "))
}
