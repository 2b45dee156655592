import java.util.HashMap;
import java.util.Map;

class CandidateSolution {
    String solve(String input) {
        Map<String, String> fields = parse(input);
        boolean strict = "STRICT".equals(fields.get("policy"));
        boolean production = "production".equals(fields.get("tag"));
        return strict && production ? "PASSED" : "REJECTED";
    }

    private static Map<String, String> parse(String line) {
        Map<String, String> fields = new HashMap<>();
        for (String field : line.split(";")) {
            String[] pair = field.split("=", 2);
            if (pair.length == 2) {
                fields.put(pair[0].trim(), pair[1].trim());
            }
        }
        return fields;
    }
}
