package dev.verbsbench.bench.tools.raweth;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads a pcap file, and fails on one that ends inside a record. */
public final class Capture {
    private Capture() {}

    /** Each frame in hex. */
    public static List<String> frames(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        List<String> frames = new ArrayList<>();
        for (bytes.position(24); bytes.hasRemaining(); ) {
            byte[] frame = new byte[bytes.position(bytes.position() + 8).getInt()];
            assertThat(bytes.getInt()).isEqualTo(frame.length);
            bytes.get(frame);
            frames.add(HexFormat.of().formatHex(frame));
        }
        return frames;
    }

    static String withMacsSwapped(String frame) {
        return frame.substring(12, 24) + frame.substring(0, 12) + frame.substring(24);
    }
}
