package dev.wavesmith.hip.process;

/** The first message on a connection; see the library's protocol.h. */
public record Hello(
        boolean isAgent,
        long process,
        long token,
        long tokenAddress,
        int majorVersion,
        long arenaDescriptor,
        long arenaAddress,
        long arenaSize,
        long startAgent,
        long advise,
        long print,
        long findSymbol) {
    public static final int WORDS = 12;

    public static Hello of(long[] words) {
        return new Hello(
                words[0] != 0,
                words[1],
                words[2],
                words[3],
                (int) words[4],
                words[5],
                words[6],
                words[7],
                words[8],
                words[9],
                words[10],
                words[11]);
    }
}
