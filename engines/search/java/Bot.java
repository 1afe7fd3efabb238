// A Hex Arena bot in Java that searches. The arena lends it the rules of every game.
//
// It tries each move once, then plays random games after the moves, and halves their number until
// one is left. The three places marked IMPROVE are good ones to start at.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;

public class Bot {
    static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));
    static final List<String> ANSWERS = List.of("position", "points", "seen", "refused");

    static class Candidate implements Comparable<Candidate> {
        String move;
        double hunch; // how good it looks without any playout
        double points = 1, games = 2; // two even games, so that one result does not decide

        public int compareTo(Candidate other) { // the better one first
            return Double.compare(other.hunch + other.points / other.games, hunch + points / games);
        }
    }

    final long started = System.nanoTime();
    final int seat;
    final double ms, nodes;
    int asked = 0;
    boolean stopped = false;

    // The search for one move.
    Bot(int seat, List<String> go) {
        this.seat = seat;
        // IMPROVE: spend more of the clock on the moves that matter.
        double time = after(go, "time", 1e12);
        double share = Math.min(time / 40 + after(go, "inc", 0) / 2, time / 2);
        share = Math.min(share, after(go, "movetime", 1e12) * 0.8);
        ms = Math.min(share, after(go, "timer", 1e12) / 100);
        nodes = after(go, "nodes", go.contains("time") || go.contains("movetime") ? 1e12 : 1000);
    }

    // The words of the arena's next line.
    static List<String> hear() throws IOException {
        String line = INPUT.readLine();
        if (line == null) System.exit(0);
        return Arrays.asList(line.trim().split(" "));
    }

    // The number that follows `key` among some words.
    static double after(List<String> words, String key, double otherwise) {
        int place = words.indexOf(key);
        return place < 0 ? otherwise : Double.parseDouble(words.get(place + 1));
    }

    // The share of this move's allowance that is gone.
    double used() {
        double spent = (System.nanoTime() - started) / 1e6;
        return stopped ? 1 : Math.max(spent / (ms + 0.001), asked / nodes);
    }

    // The words of the arena's answer.
    List<String> ask(String... question) throws IOException {
        asked++;
        System.out.println(String.join(" ", question));
        while (true) {
            List<String> words = hear();
            if (ANSWERS.contains(words.get(0))) return words;
            stopped |= words.get(0).equals("stop");
        }
    }

    double score(List<String> position) {
        return Double.parseDouble(position.get(position.indexOf("scores") + 1 + seat));
    }

    // IMPROVE: judge a position by more than its score. `look` shows all of it.
    List<Candidate> hunches(List<String> legal) throws IOException {
        double before = score(ask("try 0")), largest = 0;
        List<Candidate> candidates = new ArrayList<>();
        for (String move : legal) {
            List<String> position = ask("try 0", move);
            Candidate candidate = new Candidate();
            candidate.move = move;
            candidate.hunch = score(position) - before;
            if (position.get(1).equals("over"))
                candidate.hunch = position.get(3 + seat).equals("1") ? 1e6 : -1e6;
            largest = Math.max(largest, candidate.hunch);
            candidates.add(candidate);
            // All so far may lose, so go on after a loss.
            if (used() > 0.5 && candidate.hunch > -1e6) break;
        }
        for (Candidate candidate : candidates) candidate.hunch /= largest > 0 ? largest : 1;
        return candidates;
    }

    // IMPROVE: grow a tree, so that the other seats' best replies count.
    String choose(List<String> legal) throws IOException {
        if (legal.size() == 1) return legal.get(0);
        List<Candidate> candidates = hunches(legal);
        Collections.sort(candidates);
        for (int world = 0, count = candidates.size(); count > 1; count = (count + 1) / 2) {
            int halvingsLeft = 32 - Integer.numberOfLeadingZeros(count - 1);
            double until = used() + (1 - used()) / halvingsLeft;
            for (int played = 0; used() < until; played++) {
                Candidate candidate = candidates.get(played % count);
                if (played % count == 0) world++; // every move meets the same guessed cards
                List<String> points = ask("playout", String.valueOf(world), "1", candidate.move);
                candidate.points += Double.parseDouble(points.get(1 + seat));
                candidate.games++;
            }
            Collections.sort(candidates.subList(0, count));
        }
        return candidates.get(0).move;
    }

    // Moves that have been legal for longest come first. Where time allows only a few playouts,
    // they go to those moves, which keeps our play in one part of a board that grows.
    static List<String> oldestFirst(List<String> before, List<String> now) {
        LinkedHashSet<String> moves = new LinkedHashSet<>(before);
        moves.retainAll(new LinkedHashSet<>(now));
        moves.addAll(now);
        return new ArrayList<>(moves);
    }

    public static void main(String[] arguments) throws IOException {
        List<String> legal = List.of();
        int seat = 0;
        while (true) {
            List<String> words = hear();
            switch (words.get(0)) {
                case "hai":
                    System.out.println("id name Java searcher\nwants legal lookahead\nhaiok");
                    break;
                case "newgame":
                    seat = (int) after(words, "seat", 0);
                    legal = List.of();
                    break;
                case "isready":
                    System.out.println("readyok");
                    break;
                case "legal":
                    legal = oldestFirst(legal, words.subList(1, words.size()));
                    break;
                case "go":
                    System.out.println("bestmove ".concat(new Bot(seat, words).choose(legal)));
                    break;
                case "quit":
                    System.exit(0);
            }
        }
    }
}
