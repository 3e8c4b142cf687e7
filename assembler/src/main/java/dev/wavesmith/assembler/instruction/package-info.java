/** The text of one instruction: its mnemonic, operands and modifiers, and the choice of an encoding. */
package dev.wavesmith.assembler.instruction;
