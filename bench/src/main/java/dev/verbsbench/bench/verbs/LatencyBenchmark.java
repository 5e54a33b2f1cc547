package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.TimesEveryOperation;

/** The latency benchmarks keep the time of every operation. */
@TimesEveryOperation
abstract class LatencyBenchmark extends VerbsBenchmark {}
