// A Hex Arena bot for Node.js that searches. The arena lends it the rules of every game.
//
// It tries each move once, then plays random games after the moves, and halves their number until
// one is left. The three places marked IMPROVE are good ones to start at.
"use strict";
const fs = require("fs");
const { performance } = require("perf_hooks");

const chunk = Buffer.alloc(65536);
let unread = "";

// The words of the arena's next line.
function hear() {
  while (!unread.includes("\n")) {
    const length = fs.readSync(0, chunk);
    if (length === 0) process.exit(0);
    unread += chunk.toString("utf8", 0, length);
  }
  const line = unread.slice(0, unread.indexOf("\n"));
  unread = unread.slice(line.length + 1);
  return line.trim().split(" ");
}

function say(line) {
  fs.writeSync(1, `${line}\n`);
}

// The number that follows `key` among some words.
function after(words, key, otherwise) {
  return words.includes(key) ? Number(words[words.indexOf(key) + 1]) : otherwise;
}

class Search {
  constructor(seat, go) {
    Object.assign(this, { seat, started: performance.now(), asked: 0, stopped: false });
    // IMPROVE: spend more of the clock on the moves that matter.
    const time = after(go, "time", 1e12);
    this.ms = Math.min(time / 40 + after(go, "inc", 0) / 2, time / 2);
    this.ms = Math.min(this.ms, after(go, "movetime", 1e12) * 0.8, after(go, "timer", 1e12) / 100);
    this.nodes = after(go, "nodes", go.includes("time") || go.includes("movetime") ? 1e12 : 1000);
  }

  // The share of this move's allowance that is gone.
  used() {
    const ms = performance.now() - this.started;
    return this.stopped ? 1 : Math.max(ms / (this.ms + 0.001), this.asked / this.nodes);
  }

  // The words of the arena's answer.
  ask(question) {
    this.asked += 1;
    say(question);
    for (;;) {
      const words = hear();
      if (["position", "points", "seen", "refused"].includes(words[0])) return words;
      if (words[0] === "stop") this.stopped = true;
    }
  }

  score(position) {
    return Number(position[position.indexOf("scores") + 1 + this.seat]);
  }

  // IMPROVE: judge a position by more than its score. `look` shows all of it.
  hunches(legal) {
    const before = this.score(this.ask("try 0"));
    const candidates = [];
    for (const move of legal) {
      const position = this.ask(`try 0 ${move}`);
      let hunch = this.score(position) - before;
      if (position[1] === "over") hunch = position[3 + this.seat] === "1" ? 1e6 : -1e6;
      // Two even games to start with, so that one result does not decide.
      candidates.push({ move, hunch, points: 1, games: 2 });
      if (this.used() > 0.5 && hunch > -1e6) break; // all so far may lose, so go on after a loss
    }
    const largest = Math.max(...candidates.map((candidate) => candidate.hunch));
    for (const candidate of candidates) candidate.hunch /= largest > 0 ? largest : 1;
    return candidates;
  }

  // IMPROVE: grow a tree, so that the other seats' best replies count.
  choose(legal) {
    if (legal.length === 1) return legal[0];
    const worth = (candidate) => candidate.hunch + candidate.points / candidate.games;
    const candidates = this.hunches(legal);
    let world = 0;
    candidates.sort((one, other) => worth(other) - worth(one));
    while (candidates.length > 1) {
      const until = this.used() + (1 - this.used()) / Math.ceil(Math.log2(candidates.length));
      for (let played = 0; this.used() < until; played++) {
        const candidate = candidates[played % candidates.length];
        if (played % candidates.length === 0) world += 1; // every move meets the same guessed cards
        candidate.points += Number(this.ask(`playout ${world} 1 ${candidate.move}`)[1 + this.seat]);
        candidate.games += 1;
      }
      candidates.sort((one, other) => worth(other) - worth(one));
      candidates.length = Math.ceil(candidates.length / 2);
    }
    return candidates[0].move;
  }
}

// Moves that have been legal for longest come first. Where time allows only a few playouts, they
// go to those moves, which keeps our play in one part of a board that grows.
function oldestFirst(before, now) {
  const still = new Set(now);
  return [...new Set([...before.filter((move) => still.has(move)), ...now])];
}

let legal = [];
let seat = 0;
for (;;) {
  const [word, ...words] = hear();
  if (word === "hai") say("id name JavaScript searcher\nwants legal lookahead\nhaiok");
  else if (word === "newgame") [seat, legal] = [after(words, "seat", 0), []];
  else if (word === "isready") say("readyok");
  else if (word === "legal") legal = oldestFirst(legal, words);
  else if (word === "go") say(`bestmove ${new Search(seat, words).choose(legal)}`);
  else if (word === "quit") break;
}
