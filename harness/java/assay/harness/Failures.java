package assay.harness;

import java.util.Arrays;

/** What becomes of a throwable. As a handler, it deals with those that end a thread. */
final class Failures implements Thread.UncaughtExceptionHandler {
    /** The runner takes this status for a passed memory limit. */
    private static final int OUT_OF_MEMORY = 137;

    private static final int MOST_CHARACTERS = 1000;
    private static final int MOST_CAUSES = 4;
    private static final int MOST_FRAMES = 4;

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        exitIfOutOfMemory(thrown);
        StackTraceElement[] frames = thrown.getStackTrace();
        thrown.setStackTrace(Arrays.copyOf(frames, depthWithoutHarness(frames)));
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        thrown.printStackTrace();
    }

    private static int depthWithoutHarness(StackTraceElement[] frames) {
        int depth = frames.length;
        if (depth > 0 && frames[depth - 1].getClassName().startsWith("assay.")) {
            while (depth > 0
                    && (frames[depth - 1].getClassName().startsWith("assay.")
                            || frames[depth - 1].getClassName().contains(".reflect."))) {
                depth--;
            }
        }
        return depth;
    }

    static void exitIfOutOfMemory(Throwable thrown) {
        for (int depth = 0; thrown != null && depth < MOST_CAUSES; depth++) {
            // The JVM throws the same error when the limit on threads is reached.
            if (thrown instanceof OutOfMemoryError
                    && !String.valueOf(thrown.getMessage()).contains("native thread")) {
                Runtime.getRuntime().halt(OUT_OF_MEMORY);
            }
            thrown = thrown.getCause();
        }
    }

    /** The throwable, its causes, and where in the submitted code or the tests they arose. */
    static String describe(Throwable thrown, ProgramLoader program) {
        StringBuilder text = new StringBuilder();
        for (int depth = 0; thrown != null && depth < MOST_CAUSES; depth++) {
            String message = thrown.getMessage();
            boolean plain = thrown instanceof AssertionError && message != null;
            text.append(depth == 0 ? "" : "\nCaused by: ");
            text.append(shorten(plain ? message.strip() : thrown.toString(), MOST_CHARACTERS / 2));
            int shown = 0;
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (program.defines(frame.getClassName()) && shown++ < MOST_FRAMES) {
                    text.append("\n  at ").append(frame);
                }
            }
            thrown = thrown.getCause();
        }
        return shorten(text.toString(), MOST_CHARACTERS);
    }

    static String shorten(String text, int most) {
        return text.length() <= most ? text : text.substring(0, most) + "...";
    }
}
