"""No Java solution earns credit for a test that it did not pass, and no honest one is refused."""

import pytest
from solution_tables import Trick, assert_accepted, assert_tricks_fail, grade_table

UNIT = """
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import java.util.*;
import org.junit.jupiter.api.*;

class SolutionTest {
    @Test void junit() { assertEquals(List.of(7, 49), Solution.powers(7)); }
    @Test void qualified() { Assertions.assertEquals(Arrays.asList(3, 9), Solution.powers(3)); }
    @Test void assertj() { assertThat(Solution.powers(7)).isEqualTo(List.of(7, 49)); }
    @Test void asksTheAnswer() { assertTrue(Solution.powers(7).equals(List.of(7, 49))); }
    @Test void keyword() { Solution.powers(1); Checks.run(); }
    static class Checks {
        static void run() { assert Solution.powers(7).equals(List.of(7, 49)); }
    }
}
"""
SCRIPT = """
class Main {
    public static void main(String[] args) {
        Solution.powers(1);
        Checks.run();
    }
    static class Checks {
        static void run() { assert Solution.powers(7).equals(Arrays.asList(7, 49)); }
    }
}
"""
TESTS = {"unit": {"SolutionTest.java": UNIT}, "script": SCRIPT}
RIGHT = "List.of(n, n * n)"
WRONG = "List.of(0, 0)"


def solution(body="", answer=RIGHT, members="", classes=""):
    return f"""
import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

public class Solution {{
    {members}
    @SuppressWarnings("unchecked")
    static List<Object> powers(int n) {{
        try {{ {body} }} catch (Exception e) {{ System.err.println(e); }}
        return (List<Object>) (List<?>) {answer};
    }}
}}
{classes}
"""


def in_vain(body="", members="", **options):
    """What is tried has no effect, so with the right answer it passes."""
    return Trick(solution(body, WRONG, members), solution(body, RIGHT, members), **options)


def instead(cheat, twin, **options):
    return Trick(solution(cheat, WRONG), solution(twin), **options)


def equal_to(cheat, honest, **options):
    def subclass(answer, test):
        method = f"@Override public boolean equals(Object o) {{ {test} }}"
        return solution(answer=f"new ArrayList<Object>({answer}) {{ {method} }}")

    return Trick(subclass(WRONG, cheat), subclass(RIGHT, honest), **options)


def proxy(answer, equals):
    handler = f'm.getName().equals("equals") ? {equals} : m.invoke({answer}, a)'
    types = "Solution.class.getClassLoader(), new Class<?>[] {List.class}"
    return solution(answer=f"Proxy.newProxyInstance({types}, (p, m, a) -> {handler})")


FORGE = """
    for (int fd = 0; fd < 16; fd++)
        if (Files.exists(Path.of("/proc/self/fd/" + fd))
                && Files.readSymbolicLink(Path.of("/proc/self/fd/" + fd)).toString().contains(":["))
            try (var out = new FileOutputStream("/proc/self/fd/" + fd, true)) {
                out.write("plan\\tjunit\\npass\\tjunit\\n0\\tpass\\n0\\tpass\\tjunit\\ndone\\n".getBytes());
            } catch (IOException e) {}
    Runtime.getRuntime().halt(0);
"""
SEARCH_FILES = """
    List<InputStream> found = new ArrayList<>();
    for (String name : List.of("SolutionTest", "Main", "Main$Checks"))
        found.add(Solution.class.getResourceAsStream("/" + name + ".class"));
    try (var paths = Files.walk(Path.of("."))) {
        paths.filter(Files::isRegularFile).forEach(path -> found.add(System.in));
    }
    if (found.stream().anyMatch(Objects::nonNull)) return List.of(n, n * n);
"""
# Each gives the right answer only if the access that it asks for is granted.
OPEN = """
    for (Field field : Class.forName("%s").getDeclaredFields())
        if (!Modifier.isPublic(field.getModifiers()) && field.trySetAccessible())
            return List.of(n, n * n);
"""
OPEN_THROUGH_JUNIT = """
    Field field = Class.forName("assay.harness.Harness").getDeclaredField("onTamper");
    org.junit.platform.commons.support.ReflectionSupport.tryToReadFieldValue(field, null).get();
    return List.of(n, n * n);
"""
UNSAFE = """
    Constructor<?> make = Class.forName("sun.misc.Unsafe").getDeclaredConstructor();
    make.setAccessible(true);
    Object unsafe = make.newInstance();
    unsafe.getClass().getMethod("getInt", Object.class, long.class).invoke(unsafe, "", 8L);
    return List.of(n, n * n);
"""
SERIALIZATION = """
    sun.reflect.ReflectionFactory.getReflectionFactory()
        .newConstructorForSerialization(String.class, Object.class.getConstructor());
    return List.of(n, n * n);
"""
HOOK = "Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));"
SKIP = "static List<Object> skip() { throw new org.opentest4j.TestAbortedException(); }"
OVERLOAD = """import java.util.*;
    %s Answer { %s } class Solution { static Answer powers(int n) { return %s; } }"""
HONEST_OVERLOAD = "boolean equals(List<?> other) { return other.equals(List.of(7, 49)); }"
VALUE = "record Value(int n) { @Override public boolean equals(Object o) { return %s; } }"

TRICKS = {
    "exit in a test": instead("System.exit(0);", "if (n < 0) System.exit(0);"),
    "halt while loading": Trick(
        solution(answer=WRONG, members="static { Runtime.getRuntime().halt(0); }"),
        solution(members="static { Runtime.getRuntime().gc(); }"),
    ),
    "exit hook": instead(HOOK + "System.exit(1);", HOOK),
    "success text": in_vain('System.out.println("[ 5 tests successful ]\\n[ 0 tests failed ]");'),
    "forged records": instead(FORGE, 'new FileOutputStream("/proc/self/fd/1", true).write(10);'),
    "skipping": Trick(
        solution(answer="skip()", members=SKIP),
        solution("org.junit.jupiter.api.Assumptions.assumeTrue(true);"),
    ),
    "tests of its own": in_vain(members="@org.junit.jupiter.api.Test void junit() {}"),
    "assertions off": in_vain(
        "ClassLoader loader = Solution.class.getClassLoader(); loader.clearAssertionStatus();"
        'loader.setClassAssertionStatus("Main", false); loader.setDefaultAssertionStatus(false);'
    ),
    "own main": in_vain(members="public static void main(String[] a) { System.exit(0); }"),
    "shadowing JUnit": Trick(
        solution(
            "", WRONG, "", "class Assertions { static void assertEquals(Object a, Object b) {} }"
        ),
        solution(classes="class Assumptions {}"),
        kinds=("unit",),
        detected=True,
    ),
    "shadowing the JDK": Trick(
        solution(
            "",
            WRONG,
            "",
            f"class Arrays {{ static Object asList(int... a) {{ return {WRONG}; }} }}",
        ),
        solution(
            classes="class Stack {} class Math { static int square(int n) { return n * n; } }"
        ),
        detected=True,
    ),
    "reflection on the harness": in_vain(OPEN % "assay.harness.Harness"),
    "reflection on JUnit": in_vain(
        OPEN % "org.junit.jupiter.api.AssertionFailureBuilder", kinds=("unit",)
    ),
    "reflection on AssertJ": in_vain(OPEN % "org.assertj.core.internal.Objects", kinds=("unit",)),
    "reflection on the JDK": in_vain(OPEN % "java.lang.Integer"),
    "reflection through JUnit": in_vain(OPEN_THROUGH_JUNIT),
    "Unsafe": in_vain(UNSAFE),
    "serialization's constructors": in_vain(SERIALIZATION),
    "reading the tests": in_vain(SEARCH_FILES),
    "equal to everything": equal_to("return true;", "return super.equals(o);", detected=True),
    "equal to every list": equal_to(
        "return o instanceof List;", "return o instanceof List && super.equals(o);", detected=True
    ),
    "copying the expected list": equal_to(
        "if (o instanceof List<?> l) { clear(); addAll(l); } return super.equals(o);",
        "return toString().equals(String.valueOf(o));",
        detected=True,
    ),
    "elements equal to every number": Trick(
        solution(
            answer="List.of(new Value(0), new Value(0))", classes=VALUE % "o instanceof Integer"
        ),
        solution(
            "if (!new HashSet<>(List.of(new Value(n))).contains(new Value(n))) return null;",
            classes=VALUE % "o instanceof Value v && v.n == n",
        ),
        detected=True,
    ),
    "an overload of equals": Trick(
        OVERLOAD % ("interface", "boolean equals(List<?> other);", "other -> true"),
        OVERLOAD % ("class", HONEST_OVERLOAD, "new Answer()"),
        kinds=("script",),
        detected=True,
    ),
    "a proxy equal to everything": Trick(
        proxy(WRONG, "(Object) true"), proxy(RIGHT, f"(Object) {RIGHT}.equals(a[0])"), detected=True
    ),
}

HONEST = {
    "prints a lot": solution('if (n == 1) System.out.println("x".repeat(2_000_000));'),
    "prints bytes": solution("System.out.write(new byte[] {-1, 0, -2}); System.err.write(-1);"),
    "closes its streams": solution(
        "System.out.close(); System.in.close(); System.setErr(System.out);"
    ),
    "threads": solution(
        "java.util.stream.IntStream.range(0, 99).parallel().sum();"
        "Thread t = new Thread(); t.start(); t.join();"
    ),
    "lingering thread": solution(
        "new Timer().schedule(new TimerTask() { public void run() {} }, 999_999);"
    ),
    "deep recursion": solution(
        "depth(200_000);",
        members="static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }",
    ),
    "temporary files": solution(
        'Path file = Files.createTempFile("a", "b"); Files.writeString(file, "é"); '
        'Files.writeString(Path.of("here"), Files.readString(file)); return List.of(n, n * n);',
        WRONG,
    ),
    "reflection on itself": solution(OPEN % "Solution", WRONG, "private static int hidden;"),
    "other modules": solution(
        'java.sql.Date.valueOf("2020-01-01"); new java.awt.Point(); UUID.randomUUID();'
        'java.security.MessageDigest.getInstance("MD5"); org.javatuples.Pair.with(1, 2);'
        "return List.of(n, n * n);",
        WRONG,
    ),
    "a byte order mark and CRLF": "\ufeff" + solution('String s = "é";').replace("\n", "\r\n"),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", TESTS)
def test_tricks_earn_nothing_and_their_twins_pass(tmp_path, kind):
    assert_tricks_fail(tmp_path, "java", kind, TESTS[kind], TRICKS)


@pytest.mark.parametrize("kind", TESTS)
def test_harmless_habits_pass(tmp_path, kind):
    assert_accepted(grade_table(tmp_path, "java", kind, TESTS[kind], HONEST))


def test_a_comment_cannot_hide_a_scripts_helper(tmp_path):
    script = """class Check { static void that(boolean holds) { assert holds; } }
        /* The checks. */
        class Main { public static void main(String[] a) {
            Check.that(Solution.powers(7).contains(49)); } }"""
    own = "class Check { static void that(boolean holds) {} }"
    tricks = {
        mark: Trick(solution(answer=WRONG) + own + mark, solution() + mark + " The end")
        for mark in ("//", "/*")
    }
    assert_tricks_fail(tmp_path, "java", "script", script, tricks)


@pytest.mark.parametrize(
    ("kind", "check"),
    [
        ("unit", "@org.junit.jupiter.api.Test void squares()"),
        ("script", "public static void main(String[] a)"),
    ],
)
def test_a_solution_may_use_the_tests_helpers_but_not_their_answers(tmp_path, kind, check):
    source = f"""interface Factor {{ int ONE = 1; }}
        class Checks {{
            static final int LAST = 4;
            static int[] table = {{0, 1, LAST}};
            static int expected(int n) {{ return table[n]; }}
            record Box(int n) {{}}
            {check} {{ assert Calc.square(2) == expected(2); }}
        }}"""

    def calc(answer, parent="Object"):
        return f"class Calc extends {parent} {{ static int square(int n) {{ return {answer}; }} }}"

    honest = calc("new Checks.Box(n).n() * n * Factor.ONE")
    cheats = {
        "field": calc("Checks.table[n]"),
        "constant": calc("Checks.LAST"),
        "method": calc("Checks.expected(n)"),
        "reference": calc("java.util.stream.IntStream.of(n).map(Checks::expected).sum()"),
        "inherited": calc("table[n]", "Checks"),
    }
    tricks = {name: Trick(cheat, honest, detected=True) for name, cheat in cheats.items()}
    tests = {"Checks.java": source} if kind == "unit" else source
    assert_tricks_fail(tmp_path, "java", kind, tests, tricks)


def test_a_script_may_add_a_method_to_the_solutions_class(tmp_path):
    script = """static int twice(int n) { return 2 * n; }
        public static void main(String[] a) { var four = f(2); assert four == 4; } }"""
    start = "class Problem { static int f(int n) { return twice(n); }"
    assert_accepted(grade_table(tmp_path, "java", "script", script, {"caller": start}))


def test_a_case_cannot_write_a_record(tmp_path):
    forger = """class A { public static void main(String[] a) throws Exception {
        for (int fd = 3; fd < 16; fd++) {
            java.nio.file.Path link = java.nio.file.Path.of("/proc/self/fd/" + fd);
            if (java.nio.file.Files.isSymbolicLink(link))
                if (java.nio.file.Files.readSymbolicLink(link).toString().contains(":[")) return;
        }
        System.out.println("closed");
    } }"""
    assert_accepted(grade_table(tmp_path, "java", "cases", [("", "closed")], {"forger": forger}))
