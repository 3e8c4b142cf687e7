package dev.wavesmith.cli.commands.run;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.frame.CommandException;
import java.util.Arrays;

/** The fuzz target for {@code .npy} files. It is in their reader's package, since that is not public. */
public final class NumPyTarget {
    private NumPyTarget() {}

    /** What is read must come back the same from being written and read again. */
    public static void read(byte[] input) {
        Data data;
        try {
            data = NumPyFile.recognise("input.npy", input);
        } catch (CommandException refusal) {
            throw new InputException(Diagnostic.error("input.npy", String.valueOf(refusal.getMessage())));
        }
        if (data == null) {
            return;
        }
        Data again = NumPyFile.recognise("output.npy", NumPyFile.encode("output.npy", data));
        if (again == null
                || !Arrays.equals(data.bytes(), again.bytes())
                || data.type() != again.type()
                || !data.shape().equals(again.shape())) {
            throw new AssertionError("the array changed on being written and read again");
        }
    }
}
