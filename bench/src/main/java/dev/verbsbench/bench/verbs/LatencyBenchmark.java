package dev.verbsbench.bench.verbs;

import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;

/** The latency benchmarks keep the time of every operation. */
@BenchmarkMode(Mode.SampleTime)
abstract class LatencyBenchmark extends VerbsBenchmark {}
