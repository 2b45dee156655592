import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

class EvictionTest {
    private long now;
    private final Solution cache = new Solution(2, 10, () -> now);

    @Test
    void getCountsAsUse() {
        cache.put("a", "apple");
        cache.put("b", "bean");
        cache.get("a");
        cache.put("c", "corn");
        assertEquals("apple", cache.get("a"));
        assertNull(cache.get("b"));
    }

    @Test
    void expiredEntriesMakeRoomFirst() {
        cache.put("a", "apple");
        now = 5;
        cache.put("b", "bean");
        cache.get("a");
        now = 12;
        cache.put("c", "corn");
        assertEquals("bean", cache.get("b"));
    }
}
