package assay.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A list of named byte strings: the form of all that passes between the runner and Java. */
public final class Parcel {
    private record Field(String name, byte[] content) {}

    private final List<Field> fields = new ArrayList<>();

    /** Returns null if the stream ends first. */
    public static Parcel read(InputStream in) throws IOException {
        Parcel parcel = new Parcel();
        for (String line = readLine(in); line != null; line = readLine(in)) {
            if (line.equals("0 end")) {
                return parcel;
            }
            int space = line.indexOf(' ');
            byte[] content = new byte[Integer.parseInt(line.substring(0, space))];
            in.readNBytes(content, 0, content.length);
            parcel.add(line.substring(space + 1), content);
        }
        return null;
    }

    static Parcel read(String path) throws IOException {
        try (InputStream in = new BufferedInputStream(new FileInputStream(path))) {
            return read(in);
        }
    }

    private static String readLine(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                return null;
            }
            line.write(next);
        }
        return line.toString(UTF_8);
    }

    public void write(OutputStream out) throws IOException {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (Field field : fields) {
            whole.write((field.content.length + " " + field.name + "\n").getBytes(UTF_8));
            whole.write(field.content);
        }
        whole.write("0 end\n".getBytes(UTF_8));
        whole.writeTo(out);
    }

    public Parcel add(String name, byte[] content) {
        fields.add(new Field(name, content));
        return this;
    }

    public Parcel add(String name, String text) {
        return add(name, text.getBytes(UTF_8));
    }

    public List<String> texts(String name) {
        List<String> found = new ArrayList<>();
        for (Field field : fields) {
            if (field.name.equals(name)) {
                found.add(new String(field.content, UTF_8));
            }
        }
        return found;
    }

    /** The first field of that name, or null. */
    public String text(String name) {
        List<String> found = texts(name);
        return found.isEmpty() ? null : found.get(0);
    }

    /** The fields whose names start with {@code prefix}, by the rest of their names. */
    public Map<String, byte[]> beneath(String prefix) {
        Map<String, byte[]> found = new LinkedHashMap<>();
        for (Field field : fields) {
            if (field.name.startsWith(prefix)) {
                found.put(field.name.substring(prefix.length()), field.content);
            }
        }
        return found;
    }
}
