package dev.wavesmith.fuzz;

import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.OffloadBundle;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes each parser's first inputs from the files of a checkout. */
public final class Seeds {
    private static final int LARGEST_FILE = 16 << 10;
    private static final int GFX1100 = CodeTargets.TARGETS.indexOf(Target.of("gfx1100"));

    private static final int GFX1010 = CodeTargets.TARGETS.indexOf(Target.of("gfx1010"));

    /** A first byte with its top bit set asks for debug information. */
    private static final int WITH_LINES = 0xa0;

    private final Path checkout;

    Seeds(Path checkout) {
        this.checkout = checkout;
    }

    /** Takes a parser's name, the checkout, and the folder to fill. */
    public static void main(String[] arguments) throws IOException {
        Path corpus = Files.createDirectories(Path.of(arguments[2]));
        int number = 0;
        for (byte[] seed : new Seeds(Path.of(arguments[1])).of(Parser.named(arguments[0]))) {
            Files.write(corpus.resolve("seed-" + number++), seed);
        }
    }

    List<byte[]> of(Parser parser) throws IOException {
        return switch (parser) {
            case IR -> files(".ll");
            case BITCODE -> files(".bc");
            case ASSEMBLY -> assemblySources();
            case MACHINE_CODE -> instructions(false);
            case ELF -> objects();
            case BUNDLE -> bundles();
            case CHECKS -> checkFiles();
            case NPY -> List.of(array(1, "<f4", "(2, 3)", 24), array(2, "|u1", "(5,)", 5), array(3, "<i8", "()", 8));
        };
    }

    private List<byte[]> files(String ending) throws IOException {
        List<byte[]> found = new ArrayList<>();
        try (Stream<Path> tree = Files.walk(checkout)) {
            for (Path file : tree.filter(path -> path.toString().endsWith(ending))
                    .sorted()
                    .toList()) {
                if (!checkout.relativize(file).toString().contains("target") && Files.size(file) <= LARGEST_FILE) {
                    found.add(Files.readAllBytes(file));
                }
            }
        }
        return found;
    }

    private List<byte[]> assemblySources() throws IOException {
        List<byte[]> sources = instructions(true);
        for (byte[] file : files(".s")) {
            List<String> pieces = new ArrayList<>(List.of(new String(file, StandardCharsets.UTF_8).split("\n\n", -1)));
            pieces.add(String.join("\n", pieces));
            for (String piece : pieces) {
                for (int choice : new int[] {GFX1010, GFX1100, GFX1100 + CodeTargets.TARGETS.size(), WITH_LINES}) {
                    sources.add(new ByteSink().put8(choice).text(piece).toArray());
                }
            }
        }
        return sources;
    }

    /** Random bytes that decode, for each processor, as they are or printed. */
    private static List<byte[]> instructions(boolean printed) {
        List<byte[]> seeds = new ArrayList<>();
        Random random = new Random(1);
        byte[] code = new byte[20];
        for (int seed = 0; seed < 8 * CodeTargets.TARGETS.size(); seed++) {
            Target target = CodeTargets.TARGETS.get(seed % CodeTargets.TARGETS.size());
            ByteSink out = new ByteSink().put8(seed % CodeTargets.TARGETS.size());
            for (int found = 0; found < 6; ) {
                random.nextBytes(code);
                code[3] |= (byte) (found == 0 ? 0 : 0xc0);
                Instruction instruction = target.instructions().decode(code, 0, code.length);
                if (instruction != null) {
                    found++;
                    if (printed) {
                        out.text(instruction + "\n");
                    } else {
                        out.put(code, 0, instruction.size());
                    }
                }
            }
            seeds.add(out.toArray());
        }
        return seeds;
    }

    private List<byte[]> objects() throws IOException {
        List<byte[]> objects = new ArrayList<>();
        for (byte[] file : files(".s")) {
            for (int choice = 0; choice < CodeTargets.TARGETS.size(); choice++) {
                Source source = new Source("seed.s", file);
                for (Assembly result : List.of(
                        CodeTargets.assembler(choice).toObject(source),
                        CodeTargets.assembler(choice).toCodeObject(source))) {
                    if (!result.failed()) {
                        objects.add(result.bytes());
                    }
                }
            }
        }
        return objects;
    }

    private static List<byte[]> bundles() {
        byte[] image = CodeTargets.assembler(GFX1100)
                .toObject(Source.of("seed.s", "s_endpgm"))
                .bytes();
        byte[] plain = OffloadBundle.write(List.of(OffloadBundle.Image.forHip("gfx1100", image)), 128);
        ByteSink offload = new ByteSink().put32(0xad10ff10).put32(1).put64(128L + image.length);
        offload.put64(32).put64(40).put64(0).put64(72).put64(1).put64(128).put64(image.length);
        offload.put64(88).put64(93).text("arch\0gfx1100\0").align(128).put(image);
        List<byte[]> bundles = new ArrayList<>(List.of(plain, offload.toArray()));
        for (int version = 1; version <= 3; version++) {
            bundles.add(compressed(plain, version, false));
            bundles.add(compressed(plain, version, true));
        }
        for (byte[] bundle : List.copyOf(bundles)) {
            bundles.add(hostFile(bundle));
        }
        return bundles;
    }

    private static byte[] hostFile(byte[] bundle) {
        ByteSink source = new ByteSink().text(".section .hip_fatbin,\"a\"\n");
        for (byte value : bundle) {
            source.text(".byte ").decimal(value & 0xff).put8('\n');
        }
        byte[] file = CodeTargets.assembler(GFX1100)
                .toObject(new Source("seed.s", source.toArray()))
                .bytes();
        int machineField = 18;
        int x86Machine = 62;
        file[machineField] = (byte) x86Machine;
        return file;
    }

    private static byte[] compressed(byte[] plain, int version, boolean zstd) {
        if (!zstd) {
            return OffloadBundle.compress(plain, version);
        }
        byte[] payload = new byte[2 * plain.length];
        int size = new ZstdCompressor().compress(plain, 0, plain.length, payload, 0, payload.length);
        return OffloadBundle.compressed(plain, version, OffloadBundle.Compression.ZSTD, Arrays.copyOf(payload, size));
    }

    private static List<byte[]> checkFiles() {
        String text = "start:\n s_load_b64 s[0:1], s[4:5], 0x10\n v_mov_b32 v1, 17\n\n v_add_f32 v2, v1, v1\nend\n";
        List<byte[]> seeds = new ArrayList<>();
        for (String checks : List.of(
                "CHECK-LABEL: start:\nCHECK-NEXT: s_load_b64 [[BASE:s.[0-9:]+.]],\nCHECK-SAME: {{(0x)?[[:xdigit:]]{1,4}$}}",
                "CHECK: v_mov_b32 v[[#N:]], [[#%u,K:]]\nCHECK-EMPTY:\nCHECK: v[[#N+1]], v[[#min(N,mul(K,2))]]",
                "CHECK-DAG: v_add_f32 {{v2|v3}}, [[R:v[^,]*]], [[R]]\nCHECK-DAG: [[#%#.2x,$X:]]\nCHECK-NOT: [[@LINE-1]]",
                "COM: CHECK: no\nCHECK-COUNT-2: {{^ v_(.)+}}\nCHECK{LITERAL}: [[end]]\nCHECK: {{(a*)*\\1b}}")) {
            for (int options : new int[] {0, 0xe4}) {
                seeds.add(new ByteSink()
                        .put8(options)
                        .text(checks + "\n" + CheckTarget.SEPARATOR + text)
                        .toArray());
            }
        }
        return seeds;
    }

    private static byte[] array(int version, String type, String shape, int size) {
        String header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
        ByteSink out = new ByteSink().put8(0x93).text("NUMPY").put16(version).put16(header.length());
        return out.fill(version == 1 ? 0 : 2, 0).text(header).fill(size, 1).toArray();
    }
}
