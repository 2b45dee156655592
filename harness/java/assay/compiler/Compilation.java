package assay.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import assay.harness.Parcel;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/** One request. It has a compiler context of its own, and shares only the libraries' files. */
final class Compilation implements DiagnosticListener<JavaFileObject> {
    private static final List<String> OPTIONS =
            List.of("-proc:none", "-implicit:none", "-parameters", "-Xlint:-options");
    private static final int MOST_LOG_CHARACTERS = 64 * 1024;
    private static final int MOST_DIAGNOSTIC_CHARACTERS = 2000;

    private final JavaCompiler compiler;
    private final MemoryFiles files;
    private final Parcel request;
    private final String kind;
    private final StringBuilder log = new StringBuilder();
    private boolean rejected;
    private JavacTask task;
    private List<Unit> units;

    Compilation(JavaCompiler compiler, JavaFileManager libraries, Parcel request) {
        this.compiler = compiler;
        this.request = request;
        files = new MemoryFiles(libraries);
        kind = request.text("kind");
    }

    /** The answer is the parcel for the harness, with the log. */
    Parcel run() throws IOException {
        List<Source> sources = sources();
        boolean baseOnly = request.text("option") == null;
        parse(sources, baseOnly);
        if (!rejected && !kind.equals("cases")) {
            List<Source> rewritten = units.stream().map(Rewriter::rewrite).toList();
            if (!rewritten.equals(sources)) {
                sources = rewritten;
                parse(sources, baseOnly);
            }
        }
        boolean parsed = !rejected;
        Parcel answer = parsed ? compile() : null;
        if (parsed && rejected && baseOnly) {
            parse(sources, false);
            answer = compile();
        }
        return (rejected ? new Parcel().add("rejected", "") : answer).add("log", log.toString());
    }

    private List<Source> sources() {
        List<Source> sources = new ArrayList<>();
        String script = request.text("script");
        request.beneath("solution/")
                .forEach(
                        (name, content) -> {
                            String text = new String(content, UTF_8);
                            boolean continued = script != null && sources.isEmpty();
                            String tail = continued ? seal(text) + script : "";
                            sources.add(new Source(name, text + tail, text.length()));
                        });
        request.beneath("test/")
                .forEach((name, text) -> sources.add(new Source(name, new String(text, UTF_8), 0)));
        return sources;
    }

    /** Ends any comment that is open, so that the solution cannot hide the script's start. */
    private static String seal(String solution) {
        return solution.endsWith("\n") ? "/**/" : "\n/**/";
    }

    /** Most code needs only java.base, and reading the other modules is much of a compilation. */
    private void parse(List<Source> sources, boolean baseOnly) throws IOException {
        List<String> options = new ArrayList<>(OPTIONS);
        options.addAll(request.texts("option"));
        options.addAll(baseOnly ? List.of("--limit-modules", "java.base") : List.of());
        log.setLength(0);
        rejected = false;
        Writer unused = Writer.nullWriter();
        task = (JavacTask) compiler.getTask(unused, files, this, options, null, sources);
        units = new ArrayList<>();
        for (CompilationUnitTree tree : task.parse()) {
            Source source = sources.get(units.size());
            units.add(new Unit(source, tree, Trees.instance(task).getSourcePositions()));
        }
    }

    private Parcel compile() throws IOException {
        Parcel answer = new Parcel();
        EntryPoints entries = new EntryPoints(units);
        String main = entries.mainClass(kind.equals("cases"));
        if (kind.equals("unit")) {
            entries.testClasses().forEach(name -> answer.add("test", name));
        } else if (main != null) {
            answer.add("main", main);
        } else if (request.text("script") != null) {
            reject("error: the script's main method is missing or hidden by the solution");
        }
        task.analyze();
        if (rejected) {
            return answer;
        }
        String tampering = kind.equals("cases") ? null : findTampering();
        if (tampering != null) {
            answer.add("tamper", tampering);
        }
        task.generate();
        files.classes.forEach((name, code) -> answer.add("class/" + name, code.toByteArray()));
        return answer;
    }

    private String findTampering() {
        String shadowing = Shadowing.find(task, units, request.texts("export"));
        return shadowing != null ? shadowing : Peeking.find(task, units, !kind.equals("unit"));
    }

    private void reject(String message) {
        rejected = true;
        append(message);
    }

    private void append(String message) {
        if (log.length() < MOST_LOG_CHARACTERS) {
            log.append(message, 0, Math.min(message.length(), MOST_DIAGNOSTIC_CHARACTERS));
            log.append('\n');
        }
    }

    @Override
    public void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            reject(diagnostic.toString());
        } else if (diagnostic.getKind() != Diagnostic.Kind.NOTE) {
            append(diagnostic.toString());
        }
    }
}
