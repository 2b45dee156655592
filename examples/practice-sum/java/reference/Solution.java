import java.util.Scanner;

class CandidateSolution {
    String solve(String input) {
        Scanner numbers = new Scanner(input);
        long sum = 0;
        while (numbers.hasNextLong()) {
            sum += numbers.nextLong();
        }
        return Long.toString(sum);
    }
}
