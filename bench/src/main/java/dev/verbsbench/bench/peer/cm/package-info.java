/**
 * Both ends of the librdmacm benchmarks: connections that are set up only to be timed, and messages over an rsocket or a
 * TCP socket.
 */
@NullMarked
package dev.verbsbench.bench.peer.cm;

import org.jspecify.annotations.NullMarked;
