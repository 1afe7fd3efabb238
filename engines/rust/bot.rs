//! A Hex Arena bot in Rust. It plays every game, since it only picks from `legal`.
use std::io::BufRead;

/// Your logic goes here. `_go` has the request, such as `["time", "9800", "inc", "100"]`.
/// For the position, add `moves` or `view` to the `wants` line, and read those lines in `main`.
fn choose<'a>(legal: &'a [String], _go: &[&str], seed: &mut u64) -> &'a str {
    *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
    &legal[(*seed >> 33) as usize % legal.len()]
}

fn main() {
    let mut legal: Vec<String> = Vec::new();
    let mut seed: u64 = 1;
    for line in std::io::stdin().lock().lines() {
        let line = line.unwrap_or_default();
        let words: Vec<&str> = line.split_whitespace().collect();
        match words.as_slice() {
            ["hai", ..] => println!("id name Rust starter\nwants legal\nhaiok"),
            ["newgame", rest @ ..] => {
                let pair = rest.windows(2).find(|pair| pair[0] == "seed");
                seed = pair.and_then(|pair| pair[1].parse().ok()).unwrap_or(1);
            }
            ["isready"] => println!("readyok"),
            ["legal", moves @ ..] => legal = moves.iter().map(|word| word.to_string()).collect(),
            ["go", go @ ..] => println!("bestmove {}", choose(&legal, go, &mut seed)),
            ["quit"] => return,
            _ => {}
        }
    }
}
