package assay.compiler;

import assay.harness.Parcel;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Fills the cache folder with what the other JVMs start from: the samples as parcels, and the list
 * of modules. The classes loaded on the way make up the compiler's class-data archive.
 */
public final class Training {
    private final Resident resident;
    private final Path samples;

    private Training(Resident resident, Path samples) {
        this.resident = resident;
        this.samples = samples;
    }

    /** The arguments are the class path for submitted code and the folder of samples. */
    public static void main(String[] arguments) throws IOException {
        Training training = new Training(new Resident(arguments[0]), Path.of(arguments[1]));
        List<Path> jars = List.of(arguments[0].split(":")).stream().map(Path::of).toList();
        String junit = describeModule("junit", jars);
        Files.writeString(Path.of("modules.txt"), junit + describeModule("assertj", jars));

        Parcel broken = new Parcel().add("kind", "cases");
        training.resident.answer(broken.add("solution/A.java", "class A { int a = b + \"\"; }"));
        training.compile("cases", training.request("cases"));
        String script = "class Main { public static void main(String[] a) { Everyday.main(a); } }";
        training.compile("script", training.request("script").add("script", script));
        training.compile("warm-up", training.request("unit", "WarmUpTest.java"));
        training.compile("unit", training.request("unit", "EverydayTest.java"));
    }

    /** One line for Boot, which makes a single module of the jars whose names start alike. */
    private static String describeModule(String name, List<Path> jars) {
        Set<String> packages = new TreeSet<>();
        Set<String> services = new TreeSet<>();
        for (Path jar : jars) {
            if (jar.getFileName().toString().startsWith(name + "-")) {
                for (ModuleReference module : ModuleFinder.of(jar).findAll()) {
                    ModuleDescriptor descriptor = module.descriptor();
                    packages.addAll(descriptor.packages());
                    services.addAll(descriptor.uses());
                }
            }
        }
        String line = name + ";" + String.join(" ", packages) + ";" + String.join(" ", services);
        return packages.isEmpty() ? "" : line + "\n";
    }

    private Parcel request(String kind, String... tests) throws IOException {
        Parcel request = new Parcel().add("kind", kind);
        request.add("solution/Everyday.java", Files.readAllBytes(samples.resolve("Everyday.java")));
        for (String test : tests) {
            request.add("test/" + test, Files.readAllBytes(samples.resolve(test)));
        }
        return request;
    }

    private void compile(String name, Parcel request) throws IOException {
        Parcel answer = resident.answer(request);
        if (answer.text("rejected") != null) {
            throw new IllegalStateException(answer.text("log"));
        }
        try (OutputStream out = Files.newOutputStream(Path.of(name + ".parcel"))) {
            answer.add("key", "training").add("proof", "training").write(out);
        }
    }
}
