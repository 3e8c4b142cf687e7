/** Sets up a launch as the runtime and the hardware do, and runs its workgroups. */
package dev.wavesmith.emulator.dispatch;
