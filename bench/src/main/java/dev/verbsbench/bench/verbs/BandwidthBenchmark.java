package dev.verbsbench.bench.verbs;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** The bandwidth benchmarks score messages a second, summed over directions and threads. */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@OperationsPerInvocation(8000) // Whole groups of 100 requests, both ways too.
abstract class BandwidthBenchmark extends VerbsBenchmark {}
