package assay.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;

/** A source file and its syntax tree. */
record Unit(Source source, CompilationUnitTree tree, SourcePositions positions) {
    int start(Tree node) {
        return (int) positions.getStartPosition(tree, node);
    }

    int end(Tree node) {
        return (int) positions.getEndPosition(tree, node);
    }

    String text(Tree node) {
        return source.text.substring(start(node), end(node));
    }

    boolean isInSolution(Tree node) {
        return Math.max(start(node), 0) < source.testsFrom;
    }

    boolean hasTests() {
        return source.testsFrom < source.text.length();
    }
}
