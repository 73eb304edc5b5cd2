package org.loops.dsl.tests.safety;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.Pipeline;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.checks.safety.SafetyParam;
import org.loops.dsl.checks.safety.VariableRanges;
import org.loops.dsl.checks.safety.Verdict;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.interpreter.Bytes;
import org.loops.dsl.interpreter.Interpreter;
import org.loops.dsl.interpreter.Memory;
import org.loops.dsl.interpreter.RuntimeValue;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.tests.harness.Dice;

/**
 * Checks the function {@code f} of a program, and then holds all that was claimed against runs in
 * the interpreter:
 *
 * <ul>
 *   <li>wherever a run stops, there must be an alarm of that kind on that line;
 *   <li>each probe must stay in the range that was found for it;
 *   <li>if the function was accepted, it is given just the memory of the range printed for {@code
 *       p}.
 * </ul>
 */
final class SoundnessCheck {
  /** Starts a line whose {@code int} is compared with its range. */
  static final String PROBE = "probe = ";

  /** Marks a loop that ends within a few hundred iterations if it ends at all. */
  static final String SHORT = "// short";

  private static final int RUNS = 16;
  private static final int MOST_BYTES = 512;
  private static final Interpreter.Patience PATIENCE =
      new Interpreter.Patience(20_000, 600, () -> false);
  private static final Map<Code, Code> ALARMS =
      Map.of(
          Code.OUT_OF_BOUNDS, Code.MAY_BE_OUT_OF_BOUNDS,
          Code.NO_VALUE, Code.MAY_HAVE_NO_VALUE,
          Code.DIVISION_BY_ZERO, Code.MAY_DIVIDE_BY_ZERO,
          Code.OVERFLOW, Code.MAY_OVERFLOW,
          Code.ASSERTION_FAILED, Code.MAY_FAIL_ASSERTION,
          Code.MISALIGNED, Code.MAY_BE_MISALIGNED,
          Code.LIMIT_EXCEEDED, Code.MAY_NOT_END);

  private final String text;
  private final Compilation checked;
  private final Set<Code> stops = EnumSet.noneOf(Code.class);

  SoundnessCheck(String text) {
    this.text = text;
    this.checked =
        read(
            text,
            Optional.of(
                new SafetyChecker.Request(List.of(SafetyParam.parse("f>p").orElseThrow()), true)));
  }

  static Compilation read(String text, Optional<SafetyChecker.Request> request) {
    Options options =
        Options.builder()
            .sources(path -> text.getBytes(UTF_8))
            .products(Set.of())
            .safety(request)
            .build();
    return Pipeline.compileUntil(Pass.FRONTEND, Path.of("risky.jazz"), options, Observer.NONE);
  }

  boolean isTyped() {
    return !checked.safety().orElseThrow().verdicts().isEmpty();
  }

  boolean isAccepted() {
    return verdict().isSafe();
  }

  /** A check that has run into its limit refuses the program, and claims nothing about it. */
  boolean gaveUp() {
    return diagnostics().stream().anyMatch(each -> each.code() == Code.LIMIT_EXCEEDED);
  }

  List<Diagnostic> diagnostics() {
    return checked.diagnostics();
  }

  /** The kinds of fault that the runs have met. */
  Set<Code> stops() {
    return stops;
  }

  private Verdict verdict() {
    return checked.safety().orElseThrow().verdicts().get(0);
  }

  /** Describes the first run that contradicts the check. */
  Optional<String> contradiction(Dice dice) {
    return contradiction(dice, UnaryOperator.identity());
  }

  /** The same for a program that was changed after the check. */
  Optional<String> contradiction(Dice dice, UnaryOperator<String> change) {
    Program program = read(change.apply(withAssertions()), Optional.empty()).source().program();
    Function function = program.functionsByName().get("f");
    return Stream.generate(() -> run(program, function, dice))
        .limit(RUNS)
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** A probe that was thought out of reach must not be reached. */
  private String withAssertions() {
    SourceFile file = checked.source().files().get(0);
    VariableRanges ranges = checked.safety().orElseThrow().ranges();
    return Pattern.compile("(?m)^" + PROBE + "(.*);")
        .matcher(text)
        .replaceAll(
            probe -> {
              Interval range =
                  ranges
                      .at(new Span(file, probe.start(), probe.start() + "probe".length()))
                      .orElse(Interval.EMPTY);
              return "assert(\"probe\", %s && %s);"
                  .formatted(
                      range.low().map(low -> probe.group(1) + " >= " + low).orElse("true"),
                      range.high().map(high -> probe.group(1) + " <= " + high).orElse("true"));
            });
  }

  private Optional<String> run(Program program, Function function, Dice dice) {
    Map<String, RuntimeValue> arguments = new LinkedHashMap<>();
    Map<String, BigInteger> numbers = new HashMap<>();
    for (Variable parameter : function.parameters()) {
      if (parameter.type() instanceof Type.Word word) {
        BigInteger number = dice.oneIn(3) ? dice.value(word) : BigInteger.valueOf(dice.below(19));
        numbers.put(parameter.name(), number);
        arguments.put(parameter.name(), new RuntimeValue.Numeric(number));
      } else {
        arguments.put(parameter.name(), bytes(((Type.Array) parameter.type()).bytes(), dice));
      }
    }
    Optional<Interval> promised =
        promised(numbers).filter(range -> range.isWithin(Interval.of(-MOST_BYTES, MOST_BYTES)));
    Interval given = promised.orElse(Interval.of(-8, MOST_BYTES));
    Memory memory = new Memory(List.of());
    BigInteger start =
        memory.allocate(
            bytes(given.isEmpty() ? 0 : given.max().subtract(given.min()).intValue() + 1, dice),
            program.pointer().bits());
    arguments.put("p", new RuntimeValue.Numeric(start.subtract(given.min())));
    try {
      new Interpreter(program, memory, new Random(0), PATIENCE)
          .call("f", List.copyOf(arguments.values()));
      return Optional.empty();
    } catch (Refusal refusal) {
      Diagnostic stop = refusal.diagnostic();
      return isForeseen(stop, promised.isPresent())
          ? Optional.empty()
          : Optional.of(
              "%s: %s, on `%s`\nwith %s\n%s"
                  .formatted(
                      stop.span(),
                      stop.message(),
                      stop.span().file().line(stop.span().line()),
                      numbers,
                      verdict().text()));
    }
  }

  private static Bytes bytes(int count, Dice dice) {
    byte[] bytes = new byte[count];
    int bound = dice.oneOf(4, 16, 256);
    for (int at = 0; at < count; at++) {
      bytes[at] = (byte) dice.below(bound);
    }
    return Bytes.of(bytes);
  }

  /** The offsets from {@code p} that the printed range allows, if it is all that was printed. */
  private Optional<Interval> promised(Map<String, BigInteger> arguments) {
    List<Verdict.Range> ranges = verdict().ranges();
    if (!isAccepted() || !ranges.stream().allMatch(range -> range.pointer().equals("p"))) {
      return Optional.empty();
    }
    if (ranges.isEmpty()) {
      return Optional.of(Interval.EMPTY);
    }
    Map<String, BigInteger> lengths = Maps.filterKeys(arguments, name -> !name.equals("p"));
    return PrintedLimit.value(ranges.get(0).from(), lengths)
        .flatMap(
            from ->
                PrintedLimit.value(ranges.get(0).to(), lengths)
                    .map(to -> Interval.of(from, to.subtract(BigInteger.ONE))));
  }

  private boolean isForeseen(Diagnostic stop, boolean hasExactMemory) {
    int line = stop.span().line();
    if (stop.message().contains("`probe`")) {
      return false;
    }
    if (stop.message().contains("outside the memory")) {
      return !hasExactMemory;
    }
    if (stop.code() == Code.LIMIT_EXCEEDED
        && !(stop.message().endsWith("iterations")
            && stop.span().file().line(line).endsWith(SHORT))) {
      return true;
    }
    stops.add(stop.code());
    Code alarm =
        stop.message().endsWith("division by zero")
            ? Code.MAY_DIVIDE_BY_ZERO
            : ALARMS.get(stop.code());
    return diagnostics().stream()
        .anyMatch(
            each ->
                (each.code() == alarm && each.span().line() == line)
                    || isUndefinedResult(each, stop));
  }

  /**
   * The check reports an undefined result at the instruction, and the interpreter where it is read.
   */
  private static boolean isUndefinedResult(Diagnostic alarm, Diagnostic stop) {
    return stop.code() == Code.NO_VALUE && alarm.message().endsWith("is not defined");
  }
}
