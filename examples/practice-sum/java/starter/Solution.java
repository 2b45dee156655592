class CandidateSolution {
    String solve(String input) {
        return "";
    }
}
