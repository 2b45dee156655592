import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BasicsTest {
    private long now;
    private Solution cache;

    @BeforeEach
    void putOneEntry() {
        cache = new Solution(2, 10, () -> now);
        cache.put("a", "apple");
    }

    @Test
    void returnsWhatWasPut() {
        assertEquals("apple", cache.get("a"));
        assertNull(cache.get("b"));
    }

    @ParameterizedTest
    @CsvSource({"9, apple", "10,", "11,"})
    void entriesExpire(long tick, String expected) {
        now = tick;
        assertEquals(expected, cache.get("a"));
    }

    @Test
    void refusesNoCapacity() {
        assertThrows(IllegalArgumentException.class, () -> new Solution(0, 10, () -> now));
    }
}
