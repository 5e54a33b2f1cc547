package dev.verbsbench.results.internal.limit;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Units;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads limits as users write them. A unit that could mean two things is refused, since a guess could pass a slow run. */
public final class LimitSyntax {
    private static final String ROWS = "(?:(?<rows>.+)=)?";
    private static final String AMOUNT = "(?<number>\\d{1,15}(?:\\.\\d{1,9})?|\\.\\d{1,9}) ?";

    private static final Pattern BANDWIDTH =
            Pattern.compile(ROWS + AMOUNT + "(?<unit>(?<size>[kMGT]b(?:it)?|[KMG]iB)(?:/s|/sec|ps))");
    private static final Pattern RATE =
            Pattern.compile(ROWS + AMOUNT + "(?<unit>(?=.)(?<size>[kKMG]?)(?:pps|(?: ?(?:msg|messages))?/s)?)");
    private static final Pattern LATENCY = Pattern.compile(ROWS + "(?:mean|p(?<percent>[1-9]\\d?(?:\\.\\d{1,6})?))="
            + AMOUNT + "(?<unit>(?<size>[num\u00b5\u03bc]?)s(?:ec)?)");

    private static final Map<String, Double> DECIMAL =
            Map.of("", 1.0, "k", 1e3, "K", 1e3, "M", 1e6, "G", 1e9, "T", 1e12);
    private static final Map<String, Double> BINARY =
            Map.of("KiB", Units.MIB / 1024, "MiB", Units.MIB, "GiB", Units.MIB * 1024);

    private LimitSyntax() {}

    public static Limit minBandwidth(String value) {
        String option = "--min-bandwidth " + value;
        Matcher parts = match(
                BANDWIDTH,
                value,
                option
                        + ": write a number and one of Gbit/s, Mbit/s (10^9, 10^6 bits), GiB/s, MiB/s (2^30, 2^20 bytes),"
                        + " such as 90Gbit/s or 'size=65536=10000MiB/s'. MB/s and GB/s are ambiguous;"
                        + " perftest's MB/sec is MiB/s");
        String size = parts.group("size");
        double scale = BINARY.getOrDefault(size, DECIMAL.getOrDefault(size.substring(0, 1), Double.NaN));
        return limit(option, parts, new Limit.Bandwidth(), parts.group("unit"), scale);
    }

    public static Limit minRate(String value) {
        String option = "--min-rate " + value;
        // A bare 5 is five million to perftest's --limit_msgrate.
        Matcher parts = match(
                RATE,
                value,
                option + ": write messages a second with k, M, G or /s, such as 5M, 5Mpps, 800/s or 'size=64=5M'");
        String size = parts.group("size");
        return limit(option, parts, new Limit.MessageRate(), size + "msg/s", DECIMAL.getOrDefault(size, Double.NaN));
    }

    public static Limit maxLatency(String value) {
        String option = "--max-latency " + value;
        Matcher parts = match(
                LATENCY,
                value,
                option + ": write a percentile below 100 or mean, then a time in ns, us, ms or s,"
                        + " such as p99.9=5us, mean=900ns or 'Read.*=p50=2us'");
        String percent = parts.group("percent");
        String unit = Units.canonical(parts.group("size") + "s");
        return limit(
                option,
                parts,
                new Limit.Latency(percent == null ? Double.NaN : Double.parseDouble(percent)),
                unit,
                Units.factor(unit, "ns"));
    }

    private static Matcher match(Pattern syntax, String value, String advice) {
        Matcher parts = syntax.matcher(value);
        if (!parts.matches()) {
            throw new BadInputException(advice);
        }
        return parts;
    }

    private static Limit limit(String option, Matcher parts, Limit.Quantity quantity, String unit, double scale) {
        double bound = Double.parseDouble(parts.group("number"));
        if (bound == 0) {
            throw new BadInputException(option + ": a limit of 0 tests nothing; give one above 0");
        }
        try {
            Optional<Pattern> rows = Optional.ofNullable(parts.group("rows")).map(Pattern::compile);
            return new Limit(option, rows, quantity, bound, unit, scale);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    option + ": '" + e.getPattern() + "' is not a regular expression: " + e.getDescription(), e);
        }
    }
}
