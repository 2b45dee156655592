package assay.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;

/** Finds the classes that a harness starts from. */
final class EntryPoints {
    /** From Java 25 on, main need not be static or take arguments. */
    private static final boolean RELAXED_MAIN = Runtime.version().feature() >= 25;

    private static final String STRINGS = "(java\\.lang\\.)?String(\\[]|\\.\\.\\.)";

    private record Declared(Unit unit, ClassTree tree, String binaryName) {}

    private final List<Declared> classes = new ArrayList<>();

    EntryPoints(List<Unit> units) {
        for (Unit unit : units) {
            Tree packageName = unit.tree().getPackageName();
            collect(unit, unit.tree().getTypeDecls(), packageName == null ? "" : packageName + ".");
        }
    }

    private void collect(Unit unit, List<? extends Tree> members, String prefix) {
        for (Tree member : members) {
            if (member instanceof ClassTree type) {
                String name = prefix + type.getSimpleName();
                classes.add(new Declared(unit, type, name));
                collect(unit, type.getMembers(), name + "$");
            }
        }
    }

    static boolean isMain(MethodTree method) {
        if (!method.getName().contentEquals("main")) {
            return false;
        }
        boolean takesArguments =
                method.getParameters().size() == 1
                        && method.getParameters().get(0).getType().toString().matches(STRINGS);
        return RELAXED_MAIN
                ? takesArguments || method.getParameters().isEmpty()
                : takesArguments && method.getModifiers().getFlags().contains(Modifier.STATIC);
    }

    /** The class with the solution's or the script's main method; null if there is none. */
    String mainClass(boolean ofSolution) {
        Declared best = null;
        for (Declared type : classes) {
            for (Tree member : type.tree.getMembers()) {
                if (member instanceof MethodTree method
                        && isMain(method)
                        && type.unit.isInSolution(method) == ofSolution
                        && (best == null || best.unit == type.unit && rank(type) > rank(best))) {
                    best = type;
                }
            }
        }
        return best == null ? null : best.binaryName;
    }

    private static int rank(Declared type) {
        if (type.binaryName.contains("$")) {
            return 0;
        } else if (type.tree.getModifiers().getFlags().contains(Modifier.PUBLIC)) {
            return 3;
        }
        return type.tree.getSimpleName().toString().matches("Solution|Main") ? 2 : 1;
    }

    /** Every class of the test files. JUnit picks those that hold tests. */
    List<String> testClasses() {
        return classes.stream()
                .filter(type -> !type.unit.isInSolution(type.tree))
                .map(Declared::binaryName)
                .toList();
    }
}
