package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** NumPy's {@code .npy} format: a short header in Python's syntax, then the elements. An {@code .npz} is a zip of those. */
final class NumPyFile {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
    private static final byte[] ZIP_MAGIC = {'P', 'K', 3, 4};
    private static final int ALIGNMENT = 64;

    private NumPyFile() {}

    /** The array in a file, whatever its name. Null if neither its contents nor its name say that it is NumPy's. */
    static @Nullable Data recognise(String path, byte[] file) {
        if (startsWith(file, ZIP_MAGIC)) {
            return readArchive(path, file);
        }
        return startsWith(file, MAGIC) || hasSuffix(path, ".npy") || hasSuffix(path, ".npz") ? read(path, file) : null;
    }

    static boolean isArray(byte[] start) {
        return startsWith(start, MAGIC);
    }

    private static boolean startsWith(byte[] file, byte[] magic) {
        return file.length >= magic.length && Arrays.equals(file, 0, magic.length, magic, 0, magic.length);
    }

    private static boolean hasSuffix(String path, String suffix) {
        return path.toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    /** Raw data may start as an archive does, so it is one only if its first member is named as an array. */
    private static @Nullable Data readArchive(String path, byte[] file) {
        boolean isNumPy = hasSuffix(path, ".npz") || hasSuffix(path, ".npy");
        try (ZipInputStream archive = new ZipInputStream(new ByteArrayInputStream(file), StandardCharsets.ISO_8859_1)) {
            ZipEntry first = archive.getNextEntry();
            isNumPy |= first != null && first.getName().endsWith(".npy");
            if (!isNumPy) {
                return null;
            }
            Data array = read(path, archive.readAllBytes());
            if (archive.getNextEntry() != null) {
                throw new CommandException(path + " holds several arrays; save the one that is meant with numpy.save");
            }
            return array;
        } catch (IOException | IllegalArgumentException damaged) {
            if (isNumPy) {
                throw new CommandException(path + " is a damaged archive: " + damaged.getMessage());
            }
            return null;
        }
    }

    /** The contents of a result file: an array, an archive of one, or raw bytes, as its name says. */
    static byte[] encode(String path, Data data) {
        if (!hasSuffix(path, ".npz")) {
            return hasSuffix(path, ".npy") ? write(data) : data.bytes();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream archive = new ZipOutputStream(bytes)) {
            ZipEntry entry = new ZipEntry("arr_0.npy");
            entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
            archive.putNextEntry(entry);
            archive.write(write(data));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    private static Data read(String path, byte[] file) {
        if (file.length < 12 || !startsWith(file, MAGIC)) {
            throw new CommandException(path + " is not a NumPy file");
        }
        ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int headerStart = file[6] == 1 ? 10 : 12;
        int headerSize = file[6] == 1 ? in.getShort(8) & 0xffff : in.getInt(8);
        if (headerSize < 0 || headerSize > file.length - headerStart) {
            throw new CommandException(path + " is cut short");
        }
        String header = new String(file, headerStart, headerSize, StandardCharsets.ISO_8859_1).replace(" ", "");
        ElementType type = type(path, between(path, header, "'descr':'", "'"));
        List<Long> shape = new ArrayList<>();
        double size = type.size;
        for (String extent : between(path, header, "'shape':(", ")").split(",", -1)) {
            if (!extent.isEmpty()) {
                shape.add(ElementType.I64.parse(extent));
                size *= (double) shape.get(shape.size() - 1);
            }
        }
        if (shape.size() > 1 && header.contains("'fortran_order':True")) {
            throw new CommandException(path + " is in Fortran order; save numpy.ascontiguousarray of it");
        }
        byte[] bytes = Arrays.copyOfRange(file, headerStart + headerSize, file.length);
        if (size != bytes.length) {
            throw new CommandException(
                    path + " has " + bytes.length + " bytes of data, but its shape needs " + (long) size);
        }
        return new Data(bytes, type, shape.size() > 1 ? shape : List.of());
    }

    private static ElementType type(String path, String name) {
        for (ElementType type : ElementType.values()) {
            if (type.numpyName.equals(name.equals("|b1") ? "|u1" : name)) {
                return type;
            }
        }
        throw new CommandException(
                path + " has elements of type '" + name + "'; only little-endian integers and floats are supported");
    }

    private static String between(String path, String header, String before, String after) {
        int start = header.indexOf(before);
        int end = start < 0 ? -1 : header.indexOf(after, start + before.length());
        if (end < 0) {
            throw new CommandException(path + " has a header that describes no array of plain numbers");
        }
        return header.substring(start + before.length(), end);
    }

    /** Data without a type is saved as bytes. */
    private static byte[] write(Data data) {
        ElementType type = data.type() == null ? ElementType.U8 : data.type();
        StringBuilder header =
                new StringBuilder("{'descr': '" + type.numpyName + "', 'fortran_order': False, 'shape': (");
        for (long extent : data.shape().isEmpty() ? List.of((long) data.bytes().length / type.size) : data.shape()) {
            header.append(extent).append(',');
        }
        header.append("), }");
        header.append(" ".repeat(-(header.length() + 11) & (ALIGNMENT - 1))).append('\n');
        return ByteBuffer.allocate(10 + header.length() + data.bytes().length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putShort((short) 1)
                .putShort((short) header.length())
                .put(header.toString().getBytes(StandardCharsets.ISO_8859_1))
                .put(data.bytes())
                .array();
    }
}
