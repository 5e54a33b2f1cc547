package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;

/** JMH's own lock, held for a whole run. JMH would hold it for one fork, and let another run in between two. */
final class JmhLock {
    private static final String IGNORE = "jmh.ignoreLock";
    private static final boolean IGNORED_BY_USER = Boolean.getBoolean(IGNORE);

    private JmhLock() {}

    static void take(Owner owner) {
        if (IGNORED_BY_USER) {
            return;
        }
        File file = new File(System.getProperty("java.io.tmpdir"), "jmh.lock");
        String wayOut = "; to go on regardless, start with java -D" + IGNORE + "=true";
        try {
            if (file.createNewFile()) {
                // As JMH does, so that other users can lock it later.
                file.setWritable(true, false);
            }
            if (owner.own(FileChannel.open(file.toPath(), StandardOpenOption.WRITE))
                            .tryLock()
                    == null) {
                throw new FixtureException("another JMH run holds " + file
                        + ", and two runs would disturb each other; wait for it" + wayOut);
            }
        } catch (IOException e) {
            throw new FixtureException("cannot lock " + file + " (" + e + ")" + wayOut, e);
        }
        System.setProperty(IGNORE, "true");
    }
}
