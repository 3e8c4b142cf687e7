/**
 * Machine instructions over virtual registers. Every virtual register is one dword; a wider operand lists several, and
 * the allocator makes them neighbours. The form is conventional SSA: a phi is a register that each predecessor copies
 * into.
 */
package dev.wavesmith.compiler.machine;
