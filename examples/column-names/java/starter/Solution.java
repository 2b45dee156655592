class Solution {
    static String columnName(int number) {
        return "";
    }
}
