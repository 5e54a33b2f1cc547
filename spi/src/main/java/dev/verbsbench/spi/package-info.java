/** The interface of a binding that {@code --binding-jar} adds to a run. It needs Java 17 and nothing else. */
package dev.verbsbench.spi;
