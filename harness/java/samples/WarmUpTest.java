import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

/** Runs in every JVM before its job comes, so it holds only what nearly all suites need. */
class WarmUpTest {
    @Test
    void passes() {
        assertEquals(3, Everyday.add(1, 2));
        assertThrows(ArithmeticException.class, () -> Everyday.add(Integer.MAX_VALUE, 1));
    }
}
