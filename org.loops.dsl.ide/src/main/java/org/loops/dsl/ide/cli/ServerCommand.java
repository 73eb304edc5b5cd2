package org.loops.dsl.ide.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.loops.dsl.ide.server.StatusFile;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code loopc server status} and {@code loopc server stop}. Neither needs the server to answer.
 */
@Command(name = "server", description = "Show or stop the resident compiler of LOOPC_SERVER=1.")
final class ServerCommand implements Callable<Integer> {
  private static final String NONE = "no server is running\n";
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofMillis(10);

  @Spec CommandSpec command;

  @Parameters(paramLabel = "status|stop", description = "What to do.")
  String action;

  private final Terminal terminal;

  ServerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      return switch (action) {
        case "status" -> status(running());
        case "stop" -> stop(running());
        default ->
            throw new ParameterException(
                command.commandLine(), "expected `status` or `stop`, but found `" + action + "`");
      };
    } catch (IOException e) {
      throw new Failure("cannot read the server's folder", e);
    }
  }

  /** The launcher names the folder, once it has checked its owner. */
  private static List<StatusFile> running() throws IOException {
    String folder = System.getProperty("loopc.endpoint");
    return folder == null ? List.of() : StatusFile.ofRunning(Path.of(folder));
  }

  private int status(List<StatusFile> servers) throws IOException {
    List<String> texts = new ArrayList<>();
    for (StatusFile server : servers) {
      texts.add(server.text());
    }
    terminal.print(servers.isEmpty() ? NONE : String.join("\n", texts));
    return servers.isEmpty() ? Main.REFUSED : Main.DONE;
  }

  /** Clients that were waiting go on by themselves. */
  private int stop(List<StatusFile> servers) throws IOException, InterruptedException {
    if (servers.isEmpty()) {
      terminal.print(NONE);
    }
    for (StatusFile server : servers) {
      if (!ends(server, ProcessHandle::destroy) && !ends(server, ProcessHandle::destroyForcibly)) {
        throw new Failure("cannot stop the server, which is process " + server.pid());
      }
      Files.deleteIfExists(server.path());
      terminal.print("stopped the server, process " + server.pid() + "\n");
    }
    return Main.DONE;
  }

  private static boolean ends(StatusFile server, Consumer<ProcessHandle> signal)
      throws InterruptedException {
    ProcessHandle.of(server.pid()).ifPresent(signal);
    for (long polls = PATIENCE.dividedBy(POLL); polls > 0 && server.isHeld(); polls--) {
      Thread.sleep(POLL.toMillis());
    }
    return !server.isHeld();
  }
}
