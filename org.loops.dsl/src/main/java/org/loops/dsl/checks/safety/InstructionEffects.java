package org.loops.dsl.checks.safety;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Meaning;
import org.loops.dsl.arch.Port;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;

/**
 * What an instruction gives. On constants that is its row's own meaning. Otherwise the families
 * that programs count and compare with have rules here, and the others give any words. Which
 * results are defined at all is found by trying the row's meaning.
 */
final class InstructionEffects {
  /** The words in order, as far as something is known of them, and the known flags. */
  private record Results(List<LinearForm> words, Map<Flag, Formula> flags) {
    static Results of(LinearForm... words) {
      return new Results(List.of(words), Map.of());
    }
  }

  private record Trial(Instruction row, Interval counts) {}

  private final Exploration exploration;
  private final Modular modular;
  private final OperatorEffects operators;
  private final Map<Trial, List<Boolean>> defined = new HashMap<>();

  InstructionEffects(Exploration exploration) {
    this.exploration = exploration;
    this.modular = exploration.modular;
    this.operators = new OperatorEffects(exploration);
  }

  /** A flag that the instruction may leave undefined is empty. */
  List<Optional<AbstractValue>> apply(
      Instruction row, List<AbstractValue> inputs, AbstractState path) {
    if (row.family().equals("DIV") || row.family().equals("IDIV")) {
      checkDivision(row, inputs, path);
    }
    Optional<List<Optional<BigInteger>>> exact = exact(row, inputs);
    List<Boolean> isDefined =
        exact
            .map(all -> all.stream().map(Optional::isPresent).toList())
            .orElseGet(() -> defined(row, inputs, path));
    Results results = exact.isPresent() ? Results.of() : results(row, inputs, path);
    List<Optional<AbstractValue>> outputs = new ArrayList<>();
    int words = 0;
    for (Port port : row.outputs()) {
      int index = outputs.size();
      Optional<BigInteger> known = exact.flatMap(all -> all.get(index));
      if (port instanceof Port.InFlag flag) {
        Formula value =
            known
                .map(bit -> Formula.of(bit.testBit(0)))
                .or(() -> Optional.ofNullable(results.flags().get(flag.flag())))
                .orElseGet(exploration.unknowns::truth);
        outputs.add(isDefined.get(index) ? Optional.of(value) : Optional.empty());
        continue;
      }
      // A time stamp has no meaning that could be computed, but it has a value.
      if (!isDefined.get(index) && !row.hasSideEffect()) {
        exploration.alarm(
            Code.MAY_HAVE_NO_VALUE,
            exploration.site().span(),
            () -> "`#%s` may get operands for which its result is not defined".formatted(row));
      }
      LinearForm word =
          words < results.words().size()
              ? results.words().get(words++)
              : known.map(LinearForm::of).orElseGet(() -> exploration.unknowns.word(port.bits()));
      outputs.add(Optional.of(word));
    }
    return outputs;
  }

  private static Optional<List<Optional<BigInteger>>> exact(
      Instruction row, List<AbstractValue> inputs) {
    List<BigInteger> numbers = new ArrayList<>();
    for (AbstractValue input : inputs) {
      if (input instanceof LinearForm form && form.isConstant()) {
        numbers.add(Arithmetic.unsigned(form.constant(), row.inputs().get(numbers.size()).bits()));
      } else if (input instanceof Formula.Known known) {
        numbers.add(known.value() ? BigInteger.ONE : BigInteger.ZERO);
      } else {
        return Optional.empty();
      }
    }
    return tried(row, numbers);
  }

  private static Optional<List<Optional<BigInteger>>> tried(
      Instruction row, List<BigInteger> inputs) {
    try {
      return Optional.of(row.meaning().apply(inputs));
    } catch (Meaning.Fault fault) {
      return Optional.empty();
    }
  }

  /** It depends on the count of a shift, on whether the word of a scan is 0, and on no more. */
  private List<Boolean> defined(Instruction row, List<AbstractValue> inputs, AbstractState path) {
    boolean hasFlags = row.outputs().stream().anyMatch(Port::isBool);
    if (!hasFlags || inputs.isEmpty()) {
      return Collections.nCopies(row.outputs().size(), true);
    }
    int last = inputs.size() - (Iterables.getLast(inputs) instanceof Formula ? 2 : 1);
    int bits = row.inputs().get(last).bits();
    Interval values = Modular.range((LinearForm) inputs.get(last), bits, false, path.facts());
    Interval counts = bits == Byte.SIZE ? values : Interval.of(values.min().signum(), 1);
    return defined.computeIfAbsent(
        new Trial(row, counts),
        trial -> {
          List<Boolean> all = new ArrayList<>(Collections.nCopies(row.outputs().size(), true));
          List<BigInteger> sample =
              new ArrayList<>(Collections.nCopies(inputs.size(), BigInteger.ZERO));
          for (int count = counts.min().intValue(); count <= counts.max().intValue(); count++) {
            sample.set(last, BigInteger.valueOf(count));
            List<Optional<BigInteger>> outputs = tried(row, sample).orElse(List.of());
            for (int index = 0; index < outputs.size(); index++) {
              all.set(index, all.get(index) && outputs.get(index).isPresent());
            }
          }
          return all;
        });
  }

  private Results results(Instruction row, List<AbstractValue> inputs, AbstractState path) {
    if (inputs.isEmpty() || !(inputs.get(0) instanceof LinearForm x)) {
      return Results.of();
    }
    Facts facts = path.facts();
    int bits = row.inputs().get(0).bits();
    LinearForm y = inputs.size() > 1 && inputs.get(1) instanceof LinearForm second ? second : x;
    return switch (row.family()) {
      case "MOV", "LEA" -> Results.of(x);
      case "MOVZX", "MOVSX" ->
          Results.of(modular.read(x, bits, row.family().equals("MOVSX"), facts));
      case "XCHG" -> Results.of(y, x);
      case "NOT" -> Results.of(x.complement().plus(Modular.power(bits)));
      case "ADD" -> sum(x, y, bits, facts);
      case "SUB", "CMP" -> difference(x, y, bits, facts);
      case "INC" -> difference(x, LinearForm.of(-1), bits, facts);
      case "DEC" -> difference(x, LinearForm.of(1), bits, facts);
      case "NEG" -> difference(LinearForm.ZERO, x, bits, facts);
      case "AND", "TEST" -> logical(operators.onWords(BinaryOp.AND, x, y, bits, path), bits);
      case "OR" -> logical(operators.onWords(BinaryOp.OR, x, y, bits, path), bits);
      case "XOR" -> logical(operators.onWords(BinaryOp.XOR, x, y, bits, path), bits);
      case "ANDN" -> logical(modular.and(x.complement(), y, bits, facts), bits);
      case "IMULr", "IMULri" -> Results.of(modular.multiply(x, y, bits, facts));
      case "IMUL" ->
          Results.of(exploration.unknowns.word(bits), modular.multiply(x, y, bits, facts));
      case "MUL", "MULX" -> new Results(wideProduct(x, y, bits, facts), Map.of());
      case "SHL", "SAL", "SHLX" -> shifted(BinaryOp.SHIFT_LEFT, x, y, bits, path);
      case "SHR", "SHRX" ->
          shifted(BinaryOp.SHIFT_RIGHT, modular.read(x, bits, false, facts), y, bits, path);
      case "SAR", "SARX" ->
          shifted(BinaryOp.SHIFT_RIGHT, modular.read(x, bits, true, facts), y, bits, path);
      case "CQO" ->
          Results.of(
              modular.quotient(modular.read(x, bits, true, facts), Modular.power(bits), facts));
      case "DIV" -> quotient(x, y, (LinearForm) inputs.get(2), bits, path);
      case "POPCNT", "LZCNT", "TZCNT", "BSR" -> counted(row.family(), x, bits, facts);
      case "PEXT" ->
          upTo(
              Modular.power(y.isConstant() ? Modular.cut(y, bits).constant().bitCount() : bits)
                  .subtract(BigInteger.ONE));
      case "MOVEMASK" ->
          upTo(
              row.meaning()
                  .apply(List.of(Interval.ofWord(bits, false).max()))
                  .get(0)
                  .orElseThrow());
      case "PDEP" -> upTo(Modular.range(y, bits, false, facts).max());
      default -> Results.of();
    };
  }

  private Results upTo(BigInteger most) {
    return Results.of(exploration.unknowns.data(Interval.of(BigInteger.ZERO, most)));
  }

  private Results counted(String family, LinearForm x, int bits, Facts facts) {
    Interval range = Modular.range(x, bits, false, facts);
    int longest = range.max().bitLength();
    int shortest = range.min().bitLength();
    Interval counts =
        switch (family) {
          case "POPCNT" -> Interval.of(range.min().signum(), longest);
          case "LZCNT" -> Interval.of(bits - longest, bits - shortest);
          case "TZCNT" -> Interval.of(0, shortest == 0 ? bits : longest - 1);
          default -> Interval.of(Math.max(shortest - 1, 0), Math.max(longest - 1, 0));
        };
    Flag onZero = family.endsWith("ZCNT") ? Flag.CF : Flag.ZF;
    return new Results(
        List.of(exploration.unknowns.data(counts)),
        Map.of(onZero, new Formula.Same(x, LinearForm.ZERO, bits)));
  }

  /** The high half, then the low half. */
  List<LinearForm> wideProduct(LinearForm x, LinearForm y, int bits, Facts facts) {
    Interval product =
        Modular.range(x, bits, false, facts).times(Modular.range(y, bits, false, facts));
    return List.of(
        exploration.unknowns.data(product.floorDivide(Modular.power(bits))),
        modular.multiply(x, y, bits, facts));
  }

  private Results sum(LinearForm x, LinearForm y, int bits, Facts facts) {
    LinearForm sum = modular.add(x, y, bits, facts);
    Map<Flag, Formula> flags = describing(sum, bits);
    flags.put(Flag.CF, new Formula.Less(sum, x, bits, false));
    return new Results(List.of(sum), flags);
  }

  private Results difference(LinearForm x, LinearForm y, int bits, Facts facts) {
    LinearForm difference = modular.subtract(x, y, bits, facts);
    Map<Flag, Formula> flags = describing(difference, bits);
    flags.put(Flag.ZF, new Formula.Same(x, y, bits));
    flags.put(Flag.CF, new Formula.Less(x, y, bits, false));
    flags.put(Flag.OF, new Formula.Less(x, y, bits, true).differs(flags.get(Flag.SF)));
    return new Results(List.of(difference), flags);
  }

  private static Results logical(LinearForm result, int bits) {
    Map<Flag, Formula> flags = describing(result, bits);
    flags.put(Flag.OF, Formula.Known.FALSE);
    flags.put(Flag.CF, Formula.Known.FALSE);
    return new Results(List.of(result), flags);
  }

  private static Map<Flag, Formula> describing(LinearForm result, int bits) {
    Map<Flag, Formula> flags = new EnumMap<>(Flag.class);
    flags.put(Flag.ZF, new Formula.Same(result, LinearForm.ZERO, bits));
    flags.put(Flag.SF, new Formula.Less(result, LinearForm.ZERO, bits, true));
    return flags;
  }

  private Results shifted(BinaryOp op, LinearForm x, LinearForm y, int bits, AbstractState path) {
    LinearForm count =
        modular.remainder(y, BigInteger.valueOf(Math.max(bits, Integer.SIZE)), path.facts());
    LinearForm result = operators.onIntegers(op, x, count, false, path);
    return new Results(List.of(result), describing(result, bits));
  }

  private Results quotient(
      LinearForm high, LinearForm low, LinearForm by, int bits, AbstractState path) {
    LinearForm dividend = dividend(high, low, bits, false, path.facts());
    LinearForm divisor = modular.read(by, bits, false, path.facts());
    return Results.of(
        operators.onIntegers(BinaryOp.DIVIDE, dividend, divisor, false, path),
        operators.onIntegers(BinaryOp.REMAINDER, dividend, divisor, false, path));
  }

  private LinearForm dividend(
      LinearForm high, LinearForm low, int bits, boolean signed, Facts facts) {
    LinearForm upper = modular.read(high, bits, signed, facts);
    LinearForm extended = modular.read(low, bits, true, facts);
    return signed && upper.equals(modular.quotient(extended, Modular.power(bits), facts))
        ? extended
        : upper.times(Modular.power(bits)).plus(modular.read(low, bits, false, facts));
  }

  private void checkDivision(Instruction row, List<AbstractValue> inputs, AbstractState path) {
    int bits = row.inputs().get(0).bits();
    boolean signed = row.family().equals("IDIV");
    LinearForm by = (LinearForm) inputs.get(2);
    operators.forbid(
        new Formula.Same(by, LinearForm.ZERO, bits),
        Code.MAY_DIVIDE_BY_ZERO,
        "the divisor of this `#%s` may be 0".formatted(row),
        path);
    Facts facts = path.facts();
    LinearForm dividend =
        dividend((LinearForm) inputs.get(0), (LinearForm) inputs.get(1), bits, signed, facts);
    LinearForm limit =
        modular.read(by, bits, signed, facts).times(Modular.power(signed ? bits - 1 : bits));
    // The quotient fits if the dividend is between -limit and limit, whichever is the greater.
    Formula fits =
        new Formula.NonNegative(limit.minus(dividend).plus(-1))
            .and(new Formula.NonNegative(limit.plus(dividend)))
            .or(
                new Formula.NonNegative(limit.plus(dividend).negated())
                    .and(new Formula.NonNegative(dividend.minus(limit).plus(-1))));
    operators.forbid(
        fits.not().and(new Formula.Same(by, LinearForm.ZERO, bits).not()),
        Code.MAY_OVERFLOW,
        "the quotient of this `#%s` may not fit in %d bits".formatted(row, bits),
        path);
  }
}
