package example;

import static dev.wavesmith.api.ir.Type.F16;
import static dev.wavesmith.api.ir.Type.F32;
import static dev.wavesmith.api.ir.Type.I32;

import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.Input;
import dev.wavesmith.api.ir.*;
import java.util.ArrayList;
import java.util.List;

/** C = A B on the matrix cores. A has rows of halves, B columns of halves, and C rows of floats; tiles divide them all. */
public final class Product {
    /** The kernel is {@code product(a, b, c, n, k)}, with a workgroup for each tile: X across C, and Y down. */
    public static Input build(GpuTarget target, Tile tile) {
        ModuleBuilder module = new ModuleBuilder("product", target);
        FunctionBuilder f = module.kernel("product");
        f.requireWorkgroupSize(tile.workItems(target), 1, 1);
        Pointer<FloatValue> a = f.parameter("a", F16.pointer(Space.GLOBAL));
        Pointer<FloatValue> b = f.parameter("b", F16.pointer(Space.GLOBAL));
        Pointer<FloatValue> c = f.parameter("c", F32.pointer(Space.GLOBAL));
        IntValue n = f.parameter("n", I32);
        IntValue k = f.parameter("k", I32);

        IntValue zero = f.i32(0);
        IntValue top = f.workgroupId(Axis.Y).mul(tile.rows());
        IntValue left = f.workgroupId(Axis.X).mul(tile.columns());
        IntValue wave = f.wave().first(f.workItemId(Axis.X).div(target.waveSize()));
        IntValue waveTop = wave.div(tile.wavesAcross()).mul(tile.waveRows());
        IntValue waveLeft = wave.rem(tile.wavesAcross()).mul(tile.waveColumns());
        List<Copy> copies = new ArrayList<>();
        var tileA = stage(f, target, tile, "a.tile", tile.rows(), MatrixView.rowMajor(a, k).at(top, zero), copies);
        var tileB = stage(f, target, tile, "b.tile", tile.columns(), MatrixView.rowMajor(b, k).at(left, zero), copies);
        MatrixView<FloatValue> myA = tileA.at(waveTop, zero);
        MatrixView<FloatValue> myB = tileB.transposed().at(zero, waveLeft);

        MatrixCore<FloatValue> core = f.matrixCore(F16, F32);
        int size = core.size();
        int across = tile.waveColumns() / size;
        List<MatrixCore.Accumulator<FloatValue>> sums = new ArrayList<>();
        while (sums.size() < tile.waveRows() / size * across) {
            sums.add(core.accumulator());
        }
        f.forLoop(0, k, tile.depth(), Unroll.NEVER, done -> {
            copies.forEach(copy -> copy.to.store(copy.held.load()));
            f.barrier();
            // The next round's loads are in flight during this round's products. The last round loads its own again.
            IntValue next = done.add(tile.depth()).min(k.sub(tile.depth())).div(Tile.RUN);
            copies.forEach(copy -> copy.held.store(copy.from.at(next).aligned(16).load()));
            for (int step = 0; step < tile.depth(); step += core.depth()) {
                List<MatrixCore.FragmentB> columns = new ArrayList<>();
                for (int j = 0; j < across; j++) {
                    columns.add(core.loadB(myB.at(step, j * size)));
                }
                for (int i = 0; i < sums.size() / across; i++) {
                    MatrixCore.FragmentA row = core.loadA(myA.at(i * size, step));
                    for (int j = 0; j < across; j++) {
                        sums.get(i * across + j).addProduct(row, columns.get(j));
                    }
                }
            }
            f.barrier();
        });
        MatrixView<FloatValue> myC = MatrixView.rowMajor(c, n).at(top.add(waveTop), left.add(waveLeft));
        for (int i = 0; i < sums.size(); i++) {
            sums.get(i).store(myC.at(i / across * size, i % across * size));
        }
        return module.build();
    }

    /** A work-item's run of halves, on its way from global memory through a variable to LDS. */
    private record Copy(Pointer<FloatValue> from, Pointer<FloatValue> held, Pointer<FloatValue> to) {}

    /** Makes a tile in LDS, padded against bank conflicts, and adds the copies that fill it. */
    private static MatrixView<FloatValue> stage(
            FunctionBuilder f, GpuTarget target, Tile tile, String name, int rows, MatrixView<FloatValue> source,
            List<Copy> copies) {
        int stride = tile.depth() + Tile.RUN;
        int runs = tile.depth() / Tile.RUN;
        Type<FloatValue> run = F16.vector(Tile.RUN);
        var lds = MatrixView.rowMajor(f.ldsArray(name, F16, rows * stride).aligned(16), f.i32(stride));
        IntValue column = f.workItemId(Axis.X).rem(runs).mul(Tile.RUN);
        for (int first = 0; first < rows; first += tile.workItems(target) / runs) {
            IntValue row = f.workItemId(Axis.X).div(runs).add(first);
            Pointer<FloatValue> from = source.element(row, column).to(run).aligned(16);
            copies.add(new Copy(from, f.variable(from.load()), lds.element(row, column).to(run).aligned(16)));
        }
        return lds;
    }
}
