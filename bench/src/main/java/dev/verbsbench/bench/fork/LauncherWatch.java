package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.process.ShutdownHook;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Ends a fork whose launcher was killed. Its standard input is a pipe from the launcher, so watching costs no wake-up. */
final class LauncherWatch {
    private static final int ORPHANED = 3;

    private LauncherWatch() {}

    static void start() {
        Thread watcher =
                Thread.ofPlatform().daemon().name("verbsbench-launcher-watch").start(LauncherWatch::watch);
        // An ending JVM waits 300 ms for a thread that is still in a system call.
        ShutdownHook _ = new ShutdownHook(watcher::interrupt);
    }

    private static void watch() {
        try (FileInputStream in = new FileInputStream(FileDescriptor.in);
                FileChannel pipe = in.getChannel()) {
            // A wrapper around java may have given the fork something else.
            if (Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString().startsWith("pipe:")
                    && pipe.read(ByteBuffer.allocate(1)) < 0) {
                Runtime.getRuntime().halt(ORPHANED);
            }
        } catch (IOException e) {
            // The fork is ending in the ordinary way.
        }
    }
}
