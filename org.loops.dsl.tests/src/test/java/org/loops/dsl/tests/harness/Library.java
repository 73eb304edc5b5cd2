package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/**
 * A compiled program, loaded in a process of its own. Each call has junk in the other registers, in
 * the unused bits of its arguments and in the stack, and must preserve what the convention says it
 * must. Linking costs far more than a call, so a property test puts many functions in one program.
 */
public final class Library implements AutoCloseable {
  /** Which unmapped page each buffer touches. The junk differs too. */
  public enum Placement {
    AFTER_GAP(0xd1b5_4a32_9e37_79b9L),
    BEFORE_GAP(0x2545_f491_4f6c_dd1dL);

    private final long junk;

    Placement(long junk) {
      this.junk = junk;
    }
  }

  private static final Path RUNNER = buildRunner();
  private static final int VECTOR_BYTES = 32;
  private static final Map<Integer, String> DEATHS =
      Map.of(
          128 + 4, "dies with SIGILL",
          128 + 8, "dies with SIGFPE",
          128 + 11, "dies with SIGSEGV",
          128 + 14, "does not end");

  private final Map<String, Function> exports;
  private final List<String> symbols;
  private final boolean isEmulated;
  private final boolean extendsResults;
  private final Process process;
  private final Writer requests;
  private final BufferedReader answers;

  public Library(Program program, String assembly) {
    this(program, assembly, true);
  }

  /** loopc extends a narrow result with zeros, and jasminc leaves junk above it. */
  public Library(Program program, String assembly, boolean extendsResults) {
    this.extendsResults = extendsResults;
    exports =
        program.functions().stream()
            .filter(Function::isExported)
            .collect(Collectors.toMap(Function::symbol, function -> function));
    Processor processor = Processor.of(program.target());
    symbols = List.copyOf(exports.keySet());
    isEmulated = processor != Processor.X86_64;
    List<String> command =
        isEmulated ? Emulator.of(processor.toString()).runner(assembly, symbols) : runner(assembly);
    try {
      process = new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requests = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  private static List<String> runner(String assembly) {
    Path source = Tools.write(Tools.directory().resolve("program.s"), assembly);
    Path object = source.resolveSibling("program.o");
    Path library = source.resolveSibling("program.so");
    Tools.succeed("as", "--fatal-warnings", "-o", object, source);
    Tools.succeed("ld", "--fatal-warnings", "-z", "text", "-shared", "-o", library, object);
    return List.of(RUNNER.toString(), library.toString());
  }

  /** Calls the function in both placements, which must agree. */
  public Outcome call(String symbol, Argument... arguments) {
    Outcome first = call(symbol, List.of(arguments), Placement.AFTER_GAP);
    assertWithMessage("%s%s with other junk", symbol, List.of(arguments))
        .that(call(symbol, List.of(arguments), Placement.BEFORE_GAP))
        .isEqualTo(first);
    return first;
  }

  public Outcome call(String symbol, List<Argument> arguments, Placement placement) {
    assertWithMessage("export functions").that(exports).containsKey(symbol);
    Function function = exports.get(symbol);
    assertWithMessage("arguments of %s", symbol)
        .that(arguments)
        .hasSize(function.parameters().size());
    StringBuilder request =
        new StringBuilder(
            "%s %x %d %d"
                .formatted(
                    isEmulated ? symbols.indexOf(symbol) : symbol,
                    placement.junk,
                    placement == Placement.BEFORE_GAP ? 1 : 0,
                    arguments.size()));
    for (int at = 0; at < arguments.size(); at++) {
      Type type = function.parameters().get(at).type();
      request.append(' ').append(encode(arguments.get(at), type, placement.junk));
    }
    String shown = symbol + arguments;
    List<String> fields = List.of(ask(request + "\n", shown).split(" ", -1));
    assertWithMessage(
            "%s must restore the stack pointer and the callee-saved registers: %s", shown, fields)
        .that(fields.get(0))
        .isEqualTo("0");
    return new Outcome(results(function, fields), fields.subList(5, fields.size()));
  }

  /** The width of the first result that is no pointer, or 0. */
  int resultBits(String symbol) {
    return resultBits(exports.get(symbol));
  }

  static int resultBits(Function function) {
    return words(function).stream().findFirst().map(Type.Word::bits).orElse(0);
  }

  private static List<Type.Word> words(Function function) {
    return function.results().stream()
        .map(Function.Result::type)
        .filter(Type.Word.class::isInstance)
        .map(Type.Word.class::cast)
        .toList();
  }

  private String ask(String request, String shown) {
    try {
      requests.write(request);
      requests.flush();
      String answer = answers.readLine();
      // QEMU says why the program has died.
      if (answer == null || answer.startsWith("qemu:")) {
        int status = process.waitFor();
        throw new AssertionError(shown + " " + DEATHS.getOrDefault(status, "exits with " + status));
      }
      return answer;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("cannot call " + shown, e);
    }
  }

  private static String encode(Argument argument, Type type, long junk) {
    if (argument instanceof Argument.Buffer buffer) {
      return "b " + buffer.hex().length() / 2 + " " + buffer.hex();
    }
    int bits = type instanceof Type.Word word ? word.bits() : Long.SIZE;
    BigInteger noise = new BigInteger("%016x".formatted(junk).repeat(4), 16);
    BigInteger value =
        TwosComplement.unsigned(((Argument.Word) argument).value(), bits).or(noise.shiftLeft(bits));
    return bits <= Long.SIZE
        ? "w " + Long.toHexString(value.longValue())
        : "v " + reversed("%064x".formatted(TwosComplement.unsigned(value, 8 * VECTOR_BYTES)));
  }

  private List<BigInteger> results(Function function, List<String> fields) {
    Iterator<String> words = fields.subList(1, 3).iterator();
    Iterator<String> vectors = fields.subList(3, 5).iterator();
    List<BigInteger> results = new ArrayList<>();
    for (Type.Word word : words(function)) {
      String digits = word.bits() <= Long.SIZE ? words.next() : reversed(vectors.next());
      BigInteger register = new BigInteger(digits, 16);
      results.add(extendsResults ? register : TwosComplement.unsigned(register, word.bits()));
    }
    return results;
  }

  /** Converts between a number's hexadecimal digits and its little-endian bytes. */
  private static String reversed(String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    StringBuilder out = new StringBuilder();
    for (int at = bytes.length - 1; at >= 0; at--) {
      out.append(HexFormat.of().toHexDigits(bytes[at]));
    }
    return out.toString();
  }

  @Override
  public void close() {
    process.destroy();
  }

  private static Path buildRunner() {
    Path sources = Tools.RESOURCES.resolve("harness");
    Path runner = Tools.directory().resolve("runner");
    Tools.succeed(
        "gcc",
        "-O1",
        "-Wall",
        "-Werror",
        "-rdynamic",
        "-o",
        runner,
        sources.resolve("runner.c"),
        sources.resolve("call.s"),
        "-ldl");
    return runner;
  }
}
