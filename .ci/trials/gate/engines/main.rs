//! A small Connect 4 engine in Rust, for trials of the gate.

use std::time::{Duration, Instant};

const ORDER: [u32; 7] = [3, 2, 4, 1, 5, 0, 6];
const WIN: i32 = 1_000_000;
const CENTRE: u64 = 0x3f << 21;

/// The cell on which a stone would land, or 0 if the column is full.
fn landing(filled: u64, column: u32) -> u64 {
    (filled + (1 << (7 * column))) & (0x3f << (7 * column))
}

/// How many rows of `length` these stones make.
fn runs(stones: u64, length: u32) -> i32 {
    let along = |step: u32| (1..length).fold(stones, |row, _| row & (row >> step)).count_ones();
    [1, 6, 7, 8].map(along).iter().sum::<u32>() as i32
}

fn worth(stones: u64) -> i32 {
    3 * (stones & CENTRE).count_ones() as i32 + 4 * runs(stones, 3) + runs(stones, 2)
}

struct Search {
    nodes: u64,
    deadline: Instant,
}

impl Search {
    /// The value of the position to the mover and its best column, unless a limit is met.
    fn value(
        &mut self,
        [mover, other]: [u64; 2],
        depth: i32,
        window: [i32; 2],
    ) -> Option<(i32, u32)> {
        self.nodes = self.nodes.checked_sub(1)?;
        if Instant::now() > self.deadline {
            return None;
        }
        if runs(other, 4) > 0 {
            return Some((-WIN - depth, 0));
        }
        if depth == 0 {
            return Some((worth(mover) - worth(other), 0));
        }
        let ([mut alpha, beta], mut best) = (window, 0);
        for column in ORDER {
            let cell = landing(mover | other, column);
            if cell != 0 && alpha < beta {
                let score = -self.value([other, mover | cell], depth - 1, [-beta, -alpha])?.0;
                if score > alpha {
                    (alpha, best) = (score, column);
                }
            }
        }
        Some((alpha, best))
    }
}

fn choose(columns: &[u32], words: &[&str]) -> u32 {
    let limit = |key| words.windows(2).find(|it| it[0] == key)?[1].parse::<u64>().ok();
    let clock = limit(["p1time", "p2time"][columns.len() % 2]);
    let millis = limit("movetime").or(clock.map(|left| left / 25)).unwrap_or(3_600_000);
    let deadline = Instant::now() + Duration::from_micros(900 * millis);
    let mut search = Search { nodes: limit("nodes").unwrap_or(u64::MAX), deadline };
    let play = |[mover, other]: [u64; 2], &column| [other, mover | landing(mover | other, column)];
    let stones = columns.iter().fold([0; 2], play);
    let is_open = |&column: &u32| landing(stones[0] | stones[1], column) != 0;
    let depths = 1..=42 - columns.len() as i32;
    let found = depths.map_while(|depth| search.value(stones, depth, [-2 * WIN, 2 * WIN])).last();
    found.map(|(_, best)| best).or(ORDER.into_iter().find(is_open)).unwrap_or(0)
}

fn main() {
    let mut columns = Vec::new();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["ugi"] => println!("ugiok"),
            ["isready"] => println!("readyok"),
            ["position", ..] => {
                columns = words.iter().filter_map(|it| Some(it.parse::<u32>().ok()? - 1)).collect();
            }
            ["go", ..] => println!("bestmove {}", choose(&columns, &words) + 1),
            ["quit"] => return,
            _ => {}
        }
    }
}
