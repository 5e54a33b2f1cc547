/**
 * Lets forks run on JDK 17 to 21, which lack {@code java.lang.foreign}, from the same source as on newer JDKs.
 *
 * <p>Once in a run, the launcher has {@link dev.verbsbench.bench.olderjdk.ConvertedJar} copy every class that JDK 17
 * cannot load, and puts the copies first on the class path of the older forks. {@code ClassConverter} lowers a copy's
 * version, and points its uses of newer APIs at the other classes of this package. Those have just the methods that forks
 * use, under the JDK's names. {@code ConvertedJarTest} names any that is missing.
 *
 * <p>The stand-ins serve set-up and untimed steps. A timed region uses them only to read or write {@code Twins.MEMORY},
 * which compiles to a bounds check and a load or store as it does with FFM, and to enter the C twin. Whatever would time
 * more of them keeps the default {@code oldestJdk} of {@code Binding} or {@code Requires}, and is skipped.
 *
 * <p>They do not check threads, alignment or use after close. The same code meets those checks on newer JDKs.
 */
@NullMarked
package dev.verbsbench.bench.olderjdk;

import org.jspecify.annotations.NullMarked;
