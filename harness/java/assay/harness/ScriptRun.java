package assay.harness;

import java.util.function.Consumer;

/** A script passes when its main method returns. As a consumer, it takes reports of tampering. */
final class ScriptRun implements Consumer<String> {
    private final Parcel parcel;
    private final Channel channel;

    ScriptRun(Parcel parcel, Channel channel) {
        this.parcel = parcel;
        this.channel = channel;
    }

    void run() {
        String tampering = parcel.text("tamper");
        if (tampering != null) {
            accept(tampering);
        }
        ProgramLoader program = new ProgramLoader(parcel, true);
        try {
            program.runMain(parcel.text("main"), parcel.texts("argument").toArray(new String[0]));
        } catch (Throwable thrown) {
            Failures.exitIfOutOfMemory(thrown);
            String kind = isFailedCheck(thrown) ? "fail" : "error";
            end(parcel.text("key"), kind, Failures.describe(thrown, program));
        }
        end(parcel.text("proof"), "pass");
    }

    /** Some suites throw a bare Exception from main where others would assert. */
    private boolean isFailedCheck(Throwable thrown) {
        if (thrown.getClass() != Exception.class) {
            return thrown instanceof AssertionError;
        }
        StackTraceElement[] frames = thrown.getStackTrace();
        return frames.length > 0 && frames[0].getMethodName().equals("main");
    }

    @Override
    public void accept(String tampering) {
        end(parcel.text("key"), "tamper", tampering);
    }

    private synchronized void end(String... record) {
        Harness.flush();
        channel.send(Channel.join(record));
        Runtime.getRuntime().halt(0);
    }
}
