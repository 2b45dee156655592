package assay.harness;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.engine.descriptor.ClassBasedTestDescriptor;
import org.junit.jupiter.engine.descriptor.MethodBasedTestDescriptor;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;

/**
 * Turns JUnit's events into records. A parameterized test or a factory stands in the plan for the
 * tests it will make, and is dropped only when it has made them all.
 */
final class UnitListener implements EngineExecutionListener {
    /** Annotations that switch a test off for reasons which no solution can influence. */
    private static final String FIXED_CONDITION = "Disabled|(En|Dis)abled(OnOs|OnJre|ForJreRange)";

    private static final int MOST_TITLE_CHARACTERS = 200;

    private final SignedRecords records;
    private final ProgramLoader program;
    private final Map<TestDescriptor, String> names = new HashMap<>();
    private final Map<TestDescriptor, List<TestDescriptor>> children = new HashMap<>();
    private final Set<TestDescriptor> planned = new HashSet<>();
    private final Set<TestDescriptor> failed = new HashSet<>();
    private final Set<String> taken = new HashSet<>();

    UnitListener(TestDescriptor root, SignedRecords records, ProgramLoader program) {
        this.records = records;
        this.program = program;
        List<String> plan = new ArrayList<>(List.of("plan"));
        boolean several = root.getChildren().size() > 1;
        for (TestDescriptor type : root.getChildren()) {
            plan(type, several ? testClass(type).getSimpleName() + "." : "", plan);
        }
        if (plan.size() > 1) {
            records.write(plan.toArray(new String[0]));
        }
    }

    private static Class<?> testClass(TestDescriptor descriptor) {
        return ((ClassBasedTestDescriptor) descriptor).getTestClass();
    }

    private void plan(TestDescriptor type, String prefix, List<String> plan) {
        children.put(type, new ArrayList<>(type.getChildren()));
        for (TestDescriptor child : type.getChildren()) {
            if (child instanceof MethodBasedTestDescriptor method) {
                plan.add(name(child, prefix + method.getTestMethod().getName()));
            } else {
                plan(child, prefix + testClass(child).getSimpleName() + ".", plan);
            }
        }
    }

    private String name(TestDescriptor test, String wanted) {
        String name = wanted;
        for (int copy = 2; !taken.add(name); copy++) {
            name = wanted + " (" + copy + ")";
        }
        names.put(test, name);
        planned.add(test);
        return name;
    }

    @Override
    public synchronized void dynamicTestRegistered(TestDescriptor test) {
        TestDescriptor parent = test.getParent().orElseThrow();
        List<TestDescriptor> siblings = children.computeIfAbsent(parent, key -> new ArrayList<>());
        siblings.add(test);
        records.write("plan", name(test, names.get(parent) + "[" + siblings.size() + "]"));
    }

    @Override
    public synchronized void executionSkipped(TestDescriptor descriptor, String reason) {
        boolean bySource = isDisabledBySource(descriptor);
        for (TestDescriptor test : testsIn(descriptor, new ArrayList<>())) {
            if (bySource) {
                drop(test);
            } else {
                records.write("fail", names.get(test), "Skipped: " + title(String.valueOf(reason)));
            }
        }
    }

    private static boolean isDisabledBySource(TestDescriptor descriptor) {
        AnnotatedElement element;
        if (descriptor instanceof MethodBasedTestDescriptor method) {
            element = method.getTestMethod();
        } else if (descriptor instanceof ClassBasedTestDescriptor type) {
            element = type.getTestClass();
        } else {
            return false;
        }
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().matches(FIXED_CONDITION)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public synchronized void executionFinished(TestDescriptor test, TestExecutionResult result) {
        if (result.getStatus() != Status.SUCCESSFUL) {
            reportFailure(test, result);
        } else if (test.isTest()) {
            records.write("pass", names.get(test));
        } else if (planned.contains(test)) {
            drop(test);
        }
    }

    private void drop(TestDescriptor test) {
        planned.remove(test);
        records.write("drop", names.get(test));
    }

    /** A class that fails, as in a hook, fails all its tests. A factory fails only itself. */
    private void reportFailure(TestDescriptor descriptor, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElseGet(AssertionError::new);
        Failures.exitIfOutOfMemory(thrown);
        boolean checked = thrown instanceof AssertionError || result.getStatus() == Status.ABORTED;
        String message = Failures.describe(thrown, program);
        if (descriptor.isRoot()) {
            records.write("broken", message);
            return;
        }
        boolean isPlanned = planned.contains(descriptor);
        if (isPlanned && !descriptor.getDisplayName().endsWith("()")) {
            message = title(descriptor.getDisplayName()) + ": " + message;
        }
        for (TestDescriptor test :
                isPlanned ? List.of(descriptor) : testsIn(descriptor, new ArrayList<>())) {
            if (failed.add(test)) {
                records.write(checked ? "fail" : "error", names.get(test), message);
            }
        }
    }

    private static String title(String text) {
        return Failures.shorten(text, MOST_TITLE_CHARACTERS);
    }

    private List<TestDescriptor> testsIn(TestDescriptor descriptor, List<TestDescriptor> found) {
        if (planned.contains(descriptor)) {
            found.add(descriptor);
        }
        for (TestDescriptor child : children.getOrDefault(descriptor, List.of())) {
            testsIn(child, found);
        }
        return found;
    }
}
