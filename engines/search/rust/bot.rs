//! A Hex Arena bot in Rust that searches. The arena lends it the rules of every game.
//!
//! It tries each move once, then plays random games after the moves, and halves their number until
//! one is left. The three places marked IMPROVE are good ones to start at.
use std::time::Instant;

/// The arena's next line.
fn hear() -> String {
    let mut line = String::new();
    if std::io::stdin().read_line(&mut line).unwrap_or(0) == 0 {
        std::process::exit(0);
    }
    line
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or("")
}

/// The number that follows `key` in a line, or one so many places further on.
fn after(line: &str, key: &str, skip: usize) -> Option<f64> {
    line.split_whitespace().skip_while(|word| *word != key).nth(1 + skip)?.parse().ok()
}

struct Candidate<'a> {
    text: &'a str,
    hunch: f64, // how good it looks without any playout
    points: f64,
    games: f64,
}

fn sort_best_first(candidates: &mut [Candidate]) {
    let worth = |candidate: &Candidate| candidate.hunch + candidate.points / candidate.games;
    candidates.sort_by(|one, other| worth(other).partial_cmp(&worth(one)).unwrap());
}

struct Search {
    seat: usize,
    started: Instant,
    ms: f64,
    nodes: f64,
    asked: f64,
    stopped: bool,
}

impl Search {
    fn new(seat: usize, go: &str) -> Search {
        // IMPROVE: spend more of the clock on the moves that matter.
        let limit = |key| after(go, key, 0).unwrap_or(1e12);
        let (time, increment) = (limit("time"), after(go, "inc", 0).unwrap_or(0.0));
        let share = (time / 40.0 + increment / 2.0).min(time / 2.0);
        let ms = share.min(limit("movetime") * 0.8).min(limit("timer") / 100.0);
        let timed = time.min(limit("movetime")) < 1e12;
        let nodes = after(go, "nodes", 0).unwrap_or(if timed { 1e12 } else { 1000.0 });
        Search { seat, started: Instant::now(), ms, nodes, asked: 0.0, stopped: false }
    }

    /// The share of this move's allowance that is gone.
    fn used(&self) -> f64 {
        let ms = self.started.elapsed().as_secs_f64() * 1000.0;
        if self.stopped { 1.0 } else { (ms / (self.ms + 0.001)).max(self.asked / self.nodes) }
    }

    /// The arena's answer.
    fn ask(&mut self, question: &str) -> String {
        self.asked += 1.0;
        println!("{}", question);
        loop {
            let line = hear();
            match first_word(&line) {
                "position" | "points" | "seen" | "refused" => return line,
                word => self.stopped |= word == "stop",
            }
        }
    }

    /// IMPROVE: judge a position by more than its score. `look` shows all of it.
    fn hunches<'a>(&mut self, legal: &'a [String]) -> Vec<Candidate<'a>> {
        let before = after(&self.ask("try 0"), "scores", self.seat).unwrap();
        let mut candidates = Vec::new();
        for text in legal {
            let position = self.ask(&format!("try 0 {}", text));
            let hunch = match after(&position, "ranks", self.seat) {
                Some(rank) => if rank == 1.0 { 1e6 } else { -1e6 },
                None => after(&position, "scores", self.seat).unwrap() - before,
            };
            // Two even games to start with, so that one result does not decide.
            candidates.push(Candidate { text, hunch, points: 1.0, games: 2.0 });
            // All so far may lose, so go on after a loss.
            if self.used() > 0.5 && hunch > -1e6 {
                break;
            }
        }
        let largest = candidates.iter().map(|candidate| candidate.hunch).fold(0.0, f64::max);
        for candidate in &mut candidates {
            candidate.hunch /= if largest > 0.0 { largest } else { 1.0 };
        }
        candidates
    }

    /// IMPROVE: grow a tree, so that the other seats' best replies count.
    fn choose<'a>(&mut self, legal: &'a [String]) -> &'a str {
        if legal.len() == 1 {
            return &legal[0];
        }
        let (mut candidates, mut world) = (self.hunches(legal), 0);
        sort_best_first(&mut candidates);
        while candidates.len() > 1 {
            let (count, mut played) = (candidates.len(), 0);
            let until = self.used() + (1.0 - self.used()) / (count as f64).log2().ceil();
            while self.used() < until {
                let candidate = &mut candidates[played % count];
                world += usize::from(played % count == 0); // all moves meet the same guessed cards
                let points = self.ask(&format!("playout {} 1 {}", world, candidate.text));
                candidate.points += after(&points, "points", self.seat).unwrap();
                candidate.games += 1.0;
                played += 1;
            }
            sort_best_first(&mut candidates);
            candidates.truncate((count + 1) / 2);
        }
        candidates[0].text
    }
}

/// Moves that have been legal for longest come first. Where time allows only a few playouts, they
/// go to those moves, which keeps our play in one part of a board that grows.
fn oldest_first(before: &[String], line: &str) -> Vec<String> {
    let mut now: Vec<String> = line.split_whitespace().skip(1).map(String::from).collect();
    now.sort_by_cached_key(|text| before.iter().position(|old| old == text).unwrap_or(usize::MAX));
    now
}

fn main() {
    let (mut legal, mut seat) = (Vec::new(), 0);
    loop {
        let line = hear();
        match first_word(&line) {
            "hai" => println!("id name Rust searcher\nwants legal lookahead\nhaiok"),
            "newgame" => {
                seat = after(&line, "seat", 0).unwrap() as usize;
                legal.clear();
            }
            "isready" => println!("readyok"),
            "legal" => legal = oldest_first(&legal, &line),
            "go" => {
                let best = Search::new(seat, &line).choose(&legal);
                println!("bestmove {}", best);
            }
            "quit" => return,
            _ => {}
        }
    }
}
