package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.FatBinary.Entry;
import dev.wavesmith.codeobject.OffloadBundle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Makes a copy of a file with one of its images replaced. All else keeps its contents, and where it can its place. */
public final class BundleEditor {
    private BundleEditor() {}

    /** Images are numbered in the order in which {@link BundleReader} gives them. */
    public static byte[] replace(Span file, int number, byte[] image) {
        BundleReader reader = new BundleReader(file);
        int first = 0;
        Span home = file;
        for (int i = 0; i <= number; i++) {
            reader.next();
            first = i == 0 || reader.home().start() != home.start() ? i : first;
            home = reader.home();
        }
        return replace(file, home, rebuilt(home, number - first, image));
    }

    /** What stands in the place of a bundle, or of an image that is in none. */
    private static byte[] rebuilt(Span home, int index, byte[] image) {
        if (home.startsWith(CompressedBundle.MAGIC)) {
            Span plain = Span.of(
                    home.name(), CompressedBundle.expand(home, Long.MAX_VALUE).contents());
            return OffloadBundle.compress(rebuilt(plain, index, image), (int) home.number(4, 2));
        }
        if (home.startsWith(BundleReader.OFFLOAD_BINARY_MAGIC)) {
            return withImage(home, image);
        }
        if (!home.startsWith(OffloadBundle.MAGIC)) {
            return image;
        }
        List<OffloadBundle.Image> images = new ArrayList<>();
        long offsets = OffloadBundle.HIP_ALIGNMENT;
        long field = OffloadBundle.MAGIC.length() + 8L;
        for (BundleReader reader = new BundleReader(home); reader.hasNext(); field += 24 + home.number(field + 16, 8)) {
            Entry entry = reader.next();
            offsets |= home.number(field, 8);
            byte[] contents = images.size() == index
                    ? image
                    : home.part(home.number(field, 8), entry.bytes().limit()).toArray();
            images.add(new OffloadBundle.Image(entry.id(), contents));
        }
        return OffloadBundle.write(images, (int) Long.lowestOneBit(offsets));
    }

    /** LLVM's offload binary has one image, after its header and strings. */
    private static byte[] withImage(Span binary, byte[] image) {
        int entry = (int) binary.number(16, 8);
        long start = binary.number(entry + 24, 8);
        if (start < entry + 40 || binary.size() - start - binary.number(entry + 32, 8) >= 8) {
            throw binary.error("the image of its offload binary is not at the end");
        }
        byte[] bytes = new ByteSink()
                .put(binary.part(0, start).toArray())
                .put(image)
                .align(8)
                .toArray();
        ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(8, bytes.length)
                .putLong(entry + 32, image.length);
        return bytes;
    }

    private static byte[] replace(Span file, Span home, byte[] contents) {
        if (file.startsWith(Archive.MAGIC)) {
            Span member = Archive.members(file).stream()
                    .map(Member::contents)
                    .filter(candidate -> candidate.holds(home))
                    .findFirst()
                    .orElseThrow();
            return Archive.replace(file, member, replace(member, home, contents));
        }
        if (home.size() == file.size()) {
            return contents;
        }
        // Zeros may follow a bundle, and those after it must stay aligned.
        long growth = Math.max(0, contents.length - home.size() + OffloadBundle.HIP_ALIGNMENT - 1)
                & -OffloadBundle.HIP_ALIGNMENT;
        boolean isBundle = home.startsWith(OffloadBundle.MAGIC) || home.startsWith(CompressedBundle.MAGIC);
        byte[] padded = isBundle
                ? new ByteSink()
                        .put(contents)
                        .fill((int) (home.size() + growth - contents.length), 0)
                        .toArray()
                : contents;
        return padded.length == home.size() || !file.startsWith(HostFile.MAGIC)
                ? file.with(home, padded)
                : SectionMover.replace(file, home, padded);
    }
}
