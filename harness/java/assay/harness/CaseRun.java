package assay.harness;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import sun.misc.Unsafe;

/** Runs a program as the java command would. It holds no secret, so it needs no protection. */
public final class CaseRun {
    private CaseRun() {}

    /** The arguments are the paths of the parcel's pipe and of the records' pipe. */
    public static void main(String[] arguments) throws Throwable {
        Thread.setDefaultUncaughtExceptionHandler(new Failures());
        Channel channel = new Channel(arguments[0], arguments[1]);
        Parcel parcel = channel.receive();
        channel.close();
        for (String path : arguments) {
            closeInherited(path);
        }
        String main = parcel.text("main");
        if (main == null) {
            System.err.println("Error: no class has a method public static void main(String[])");
            System.exit(1);
        }
        ProgramLoader program = new ProgramLoader(parcel, false);
        program.runMain(main, parcel.texts("argument").toArray(new String[0]));
    }

    /** Java has no name for an inherited descriptor, and --add-opens would slow every start. */
    @SuppressWarnings({"deprecation", "removal"})
    private static void closeInherited(String path)
            throws IOException, ReflectiveOperationException {
        String folder = "/proc/self/fd/";
        Unsafe unsafe = Unsafety.instance();
        long offset = unsafe.objectFieldOffset(FileDescriptor.class.getDeclaredField("fd"));
        if (path.startsWith(folder)) {
            FileDescriptor descriptor = new FileDescriptor();
            unsafe.putInt(descriptor, offset, Integer.parseInt(path.substring(folder.length())));
            new FileInputStream(descriptor).close();
        }
    }
}
