package assay.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Consumer;

/** The records of a unit run, each tagged with the run's secret and its own number. */
final class SignedRecords {
    private static final int TAG_BYTES = 16;

    private final String key;
    private final Consumer<String> out;
    private final MessageDigest digest;
    private int count;

    SignedRecords(String key, Consumer<String> out) throws NoSuchAlgorithmException {
        this.key = key;
        this.out = out;
        digest = MessageDigest.getInstance("SHA-256");
    }

    synchronized void write(String... parts) {
        String body = Channel.join(parts);
        byte[] hash = digest.digest((key + count++ + "\t" + body + key).getBytes(UTF_8));
        out.accept(HexFormat.of().formatHex(hash, 0, TAG_BYTES) + "\t" + body);
    }
}
