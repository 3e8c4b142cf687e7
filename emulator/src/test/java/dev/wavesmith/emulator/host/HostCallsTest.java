package dev.wavesmith.emulator.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.emulator.machine.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

/** Plays the device library's part. */
class HostCallsTest {
    private final Memory memory = new Memory();
    private final HostCalls calls = new HostCalls(memory, new Heap(memory), 1);
    private final ByteBuffer buffer =
            ByteBuffer.wrap(calls.allocation.region(0).data).order(ByteOrder.LITTLE_ENDIAN);

    /** Sends one part from lane 3 in the first free packet, and returns the answer. */
    private long send(long descriptor, long word) {
        return call(2, descriptor | 1 << 5, word);
    }

    private long call(int service, long first, long second) {
        long link = buffer.getLong(24);
        int packet = (int) (link & buffer.getLong(40));
        int header = (int) (buffer.getLong(0) - calls.allocation.base) + 24 * packet;
        int slot = (int) (buffer.getLong(8) - calls.allocation.base) + 4096 * packet + 3 * 64;
        buffer.putLong(header, 0)
                .putLong(header + 8, 1 << 3)
                .putInt(header + 16, service)
                .putInt(header + 20, 1);
        buffer.putLong(slot, first).putLong(slot + 8, second).putLong(32, link);
        calls.serve();
        assertThat(buffer.getInt(header + 20)).isZero();
        return buffer.getLong(slot);
    }

    @Test
    void interleavedMessagesStayApart() {
        long first = send(1, 0);
        long second = send(1, 0);
        first = send(first, '%' | 'd' << 8 | ';' << 16);
        second = send(second, '%' | 's' << 8);
        assertThat(send(second | 2, 'a' | 'b' << 8)).isEqualTo(2);
        send(first | 2, 7);
        assertThat(calls.text().all()).isEqualTo("ab7;");
    }

    @Test
    void mallocGetsAlignedSlabsAndGivesThemBack() {
        long slab = call(3, 0, 2 << 20);
        assertThat(slab % (2 << 20)).isZero();
        assertThat(memory.find(slab + (2 << 20) - 1)).isNotNull();
        call(3, slab, 0);
        assertThat(memory.find(slab)).isNull();
        assertThat(call(3, 0, -1)).isZero();
        assertThatThrownBy(() -> call(3, slab, 0)).hasMessageContaining("not in use");
    }
}
