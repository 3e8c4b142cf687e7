package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.server.Servers;
import java.io.File;
import java.util.List;

/** {@code wavesmith server}. */
public final class ServerCommand implements Command {
    @Override
    public Options options() {
        return new Options("status|stop", """
                Lists or stops this user's resident servers. A command starts one when it needs it, unless
                WAVESMITH_SERVER=0. One that is stopped first finishes the commands that it has.""");
    }

    @Override
    public int run(Arguments arguments, Context context) {
        boolean stops = arguments.operands().equals(List.of("stop"));
        if (!stops && !arguments.operands().equals(List.of("status"))) {
            throw new CommandException("say 'status' or 'stop'");
        }
        // The client sets this, once it has found the folder private.
        String folder = context.environment("WAVESMITH_SERVERS");
        if (folder == null) {
            context.out().println("no server can run: the client is not built, or its folder is not private");
            return 0;
        }
        Servers servers = new Servers(new File(folder));
        List<String> lines = stops ? servers.stop() : servers.status();
        for (String line : lines.isEmpty() ? List.of("no server is running") : lines) {
            context.out().println(stops && line.startsWith("process") ? "stopped " + line : line);
        }
        return 0;
    }
}
