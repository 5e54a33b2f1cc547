package dev.verbsbench.results;

/** An input or an option that cannot be used. The message names the cause and is ready to print as it is. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Takes a message that names the input, the place and the cause. */
    public BadInputException(String message) {
        super(message);
    }

    /** Also keeps the failure that revealed the problem. */
    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
