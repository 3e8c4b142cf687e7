package dev.wavesmith.assembler.dump;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.KernelCodeField;
import java.util.Arrays;

/** Prints the kernel headers of code object version 2. */
public final class KernelHeaders {
    private KernelHeaders() {}

    /** Prints the header at an offset as {@code .amd_kernel_code_t}; false if it has bits that no field names. */
    public static boolean print(byte[] bytes, int start, ByteSink out) {
        byte[] restated = new byte[KernelCodeField.HEADER_SIZE];
        out.text("\t.amd_kernel_code_t\n");
        for (KernelCodeField field : KernelCodeField.values()) {
            long value = field.get(bytes, start);
            if (field != KernelCodeField.COMPUTE_PGM_RESOURCE_REGISTERS || value != field.get(restated, 0)) {
                out.text("\t\t").text(field.spelling()).text(" = ");
                out.decimal(field == KernelCodeField.CALL_CONVENTION ? (int) value : value)
                        .put8('\n');
                field.set(restated, 0, value);
            }
        }
        out.text("\t.end_amd_kernel_code_t\n");
        return Arrays.equals(restated, 0, restated.length, bytes, start, start + restated.length);
    }
}
