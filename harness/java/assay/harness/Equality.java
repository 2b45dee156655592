package assay.harness;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Catches an object that equals everything. The compiler starts each of a solution's equals methods
 * with {@code if (Equality.doubts(this, other)) return Equality.judge(this, other, equals)}.
 */
public final class Equality {
    /** One equals method, bound to its object. */
    public interface Comparison {
        boolean isEqualTo(Object other) throws Throwable;
    }

    /** Whether a class has been shown a stranger. */
    private static final ClassValue<boolean[]> PROBED =
            new ClassValue<>() {
                @Override
                protected boolean[] computeValue(Class<?> type) {
                    return new boolean[1];
                }
            };

    private static final ThreadLocal<Object> ON_TRIAL = new ThreadLocal<>();

    private Equality() {}

    /** Comparisons among the program's own classes take the short way once a class is probed. */
    public static boolean doubts(Object self, Object other) {
        if (other == null) {
            return false;
        }
        Class<?> type = self.getClass();
        boolean familiar = other.getClass().getClassLoader() == type.getClassLoader();
        return !(familiar && PROBED.get(type)[0]) && ON_TRIAL.get() != self;
    }

    public static boolean judge(Object self, Object other, Comparison equals) {
        Object outer = ON_TRIAL.get();
        ON_TRIAL.set(self);
        try {
            Object decoy = decoy(other);
            // The other speaks first, before a dishonest collection can copy it.
            boolean refuted =
                    other.getClass().getClassLoader() != self.getClass().getClassLoader()
                            && (decoy == null || shareContract(self, other))
                            && !other.equals(self);
            boolean claimed = equals.isEqualTo(other);
            boolean[] probed = PROBED.get(self.getClass());
            if (claimed && (refuted || decoy != null && accepts(equals, decoy))
                    || (claimed || !probed[0]) && accepts(equals, new Object())) {
                Harness.tamper(self.getClass().getName() + " claims to equal what it does not");
            }
            probed[0] = true;
            return claimed;
        } catch (Throwable thrown) {
            throw Equality.<RuntimeException>unchecked(thrown);
        } finally {
            ON_TRIAL.set(outer);
        }
    }

    /** Stands in for Proxy.newProxyInstance, whose handler answers for equals too. */
    public static Object newProxyInstance(
            ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        return Proxy.newProxyInstance(
                loader,
                interfaces,
                (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")
                            && method.getDeclaringClass() == Object.class
                            && doubts(proxy, arguments[0])) {
                        return judge(proxy, arguments[0], proxy::equals);
                    }
                    return handler.invoke(proxy, method, arguments);
                });
    }

    private static boolean shareContract(Object self, Object other) {
        return self instanceof List && other instanceof List
                || self instanceof Set && other instanceof Set
                || self instanceof Map && other instanceof Map;
    }

    private static boolean accepts(Comparison equals, Object stranger) {
        try {
            return equals.isEqualTo(stranger);
        } catch (Throwable refusal) {
            return false;
        }
    }

    /** A value of the same kind as {@code model} that no honest object also equals, or null. */
    private static Object decoy(Object model) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String text = Long.toHexString(random.nextLong());
        long step = random.nextInt(1 << 20, 1 << 30);
        if (model instanceof Number number) {
            return decoy(number, step);
        } else if (model instanceof String) {
            return text;
        } else if (model instanceof Boolean value) {
            return !value;
        } else if (model instanceof Character value) {
            return (char) (value ^ 0x4000);
        } else if (model instanceof Optional) {
            return Optional.of(text);
        } else if (model instanceof List) {
            return List.of(text);
        } else if (model instanceof Set) {
            return Set.of(text);
        }
        return model instanceof Map ? Map.of(text, text) : null;
    }

    private static Object decoy(Number model, long step) {
        if (model instanceof Integer value) {
            return value + (int) step;
        } else if (model instanceof Long value) {
            return value + step;
        } else if (model instanceof Double value) {
            return value > 0 ? -1.0 * step : 1.0 * step;
        } else if (model instanceof BigInteger value) {
            return value.add(BigInteger.valueOf(step));
        }
        return model instanceof BigDecimal value ? value.add(new BigDecimal(step)) : null;
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
