package dev.verbsbench.bench.launcher.cluster;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.process.ShutdownHook;
import dev.verbsbench.results.BadInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A job's owner-only folder of small files, inside the output folder. It is removed on closing, and on a signal. */
final class RendezvousFolder implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_DELETES = 100;
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private final Path root;
    private final Path folder;
    private final ShutdownHook hook;
    private boolean closed;

    RendezvousFolder(Path root, String job) {
        this.root = root;
        this.folder = root.resolve(name(job));
        this.hook = new ShutdownHook(this::remove);
    }

    static String name(String job) {
        return ".ranks-" + job;
    }

    Path root() {
        return root;
    }

    /** Makes the folder afresh, whatever a killed job of the same name has left. */
    synchronized void create() {
        try {
            Files.createDirectories(root);
            delete();
            Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            if (!isPrivate()) {
                throw new BadInputException("the file system of " + root
                        + " cannot keep the ranks' token from other users; choose another with --out");
            }
        } catch (IOException e) {
            throw new BadInputException("cannot make a folder in which the ranks can find each other (" + e
                    + "); choose a writable one with --out");
        }
    }

    /** A reader sees the whole file or none. */
    synchronized void put(String name, Record content) throws IOException {
        if (closed) {
            throw new IOException("the job is ending");
        }
        // A temporary file is owner-only from the start.
        Path temporary = Files.createTempFile(folder, name, ".tmp");
        Files.write(temporary, JSON.writeValueAsBytes(content));
        Files.move(temporary, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty unless the file is there, has that form, and lies where only its owner can have put it. */
    <T extends Record> Optional<T> get(String name, Class<T> form) {
        Path file = folder.resolve(name);
        try {
            return isPrivate() && Files.isRegularFile(file, NOFOLLOW_LINKS)
                    ? Optional.ofNullable(JSON.readValue(file.toFile(), form))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Root can read other users' private folders, so the mode alone does not say whose a file is. */
    boolean haveOneOwner(String name, String other) throws IOException {
        return Files.getOwner(folder.resolve(name)).equals(Files.getOwner(folder.resolve(other)));
    }

    /** NFS remembers for up to a minute that a name was not there, unless its folder is opened again. */
    void refresh() {
        Stream.of(root.toAbsolutePath().getParent(), root, folder)
                .filter(Objects::nonNull)
                .forEach(path -> {
                    String[] _ = path.toFile().list();
                });
    }

    /** Leaves the files to rank 0, for the ranks that have yet to read them. */
    synchronized void leave() {
        closed = true;
    }

    private boolean isPrivate() throws IOException {
        return Files.isDirectory(folder, NOFOLLOW_LINKS)
                && OWNER_ONLY.containsAll(Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS));
    }

    /** Other ranks may be registering in it meanwhile, each once. */
    private void delete() throws IOException {
        for (int attempt = 1; ; attempt++) {
            if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
                    Files.deleteIfExists(file.toPath());
                }
            }
            try {
                Files.deleteIfExists(folder);
                return;
            } catch (DirectoryNotEmptyException e) {
                if (attempt == MAX_DELETES) {
                    throw e;
                }
            }
        }
    }

    private synchronized void remove() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            delete();
        } catch (IOException e) {
            // What is left is the owner's alone, and its token ends with the job.

        }
    }

    @Override
    public void close() {
        remove();
        hook.close();
    }
}
