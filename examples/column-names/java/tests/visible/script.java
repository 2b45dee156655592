class Checks {
    static void expect(int number, String name) {
        String got = Solution.columnName(number);
        assert name.equals(got) : "column " + number + " is " + name + ", not " + got;
    }

    public static void main(String[] arguments) {
        expect(1, "A");
        expect(28, "AB");
        expect(26, "Z");
        expect(702, "ZZ");
        expect(16384, "XFD");
    }
}
