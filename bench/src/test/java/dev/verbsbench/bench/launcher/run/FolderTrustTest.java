package dev.verbsbench.bench.launcher.run;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderTrustTest {
    private static final int ANOTHER = 65534;
    private static final List<String> PARTS =
            List.of("runs", "runs/a", "runs/a/environment.json", "runs/a/profiles", "runs/a/profiles/1.jfr");

    private Path top;
    private Path run;

    /** The run is also reached as links/main, through hops/latest. */
    @BeforeEach
    void makeARun(@TempDir Path temporary) throws IOException {
        top = temporary.toRealPath();
        run = OutputFolder.create(top.resolve("runs/a"));
        Files.writeString(run.resolve("environment.json"), "{}");
        Files.createFile(Files.createDirectory(run.resolve("profiles")).resolve("1.jfr"));
        Files.createSymbolicLink(Files.createDirectory(top.resolve("hops")).resolve("latest"), run);
        Files.createSymbolicLink(
                Files.createDirectory(top.resolve("links")).resolve("main"), Path.of("../hops/./latest"));
    }

    private void set(String part, String attribute, int value) throws IOException {
        Files.setAttribute(top.resolve(part), "unix:" + attribute, value, NOFOLLOW_LINKS);
    }

    private void assertRefused(String part, String cause) {
        assertThatThrownBy(() -> ResumedRun.open(top.resolve("links/main")).close())
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(top.resolve(part) + " " + cause, "start a new run");
        assertThat(Files.exists(run.resolve(FolderLock.NAME))).isFalse();
    }

    private void assertTrusted() {
        assertThatCode(() -> FolderTrust.require(top.resolve("links/main"))).doesNotThrowAnyException();
    }

    private static void assumeRoot() {
        assumeTrue(Posix.user() == 0, "only root can give a file away");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "links", "hops", "runs", "runs/a", "runs/a/environment.json", "runs/a/profiles/1.jfr"})
    void whatEveryUserCanWriteIsRefused(String part) throws IOException {
        assertTrusted();
        set(part, "mode", 0757);
        assertRefused(part, "is writable by every user");
    }

    @ParameterizedTest
    @ValueSource(strings = {"links", "links/main", "hops/latest", "runs", "runs/a", "runs/a/environment.json"})
    void whatAnotherUserOwnsIsRefused(String part) throws IOException {
        assumeRoot();
        set(part, "uid", ANOTHER);
        assertRefused(part, "belongs to another user");
    }

    @Test
    void aStickyFolderProtectsARunInItButNotItsOwnContent() throws IOException {
        set("runs", "mode", 01777);
        assertTrusted();
        set("runs/a", "mode", 01777);
        assertRefused("runs/a", "is writable by every user");
    }

    @Test
    void aLinkInsideIsRefusedAndNotWrittenThrough() throws IOException {
        Path outside = top.resolve("outside");
        Files.createSymbolicLink(run.resolve(FolderLock.NAME), outside);
        assertRefused("runs/a/" + FolderLock.NAME, "is a link");
        assertThat(outside).doesNotExist();
    }

    @Test
    void onlyAPrivateGroupMayWrite() throws IOException {
        assumeRoot();
        for (String part : PARTS) {
            set(part, "mode", 0775);
        }
        assertTrusted();
        for (String part : PARTS) {
            set(part, "gid", ANOTHER);
            assertRefused(part, "is writable by the group");
            set(part, "gid", 0);
        }
    }

    @Test
    void anAclThatLetsAnotherUserWriteIsRefused() {
        // What setfacl -m u:65534:rwx stores: a version, then tag, permissions and id for each entry.
        byte[] acl = HexFormat.of()
                .parseHex(String.join(
                        "",
                        "02000000",
                        "01000700ffffffff",
                        "02000700feff0000",
                        "04000500ffffffff",
                        "10000700ffffffff",
                        "20000500ffffffff"));
        try (Arena arena = Arena.ofConfined()) {
            Object status = Posix.call(
                    "setxattr",
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT),
                    arena.allocateFrom(run.toString()),
                    arena.allocateFrom("system.posix_acl_access"),
                    arena.allocateFrom(JAVA_BYTE, acl),
                    (long) acl.length,
                    0);
            assumeTrue(status.equals(0), "the file system has ACLs");
        }
        assertRefused("runs/a", "is writable by those named in its ACL");
    }

    @Test
    void aRunMadeUnderUmask002IsReadableByAllAndWritableByItsUser() throws IOException {
        int before = Posix.umask(0002);
        try {
            Path folder = OutputFolder.create(top.resolve("new/b"));
            Path log = Files.createFile(folder.resolve("jmh.log"));
            assertThat(List.of(top.resolve("new"), folder, log))
                    .map(path -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                    .containsExactly("rwxr-xr-x", "rwxr-xr-x", "rw-r--r--");
        } finally {
            Posix.umask(before);
        }
    }
}
