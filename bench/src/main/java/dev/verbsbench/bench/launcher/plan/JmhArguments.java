package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.counters.Profilers;
import dev.verbsbench.results.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.ProfilerConfig;

/**
 * The user's JMH options. As a parent it hands a fork everything except what the launcher does itself, because JMH would
 * merge those lists with a row's own and write a result file for every fork.
 */
public final class JmhArguments extends CommandLineOptions {
    private static final long serialVersionUID = 1L;

    private String @Nullable [] inherited;
    private final String[] arguments;

    private JmhArguments(String[] arguments) throws CommandLineOptionException {
        super(arguments);
        this.arguments = arguments;
    }

    public static JmhArguments parse(List<String> arguments) {
        try {
            return new JmhArguments(arguments.toArray(String[]::new));
        } catch (CommandLineOptionException e) {
            throw new BadInputException(e.getMessage() + "; --help lists verbsbench's options, and -h JMH's");
        }
    }

    /** The names given to {@code -p}, which JMH does not list. */
    static List<String> parameterNames(List<String> arguments) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            String argument = arguments.get(i);
            if (argument.matches("--?p") && i + 1 < arguments.size()) {
                names.add(arguments.get(++i).split("=", 2)[0]);
            } else if (argument.matches("--?p=.*|-p(?!rof=)\\w+=.*")) {
                names.add(argument.replaceFirst("--?p=?", "").split("=", 2)[0]);
            }
        }
        return names;
    }

    /** The values given to {@code -p}, by name. */
    public Map<String, Collection<String>> parameters() {
        Map<String, Collection<String>> values = new TreeMap<>();
        parameterNames(List.of(arguments))
                .forEach(name -> values.put(name, getParameter(name).orElse(List.of())));
        return values;
    }

    /** Gives forks the options of an earlier launcher, in place of this one's. */
    public void inherit(List<String> jvmOptions) {
        if (getForkCount().orElse(1) > 0) {
            inherited = jvmOptions.toArray(String[]::new);
        }
    }

    @Override
    public org.openjdk.jmh.util.Optional<Collection<String>> getJvmArgs() {
        return inherited == null ? super.getJvmArgs() : org.openjdk.jmh.util.Optional.of(List.of(inherited));
    }

    public List<String> patterns() {
        return super.getIncludes();
    }

    public List<ProfilerConfig> profilers() {
        return Profilers.resolve(super.getProfilers());
    }

    /** The file that {@code -rf} or {@code -rff} asks for. */
    public Optional<Path> resultFile() {
        if (!super.getResult().hasValue() && !super.getResultFormat().hasValue()) {
            return Optional.empty();
        }
        return Optional.of(Path.of(super.getResult()
                .orElse(Defaults.RESULT_FILE_PREFIX + "."
                        + resultFileFormat().name().toLowerCase(Locale.ROOT))));
    }

    public ResultFormatType resultFileFormat() {
        return super.getResultFormat().orElse(Defaults.RESULT_FORMAT);
    }

    @Override
    public List<String> getIncludes() {
        return List.of();
    }

    @Override
    public List<String> getWarmupIncludes() {
        return Selection.warmups(super.getWarmupIncludes());
    }

    @Override
    public List<ProfilerConfig> getProfilers() {
        return List.of();
    }

    @Override
    public org.openjdk.jmh.util.Optional<String> getResult() {
        return org.openjdk.jmh.util.Optional.none();
    }

    @Override
    public org.openjdk.jmh.util.Optional<ResultFormatType> getResultFormat() {
        return org.openjdk.jmh.util.Optional.none();
    }
}
