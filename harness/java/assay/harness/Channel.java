package assay.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** The harness's side of its two pipes. */
final class Channel {
    private final String parcelPath;
    private final OutputStream records;

    Channel(String parcelPath, String recordPath) throws IOException {
        this.parcelPath = parcelPath;
        records = new FileOutputStream(recordPath, true);
    }

    /** Says that warming up is over, and waits for the job. */
    Parcel receive() throws IOException {
        send("ready");
        Parcel parcel = Parcel.read(parcelPath);
        if (parcel == null) {
            Runtime.getRuntime().halt(0);
        }
        send("begin");
        return parcel;
    }

    void send(String line) {
        try {
            records.write((line + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void close() throws IOException {
        records.close();
    }

    static String join(String... parts) {
        StringBuilder line = new StringBuilder();
        for (String part : parts) {
            line.append(line.length() == 0 ? "" : "\t");
            line.append(part.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n"));
        }
        return line.toString();
    }
}
