package assay.harness;

import java.io.PrintStream;
import java.util.function.Consumer;

/** Runs unit tests or a script, once, and then waits for no thread and runs no shutdown hook. */
public final class Harness {
    private static final PrintStream OUT = System.out;
    private static final PrintStream ERR = System.err;

    private static boolean started;
    private static volatile Consumer<String> onTamper;

    private Harness() {}

    public static void run(String kind, String cache, String parcelPath, String recordPath)
            throws Exception {
        if (started) {
            throw new IllegalStateException("The harness is already running");
        }
        started = true;
        Unsafety.disable();
        Thread.setDefaultUncaughtExceptionHandler(new Failures());
        Channel channel = new Channel(parcelPath, recordPath);
        if (kind.equals("unit")) {
            new UnitRun(Parcel.read(cache + "/warm-up.parcel"), line -> {}).run();
            UnitRun run = new UnitRun(channel.receive(), channel::send);
            onTamper = run::tamper;
            run.run();
            flush();
            run.finish();
        } else {
            ScriptRun run = new ScriptRun(channel.receive(), channel);
            onTamper = run;
            run.run();
        }
        Runtime.getRuntime().halt(0);
    }

    static void tamper(String message) {
        onTamper.accept(message);
    }

    static void flush() {
        OUT.flush();
        ERR.flush();
    }
}
