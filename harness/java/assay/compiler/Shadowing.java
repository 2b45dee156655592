package assay.compiler;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;

/** Finds a name in the tests that was meant for a library but reaches the solution instead. */
final class Shadowing extends TreePathScanner<Void, Unit> {
    private static final Pattern RESERVED_PACKAGE =
            Pattern.compile("(assay|java|org\\.(junit|assertj|opentest4j|javatuples))(\\..*)?");

    /** What checks are written with. Others, such as Stack, are as likely to be the task. */
    private static final Set<String> RELIED_ON =
            Set.of(
                    """
                    java org Object String StringBuilder System Math Boolean Byte Short Integer \
                    Long Float Double Throwable Error AssertionError Exception RuntimeException \
                    IllegalArgumentException IllegalStateException Arrays Objects Collections \
                    Optional List Set Map ArrayList HashSet HashMap TreeSet TreeMap LinkedHashSet \
                    LinkedHashMap BigInteger BigDecimal Stream IntStream Collectors Random"""
                            .split(" "));

    private static final Set<Modifier> UNGUARDED = Set.of(Modifier.STATIC, Modifier.ABSTRACT);

    private final Trees trees;
    private final Elements elements;
    private final List<Unit> units;
    private final List<String> exports;
    private String library;
    private String standard;
    private boolean hasOtherSubject;

    private Shadowing(JavacTask task, List<Unit> units, List<String> exports) {
        trees = Trees.instance(task);
        elements = task.getElements();
        this.units = units;
        this.exports = exports;
    }

    /** Describes the tampering, or returns null. The trees must have been analysed. */
    static String find(JavacTask task, List<Unit> units, List<String> exports) {
        Shadowing search = new Shadowing(task, units, exports);
        for (Unit unit : units) {
            String packageName = String.valueOf(unit.tree().getPackageName());
            if (unit.source().testsFrom > 0 && RESERVED_PACKAGE.matcher(packageName).matches()) {
                return "The solution declares classes in the package " + packageName;
            }
            if (unit.hasTests()) {
                search.scan(unit.tree(), unit);
            }
        }
        // Tests that use nothing else of the solution are about that class: "write a HashMap".
        String standard = search.hasOtherSubject ? search.standard : null;
        String name = search.library != null ? search.library : standard;
        return name == null ? null : "The solution replaces " + name + ", which the tests rely on";
    }

    @Override
    public Void visitIdentifier(IdentifierTree identifier, Unit unit) {
        Element element = unit.isInSolution(identifier) ? null : trees.getElement(getCurrentPath());
        if (element == null || !isSolutions(element)) {
            return null;
        }
        String name = identifier.getName().toString();
        if (exports.contains(name)) {
            hasOtherSubject = true;
        } else if (isLibraryName(element, name, unit)) {
            library = name;
        } else if (RELIED_ON.contains(name)) {
            standard = name;
        } else {
            hasOtherSubject = true;
        }
        return null;
    }

    /** An overload of equals that is static, or that a lambda implements, has no guard. */
    @Override
    public Void visitMemberSelect(MemberSelectTree select, Unit unit) {
        if (select.getIdentifier().contentEquals("equals")
                && !unit.isInSolution(select)
                && trees.getElement(getCurrentPath()) instanceof ExecutableElement method
                && method.getParameters().size() == 1
                && !method.getParameters().get(0).asType().toString().equals("java.lang.Object")
                && !Collections.disjoint(method.getModifiers(), UNGUARDED)
                && isSolutions(method)) {
            library = "equals";
        }
        return super.visitMemberSelect(select, unit);
    }

    private boolean isSolutions(Element element) {
        ElementKind kind = element.getKind();
        boolean isMember =
                element instanceof TypeElement || kind.isField() || kind == ElementKind.METHOD;
        if (!isMember || !elements.getModuleOf(element).isUnnamed()) {
            return false;
        }
        TreePath path = trees.getPath(element);
        return path != null
                && units.stream()
                        .filter(unit -> unit.tree() == path.getCompilationUnit())
                        .anyMatch(unit -> unit.isInSolution(path.getLeaf()));
    }

    private boolean isLibraryName(Element element, String name, Unit unit) {
        for (ImportTree line : unit.tree().getImports()) {
            String imported = line.getQualifiedIdentifier().toString();
            if (!imported.startsWith("org.") || !RESERVED_PACKAGE.matcher(imported).matches()) {
                continue;
            }
            boolean hidden =
                    element.getKind() == ElementKind.METHOD
                            ? line.isStatic() && name.matches("assert[A-Z].*|fail")
                            : imported.endsWith("*")
                                    && elements.getTypeElement(imported.replace("*", name)) != null;
            if (hidden) {
                return true;
            }
        }
        return false;
    }
}
