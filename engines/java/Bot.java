// A Hex Arena bot in Java. It plays every game, since it only picks from `legal`.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Bot {
    static Random random = new Random();

    // Your logic goes here. `go` has the request, such as [time, 9800, inc, 100].
    // For the position, add `moves` or `view` to the `wants` line, and read those lines in main.
    static String choose(List<String> legal, List<String> go) {
        return legal.get(random.nextInt(legal.size()));
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        List<String> legal = List.of();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            List<String> words = Arrays.asList(line.trim().split(" "));
            List<String> rest = words.subList(1, words.size());
            switch (words.get(0)) {
                case "hai":
                    System.out.println("id name Java starter\nwants legal\nhaiok");
                    break;
                case "newgame":
                    random.setSeed(Long.parseLong(rest.get(rest.indexOf("seed") + 1)));
                    break;
                case "isready":
                    System.out.println("readyok");
                    break;
                case "legal":
                    legal = rest;
                    break;
                case "go":
                    System.out.println("bestmove ".concat(choose(legal, rest)));
                    break;
                case "quit":
                    System.exit(0);
            }
        }
    }
}
