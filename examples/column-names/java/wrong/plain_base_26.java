class Solution {
    static String columnName(int number) {
        StringBuilder name = new StringBuilder();
        for (; number > 0; number /= 26) {
            name.insert(0, (char) ('A' + (number - 1) % 26));
        }
        return name.toString();
    }
}
