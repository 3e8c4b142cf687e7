package dev.wavesmith.hip.process;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A process that uses HIP: its memory, and its agents, which are threads there that call what they are told to. */
public final class HostProcess {
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_REMOVE = 9;
    private static final int PAGE_BITS = 12;

    public final HostMemory memory;
    public final Arena arena;
    public final SourceLines lines;

    /** Of the library that the program has loaded: 5, 6 or 7. Some structures and rules differ. */
    public final int majorVersion;

    /** Once its static objects are destroyed, its callbacks must not run. */
    public volatile boolean isExiting;

    private final Hello hello;
    private final Path folder;
    private final List<FileChannel> files = new ArrayList<>();
    private final Deque<Connection> idleAgents = new ArrayDeque<>();
    private final Map<String, Long> texts = new ConcurrentHashMap<>();
    private final @Nullable FileChannel pageMap;
    private boolean closed;

    public HostProcess(Hello hello) throws IOException {
        this.hello = hello;
        this.majorVersion = hello.majorVersion();
        this.folder = Path.of("/proc", Long.toString(hello.process()));
        this.memory = new HostMemory(open("mem", StandardOpenOption.WRITE));
        if (!isAlive()) {
            close();
            throw new IOException("its number means another process here; is it in a namespace of its own?");
        }
        FileChannel shared = open("fd/" + hello.arenaDescriptor(), StandardOpenOption.WRITE);
        this.arena = new Arena(shared, hello.arenaAddress(), hello.arenaSize());
        this.lines = new SourceLines(folder.resolve("maps"));
        this.pageMap = Files.exists(folder.resolve("pagemap")) ? open("pagemap", StandardOpenOption.READ) : null;
    }

    private FileChannel open(String name, StandardOpenOption access) throws IOException {
        FileChannel file = FileChannel.open(folder.resolve(name), StandardOpenOption.READ, access);
        files.add(file);
        return file;
    }

    /** False once it has ended, or has become another program. */
    public boolean isAlive() {
        try {
            return memory.getLong(hello.tokenAddress()) == hello.token();
        } catch (BadAddress gone) {
            return false;
        }
    }

    /** A file as the program would name it. */
    public Path resolve(String file) {
        return folder.resolve("cwd").resolve(file);
    }

    public synchronized void addAgent(Connection agent) {
        idleAgents.push(agent);
        notifyAll();
    }

    /** Calls a function of the program's. It may take any time, so another agent is kept in reserve. */
    public long callBack(long function, long first, long second, long third) {
        return order(true, function, first, second, third);
    }

    private long order(boolean mayBlock, long function, long first, long second, long third) {
        try {
            Connection agent = takeAgent();
            if (mayBlock && !hasIdleAgent()) {
                agent.send(hello.startAgent(), 0, 0, 0);
                agent.receive(1);
            }
            agent.send(function, first, second, third);
            long result = agent.receive(1)[0];
            addAgent(agent);
            return result;
        } catch (IOException | InterruptedException ended) {
            throw new CancellationException("the process has ended");
        }
    }

    private synchronized boolean hasIdleAgent() {
        return !idleAgents.isEmpty();
    }

    private synchronized Connection takeAgent() throws InterruptedException, IOException {
        while (idleAgents.isEmpty() && !closed) {
            wait();
        }
        if (closed) {
            throw new IOException("closed");
        }
        return idleAgents.pop();
    }

    /** A new part of the arena with these contents. */
    public long place(ByteBuffer bytes) {
        long address = arena.allocate(bytes.remaining());
        if (address == 0) {
            throw new OutOfMemoryError("the memory that is shared with the program is used up");
        }
        arena.window(address, bytes.remaining()).put(bytes);
        return address;
    }

    /** Frees a part of the arena, and its pages. */
    public void release(long address, long size) {
        order(false, hello.advise(), address, size, MADV_REMOVE);
        arena.free(address);
    }

    /** The address of a C string that lasts as long as the process. */
    public long text(String text) {
        return texts.computeIfAbsent(text, unused -> place(StandardCharsets.UTF_8.encode(text + '\0')));
    }

    /** Writes to the program's standard output or error. */
    public void print(String text, boolean isError) {
        if (!text.isEmpty()) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            long address = place(ByteBuffer.wrap(bytes));
            callBack(hello.print(), address, bytes.length, isError ? 1 : 0);
            release(address, bytes.length);
        }
    }

    /** The address of one of the library's functions, or 0. */
    public long findSymbol(long name) {
        return order(false, hello.findSymbol(), name, 0, 0);
    }

    /**
     * Takes a part of the arena out of the program's page tables. Its bytes stay, and its next use there shows in
     * {@link #touchedGranules}, with no signal. Returns false where that cannot work, as under mlockall.
     */
    public boolean forgetTouches(long address, long size) {
        return pageMap != null && (int) order(false, hello.advise(), address, size, MADV_DONTNEED) == 0;
    }

    /** Which granules of a part the program has read or written since {@link #forgetTouches}. */
    public BitSet touchedGranules(long address, int size) {
        int pages = ((size - 1) >> PAGE_BITS) + 1;
        ByteBuffer entries =
                new HostMemory(Objects.requireNonNull(pageMap)).read(8 * (address >>> PAGE_BITS), 8 * pages);
        BitSet touched = new BitSet();
        for (int page = 0; page < pages; page++) {
            // The top bit says that the page is present.
            if (entries.getLong() < 0) {
                touched.set((page << PAGE_BITS) / Arena.GRANULE);
            }
        }
        return touched;
    }

    public synchronized void close() throws IOException {
        closed = true;
        notifyAll();
        idleAgents.forEach(Connection::close);
        for (FileChannel file : files) {
            file.close();
        }
    }
}
