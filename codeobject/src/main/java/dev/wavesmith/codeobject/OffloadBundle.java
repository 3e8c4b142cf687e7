package dev.wavesmith.codeobject;

import dev.wavesmith.base.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.zip.DeflaterOutputStream;

/** Writes clang's offload bundles, plain or compressed. {@link FatBinary} reads them. */
public final class OffloadBundle {
    public static final String MAGIC = "__CLANG_OFFLOAD_BUNDLE__";
    public static final String COMPRESSED_MAGIC = "CCOB";
    /** What clang asks for under HIP, whose runtime maps each image where it lies. */
    public static final int HIP_ALIGNMENT = 4096;
    /** The bytes of an MD5 digest of the plain bundle that end a compressed one's header. */
    public static final int HASH_SIZE = 8;

    /** In the order of their numbers in the header. */
    public enum Compression {
        ZLIB,
        ZSTD
    }

    /** One entry. Its id is a kind, a triple and a target id, as in {@code hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+}. */
    @SuppressWarnings("ArrayRecordComponent") // Images are written, never compared.
    public record Image(String id, byte[] bytes) {
        /** The empty entry with which clang starts every bundle. */
        public static final Image HOST = new Image("host-x86_64-unknown-linux-gnu-", new byte[0]);

        /** A code object of version 4 or later, under the id by which HIP looks for it. */
        public static Image forHip(String targetId, byte[] codeObject) {
            return new Image("hipv4-amdgcn-amd-amdhsa--" + targetId, codeObject);
        }
    }

    private OffloadBundle() {}

    /** A plain bundle, in which each image starts at a multiple of the alignment, a power of two. */
    public static byte[] write(List<Image> images, int alignment) {
        ByteSink out = new ByteSink().text(MAGIC).put64(images.size());
        int[] offsetFields = new int[images.size()];
        for (int i = 0; i < offsetFields.length; i++) {
            byte[] id = images.get(i).id().getBytes(StandardCharsets.UTF_8);
            offsetFields[i] = out.size();
            out.put64(0).put64(images.get(i).bytes().length).put64(id.length).put(id);
        }
        for (int i = 0; i < offsetFields.length; i++) {
            out.align(alignment).set32(offsetFields[i], out.size());
            out.put(images.get(i).bytes());
        }
        return out.toArray();
    }

    /** A plain bundle compressed with zlib, behind a header of version 1, 2 or 3. */
    public static byte[] compress(byte[] plain, int version) {
        ByteArrayOutputStream payload = new ByteArrayOutputStream();
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(payload)) {
            deflater.write(plain);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return compressed(plain, version, Compression.ZLIB, payload.toByteArray());
    }

    /** A compressed bundle, given what the plain one was compressed to. */
    public static byte[] compressed(byte[] plain, int version, Compression method, byte[] payload) {
        ByteSink out = new ByteSink().text(COMPRESSED_MAGIC).put16(version).put16(method == Compression.ZLIB ? 0 : 1);
        switch (version) {
            case 1 -> out.put32(plain.length);
            case 2 -> out.put32(out.size() + 8 + HASH_SIZE + payload.length).put32(plain.length);
            case 3 -> out.put64(out.size() + 16L + HASH_SIZE + payload.length).put64(plain.length);
            default -> throw new IllegalArgumentException("no compressed bundle has version " + version);
        }
        try {
            out.put(MessageDigest.getInstance("MD5").digest(plain), 0, HASH_SIZE);
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException(missing);
        }
        return out.put(payload).toArray();
    }
}
