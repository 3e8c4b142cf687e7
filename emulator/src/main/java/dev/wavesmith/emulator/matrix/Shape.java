package dev.wavesmith.emulator.matrix;

import java.util.ArrayList;
import java.util.List;

/** What a matrix instruction's key says, as in {@code v_mfma_f32_32x32x4_2b_f16}. */
record Shape(String result, int rows, int columns, int depth, int blocks, String left, String right) {
    static Shape of(String key) {
        List<String> words = new ArrayList<>(List.of(key.split("_", -1)));
        words.remove("scale");
        words.remove("scale16");
        words.remove("1k");
        String[] sizes = words.get(3).split("x", -1);
        int rows = Integer.parseInt(sizes[0]);
        // The older mnemonics join the type to the depth.
        int digits = 0;
        while (digits < sizes[2].length() && Character.isDigit(sizes[2].charAt(digits))) {
            digits++;
        }
        List<String> types = new ArrayList<>(words.subList(4, words.size()));
        if (digits < sizes[2].length()) {
            types.add(sizes[2].substring(digits));
        }
        if (types.get(0).endsWith("b")) {
            types.remove(0);
        }
        int depth = Integer.parseInt(sizes[2].substring(0, digits));
        return new Shape(
                words.get(2), rows, Integer.parseInt(sizes[1]), depth, 1, types.get(0), types.get(types.size() - 1));
    }

    /** With its rows cut into blocks. */
    Shape inBlocksOf(int height) {
        return new Shape(result, height, columns, depth, rows / height, left, right);
    }

    Shape withBlocks(int count) {
        return new Shape(result, rows, columns, depth, count, left, right);
    }
}
