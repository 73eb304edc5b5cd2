package org.loops.dsl.tests.harness;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.ide.cli.Main;
import org.loops.dsl.ide.terminal.Caller;
import org.loops.dsl.ide.terminal.Terminal;

/** One run of the command line, in this process. Arguments are strings or paths. */
public record Invocation(int status, String out, String err) {
  public static Invocation of(Object... arguments) {
    return in(Map.of(), arguments);
  }

  public static Invocation in(Map<String, String> environment, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new PrintWriter(out), new PrintWriter(err), environment, false, Caller.THIS_PROCESS);
    int status = Main.run(Stream.of(arguments).map(Object::toString).toList(), terminal);
    return new Invocation(status, out.toString(), err.toString());
  }
}
