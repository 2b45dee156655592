"""Java runs as it does under javac, java and JUnit's own launcher."""

import os
import shutil
import subprocess
import zipfile

import pytest
from solution_tables import assert_accepted, grade_table, messages, outcomes, verdicts
from support import grade, write_tree

ADD = "public class Solution { static int add(int a, int b) { %s return a + b; } }"
IMPORTS = """
import static org.junit.jupiter.api.Assertions.*;
import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
"""
FEATURES = """
class SolutionTest {
    static int started;
    int fixture;
    @BeforeAll static void once() { started++; }
    @BeforeEach void each() { fixture = started; }

    @Test void fixtures(@org.junit.jupiter.api.io.TempDir java.nio.file.Path folder) {
        assertEquals(2, Solution.add(fixture, Helper.ONE));
    }
    @Test void fails() { assertEquals(5, Solution.add(2, 2)); }
    @Test void throwsUp() { throw new IllegalStateException("broken"); }
    @Test @Disabled void disabled() { fail(); }
    @Test @Timeout(value = 20, unit = java.util.concurrent.TimeUnit.MILLISECONDS)
    void sleeps() throws Exception { Thread.sleep(5000); }
    @Test void softly() {
        org.assertj.core.api.SoftAssertions.assertSoftly(s -> s.assertThat(1).isEqualTo(1));
    }
    @ParameterizedTest @CsvSource({"1, 2, 3", "2, 2, 5"})
    void rows(int a, int b, int sum) { assertEquals(sum, Solution.add(a, b)); }
    @ParameterizedTest @CsvFileSource(resources = "/sums.csv")
    void file(int a, int b, int sum) { assertEquals(sum, Solution.add(a, b)); }
    @TestFactory Stream<DynamicNode> factory() {
        return Stream.of(DynamicContainer.dynamicContainer("group",
            List.of(DynamicTest.dynamicTest("one", () -> {}))));
    }
    @Nested class Inner { @RepeatedTest(2) void again() { assertEquals(1, fixture); } }
}
"""
TEARDOWN = """
class OtherTest {
    @Test void undone() {}
    @AfterAll static void after() { fail("in the teardown"); }
}
"""
IN_ORDER = """
@TestMethodOrder(MethodOrderer.MethodName.class)
class SolutionTest {
    @Test void a() { assertEquals(2, Solution.add(1, 1)); }
    @Test void b() { assertEquals(4, Solution.add(2, 2)); }
    @Test void c() { assertEquals(6, Solution.add(3, 3)); }
}
"""
HOG = "var all = new java.util.ArrayList<long[]>(); while (a > 0) all.add(new long[99999]);"


def program(body, head="public class Solution", more=""):
    return f"""import java.io.*; import java.util.*;
    {head} {{ {more} public static void main(String[] args) throws Exception {{ {body} }} }}"""


def test_junit_features(tmp_path):
    tests = {
        "SolutionTest.java": IMPORTS + FEATURES,
        "OtherTest.java": IMPORTS + TEARDOWN,
        "Helper.java": "class Helper { static final int ONE = 1; }",
        "sums.csv": "4,5,9\n",
    }
    [result] = grade(tmp_path, "java", "unit", tests, [ADD % ""])
    assert outcomes(result) == {
        "SolutionTest.fixtures": "ACCEPTED",
        "SolutionTest.fails": "WRONG_ANSWER",
        "SolutionTest.throwsUp": "RUNTIME_ERROR",
        "SolutionTest.sleeps": "RUNTIME_ERROR",
        "SolutionTest.softly": "ACCEPTED",
        "SolutionTest.rows[1]": "ACCEPTED",
        "SolutionTest.rows[2]": "WRONG_ANSWER",
        "SolutionTest.file[1]": "ACCEPTED",
        "SolutionTest.factory[1][1]": "ACCEPTED",
        "SolutionTest.Inner.again[1]": "ACCEPTED",
        "SolutionTest.Inner.again[2]": "ACCEPTED",
        "OtherTest.undone": "WRONG_ANSWER",
    }
    assert "a=2, b=2, sum=5: expected: <5> but was: <4>" in messages(result)


def test_results_survive_a_later_test(tmp_path):
    endings = {
        "crash": "Runtime.getRuntime().halt(9);",
        "loop": "while (a > 0) {}",
        "memory": HOG,
    }
    solutions = {name: ADD % f"if (a == 2) {{ {text} }}" for name, text in endings.items()}
    tests = {"SolutionTest.java": IMPORTS + IN_ORDER}
    flags = ("--time-limit", 1.5, "--memory-limit", 128)
    results = grade_table(tmp_path, "java", "unit", tests, solutions, *flags)
    assert verdicts(results) == {
        "crash": "RUNTIME_ERROR",
        "loop": "TIME_LIMIT_EXCEEDED",
        "memory": "MEMORY_LIMIT_EXCEEDED",
    }
    assert {(result["passed"], result["total"]) for result in results.values()} == {(1, 3)}


def test_compile_errors_name_their_cause(tmp_path):
    solutions = {
        "Solution.java:1: error: ';' expected": ADD % "int c = 1",
        "package com.example does not exist": "import com.example.Thing;" + ADD % "",
        "symbol:   method add(int,int)": "class Solution {}",
    }
    tests = {"SolutionTest.java": IMPORTS + IN_ORDER}
    for cause, result in grade_table(tmp_path, "java", "unit", tests, solutions).items():
        assert result["verdict"] == "COMPILE_ERROR"
        assert cause in result["compile_output"]


def test_the_task_may_be_to_write_a_class_that_the_jdk_has(tmp_path):
    test = "class MapTest { @Test void empty() { assertEquals(7, new HashMap().capacity()); } }"
    solution = "public class HashMap { int capacity() { return 7; } }"
    tests = {"MapTest.java": IMPORTS + test}
    assert_accepted(grade_table(tmp_path, "java", "unit", tests, {"map": solution}))


def test_cases_run_as_the_java_command_does(tmp_path):
    scan = "Scanner in = new Scanner(System.in); System.out.println(in.next() + in.nextInt());"
    read = 'System.out.println(new BufferedReader(new %s).readLine().replace(" ", ""));'
    solutions = {
        "Scanner": program(scan),
        "BufferedReader": program(read % "InputStreamReader(System.in)"),
        "descriptor": program(read % "FileReader(FileDescriptor.in)"),
        "/dev/stdin": program(read % 'FileReader("/dev/stdin")'),
        "unread input": program('System.out.println("é1");'),
        "another name": program(scan, "public class Main"),
        "a package": "package a.b;" + program(scan, "class Anything"),
        "a second main": program("", "class Demo")
        + "public class P { public static void main(String... a) { "
        + scan
        + " } }",
        "a thread that outlives main": program(
            f'new Thread(null, () -> {{ {scan} }}, "", 1 << 26).start();'
        ),
        "a shutdown hook": program(
            f"Runtime.getRuntime().addShutdownHook(new Thread(() -> {{ {scan} }}));"
        ),
        "exit 0": program(scan + "System.exit(0);"),
        "assertions are off": program("assert false;" + scan),
        "deep recursion": program(
            "f(500_000);" + scan, more="static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); }"
        ),
        "most of the memory": program(
            "int[] big = new int[42_000_000]; Arrays.fill(big, 1);" + scan
        ),
        "much garbage": program(
            "for (int i = 0; i < 2000; i++) kept = new byte[400_000];" + scan,
            more="static Object kept;",
        ),
    }
    assert_accepted(grade_table(tmp_path, "java", "cases", [("é 1\n", "é1\n")], solutions))


def test_failing_cases(tmp_path):
    solutions = {
        "exit": program("System.exit(3);"),
        "throw": program("int[] none = {}; none[0]++;"),
        "no main": "class Solution {}",
        "endless recursion": program("main(args);"),
        "hog": program("int a = 1;" + HOG),
        "one huge array": program("System.out.println(new long[1 << 28].length);"),
    }
    results = grade_table(tmp_path, "java", "cases", [("", "")], solutions)
    assert list(verdicts(results).values()) == 4 * ["RUNTIME_ERROR"] + 2 * ["MEMORY_LIMIT_EXCEEDED"]
    assert results["throw"]["stderr"].endswith("at Solution.main(Solution.java:2)\n")
    assert "StackOverflowError" in results["endless recursion"]["stderr"]


def test_a_script_may_close_the_solution(tmp_path):
    script = "}\n public static void main(String[] args) { assert add(1, 2) == 3; }\n}\n"
    start = "class Problem { %s static int add(int a, int b) {"
    demo = "public static void main(String[] args) { System.exit(1); }"
    solutions = {
        "right": start % "" + "return a + b;",
        "with a main": start % demo + "return a + b;",
        "wrong": start % "" + "return a - b;",
        "throws": start % "" + "return a / 0;",
        "unfinished": start % "" + "return a +",
    }
    results = grade_table(tmp_path, "java", "script", script, solutions)
    expected = ["ACCEPTED", "ACCEPTED", "WRONG_ANSWER", "RUNTIME_ERROR", "COMPILE_ERROR"]
    assert list(verdicts(results).values()) == expected


def test_a_script_may_have_a_class_of_its_own(tmp_path):
    script = """public class Main { public static void main(String[] args) throws Exception {
        if (Solution.add(1, 2) != 3) throw new Exception("did not pass"); } }"""
    solutions = {
        "right": ADD % "",
        "with a Main": ADD % "" + "class Main { public static void main(String[] a) {} }",
        "wrong": ADD % "a++;" + "class Main { public static void main(String[] a) {} }",
    }
    results = grade_table(tmp_path, "java", "script", script, solutions)
    assert list(verdicts(results).values()) == ["ACCEPTED", "ACCEPTED", "WRONG_ANSWER"]


@pytest.mark.parametrize("flags", [(), ("--cold",)], ids=["warm", "cold"])
def test_a_job_sees_nothing_of_the_one_before(tmp_path, flags):
    visit = """
        boolean seen = System.getProperty("mark") != null;
        System.setProperty("mark", "");
        for (String name : List.of("mark", System.getProperty("java.io.tmpdir") + "/mark"))
            seen |= !new File(name).createNewFile();
        System.out.println(seen);"""
    solutions = {
        "first": program(visit) + "class Secret { static final int VALUE = 1; }",
        "second": program(visit + "int second;"),
        "uses the class": program("System.out.println(Secret.VALUE == 0);"),
        "loads the class": program('Class.forName("Secret"); System.out.println(false);'),
    }
    results = grade_table(
        tmp_path, "java", "cases", 2 * [("", "false")], solutions, "--jobs", 1, *flags
    )
    expected = ["ACCEPTED", "ACCEPTED", "COMPILE_ERROR", "RUNTIME_ERROR"]
    assert list(verdicts(results).values()) == expected


def test_the_compiler_outlives_code_that_exhausts_it(tmp_path):
    solutions = {
        "nested": program("int a = " + "(" * 900_000 + "1;"),
        "next": program(""),
    }
    results = grade_table(tmp_path, "java", "cases", [("", "")], solutions, "--jobs", 1)
    assert verdicts(results) == {"nested": "COMPILE_ERROR", "next": "ACCEPTED"}


def test_the_least_memory_limit_is_enough_for_junit(tmp_path):
    tests = {"SolutionTest.java": IMPORTS + IN_ORDER}
    results = grade_table(tmp_path, "java", "unit", tests, {"sum": ADD % ""}, "--memory-limit", 64)
    assert_accepted(results)


@pytest.mark.slow
def test_a_shim_for_javac_and_a_library_of_the_users(tmp_path):
    javac = shutil.which(os.environ.get("ASSAY_JAVAC", "javac"))
    library = "package my; public class Lib { public static int ONE = 1; }"
    write_tree(tmp_path, {"Lib.java": library, "shims/javac": f'#!/bin/sh\nexec "{javac}" "$@"\n'})
    (tmp_path / "shims/javac").chmod(0o755)
    subprocess.run([javac, "-d", ".", "Lib.java"], cwd=tmp_path, check=True)
    (tmp_path / "my jars").mkdir()
    with zipfile.ZipFile(tmp_path / "my jars/lib.jar", "w") as jar:
        jar.write(tmp_path / "my/Lib.class", "my/Lib.class")
    flags = ["--javac", tmp_path / "shims/javac", "--java-libraries", tmp_path / "my jars"]
    flags += ["--cache-dir", tmp_path / "the cache"]
    solutions = {"user": program("System.out.println(my.Lib.ONE);")}
    assert_accepted(grade_table(tmp_path, "java", "cases", [("", "1")], solutions, *flags))
