package dev.verbsbench.bench.olderjdk;

import java.nio.file.Path;
import java.util.Optional;

/** Stands in for {@code SymbolLookup}. A library stays loaded until the fork ends. */
@FunctionalInterface
public interface StandInLookup {
    Optional<StandInSegment> find(String name);

    default StandInLookup or(StandInLookup other) {
        return name -> find(name).or(() -> other.find(name));
    }

    /** Only jextract's code asks, which has no library of its own to find. */
    static StandInLookup loaderLookup() {
        return _ -> Optional.empty();
    }

    static StandInLookup libraryLookup(Path file, StandInArena arena) {
        return libraryLookup(file.toAbsolutePath().toString(), arena);
    }

    static StandInLookup libraryLookup(String name, StandInArena arena) {
        int rtldLazy = 1;
        long library = NativeCalls.libc("dlopen", arena.allocateFrom(name).address(), rtldLazy);
        if (library == 0) {
            throw new IllegalArgumentException("Cannot open library: " + name);
        }
        return in(library);
    }

    /** Takes a result of {@code dlopen}. */
    static StandInLookup in(long library) {
        return name -> Optional.of(NativeCalls.find(library, name))
                .filter(address -> address != 0)
                .map(StandInSegment::ofAddress);
    }
}
