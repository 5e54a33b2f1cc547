package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.results.BadInputException;

/**
 * The values that a parameter may have. JMH itself would read any other word as false, or fail in the fork.
 *
 * @param form what a value must match
 * @param advice what to tell a user whose value does not
 */
record Allowed(String form, String advice) {
    static final Allowed BOOLEAN = oneOf("true", "false");
    static final Allowed COUNT = new Allowed("[1-9]\\d{0,5}", "give a whole number from 1, such as 16");
    static final Allowed BYTES = new Allowed("0|[1-9]\\d{0,14}", "give a whole number of bytes, such as 4096");

    static Allowed oneOf(String... choices) {
        return new Allowed(String.join("|", choices), "choose from: " + String.join(", ", choices));
    }

    void check(String name, String value) {
        if (!value.matches(form)) {
            throw new BadInputException(name + " cannot be '" + value + "'; " + advice);
        }
    }
}
