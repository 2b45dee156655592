import java.util.Scanner;

public class Solution {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int count = input.nextInt();
        int postage = input.nextInt();
        int[] ways = new int[postage];
        ways[0] = 1;
        while (count-- > 0) {
            int value = input.nextInt();
            for (int total = value; total <= postage; total++) {
                ways[total] = (ways[total] + ways[total - value]) % 1_000_000_007;
            }
        }
        System.out.println(ways[postage]);
    }
}
