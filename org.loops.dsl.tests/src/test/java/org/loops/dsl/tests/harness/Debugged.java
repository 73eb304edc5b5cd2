package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.loops.dsl.interpreter.Bytes;
import org.loops.dsl.interpreter.Leakage;
import org.loops.dsl.interpreter.RuntimeValue;
import org.loops.dsl.interpreter.Trace;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Steps through calls in gdb, an instruction at a time. Each value that it shows on a line must be
 * one that the variable has on that line in the interpreter.
 */
public final class Debugged implements Trace {
  private static final Pattern SHOWN = Pattern.compile("(?m)^= (\\S+ \\d+ \\S+) (\\w+)$");
  private static final int CELLS_SHOWN = 8;
  private static final String UNSET = "?";

  private final IdentityHashMap<Site, Function> functions = new IdentityHashMap<>();
  private final IdentityHashMap<Function, List<Variable>> declared = new IdentityHashMap<>();

  /** By function, line and name. */
  private final SetMultimap<String, String> values = HashMultimap.create();

  private final List<MatchResult> shown;

  /** The functions must take no vector. */
  public Debugged(Compiled compiled, List<Expectations.Call> calls) {
    Program program = compiled.result().source().program();
    for (Function function : program.functions()) {
      declared.put(function, List.copyOf(function.variables()));
      functions.put(function.site(), function);
      Statement.walk(function.body(), each -> functions.put(each.site(), function));
    }
    Interpreted interpreted = new Interpreted(program);
    calls.forEach(call -> interpreted.call(call.symbol(), call.arguments(), Leakage.NONE, this));

    Path driver = Tools.write(Tools.directory().resolve("main.c"), driver(interpreted, calls));
    Path script = Tools.RESOURCES.resolve("emit/variables.py");
    String exports = calls.stream().map(Expectations.Call::symbol).distinct().collect(joining(" "));
    String session =
        Tools.succeed(
            "env",
            "EXPORTS=" + exports,
            "gdb",
            "-nx",
            "-batch",
            "-x",
            script,
            compiled.linkWith(driver));
    assertThat(session).doesNotContain("Traceback");
    shown = SHOWN.matcher(session).results().toList();
  }

  /** Each as {@code FUNCTION LINE NAME}. */
  public List<String> located() {
    return shown.stream().map(each -> each.group(1)).distinct().toList();
  }

  public List<String> wrong() {
    return shown.stream()
        .filter(
            each -> Collections.disjoint(values.get(each.group(1)), List.of(each.group(2), UNSET)))
        .map(each -> each.group() + " is none of " + values.get(each.group(1)))
        .toList();
  }

  @Override
  public void passes(Site statement, Map<Variable, RuntimeValue> variables) {
    Function function = functions.get(statement);
    List<Integer> lines = new ArrayList<>(List.of(statement.span().line()));
    if (statement.equals(function.site())) {
      function.results().forEach(result -> lines.add(result.value().span().line()));
    }
    for (Variable variable : declared.get(function)) {
      for (int line : lines) {
        note(
            function.symbol() + " " + line + " " + variable,
            variable.type(),
            variables.get(variable));
      }
    }
  }

  private void note(String key, Type type, RuntimeValue value) {
    if (!(type instanceof Type.Array array)) {
      values.put(
          key, value instanceof RuntimeValue.Numeric word ? word.value().toString(16) : UNSET);
      return;
    }
    int width = array.element().bytes();
    for (int index = 0; index < Math.min(array.length(), CELLS_SHOWN); index++) {
      values.put(
          key + "[" + index + "]",
          value instanceof Bytes bytes ? cell(bytes, index * width, width) : UNSET);
    }
  }

  private static String cell(Bytes bytes, int start, int width) {
    BigInteger word = BigInteger.ZERO;
    for (int at = start + width - 1; at >= start; at--) {
      if (bytes.get(at).isEmpty()) {
        return UNSET;
      }
      word = word.shiftLeft(8).or(BigInteger.valueOf(bytes.get(at).getAsInt() & 0xff));
    }
    return word.toString(16);
  }

  /** Raw memory lies at the addresses that the interpreter gives it. */
  private static String driver(Interpreted program, List<Expectations.Call> calls) {
    StringBuilder body = new StringBuilder();
    for (Expectations.Call call : calls) {
      List<Variable> parameters = program.function(call.symbol()).parameters();
      List<String> arguments = new ArrayList<>();
      int raw = 0;
      for (Argument argument : call.arguments()) {
        if (argument instanceof Argument.Buffer buffer) {
          int place = parameters.get(arguments.size()).isArray() ? 10 + arguments.size() : ++raw;
          arguments.add(
              "at(%d, \"%s\", %d)"
                  .formatted(
                      place, buffer.hex().replaceAll("..", "\\\\x$0"), buffer.hex().length() / 2));
        } else {
          arguments.add(
              Long.toUnsignedString(((Argument.Word) argument).value().longValue()) + "ul");
        }
      }
      body.append(
          "{ void call%1$d() __asm__(\"%2$s\"); call%1$d(%3$s); }\n"
              .formatted(body.length(), call.symbol(), String.join(", ", arguments)));
    }
    return """
        #include <string.h>
        #include <sys/mman.h>
        void *at(long place, const char *bytes, int length) {
          int how = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
          return memcpy(mmap((void *)(place << 40), length + 1, PROT_READ | PROT_WRITE, how, -1, 0), bytes, length);
        }
        int main(void) {
        %s}
        """
        .formatted(body);
  }
}
