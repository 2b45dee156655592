package assay.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;

/**
 * Finds a solution's use of a field or method of a class that holds checks. The tests' other
 * classes, nested ones too, are helpers that it may use.
 */
final class Peeking extends TreePathScanner<Void, Unit> {
    private static final String JUNIT = "org.junit.";

    private final Trees trees;
    private final boolean isScript;
    private final Set<Element> closed = new HashSet<>();
    private Element used;

    private Peeking(JavacTask task, boolean isScript) {
        trees = Trees.instance(task);
        this.isScript = isScript;
    }

    /** Describes the tampering, or returns null. The trees must have been analysed. */
    static String find(JavacTask task, List<Unit> units, boolean isScript) {
        Peeking search = new Peeking(task, isScript);
        for (Unit unit : units) {
            for (Tree type : unit.hasTests() ? unit.tree().getTypeDecls() : List.<Tree>of()) {
                search.close(new TreePath(new TreePath(unit.tree()), type), unit);
            }
        }
        for (Unit unit : units) {
            if (unit.source().testsFrom > 0) {
                search.scan(unit.tree(), unit);
            }
        }
        return search.used == null
                ? null
                : "The solution uses " + search.used.getSimpleName() + ", which is the tests' own";
    }

    /** Returns whether the node is a check, or a class with one somewhere inside. */
    private boolean close(TreePath path, Unit unit) {
        if (path.getLeaf() instanceof MethodTree method) {
            return !unit.isInSolution(method)
                    && (isScript ? EntryPoints.isMain(method) : isJUnits(trees.getElement(path)));
        }
        if (!(path.getLeaf() instanceof ClassTree type)) {
            return false;
        }
        boolean holdsChecks = false;
        for (Tree member : type.getMembers()) {
            holdsChecks |= close(new TreePath(path, member), unit);
        }
        for (Tree member : holdsChecks ? type.getMembers() : List.<Tree>of()) {
            // A script that continues the solution's class may add methods for it to call.
            boolean isClosed =
                    member instanceof VariableTree
                            || member instanceof MethodTree && !unit.isInSolution(type);
            if (isClosed && !unit.isInSolution(member)) {
                closed.add(trees.getElement(new TreePath(path, member)));
            }
        }
        return holdsChecks;
    }

    /** A test, a hook or a source of arguments. */
    private static boolean isJUnits(Element element) {
        return element instanceof ExecutableElement method
                && (method.getReturnType().toString().contains(JUNIT)
                        || isMarked(method, new HashSet<>()));
    }

    /** An annotation of the tests' own counts if it carries one of JUnit's. */
    private static boolean isMarked(Element element, Set<Element> seen) {
        for (AnnotationMirror mark : element.getAnnotationMirrors()) {
            Element type = mark.getAnnotationType().asElement();
            if (type.toString().startsWith(JUNIT) || seen.add(type) && isMarked(type, seen)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Void scan(Tree node, Unit unit) {
        boolean isName =
                node instanceof IdentifierTree
                        || node instanceof MemberSelectTree
                        || node instanceof MemberReferenceTree;
        // What the compiler adds, such as the type of a var, has no position.
        if (isName && unit.start(node) >= 0 && unit.isInSolution(node)) {
            Element element = trees.getElement(new TreePath(getCurrentPath(), node));
            used = element != null && closed.contains(element) ? element : used;
        }
        return super.scan(node, unit);
    }
}
