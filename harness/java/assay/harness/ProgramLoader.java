package assay.harness;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/**
 * Defines the classes of a parcel. Their bytes are no resource, so a solution cannot read the
 * tests. Resources are the files of the working folder.
 */
final class ProgramLoader extends ClassLoader {
    /** Jupiter looks for this class of JUnit 4 in every run. */
    private static final String ABSENT = "org.junit.internal.AssumptionViolatedException";

    private final Map<String, byte[]> classes;

    ProgramLoader(Parcel parcel, boolean assertions) {
        super(getSystemClassLoader());
        classes = parcel.beneath("class/");
        super.setDefaultAssertionStatus(assertions);
        Thread.currentThread().setContextClassLoader(this);
    }

    /** Calls a class's main method as the java command would, and throws what it throws. */
    void runMain(String className, String[] arguments) throws Throwable {
        Class<?> type = loadClass(className);
        Method main = findMain(type);
        main.setAccessible(true);
        try {
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.invoke(instance, main.getParameterCount() == 0 ? null : new Object[] {arguments});
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        try {
            return type.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException e) {
            return type.getDeclaredMethod("main");
        }
    }

    boolean defines(String className) {
        return classes.containsKey(className);
    }

    /** Own classes come first: asking the parent for what it lacks would open every jar. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        byte[] code = classes.get(name);
        if (code == null && name.equals(ABSENT)) {
            throw new ClassNotFoundException(name);
        } else if (code == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    @Override
    protected URL findResource(String name) {
        File file = new File(".", name);
        try {
            return file.isFile() ? file.toURI().normalize().toURL() : null;
        } catch (MalformedURLException e) {
            return null;
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        URL found = findResource(name);
        return Collections.enumeration(found == null ? List.of() : List.of(found));
    }

    // A solution must not switch off the tests' assert statements.

    @Override
    public void setDefaultAssertionStatus(boolean enabled) {}

    @Override
    public void setPackageAssertionStatus(String packageName, boolean enabled) {}

    @Override
    public void setClassAssertionStatus(String className, boolean enabled) {}

    @Override
    public void clearAssertionStatus() {}
}
