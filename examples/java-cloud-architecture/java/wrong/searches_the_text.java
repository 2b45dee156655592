class CandidateSolution {
    String solve(String input) {
        boolean passes = input.contains("policy=STRICT") && input.contains("tag=production");
        return passes ? "PASSED" : "REJECTED";
    }
}
