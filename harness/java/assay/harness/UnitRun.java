package assay.harness;

import java.io.IOException;
import java.io.StringReader;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.DiscoveryFilter;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/**
 * Hands the test classes to JUnit's Jupiter engine. Without the launcher, nothing that a solution
 * can set, such as a system property or a service file, configures the run.
 */
final class UnitRun implements EngineDiscoveryRequest, ConfigurationParameters {
    private final Parcel parcel;
    private final SignedRecords records;
    private final ProgramLoader program;
    private final List<DiscoverySelector> selectors = new ArrayList<>();
    private final Properties configuration = new Properties();

    UnitRun(Parcel parcel, Consumer<String> out) throws NoSuchAlgorithmException {
        this.parcel = parcel;
        records = new SignedRecords(parcel.text("key"), out);
        program = new ProgramLoader(parcel, true);
    }

    void run() {
        try {
            select();
            TestEngine engine = new JupiterTestEngine();
            // Discovery initialises no class, so the plan is fixed before the solution runs.
            TestDescriptor root = engine.discover(this, UniqueId.forEngine(engine.getId()));
            root.prune();
            UnitListener listener = new UnitListener(root, records, program);
            String tampering = parcel.text("tamper");
            if (tampering != null) {
                tamper(tampering);
            } else {
                engine.execute(ExecutionRequest.create(root, listener, this));
            }
        } catch (Throwable thrown) {
            Failures.exitIfOutOfMemory(thrown);
            records.write("broken", Failures.describe(thrown, program));
        }
    }

    private void select() throws ClassNotFoundException, IOException {
        for (String properties : parcel.texts("configuration")) {
            configuration.load(new StringReader(properties));
        }
        for (String name : parcel.texts("test")) {
            selectors.add(DiscoverySelectors.selectClass(program.loadClass(name)));
        }
    }

    void tamper(String message) {
        records.write("tamper", message);
    }

    void finish() {
        records.write("done");
    }

    @Override
    public <T extends DiscoverySelector> List<T> getSelectorsByType(Class<T> type) {
        return selectors.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public <T extends DiscoveryFilter<?>> List<T> getFiltersByType(Class<T> type) {
        return List.of();
    }

    @Override
    public ConfigurationParameters getConfigurationParameters() {
        return this;
    }

    @Override
    public Optional<String> get(String key) {
        return Optional.ofNullable(configuration.getProperty(key));
    }

    @Override
    public Optional<Boolean> getBoolean(String key) {
        return get(key).map(Boolean::parseBoolean);
    }

    @Override
    @SuppressWarnings("deprecation")
    public int size() {
        return configuration.size();
    }

    @Override
    public Set<String> keySet() {
        return configuration.stringPropertyNames();
    }
}
