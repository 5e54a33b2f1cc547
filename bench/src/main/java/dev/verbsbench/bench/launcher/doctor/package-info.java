/**
 * The {@code doctor} command's work. {@code HostSurvey} reads the host and {@code PreflightRecorder} makes a run's check;
 * {@code Diagnosis} judges their records without touching the machine, and {@code Printout} prints them.
 */
@NullMarked
package dev.verbsbench.bench.launcher.doctor;

import org.jspecify.annotations.NullMarked;
