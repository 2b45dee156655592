import java.util.function.LongSupplier;

public class Solution {
    public Solution(int capacity, long lifetime, LongSupplier clock) {}

    public void put(String key, String value) {}

    public String get(String key) {
        return null;
    }
}
