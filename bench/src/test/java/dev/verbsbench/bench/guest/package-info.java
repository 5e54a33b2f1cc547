/**
 * Tests that need a kernel's RDMA device. scripts/test runs them on Soft-RoCE, in the guest of scripts/guest. Starting a
 * JVM there is very slow, so they run commands in their own JVM, and share one server.
 */
package dev.verbsbench.bench.guest;
