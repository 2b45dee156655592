import static org.assertj.core.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

/** Uses what suites commonly do, so that those classes are in the class-data archive. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EverydayTest {
    @BeforeAll
    static void beforeAll() {}

    @BeforeEach
    void beforeEach() {}

    @AfterEach
    void afterEach() {}

    @Test
    @Order(1)
    @Timeout(60)
    @DisplayName("JUnit's assertions")
    void junit(@TempDir Path folder) {
        Everyday.main(new String[0]);
        assertAll(() -> assertTrue(true), () -> assertFalse(false), () -> assertNotNull(folder));
        assertNull(null);
        assertNotEquals(1, 2);
        assertArrayEquals(new int[] {1}, new int[] {1});
        assertIterableEquals(List.of(1), List.of(1));
        assertTimeoutPreemptively(Duration.ofMinutes(1), () -> assertDoesNotThrow(() -> {}));
        assertEquals("fails", "on purpose");
    }

    @Test
    void assertj() {
        assertThat(true).isTrue();
        assertThat(1).isEqualTo(1);
        assertThat(1L).isPositive();
        assertThat(0.5).isCloseTo(0.5, within(0.1));
        assertThat(new int[] {1}).containsExactly(1);
        assertThat(List.of(1)).containsExactly(1).containsExactlyInAnyOrder(1);
        assertThat(Map.of(1, 2)).hasSize(1);
        assertThat(Optional.empty()).isEmpty();
        assertThatExceptionOfType(ArithmeticException.class)
                .isThrownBy(() -> Everyday.add(Integer.MAX_VALUE, 1))
                .withMessage("integer overflow");
        assertThat("fails").isEqualTo("on purpose");
    }

    @Test
    @Disabled
    void disabled() {}

    @Nested
    class Inner {
        @RepeatedTest(1)
        void repeated() {}
    }

    static Stream<Arguments> rows() {
        return Stream.of(Arguments.of(1));
    }

    @ParameterizedTest
    @CsvSource("1")
    @ValueSource(ints = 1)
    @MethodSource("rows")
    void parameterized(int number) {}

    @TestFactory
    Stream<DynamicTest> factory() {
        return Stream.of(DynamicTest.dynamicTest("dynamic", () -> {}));
    }
}
