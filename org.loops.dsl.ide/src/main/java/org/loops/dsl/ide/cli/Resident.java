package org.loops.dsl.ide.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.loops.dsl.diagnostics.TerminalRenderer;
import org.loops.dsl.ide.server.Call;
import org.loops.dsl.ide.server.Declined;
import org.loops.dsl.ide.server.Request;
import org.loops.dsl.ide.server.Server;
import org.loops.dsl.ide.terminal.Caller;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.syntax.SourceParser;

/** The entry point of the resident compiler, which runs {@link Main} for each of its clients. */
public final class Resident implements Server.Handler {
  /** These need the client's own streams: picocli colours the help if they are a terminal. */
  private static final Set<String> NOT_SERVED = Set.of("lsp", "server", "-help", "--help");

  /** A terminal is shown the progress of these, and a server's output comes only in the end. */
  private static final Set<String> LONG = Set.of("validate", "--validate", "check", "test");

  private static final Duration IDLE_LIMIT = Duration.ofMinutes(15);

  private Resident() {}

  /** Takes the path of the queue. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String seconds = System.getenv().getOrDefault("LOOPC_SERVER_IDLE", "");
    Duration idleLimit =
        seconds.matches("[0-9]{1,9}") ? Duration.ofSeconds(Long.parseLong(seconds)) : IDLE_LIMIT;
    try {
      Server.serve(Path.of(arguments[0]), idleLimit, new Resident());
    } catch (IOException | RuntimeException failure) {
      System.err.println("the server failed: " + failure);
    }
    System.exit(0);
  }

  @Override
  public int run(Request request, Call call) throws IOException {
    if (request.arguments().stream().anyMatch(NOT_SERVED::contains)
        || (request.isTerminal() && request.arguments().stream().anyMatch(LONG::contains))) {
      throw new Declined("the command needs the client's streams");
    }
    loadGrammar();
    Terminal terminal =
        new Terminal(
            new PrintWriter(call.out(), true, UTF_8),
            new PrintWriter(call.err(), true, UTF_8),
            request.environment(),
            request.isTerminal() && Terminal.allowsColour(request.environment()),
            new Client(request, call));
    int status = run(request.arguments(), terminal);
    // What looks like a bug may be the server's own trouble, or a file that it declined to open.
    if (status == Main.BUG || terminal.out().checkError() || terminal.err().checkError()) {
      throw new Declined("the command did not run to its end");
    }
    call.ifOutputIsLost(new TerminalRenderer(terminal.coloured()).renderError(Main.OUTPUT_LOST));
    return status;
  }

  /** The first calls wait here, since EMF's classes must be initialised by one thread. */
  private static synchronized void loadGrammar() {
    SourceParser.prepareGrammar();
  }

  /** The formatter sets itself up in EMF's global registries, which are not safe for threads. */
  private int run(List<String> arguments, Terminal terminal) {
    if (!arguments.contains("fmt")) {
      return Main.run(arguments, terminal);
    }
    synchronized (this) {
      return Main.run(arguments, terminal);
    }
  }

  private record Client(Request request, Call call) implements Caller {
    @Override
    public Path locate(Path name) {
      return request.folder().locate(name);
    }

    @Override
    public Path absolute(Path name) {
      return request.folder().path().resolve(name);
    }

    /** The server's own umask is 0. */
    @Override
    public FileAttribute<?>[] newFileAttributes() {
      return new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(request.permissions())};
    }

    @Override
    public boolean isGone() {
      return call.isAbandoned();
    }

    @Override
    public void requirePresent() {
      call.probe();
      if (call.isAbandoned()) {
        throw new CancellationException();
      }
    }
  }
}
