package org.loops.dsl.ide.cli;

import java.math.BigInteger;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.driver.AssemblyOptions;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.interpreter.Bytes;
import org.loops.dsl.interpreter.Interpreter;
import org.loops.dsl.interpreter.Memory;
import org.loops.dsl.interpreter.RuntimeValue;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc run FILE FUNCTION ARGUMENT...}. Prints each result, then each buffer in memory. */
@Command(name = "run", description = "Call a function in the reference interpreter.")
final class RunCommand implements Callable<Integer> {
  private static final String BYTES_PREFIX = "hex:";
  private static final Pattern BYTES = Pattern.compile(BYTES_PREFIX + "(\\p{XDigit}*)");
  private static final Pattern NUMBER = Pattern.compile("(-?)(?:0x(\\p{XDigit}+)|(\\d+))");

  /** Bytes in memory, whose address a parameter was given. */
  private record Buffer(Variable parameter, BigInteger address, int length) {}

  @Spec CommandSpec command;

  @Parameters(index = "0", paramLabel = "FILE", description = "The program.")
  Path file;

  @Parameters(index = "1", paramLabel = "FUNCTION", description = "Any of its functions.")
  String name;

  @Parameters(
      index = "2..*",
      paramLabel = "ARGUMENT",
      description =
          "A number, true, false, or hex:0a0b for an array or for the bytes at an address.")
  List<String> arguments = new ArrayList<>();

  @Option(names = "--steps", paramLabel = "N", description = "Stop after N steps.")
  long steps = Long.MAX_VALUE;

  @Mixin ArchFlag arch = new ArchFlag();
  @Mixin Libraries libraries = new Libraries();
  @Mixin ParamFlags params = new ParamFlags();
  @Mixin MessageFlags messages = new MessageFlags();

  private Terminal terminal;
  private final Memory memory = new Memory(List.of());
  private final List<Buffer> buffers = new ArrayList<>();

  RunCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    terminal = messages.applyTo(terminal);
    Libraries.warnings(terminal.environment())
        .forEach(message -> terminal.warn(message, Warnings.DEFAULT));
    CompileCommand.requireReadable(file, terminal.caller());
    Options options =
        Options.builder()
            .libraries(libraries.directories(terminal.environment()))
            .target(AssemblyOptions.of(arch.processor(command)))
            .params(params.values)
            .sources(terminal.caller())
            .build();
    Pipeline.Checked checked = Pipeline.check(file, options, Observer.NONE);
    terminal.report(checked.diagnostics(), Diagnostic::isError, checked.source());
    if (checked.isRefused()) {
      return Main.REFUSED;
    }
    try {
      terminal.print(Driver.onDeepStack(() -> run(checked.source().program())));
      return Main.DONE;
    } catch (Refusal stop) {
      terminal.report(List.of(stop.diagnostic()));
      return Main.REFUSED;
    }
  }

  private String run(Program program) {
    Function function =
        program.functions().stream()
            .filter(each -> each.isNamed(name))
            .findFirst()
            .orElseThrow(() -> usage("there is no function `%s`".formatted(name)));
    var patience = new Interpreter.Patience(steps, Long.MAX_VALUE, terminal.caller()::isGone);
    List<RuntimeValue> results =
        new Interpreter(program, memory, new SecureRandom(), patience)
            .call(function.name(), values(function));
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < results.size(); index++) {
      text.append(shown(results.get(index), function.results().get(index).type())).append('\n');
    }
    for (Buffer buffer : buffers) {
      Bytes content = memory.read(buffer.address(), buffer.length());
      text.append("[" + buffer.parameter() + "] = " + BYTES_PREFIX + content + "\n");
    }
    return text.toString();
  }

  private List<RuntimeValue> values(Function function) {
    List<Variable> parameters = function.parameters();
    if (parameters.size() != arguments.size()) {
      String message = "`%s` takes the arguments %s, but was given %d";
      throw usage(message.formatted(name, parameters, arguments.size()));
    }
    List<RuntimeValue> values = new ArrayList<>();
    for (Variable parameter : parameters) {
      String given = arguments.get(values.size());
      String message = "`%s` is `%s`, and cannot be `%s`";
      values.add(
          value(parameter, given)
              .orElseThrow(() -> usage(message.formatted(parameter, parameter.type(), given))));
    }
    return values;
  }

  private Optional<RuntimeValue> value(Variable parameter, String given) {
    if (parameter.type() instanceof Type.Bool) {
      return Optional.ofNullable(Map.of("true", true, "false", false).get(given))
          .map(RuntimeValue.Truth::new);
    }
    Matcher bytes = BYTES.matcher(given);
    if (bytes.matches() && bytes.group(1).length() % 2 == 0) {
      return bytes(parameter, Bytes.of(HexFormat.of().parseHex(bytes.group(1))));
    }
    return number(given)
        .filter(number -> fits(number, parameter.type()))
        .map(RuntimeValue.Numeric::new);
  }

  private Optional<RuntimeValue> bytes(Variable parameter, Bytes content) {
    if (parameter.type() instanceof Type.Array array) {
      return array.bytes() == content.length() ? Optional.of(content) : Optional.empty();
    }
    if (!(parameter.type() instanceof Type.Word word
        && word.bits() == arch.processor(command).target().pointerBits())) {
      return Optional.empty();
    }
    BigInteger address = memory.allocate(content, word.bits());
    buffers.add(new Buffer(parameter, address, content.length()));
    return Optional.of(new RuntimeValue.Numeric(address));
  }

  private static Optional<BigInteger> number(String given) {
    Matcher number = NUMBER.matcher(given);
    if (!number.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        number.group(2) != null
            ? new BigInteger(number.group(1) + number.group(2), 16)
            : new BigInteger(given));
  }

  /** A plain word takes a number that fits as signed or as unsigned. */
  private static boolean fits(BigInteger number, Type type) {
    if (!(type instanceof Type.Word word)) {
      return type instanceof Type.Int;
    }
    boolean signed = word.flavour() == Type.Flavour.PLAIN ? number.signum() < 0 : word.isSigned();
    return Arithmetic.read(number, word, signed).equals(number);
  }

  private static String shown(RuntimeValue value, Type type) {
    if (value instanceof RuntimeValue.Numeric number) {
      boolean signed = type instanceof Type.Word word && word.isSigned();
      return Arithmetic.read(number.value(), type, signed).toString();
    }
    return value instanceof RuntimeValue.Truth truth
        ? String.valueOf(truth.value())
        : BYTES_PREFIX + value;
  }

  private ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
