// A bot for arena. It plays every game, at random: make `choose` cleverer.
// Log to System.err, since System.out is only for replies.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Bot {
    // Seeded at each `start`, so that matches repeat.
    static final Random random = new Random();

    // request.get("view") is all that you may know. Return an index into `legal`.
    static int choose(Map<?, ?> request) {
        List<?> legal = (List<?>) request.get("legal");
        return random.nextInt(legal.size());
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            Map<?, ?> message = (Map<?, ?>) Json.parse(line);
            Object type = message.get("type");
            if (type.equals("hello")) {
                System.out.println("{\"type\":\"ready\"}");
            } else if (type.equals("start")) {
                random.setSeed((Long) message.get("seed"));
            } else if (type.equals("act")) {
                System.out.printf("{\"id\":%s,\"choice\":%s}%n", message.get("id"), choose(message));
            }
        }
    }
}
