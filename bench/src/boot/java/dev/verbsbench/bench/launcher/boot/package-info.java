/** The jar's entry point, compiled for Java 11. It gets the real one running on a JDK that is new enough. */
@NullMarked
package dev.verbsbench.bench.launcher.boot;

import org.jspecify.annotations.NullMarked;
