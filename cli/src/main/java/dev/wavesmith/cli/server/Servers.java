package dev.wavesmith.cli.server;

import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The servers whose homes are in one folder. */
public record Servers(File folder) {
    private static final int SECONDS_TO_ANSWER = 10;

    /** A line about each. */
    public List<String> status() {
        return askEach(Frame.STATUS);
    }

    /** Has each take no more commands, and end when those that it has are done. Returns a line about each. */
    public List<String> stop() {
        return askEach(Frame.STOP);
    }

    private List<String> askEach(byte question) {
        File[] homes = folder.listFiles();
        List<String> answers = new ArrayList<>();
        for (File home :
                homes == null ? List.<File>of() : Arrays.stream(homes).sorted().toList()) {
            String answer = CompletableFuture.supplyAsync(() -> ask(home, question))
                    .completeOnTimeout(
                            "the server in " + home + " does not answer", SECONDS_TO_ANSWER, TimeUnit.SECONDS)
                    .join();
            if (!answer.isEmpty()) {
                answers.add(answer);
            }
        }
        return answers;
    }

    private static String ask(File home, byte question) {
        try (SocketChannel channel =
                SocketChannel.open(UnixDomainSocketAddress.of(home.toPath().resolve(Home.SOCKET)))) {
            new Frame(question).write(channel);
            return Frame.read(channel).text();
        } catch (IOException killed) {
            return "";
        }
    }
}
