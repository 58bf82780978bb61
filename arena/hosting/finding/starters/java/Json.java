import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

// Reads the arena's messages, which have no spaces between values, as Map, List, String, Long, Double,
// Boolean and null.
final class Json {
    private final String text;
    private int at = 0;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        return new Json(text).value();
    }

    private Object value() {
        if (take('"')) return string();
        if (take('[')) {
            List<Object> list = new ArrayList<>();
            for (; !take(']'); take(',')) list.add(value());
            return list;
        }
        if (take('{')) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (; !take('}'); take(',')) {
                Object key = value();
                take(':');
                map.put(key, value());
            }
            return map;
        }
        int start = at;
        while (at < text.length() && ",]}".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(start, at);
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        if (word.contains(".") || word.contains("e")) return Double.valueOf(word);
        return Long.valueOf(word);
    }

    private String string() {
        StringBuilder result = new StringBuilder();
        while (!take('"')) {
            if (!take('\\')) {
                result.append(text.charAt(at++));
            } else if (take('u')) {
                result.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
            } else {
                result.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            }
        }
        return result.toString();
    }

    private boolean take(char wanted) {
        boolean found = text.charAt(at) == wanted;
        if (found) at++;
        return found;
    }
}
