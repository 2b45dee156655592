package assay.harness;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

/** The two classes through which any code may get past a module's encapsulation. */
final class Unsafety {
    private Unsafety() {}

    static Unsafe instance() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Unsafe) field.get(null);
    }

    /** Each only forwards to an internal twin. Without that twin, every call throws. */
    static void disable() throws ReflectiveOperationException {
        ReflectionFactory.getReflectionFactory();
        forgetTwin(ReflectionFactory.class);
        forgetTwin(Unsafe.class);
    }

    @SuppressWarnings({"deprecation", "removal"})
    private static void forgetTwin(Class<?> type) throws ReflectiveOperationException {
        Unsafe unsafe = instance();
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers())
                    && field.getType().getName().startsWith("jdk.internal.")) {
                unsafe.putObject(
                        unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), null);
            }
        }
    }
}
