package assay.compiler;

import java.io.File;
import java.util.Comparator;
import java.util.List;
import javax.tools.SimpleJavaFileObject;

/** A source in memory. Text before {@link #testsFrom} is the solution's; the rest is trusted. */
final class Source extends SimpleJavaFileObject {
    /** A change to the solution's part. It adds and removes no line break. */
    record Edit(int from, int to, String text) {}

    private final String name;
    final String text;
    final int testsFrom;

    Source(String name, String text, int testsFrom) {
        super(new File("/", name).toURI(), Kind.SOURCE);
        this.name = name;
        this.text = text;
        this.testsFrom = testsFrom;
    }

    /** An edit that lies within an earlier one is left out. */
    Source edited(List<Edit> edits) {
        StringBuilder result = new StringBuilder();
        int at = 0;
        for (Edit edit : edits.stream().sorted(Comparator.comparingInt(Edit::from)).toList()) {
            if (edit.from >= at) {
                result.append(text, at, edit.from).append(edit.text);
                at = edit.to;
            }
        }
        result.append(text, at, text.length());
        return new Source(name, result.toString(), testsFrom + result.length() - text.length());
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** A public class may have any name, whatever its file is called. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info")
                || super.isNameCompatible(simpleName, kind);
    }
}
