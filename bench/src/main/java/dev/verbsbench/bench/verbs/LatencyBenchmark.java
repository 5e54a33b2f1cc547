package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.TimesEveryOperation;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;

/** The latency benchmarks keep the time of every operation. */
@BenchmarkMode(Mode.SampleTime)
@TimesEveryOperation
abstract class LatencyBenchmark extends VerbsBenchmark {}
