package dev.verbsbench.bindings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bindings.generated.Rdma;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler confirm, against the installed headers, every size, offset and constant that Java holds. */
class AbiTest {
    private static final Path GENERATED = Path.of("src/generated/java/dev/verbsbench/bindings/generated");

    @TempDir
    Path folder;

    @Test
    void javaAgreesWithTheInstalledHeaders() throws Exception {
        List<String> claims = new ArrayList<>();
        addLayouts(claims);
        addConstants(claims);
        assertThat(claims)
                .contains("offsetof(struct ibv_wc, status) == 8", "offsetof(struct ibv_wq, post_recv) == 48")
                .hasSizeGreaterThan(500);
        assertThat(compile(claims)).isEmpty();
    }

    @Test
    void aWrongClaimIsCaught() throws Exception {
        assertThat(compile(List.of("sizeof(struct ibv_wc) == 1"))).contains("static assertion failed");
    }

    private static void addLayouts(List<String> claims) throws Exception {
        List<String> names;
        try (Stream<Path> files = Files.list(GENERATED)) {
            names = files.map(file -> file.getFileName().toString().replace(".java", ""))
                    .filter(name -> name.matches("(ibv|rdma|verbs|mlx5|mlx5dv)_.*|sockaddr_in6?|pollfd"))
                    .sorted()
                    .toList();
        }
        for (String name : names) {
            Class<?> generated = Class.forName(Rdma.class.getPackageName() + "." + name);
            GroupLayout layout = (GroupLayout) generated.getMethod("layout").invoke(null);
            String type = (name.equals("ibv_gid") ? "union " : "struct ") + name;
            // Newer headers add to the front of verbs_context, which is measured from its end.
            boolean backwards = name.equals("verbs_context");
            boolean grows = backwards
                    || name.matches("mlx5dv_(obj|qp|cq|qp_init_attr)")
                    || name.matches("ibv_(device_attr_ex|port_attr|cq_ex|qp_ex|dm|context_ops)");
            claims.add("sizeof(" + type + ") " + (grows ? ">= " : "== ") + layout.byteSize());
            for (Method method : generated.getMethods()) {
                String field = method.getName().replace("$offset", "");
                if (field.equals(method.getName())
                        || field.contains("ABI_placeholder")
                        || field.startsWith("_compat")) {
                    continue;
                }
                long offset = (long) method.invoke(null);
                String place = "offsetof(" + type + ", " + field + ")";
                claims.add(
                        backwards
                                ? "sizeof(" + type + ") - " + place + " == " + (layout.byteSize() - offset)
                                : place + " == " + offset);
                MemoryLayout member =
                        (MemoryLayout) generated.getMethod(field + "$layout").invoke(null);
                claims.add("sizeof(((" + type + " *)0)->" + field + ") == " + member.byteSize());
            }
        }
    }

    private static void addConstants(List<String> claims) throws Exception {
        for (Method method : Rdma.class.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers()) && method.getName().matches("[A-Z][A-Z0-9_]+")) {
                // Java holds an unsigned constant of 32 bits as an int.
                String cast = method.getReturnType() == int.class ? "(int)" : "";
                claims.add(cast + method.getName() + " == " + method.invoke(null));
            }
        }
        Errno.NAMES.forEach((number, name) -> claims.add(name + " == " + number));
        for (int status = 0; status < CompletionStatus.NAMES.size(); status++) {
            claims.add(CompletionStatus.name(status) + " == " + status);
        }
        for (QueuePair.State state : QueuePair.State.values()) {
            claims.add("IBV_QPS_" + state + " == " + state.ordinal());
        }
        for (ConnectionEvent.Type type : ConnectionEvent.Type.values()) {
            if (type != ConnectionEvent.Type.UNKNOWN) {
                claims.add("RDMA_CM_EVENT_" + type + " == " + type.ordinal());
            }
        }
        for (String shared : List.of("wr_id", "next", "sg_list", "num_sge")) {
            claims.add("offsetof(struct ibv_send_wr, " + shared + ") == offsetof(struct ibv_recv_wr, " + shared + ")");
        }
        for (String shared : List.of("send_cq", "recv_cq", "srq", "cap", "qp_type", "sq_sig_all")) {
            claims.add("offsetof(struct ibv_qp_init_attr, %s) == offsetof(struct ibv_qp_init_attr_ex, %s)"
                    .formatted(shared, shared));
        }
        for (String spec : List.of("ipv4", "ipv6", "tcp_udp")) {
            claims.add("offsetof(struct ibv_flow_spec_" + spec + ", size) == offsetof(struct ibv_flow_spec_eth, size)");
        }
        for (HashField field : HashField.values()) {
            claims.add("IBV_RX_HASH_" + field + " == " + HashField.mask(Set.of(field)));
        }
        // SendRing and DirectCompletionQueue take these fields in whole words, and step by one size for all segments.
        for (String segment : List.of("ctrl", "raddr", "data")) {
            claims.add("sizeof(struct mlx5_wqe_" + segment + "_seg) == " + Mlx5Layout.SEGMENT);
        }
        claims.add("MLX5_CTRL_OPCODE_OFFSET / 8 == 0 && MLX5_CTRL_QPN_DS_OFFSET / 8 == 0");
        claims.add(
                "offsetof(struct mlx5_wqe_data_seg, byte_count) / 8 + offsetof(struct mlx5_wqe_data_seg, lkey) / 8 == 0");
        for (String field : List.of(
                "cqe64, sop_drop_qpn", "cqe64, wqe_counter", "err_cqe, s_wqe_opcode_qpn", "err_cqe, wqe_counter")) {
            claims.add("offsetof(struct mlx5_" + field + ") / 8 * 8 == " + Mlx5Layout.CQE_LAST_WORD);
        }
        claims.add("IBV_WC_SUCCESS == " + CompletionStatus.SUCCESS);
        claims.add("(PROT_READ | PROT_WRITE) == " + HostMemory.PROT_READ_WRITE);
        claims.add("(MAP_PRIVATE | MAP_ANONYMOUS) == " + HostMemory.MAP_PRIVATE_ANONYMOUS);
        claims.add("MADV_DONTNEED == " + HostMemory.MADV_DONTNEED);
        claims.add("sizeof(Dl_info) == 32 && offsetof(Dl_info, dli_fname) == 0");
    }

    /** The compiler's complaints. */
    private String compile(List<String> claims) throws Exception {
        StringBuilder source = new StringBuilder(
                "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stddef.h>\n#include <sys/mman.h>\n");
        source.append(Files.readString(Path.of("src/jextract/rdma.h")));
        claims.forEach(claim -> source.append("_Static_assert(%s, \"%s\");\n".formatted(claim, claim)));
        Path file = Files.writeString(folder.resolve("abi.c"), source);
        Path log = folder.resolve("gcc.log");
        ProcessBuilder builder = new ProcessBuilder("gcc", "-fsyntax-only", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("LC_ALL", "C");
        Process gcc = builder.start();
        assertThat(gcc.waitFor(120, TimeUnit.SECONDS)).isTrue();
        return gcc.exitValue() == 0 ? "" : "gcc failed: " + Files.readString(log);
    }
}
