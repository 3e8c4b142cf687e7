package dev.wavesmith.compiler.ssa;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Role;

/**
 * One particular instruction that a node stands for.
 *
 * @param prototype the opcode with its modifiers set
 * @param roles where each of the node's inputs goes
 * @param updated the index of the input whose registers the result replaces, or -1
 */
public record Template(Instruction prototype, Role[] roles, int updated) {
    public static Template of(Instruction prototype, Role... roles) {
        return new Template(prototype, roles, -1);
    }
}
