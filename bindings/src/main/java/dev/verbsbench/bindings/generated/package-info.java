/**
 * jextract's output for rdma-core's headers. This package is not part of the API: its classes are public only because
 * jextract makes them so, and any release may change or remove them.
 *
 * <p>The classes are in {@code src/generated/java}, which {@code scripts/generate-bindings} replaces. Never edit them.
 */
package dev.verbsbench.bindings.generated;
