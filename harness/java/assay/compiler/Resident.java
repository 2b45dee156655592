package assay.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import assay.harness.Parcel;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** The compiler that stays. It loads no class that it compiles, and writes no file. */
public final class Resident {
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final List<File> classPath;
    private final Libraries libraries;
    private long requests;

    Resident(String classPath) throws IOException {
        this.classPath = Arrays.stream(classPath.split(":")).map(File::new).toList();
        libraries = new Libraries(compiler, this.classPath);
    }

    /** The arguments are the class path for submitted code, and the paths of the two pipes. */
    public static void main(String[] arguments) throws IOException {
        Resident resident = new Resident(arguments[0]);
        try (InputStream in = new BufferedInputStream(new FileInputStream(arguments[1]));
                OutputStream out = new FileOutputStream(arguments[2], true)) {
            out.write("ready\n".getBytes(UTF_8));
            for (Parcel request = Parcel.read(in); request != null; request = Parcel.read(in)) {
                resident.answer(request).write(out);
            }
        }
    }

    Parcel answer(Parcel request) throws IOException {
        boolean first = requests++ == 0;
        try {
            if (request.text("option") == null) {
                return new Compilation(compiler, libraries, request).run();
            }
            // An option such as --release would stay with the file manager.
            try (Libraries own = new Libraries(compiler, classPath)) {
                return new Compilation(compiler, own, request).run();
            }
        } catch (RuntimeException | VirtualMachineError fault) {
            if (!first) {
                // Earlier jobs may be to blame. The runner asks a fresh compiler.
                throw fault;
            }
            Throwable cause = fault.getCause() == null ? fault : fault.getCause();
            String log = "error: the compiler gave up: " + cause + "\n";
            return new Parcel().add("rejected", "").add("retire", "").add("log", log);
        }
    }
}
