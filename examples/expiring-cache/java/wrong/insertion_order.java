import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

public class Solution {
    private record Entry(String value, long expires) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final int capacity;
    private final long lifetime;
    private final LongSupplier clock;

    public Solution(int capacity, long lifetime, LongSupplier clock) {
        if (capacity < 1) {
            throw new IllegalArgumentException("capacity must be at least 1");
        }
        this.capacity = capacity;
        this.lifetime = lifetime;
        this.clock = clock;
    }

    public void put(String key, String value) {
        long now = clock.getAsLong();
        entries.remove(key);
        entries.values().removeIf(entry -> entry.expires() <= now);
        if (entries.size() == capacity) {
            entries.remove(entries.keySet().iterator().next());
        }
        entries.put(key, new Entry(value, now + lifetime));
    }

    public String get(String key) {
        Entry entry = entries.get(key);
        return entry == null || entry.expires() <= clock.getAsLong() ? null : entry.value();
    }
}
