// A Hex Arena bot for Node.js. It plays every game, since it only picks from `legal`.
"use strict";
const readline = require("readline");

let seed = 1;
function random(bound) {
  seed = (seed * 48271) % 2147483647; // Math.random takes no seed, and runs should repeat
  return seed % bound;
}

// Your logic goes here. `go` has the words of the request, such as ["time", "9800", "inc", "100"].
function choose(legal, view, go) {
  return legal[random(legal.length)];
}

let legal = [];
let view = {};
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [word, ...words] = line.trim().split(" ");
  if (word === "hai") console.log("id name JavaScript starter\nwants view legal\nhaiok");
  else if (word === "newgame") seed = 1 + (Number(words[words.indexOf("seed") + 1]) % 2147483646);
  else if (word === "isready") console.log("readyok");
  else if (word === "view") view = JSON.parse(words.join(" "));
  else if (word === "legal") legal = words;
  else if (word === "go") console.log(`bestmove ${choose(legal, view, words)}`);
  else if (word === "quit") process.exit(0);
});
