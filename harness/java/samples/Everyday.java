import java.io.*;
import java.math.*;
import java.util.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Uses what solutions commonly do, so that those classes are in the class-data archives. */
public class Everyday {
    record Point(int x, long y, String name) {}

    enum Colour {
        RED,
        GREEN
    }

    static final class Box {
        @Override
        public boolean equals(Object other) {
            return other instanceof Box;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    static int add(int a, int b) {
        return Math.addExact(a, b);
    }

    public static void main(String[] arguments) {
        Writer writer = new BufferedWriter(new OutputStreamWriter(System.out));
        try (PrintWriter out = new PrintWriter(writer)) {
            out.println(read() + collect() + stream());
            format(1, 2L, 0.5, 'c', "text", new Box().equals(new Box()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read() throws IOException {
        byte[] input = "1 2 3.5 word\nline\n".getBytes();
        Scanner scanner = new Scanner(new ByteArrayInputStream(input));
        double sum = scanner.nextInt() + scanner.nextLong() + scanner.nextDouble();
        while (scanner.hasNextInt() || scanner.hasNext() && scanner.hasNextLine()) {
            sum += scanner.next().length() + scanner.nextLine().length();
        }
        BufferedReader reader =
                new BufferedReader(new InputStreamReader(new ByteArrayInputStream(input)));
        sum += Integer.parseInt(new StringTokenizer(reader.readLine()).nextToken());
        sum += reader.lines().count() + Double.parseDouble("1.5");
        sum += new StreamTokenizer(new StringReader("1")).nextToken();
        sum += new DataInputStream(new ByteArrayInputStream(input)).read();
        Matcher matcher = Pattern.compile("(?i)^([a-z]+?)\\d*\\b|[^\\w.]{2}$").matcher("ab1");
        return sum + matcher.replaceAll("$1") + String.join(",", "a b".trim().split("\\s+"));
    }

    static String collect() {
        List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 2));
        list.sort(Comparator.<Integer>comparingInt(n -> -n).thenComparing(n -> n).reversed());
        Collections.sort(list, Collections.reverseOrder());
        List<Collection<Integer>> all =
                List.of(
                        new HashSet<>(list),
                        new TreeSet<>(list),
                        new LinkedHashSet<>(list),
                        new LinkedList<>(list),
                        new ArrayDeque<>(list),
                        new PriorityQueue<>(list),
                        new Stack<>());
        Map<Point, Integer> counts = new HashMap<>();
        counts.merge(new Point(1, 2, "a"), 1, Integer::sum);
        counts.merge(new Point(1, 2, "a"), 1, Integer::sum);
        Map<String, List<Integer>> groups = new TreeMap<>();
        groups.computeIfAbsent("a", key -> new ArrayList<>()).add(new Random(1).nextInt(9));
        int[] numbers = {2, 1};
        Arrays.sort(numbers);
        String colour =
                switch (Colour.valueOf("RED")) {
                    case RED -> BigInteger.TWO.pow(70).mod(BigInteger.TEN).toString();
                    case GREEN -> "";
                };
        BigDecimal third = BigDecimal.ONE.divide(new BigDecimal("3"), 2, RoundingMode.HALF_UP);
        return "" + all + counts + new LinkedHashMap<>(groups) + new BitSet() + colour + third;
    }

    static String stream() {
        List<Integer> list =
                IntStream.range(0, 4).map(n -> n * n).boxed().collect(Collectors.toList());
        long sum = list.stream().filter(n -> n > 0).mapToLong(n -> n).sum();
        sum += Arrays.stream(Stream.of("1").mapToInt(Integer::parseInt).toArray()).max().orElse(0);
        sum += "ab".chars().distinct().count() + list.stream().reduce(0, Integer::sum);
        var counting = Collectors.groupingBy(Function.<Integer>identity(), Collectors.counting());
        sum += list.stream().collect(counting).size();
        sum += list.stream().anyMatch(n -> n > 1) ? list.stream().limit(1).toList().size() : 0;
        return list.stream().sorted().map(String::valueOf).collect(Collectors.joining(" ")) + sum;
    }

    static void format(int i, long l, double d, char c, String s, boolean b) {
        System.out.printf("%d %5s %.2f%n", i, s, d);
        System.out.println(List.of(i + " ", l + " ", d + " ", c + " ", s + " ", b + " ", s + s));
        System.out.println(List.of(i + " " + i, l + " " + l, s + " " + i, s + " " + s));
        System.out.println(List.of(s + c, s + i, s + l, i + " " + l, i + " " + i + " " + i));
    }
}
