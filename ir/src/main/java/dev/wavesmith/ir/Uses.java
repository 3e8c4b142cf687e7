package dev.wavesmith.ir;

/** A snapshot of the users of a function's arguments and instructions. A user appears once for each use. */
public final class Uses {
    private final int[] starts;
    private final IrInstruction[] users;

    public Uses(IrFunction function) {
        starts = new int[function.valueCount() + 2];
        for (IrBlock block : function.blocks()) {
            for (IrInstruction user = block.first(); user != null; user = user.next()) {
                for (int i = 0; i < user.operandCount(); i++) {
                    if (user.operand(i) instanceof LocalValue used) {
                        starts[used.id() + 2]++;
                    }
                }
            }
        }
        for (int i = 1; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
        users = new IrInstruction[starts[starts.length - 1]];
        for (IrBlock block : function.blocks()) {
            for (IrInstruction user = block.first(); user != null; user = user.next()) {
                for (int i = 0; i < user.operandCount(); i++) {
                    if (user.operand(i) instanceof LocalValue used) {
                        users[starts[used.id() + 1]++] = user;
                    }
                }
            }
        }
    }

    /** Whether the value existed when the snapshot was taken. */
    public boolean covers(LocalValue value) {
        return value.id() < starts.length - 2;
    }

    public int count(LocalValue value) {
        return starts[value.id() + 1] - starts[value.id()];
    }

    public IrInstruction user(LocalValue value, int index) {
        return users[starts[value.id()] + index];
    }
}
