package example;

import dev.wavesmith.api.DecodedInstruction;
import dev.wavesmith.api.GpuCode;
import dev.wavesmith.api.GpuDisassembler;
import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.Input;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Compares the length of each shape's loop with what LLVM makes of the same IR: {@code PROCESSOR LLVM_BIN}. */
public final class LoopBenchmark {
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length != 2) {
            System.err.println("Usage: LoopBenchmark PROCESSOR LLVM_BIN");
            System.exit(2);
        }
        GpuTarget target = GpuTarget.of(args[0]);
        DoubleSummaryStatistics logarithms = new DoubleSummaryStatistics();
        for (Tile tile : Tile.candidates(target)) {
            GpuCode code = Autotuner.compile(target, tile);
            long ours = loopLength(code);
            long theirs = loopLength(compileWithLlvm(Path.of(args[1]), target, Product.build(target, tile)));
            boolean spills = code.kernels().get(0).scratchBytes() > 0;
            System.out.printf("%-18s %4d, LLVM %4d: %.2f%s%n", tile, ours, theirs, (double) ours / theirs, spills ? ", spills" : "");
            logarithms.accept(Math.log((double) ours / theirs));
        }
        System.out.printf("geometric mean %.2f, worst %.2f%n", Math.exp(logarithms.getAverage()), Math.exp(logarithms.getMax()));
    }

    private static GpuCode compileWithLlvm(Path bin, GpuTarget target, Input ir) throws IOException, InterruptedException {
        String processor = "-mcpu=" + target.processor();
        List<Process> tools = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder(bin.resolve("opt").toString(), "-O2", processor).redirectError(Redirect.INHERIT),
                new ProcessBuilder(bin.resolve("llc").toString(), "-O2", processor, "-filetype=obj").redirectError(Redirect.INHERIT)));
        try (OutputStream text = tools.get(0).getOutputStream()) {
            text.write(ir.bytes());
        }
        byte[] object = tools.get(1).getInputStream().readAllBytes();
        if (tools.get(0).waitFor() != 0 || tools.get(1).waitFor() != 0) {
            throw new IOException("LLVM failed");
        }
        return GpuCode.read(Input.of("llc's object", object));
    }

    /** The longest stretch with a matrix instruction that a branch leads back over, without the scheduling hints. */
    private static long loopLength(GpuCode code) {
        List<DecodedInstruction> all = GpuDisassembler.decode(code).get("product");
        long longest = 0;
        for (DecodedInstruction branch : all) {
            long start = branch.branchTarget().orElse(Long.MAX_VALUE);
            List<String> loop = all.stream()
                    .filter(instruction -> instruction.address() >= start && instruction.address() <= branch.address())
                    .map(DecodedInstruction::mnemonic)
                    .filter(name -> !name.equals("s_delay_alu") && !name.equals("s_clause"))
                    .toList();
            if (loop.stream().anyMatch(name -> name.startsWith("v_mfma") || name.startsWith("v_wmma"))) {
                longest = Math.max(longest, loop.size());
            }
        }
        return longest;
    }
}
