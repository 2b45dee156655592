package assay.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The classes of the JDK and the jars. They never change, so each package is listed once. */
final class Libraries extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private record Query(Location location, String packageName, Set<JavaFileObject.Kind> kinds) {}

    private final Map<Query, List<JavaFileObject>> listings = new HashMap<>();
    private final Map<JavaFileObject, String> binaryNames = new IdentityHashMap<>();

    Libraries(JavaCompiler compiler, List<File> classPath) throws IOException {
        super(compiler.getStandardFileManager(null, null, UTF_8));
        fileManager.setLocation(StandardLocation.CLASS_PATH, classPath);
        fileManager.setLocation(StandardLocation.SOURCE_PATH, List.of());
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
            throws IOException {
        Query query = new Query(location, packageName, Set.copyOf(kinds));
        List<JavaFileObject> files = recurse ? null : listings.get(query);
        if (files != null) {
            return files;
        }
        files = new ArrayList<>();
        super.list(location, packageName, kinds, recurse).forEach(files::add);
        // A name that no library has comes from a job, and is not kept.
        if (!recurse && !files.isEmpty()) {
            listings.put(query, files);
            files.forEach(file -> binaryNames.put(file, super.inferBinaryName(location, file)));
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        String name = binaryNames.get(file);
        return name != null ? name : super.inferBinaryName(location, file);
    }
}
