package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Placement;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.graph.Template.Passing;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Gathers the operands of one particular instruction, and then makes its node. */
final class Emission {
    final Template template;
    private final Builder build;
    private final List<Node> inputs = new ArrayList<>();

    Emission(Builder build, Instruction instruction) {
        this.build = build;
        template = new Template(instruction);
        Unit unit = instruction.opcode().unit();
        if (unit == Unit.SALU || unit == Unit.SMEM || unit == Unit.CONTROL) {
            template.placement = Placement.SCALAR;
        }
    }

    Emission(Translation in, Key key) {
        this(in.build, in.machine.instruction(key));
    }

    Instruction instruction() {
        return template.prototype;
    }

    Emission read(Role role, Node value) {
        return add(role, Passing.READ, value);
    }

    Emission update(Role role, Node value) {
        return add(role, Passing.UPDATED, value);
    }

    Emission forEachValue(Role role, Node value) {
        return add(role, Passing.EACH_VALUE, value);
    }

    Emission m0(Node value) {
        return add(Role.SRC0, Passing.M0, value);
    }

    private Emission add(Role role, Passing passing, Node value) {
        template.inputs.add(new Template.Input(role, passing));
        inputs.add(value);
        return this;
    }

    /** Refuses a value that the instruction has no room for. */
    Emission set(Modifier modifier, long value) {
        Opcode opcode = instruction().opcode();
        boolean fits =
                modifier == Modifier.IMMEDIATE && (value >>> 16 == 0 || (int) value >> 15 == -1) && opcode.has(modifier)
                        || value == (int) value && opcode.accepts(modifier, (int) value);
        if (!fits) {
            throw new UnsupportedException(
                    value + " as the " + modifier.name().toLowerCase(Locale.ROOT) + " of " + opcode.mnemonic());
        }
        instruction().set(modifier, (int) value);
        return this;
    }

    Emission set(Modifier modifier, boolean value) {
        return set(modifier, value ? 1 : 0);
    }

    Emission placed(Placement placement) {
        template.placement = placement;
        return this;
    }

    /** A node that goes if its result is unused. */
    Node value(int dwords) {
        return build.pinned(Op.CROSS_LANE, dwords, 0, template, inputs.toArray(Node.NO_INPUTS));
    }

    /** A node that keeps its order among memory accesses and other effects. */
    Node effect(int dwords) {
        if (instruction().opcode().is(Trait.TRANSPOSING)) {
            return transposingLoad(dwords);
        }
        return build.pinned(Op.SIDE_EFFECT, dwords, 0, template, inputs.toArray(Node.NO_INPUTS));
    }

    /** A load from global memory, which may join others and goes if its result is unused. */
    Node load(int dwords) {
        template.access = new Access(Access.Space.GLOBAL, 4 * dwords, 4);
        return effect(dwords);
    }

    /** A store to global memory, which only accesses that may overlap it must not pass. */
    Node store(int bytes) {
        template.access = new Access(Access.Space.GLOBAL, bytes, 4);
        return effect(0);
    }

    /** Like {@link #effect}, with one more input: an address, whose addressing mode is chosen later. */
    Node access(int addressSpace, Node address, int bytes, int dwords) {
        Access.Space space = switch (addressSpace) {
            case AddressSpace.FLAT -> Access.Space.FLAT;
            case AddressSpace.LOCAL -> Access.Space.LDS;
            default -> Access.Space.GLOBAL;
        };
        Access access = new Access(space, bytes, 1);
        access.isVolatile = true;
        access.template = template;
        // The base of a flat access must itself be a valid address.
        boolean hasOffset = space != Access.Space.FLAT && address.isWithConstant(Op.ADD);
        inputs.add(hasOffset ? address.a() : address);
        return build.pinned(
                Op.NAMED_ACCESS, dwords, hasOffset ? address.b().immediate : 0, access, inputs.toArray(Node.NO_INPUTS));
    }

    /** As an ordinary load, it gets the same addressing modes. */
    private Node transposingLoad(int dwords) {
        Opcode opcode = instruction().opcode();
        Access access = new Access(opcode.unit() == Unit.LDS ? Access.Space.LDS : Access.Space.GLOBAL, 4 * dwords, 4);
        access.transposition = opcode.key();
        Node address = inputs.get(0);
        return address.isWithConstant(Op.ADD)
                ? build.pinned(Op.LOAD, dwords, address.b().immediate, access, address.a())
                : build.pinned(Op.LOAD, dwords, 0, access, address);
    }
}
