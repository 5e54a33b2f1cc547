package dev.verbsbench.bench.launcher.doctor;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One result of the diagnosis. The names of its components are keys of the JSON output.
 *
 * @param level how bad it is
 * @param topic what it is about
 * @param text what was found
 * @param fix what to do, unless all is well
 */
record DoctorFinding(
        Level level, String topic, String text, @Nullable String fix) {
    /** An error keeps runs from being made; a warning costs rows or precision. */
    enum Level {
        OK,
        WARNING,
        ERROR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static DoctorFinding ok(String topic, String text) {
        return new DoctorFinding(Level.OK, topic, text, null);
    }

    static DoctorFinding warning(String topic, String text, String fix) {
        return new DoctorFinding(Level.WARNING, topic, text, fix);
    }

    /** From a run's own message, which as a rule ends with a semicolon and the way out. */
    static DoctorFinding fromMessage(Level level, String topic, String message, String otherwise) {
        int last = message.lastIndexOf("; ");
        // A semicolon inside brackets belongs to the cause.
        boolean hasFix = last > 0 && !message.substring(last).matches("(?s)[^(]*\\).*");
        return hasFix
                ? new DoctorFinding(level, topic, message.substring(0, last), message.substring(last + 2))
                : new DoctorFinding(level, topic, message, otherwise);
    }
}
