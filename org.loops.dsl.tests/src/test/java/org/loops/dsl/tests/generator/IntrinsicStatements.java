package org.loops.dsl.tests.generator;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Kind;

/** Any form of any row of the table that has a result on all inputs and runs on this processor. */
record IntrinsicStatements(Scope scope) {
  private static final int PROBES = 40;

  /** A row, with the outputs that always have a value. */
  private record Usable(Instruction row, BitSet defined) {}

  private static final Map<Target, Map<Boolean, List<Usable>>> BY_VECTOR =
      new ConcurrentHashMap<>();

  private static Map<Boolean, List<Usable>> usableRows(Target target) {
    return (target == X86.TARGET ? rowsOfThisProcessor() : emulatedRows(target))
        .filter(row -> !row.hasSideEffect() && !row.is(Instruction.Trait.NEEDS_ALIGNED_ACCESS))
        // Every program is also compiled as plain Jasmin.
        .filter(row -> !row.is(Instruction.Trait.NOT_IN_JASMIN))
        .filter(row -> row.inputs().stream().noneMatch(Port.Address.class::isInstance))
        .flatMap(row -> probe(row).stream())
        .collect(
            Collectors.partitioningBy(
                each -> each.row().outputs().stream().anyMatch(port -> port.bits() > Long.SIZE)));
  }

  private static Stream<Instruction> rowsOfThisProcessor() {
    String processor = Tools.read(Path.of("/proc/cpuinfo"));
    return InstructionSet.all().stream()
        .filter(
            row -> processor.contains(" " + row.feature().name().toLowerCase(Locale.ROOT) + " "))
        .filter(
            row ->
                row.forms().stream()
                    .flatMap(form -> form.operands().stream())
                    .noneMatch(kinds -> kinds.contains(X86Kind.MMX)));
  }

  /** Without those that take several bools, which unrelated conditions cannot give at once. */
  private static Stream<Instruction> emulatedRows(Target target) {
    return target.families().stream()
        .flatMap(family -> family.rows().stream())
        .filter(row -> row.inputs().stream().filter(Port::isBool).count() <= 1);
  }

  private static Optional<Usable> probe(Instruction row) {
    Dice dice = new Dice(0);
    BitSet defined = new BitSet();
    defined.set(0, row.outputs().size());
    for (int trial = 0; trial < PROBES; trial++) {
      int density = Math.min(trial, 1);
      List<BigInteger> inputs =
          row.inputs().stream().map(port -> dice.bits(density * port.bits())).toList();
      Outcome outcome = row.evaluate(inputs);
      if (outcome.trap().isPresent()) {
        return Optional.empty();
      }
      IntStream.range(0, row.outputs().size())
          .filter(at -> outcome.results().get(at).known().isEmpty())
          .forEach(defined::clear);
    }
    boolean total =
        IntStream.range(0, row.outputs().size())
            .allMatch(at -> defined.get(at) || row.outputs().get(at).isBool());
    return total && !defined.isEmpty() ? Optional.of(new Usable(row, defined)) : Optional.empty();
  }

  private Dice dice() {
    return scope.dice();
  }

  void any() {
    Map<Boolean, List<Usable>> rows =
        BY_VECTOR.computeIfAbsent(scope.script().target(), IntrinsicStatements::usableRows);
    Usable usable = dice().among(rows.get(scope.script().isX86() && dice().oneIn(3)));
    Instruction row = usable.row();
    List<Form.Kind> kinds = kinds(dice().among(row.forms()));
    // A conditional row that works in place reads one port twice.
    Map<Port, String> given = new HashMap<>();
    List<String> inputs =
        row.inputs().stream()
            .map(port -> given.computeIfAbsent(port, first -> input(row, port, kinds)))
            .toList();
    List<String> targets = new ArrayList<>();
    Optional<Local> flag = Optional.empty();
    for (int at = 0; at < row.outputs().size(); at++) {
      Port port = row.outputs().get(at);
      if (!port.isBool()) {
        int tied = row.inputTiedTo(at);
        boolean inPlace = tied >= 0 && kind(port, kinds).isMemory();
        targets.add(inPlace ? inputs.get(tied) : target(port, kinds, targets));
      } else if (flag.isEmpty() && usable.defined().get(at) && dice().oneIn(3)) {
        flag = Optional.of(scope.declare(Type.BOOL, Storage.REG));
        targets.add(flag.get().name());
      } else {
        targets.add("_");
      }
    }
    scope.line("%s = #%s(%s);", String.join(", ", targets), row, String.join(", ", inputs));
    flag.ifPresent(set -> new Blocks(scope).observeBool(set));
  }

  /** One kind for each operand, with at most one in memory. */
  private List<Form.Kind> kinds(Form form) {
    List<Form.Kind> chosen = new ArrayList<>();
    for (Set<Form.Kind> allowed : form.operands()) {
      chosen.add(
          dice()
              .among(
                  allowed.stream()
                      .filter(kind -> !kind.isMemory() || !chosen.contains(kind))
                      .toList()));
    }
    return chosen;
  }

  private static Form.Kind kind(Port port, List<Form.Kind> kinds) {
    return port instanceof Port.Explicit explicit
        ? kinds.get(explicit.position())
        : X86Kind.GENERAL;
  }

  private String input(Instruction row, Port port, List<Form.Kind> kinds) {
    Terms terms = scope.terms();
    if (port.isBool()) {
      return terms.condition(0);
    }
    Form.Kind kind = kind(port, kinds);
    if (kind.isMemory()) {
      return row.is(Instruction.Trait.LEGACY_SSE) ? onStack(port.bits()) : inMemory(port.bits());
    }
    if (kind.isImmediate()) {
      return constant(kind, port.bits());
    }
    Local word = terms.register(kind == X86Kind.VECTOR ? Math.max(port.bits(), 128) : port.bits());
    return takesShift(row, port) && dice().toss()
        ? "%s %s %d".formatted(word, terms.shiftOperator(), dice().between(1, 31))
        : word.name();
  }

  private static boolean takesShift(Instruction row, Port port) {
    return Variant.of(row)
        .filter(variant -> variant.operation().takesShift())
        .filter(
            variant ->
                row.inputs().indexOf(port) == (variant.operation() == ArmOperation.MVN ? 0 : 1))
        .isPresent();
  }

  private String constant(Form.Kind kind, int bits) {
    if (!scope.script().isX86()) {
      return Stream.generate(() -> dice().bits(dice().between(1, bits)))
          .map(value -> dice().oneIn(4) ? TwosComplement.unsigned(value.negate(), bits) : value)
          .filter(value -> kind.holds(value, bits))
          .findFirst()
          .orElseThrow()
          .toString();
    }
    if (kind == X86Kind.WIDE_IMMEDIATE) {
      return scope.terms().literal(Long.SIZE);
    }
    int width =
        kind == X86Kind.BYTE_IMMEDIATE
            ? dice().oneOf(4, 8)
            : Math.min(bits, dice().oneOf(3, 8, 31));
    return String.valueOf(dice().bits(width));
  }

  private String target(Port port, List<Form.Kind> kinds, List<String> taken) {
    if (kind(port, kinds).isMemory()) {
      return inMemory(port.bits());
    }
    String register = scope.terms().register(port.bits()).name();
    return taken.contains(register) ? "_" : register;
  }

  /** Its address depends on no result of the same instruction. */
  private String inMemory(int bits) {
    if (scope.hasMemory() && dice().toss()) {
      return "[:u%d memory + %d]".formatted(bits, dice().below(Scope.MEMORY_BYTES - bits / 8));
    }
    return onStack(bits);
  }

  private String onStack(int bits) {
    return scope
        .any(each -> each.is(bits) && each.writable() && each.storage() == Storage.STACK)
        .orElseGet(() -> scope.terms().introduce(scope.fresh(Type.Word.of(bits), Storage.STACK)))
        .name();
  }
}
