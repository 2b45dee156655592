package assay.compiler;

import assay.compiler.Source.Edit;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;

/**
 * The changes made to a solution that shares a process with its checks. Its equals methods are
 * guarded, and a main method or class of its own gives way to the script's.
 */
final class Rewriter extends TreeScanner<Void, Void> {
    private static final String EQUALITY = "assay.harness.Equality";
    private static final String GUARD =
            " if (%1$s.doubts(this, %2$s)) return %1$s.judge(this, %2$s, $ -> equals(%3$s$));";

    private final Unit unit;
    private final List<Edit> edits = new ArrayList<>();

    private Rewriter(Unit unit) {
        this.unit = unit;
    }

    /** Returns the unit's own source if there is nothing to change. */
    static Source rewrite(Unit unit) {
        Rewriter rewriter = new Rewriter(unit);
        if (unit.source().testsFrom > 0) {
            rewriter.removeClashes(unit.tree().getTypeDecls());
            rewriter.scan(unit.tree(), null);
        }
        return rewriter.edits.isEmpty() ? unit.source() : unit.source().edited(rewriter.edits);
    }

    @Override
    public Void visitClass(ClassTree type, Void unused) {
        removeClashes(type.getMembers());
        return super.visitClass(type, null);
    }

    private void removeClashes(List<? extends Tree> siblings) {
        for (Tree scripts : siblings) {
            String name = unit.isInSolution(scripts) ? null : clashingName(scripts);
            for (Tree own : name == null ? List.<Tree>of() : siblings) {
                if (unit.end(own) <= unit.source().testsFrom && name.equals(clashingName(own))) {
                    String blank = unit.text(own).replaceAll("[^\r\n]", "");
                    edits.add(new Edit(unit.start(own), unit.end(own), blank));
                }
            }
        }
    }

    private static String clashingName(Tree node) {
        if (node instanceof ClassTree type) {
            return "class " + type.getSimpleName();
        }
        return node instanceof MethodTree method && EntryPoints.isMain(method) ? "main" : null;
    }

    @Override
    public Void visitMethod(MethodTree method, Void unused) {
        if (unit.isInSolution(method) && isEquals(method)) {
            VariableTree other = method.getParameters().get(0);
            String type = other.getType().toString();
            String cast = type.equals("Object") ? "" : "(" + type + ") ";
            String guard = GUARD.formatted(EQUALITY, other.getName(), cast);
            int inside = unit.start(method.getBody()) + 1;
            edits.add(new Edit(inside, inside, guard));
        }
        return super.visitMethod(method, null);
    }

    private static boolean isEquals(MethodTree method) {
        return method.getName().contentEquals("equals")
                && method.getBody() != null
                && method.getParameters().size() == 1
                && String.valueOf(method.getReturnType()).matches("(java\\.lang\\.)?[bB]oolean")
                && !method.getModifiers().getFlags().contains(Modifier.STATIC);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        if (unit.isInSolution(call)
                && call.getMethodSelect() instanceof MemberSelectTree select
                && select.getIdentifier().contentEquals("newProxyInstance")
                && select.getExpression().toString().matches("(java\\.lang\\.reflect\\.)?Proxy")) {
            Tree owner = select.getExpression();
            edits.add(new Edit(unit.start(owner), unit.end(owner), EQUALITY));
        }
        return super.visitMethodInvocation(call, null);
    }
}
