/**
 * The {@code doctor} command's work. {@code Survey} reads the host and {@code Rehearsal} tries what a run would do;
 * {@code Diagnosis} judges their records without touching the machine, and {@code Printout} prints them.
 */
@NullMarked
package dev.verbsbench.bench.internal.doctor;

import org.jspecify.annotations.NullMarked;
