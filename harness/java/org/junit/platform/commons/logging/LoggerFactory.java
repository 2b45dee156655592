package org.junit.platform.commons.logging;

import java.util.function.Supplier;

/**
 * Comes before JUnit's class of this name on the class path. That one starts java.util.logging,
 * which opens every jar in search of a provider: a sixth of a run, for a log that nobody reads.
 */
public final class LoggerFactory {
    private static final Logger SILENT = new Silent();

    private LoggerFactory() {}

    public static Logger getLogger(Class<?> owner) {
        return SILENT;
    }

    private static final class Silent implements Logger {
        @Override
        public void error(Supplier<String> message) {}

        @Override
        public void error(Throwable thrown, Supplier<String> message) {}

        @Override
        public void warn(Supplier<String> message) {}

        @Override
        public void warn(Throwable thrown, Supplier<String> message) {}

        @Override
        public void info(Supplier<String> message) {}

        @Override
        public void info(Throwable thrown, Supplier<String> message) {}

        @Override
        public void config(Supplier<String> message) {}

        @Override
        public void config(Throwable thrown, Supplier<String> message) {}

        @Override
        public void debug(Supplier<String> message) {}

        @Override
        public void debug(Throwable thrown, Supplier<String> message) {}

        @Override
        public void trace(Supplier<String> message) {}

        @Override
        public void trace(Throwable thrown, Supplier<String> message) {}
    }
}
