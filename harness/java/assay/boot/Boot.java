package assay.boot;

import assay.harness.Harness;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Starts the harness for unit tests and scripts. First it puts the harness and the test libraries
 * into named modules that open nothing, so that a solution cannot reflect on them. They stay on the
 * class path, because a module path would cost the JVM its archived module graph.
 */
public final class Boot implements ModuleFinder, Function<String, ClassLoader> {
    private final Map<String, ModuleReference> modules = new HashMap<>();

    /** The arguments are the kind of test, the cache folder, and the paths of the two pipes. */
    public static void main(String[] arguments) throws Throwable {
        Boot boot = new Boot();
        boot.declare("assay.harness", List.of("assay.harness"), List.of());
        if (arguments[0].equals("unit")) {
            boot.declareAll(arguments[1] + "/modules.txt");
        }
        boot.define();
        Harness.run(arguments[0], arguments[1], arguments[2], arguments[3]);
    }

    /** Each line has a module's name, its packages and the services it uses, between semicolons. */
    private void declareAll(String path) throws IOException {
        try (InputStream in = new FileInputStream(path)) {
            for (String line : new String(in.readAllBytes()).split("\n")) {
                String[] parts = line.split(";");
                declare(parts[0], List.of(parts[1].split(" ")), List.of(parts[2].split(" ")));
            }
        }
    }

    private void declare(String name, List<String> packages, List<String> services) {
        ModuleDescriptor.Builder builder = ModuleDescriptor.newModule(name);
        for (String exported : packages) {
            builder.exports(exported);
        }
        for (String service : services) {
            builder.uses(service);
        }
        modules.put(
                name,
                new ModuleReference(builder.build(), null) {
                    @Override
                    public ModuleReader open() {
                        throw new UnsupportedOperationException("it is on the class path");
                    }
                });
    }

    private void define() {
        ModuleLayer boot = ModuleLayer.boot();
        Configuration configuration =
                boot.configuration().resolve(this, ModuleFinder.of(), modules.keySet());
        ModuleLayer.Controller controller =
                ModuleLayer.defineModules(configuration, List.of(boot), this);
        Set<Module> all = new HashSet<>(boot.modules());
        all.addAll(controller.layer().modules());
        all.add(Boot.class.getModule());
        for (Module module : controller.layer().modules()) {
            for (Module other : all) {
                controller.addReads(module, other);
            }
        }
    }

    @Override
    public Optional<ModuleReference> find(String name) {
        return Optional.ofNullable(modules.get(name));
    }

    @Override
    public Set<ModuleReference> findAll() {
        return new HashSet<>(modules.values());
    }

    @Override
    public ClassLoader apply(String moduleName) {
        return ClassLoader.getSystemClassLoader();
    }
}
