class CandidateSolution {
    String solve(String input) {
        boolean a = input.contains("policy=STRICT");
        boolean b = input.contains("tag=production");
        if (a == true) {
            if (b == true) {
                return "PASSED";
            }
        }
        return "REJECTED";
    }
}
