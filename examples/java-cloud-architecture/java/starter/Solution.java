class CandidateSolution {
    String solve(String input) {
        // Return "PASSED" or "REJECTED".
        return "";
    }
}
