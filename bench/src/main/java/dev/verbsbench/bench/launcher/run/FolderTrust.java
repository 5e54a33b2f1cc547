package dev.verbsbench.bench.launcher.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Resuming runs the Java launchers and JVM options that a folder names, so nobody but this user and root may have been
 * able to change it. The check goes from the top down: no other user can replace what has been checked.
 */
final class FolderTrust {
    private static final int ROOT = 0;
    private static final int GROUP_WRITE = 0020;
    private static final int OTHERS_WRITE = 0002;
    private static final int STICKY = 01000;

    /** As the kernel's limit. */
    private static final int MAX_LINKS = 40;

    private final Path folder;
    private final int user = Posix.user();
    private int links;

    private FolderTrust(Path folder) {
        this.folder = folder;
    }

    /** Whatever this process and its forks create from now on is writable by this user alone, and as readable as before. */
    static void protectNewFiles() {
        Posix.umask(Posix.umask(0077) | GROUP_WRITE | OTHERS_WRITE);
    }

    /** Refuses the folder if another user owns, or can write, anything in it or on the way to it. */
    static void require(Path folder) {
        FolderTrust trust = new FolderTrust(folder);
        Path absolute = folder.toAbsolutePath();
        Path top = Objects.requireNonNull(absolute.getRoot());
        try {
            trust.requireSafeAncestor(top);
            try (Stream<Path> content = Files.walk(trust.follow(top, absolute))) {
                for (Path path : (Iterable<Path>) content::iterator) {
                    trust.requireSafeEntry(path);
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(
                    "cannot resume " + folder + ": cannot tell who can change it (" + e
                            + "); make it readable, or start a new run",
                    e);
        }
    }

    /** Resolves the path as the kernel does, checking each folder and link that it passes. */
    private Path follow(Path from, Path path) throws IOException {
        Path here = path.isAbsolute() ? Objects.requireNonNull(path.getRoot()) : from;
        for (Path name : path) {
            Path next = here.resolve(name).normalize();
            if (!Files.isSymbolicLink(next)) {
                requireSafeAncestor(next);
                here = next;
            } else if (++links > MAX_LINKS) {
                throw new IOException("too many links at " + next);
            } else {
                requireOwner(next, true);
                here = follow(here, Files.readSymbolicLink(next));
            }
        }
        return here;
    }

    /** In a sticky folder such as /tmp, others can add entries but cannot replace this user's. */
    private void requireSafeAncestor(Path path) throws IOException {
        requireOwner(path, true);
        if ((number(path, "mode") & STICKY) == 0) {
            requireNoOtherWriter(path);
        }
    }

    private void requireSafeEntry(Path path) throws IOException {
        requireOwner(path, false);
        if (Files.isSymbolicLink(path)) {
            throw refusal(path + " is a link, which no run makes", "replace the link with a copy of its target");
        }
        requireNoOtherWriter(path);
    }

    private void requireOwner(Path path, boolean orRoot) throws IOException {
        int owner = number(path, "uid");
        if (owner != user && !(orRoot && owner == ROOT)) {
            throw refusal(
                    path + " belongs to another user, "
                            + Files.getOwner(path, NOFOLLOW_LINKS).getName(),
                    "resume a copy of your own");
        }
    }

    private void requireNoOtherWriter(Path path) throws IOException {
        int mode = number(path, "mode");
        if ((mode & OTHERS_WRITE) != 0) {
            throw writable(path, "every user");
        }
        if ((mode & GROUP_WRITE) != 0) {
            // With an ACL, the group's bits are the most that any user or group named in it may do.
            if (Posix.hasAcl(path)) {
                throw writable(path, "those named in its ACL");
            }
            PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
            String owner = attributes.owner().getName();
            String group = attributes.group().getName();
            boolean privateGroup = group.equals(owner)
                    && Posix.members(number(path, "gid"))
                            .filter(members -> members.stream().allMatch(owner::equals))
                            .isPresent();
            if (!privateGroup) {
                throw writable(path, "the group " + group);
            }
        }
    }

    private static int number(Path path, String attribute) throws IOException {
        return (int) Files.getAttribute(path, "unix:" + attribute, NOFOLLOW_LINKS);
    }

    private BadInputException writable(Path path, String writers) {
        return refusal(
                path + " is writable by " + writers,
                "chmod go-w it, or resume a copy in a folder that only you can write");
    }

    private BadInputException refusal(String cause, String wayOut) {
        return new BadInputException(
                "cannot resume " + folder + ": " + cause + ", so somebody else may have chosen the programs"
                        + " and JVM options that resuming would run; start a new run, or read \"" + RecordedCommand.KEY
                        + "\" in its " + EnvironmentFile.NAME
                        + " and, if you trust it, " + wayOut);
    }
}
