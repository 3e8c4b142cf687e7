package dev.wavesmith.hip.graph;

import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Copy;
import dev.wavesmith.hip.runtime.Event;
import dev.wavesmith.hip.runtime.Fill;
import dev.wavesmith.hip.runtime.HostFunction;
import dev.wavesmith.hip.runtime.KernelLaunch;
import dev.wavesmith.hip.runtime.Operation;

/** What a node does. */
public sealed interface Task {
    /** Its hipGraphNodeType. */
    int type();

    /** A kernel, a copy, a fill, a host function or nothing. */
    record Run(Operation operation) implements Task {
        @Override
        public int type() {
            if (operation instanceof KernelLaunch) {
                return 0;
            }
            return operation instanceof Copy
                    ? 1
                    : operation instanceof Fill ? 2 : operation instanceof HostFunction ? 3 : 5;
        }
    }

    record Child(Graph graph) implements Task {
        @Override
        public int type() {
            return 4;
        }
    }

    record WaitFor(Event event) implements Task {
        @Override
        public int type() {
            return 6;
        }
    }

    record Signal(Event event) implements Task {
        @Override
        public int type() {
            return 7;
        }
    }

    /** The block exists from the moment that the node is made, so its address is the same in every launch. */
    record Allocate(Block block) implements Task {
        @Override
        public int type() {
            return 10;
        }
    }

    record Free(Block block) implements Task {
        @Override
        public int type() {
            return 11;
        }
    }
}
