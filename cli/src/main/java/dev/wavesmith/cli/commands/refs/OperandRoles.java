package dev.wavesmith.cli.commands.refs;

import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells which operands an instruction writes. Text need not name its processor, and a test may serve several, so the
 * mnemonic is looked up in each generation and the number of operands picks among its forms.
 */
final class OperandRoles {
    private static final List<String> PROCESSORS = List.of(
            "gfx1200", "gfx1100", "gfx1010", "gfx950", "gfx942", "gfx90a", "gfx906", "gfx900", "gfx803", "gfx700",
            "gfx1250");
    private static final Pattern RETURNS = Pattern.compile("\\b(?:glc|sc0|TH_ATOMIC\\w*_RETURN)\\b");
    private static final Pattern TO_LDS = Pattern.compile("\\slds\\b");

    private final Map<String, List<Opcode>> forms = new HashMap<>();

    /** The {@link Use} of the registers in one operand. Those of an unknown mnemonic count as used. */
    int of(String mnemonic, List<String> operands, int position) {
        List<Opcode> candidates = forms.computeIfAbsent(mnemonic, OperandRoles::lookUp);
        if (candidates.isEmpty() || position > 1) {
            return Use.USES;
        }
        Opcode opcode = candidates.stream()
                .filter(candidate -> spelled(candidate).size() == operands.size())
                .findFirst()
                .orElse(candidates.get(0));
        List<Field> fields = spelled(opcode);
        String modifiers = operands.get(operands.size() - 1);
        if (position >= fields.size() || TO_LDS.matcher(modifiers).find()) {
            return Use.USES;
        }
        Field field = fields.get(position);
        if (opcode.is(Trait.ATOMIC) && !mnemonic.startsWith("ds_")) {
            boolean returns = position == 0 && RETURNS.matcher(modifiers).find();
            return !returns ? Use.USES : field.role() == Role.DST ? Use.DEFINES : Use.BOTH;
        }
        boolean accumulates = field.role() == Role.DST && opcode.has(Role.SRC2) && opcode.isTied(Role.SRC2);
        return !field.isWritten() ? Use.USES : field.isRead() || accumulates ? Use.BOTH : Use.DEFINES;
    }

    private static List<Field> spelled(Opcode opcode) {
        return opcode.operands().stream()
                .filter(field -> !opcode.isTied(field.role()))
                .toList();
    }

    private static List<Opcode> lookUp(String mnemonic) {
        String name = Query.withoutEncoding(mnemonic).replace("v_dual_", "v_");
        List<Opcode> found = new ArrayList<>();
        for (String processor : PROCESSORS) {
            Opcode opcode = Target.of(processor).instructions().find(name);
            if (opcode != null) {
                found.add(opcode);
            }
        }
        return found;
    }
}
