package org.loops.dsl.arm.isa;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Outcome.Result;
import org.loops.dsl.term.Term;

/** What an operation computes from its inputs, of which the last is shifted already. */
record ArmMeanings(ArmOperation operation, List<Term> inputs) {
  private static final int WORD = Integer.SIZE;
  private static final int HALF = Short.SIZE;

  /** As in Jasmin, the carry of a bitwise operation is not defined. It depends on the encoding. */
  private static final Result UNDEFINED = new Result(Term.FALSE, Term.FALSE);

  /** All the flags that it can set, and then its words. */
  List<Result> results() {
    Term x = inputs.get(0);
    Term y = inputs.get(Math.min(1, inputs.size() - 1));
    return switch (operation) {
      case ADD -> sum(x, y);
      case CMN -> sum(x, y).subList(0, 4);
      case SUB -> difference(x, y);
      case RSB -> difference(/* x= */ y, /* y= */ x);
      case CMP -> difference(x, y).subList(0, 4);
      case ADC -> withCarry(Op.ADD, inputs.get(2));
      case SBC -> withCarry(Op.SUBTRACT, inputs.get(2).not());
      case AND -> described(x.and(y), UNDEFINED);
      case TST -> described(x.and(y), UNDEFINED).subList(0, 3);
      case BIC -> described(x.and(y.not()), UNDEFINED);
      case EOR -> described(x.xor(y), UNDEFINED);
      case ORR -> described(x.or(y), UNDEFINED);
      case MVN -> described(x.not(), UNDEFINED);
      case MOV -> described(x, UNDEFINED);
      case LSL, LSR, ASR, ROR -> {
        Shift shift = Shift.valueOf(operation.name());
        yield described(shift.apply(x, y), new Result(shift.carry(x, y), y.equalTo(0).not()));
      }
      case MUL -> described(x.multiply(y));
      case MOVT -> defined(Term.concat(List.of(x.lane(HALF, 0), y)));
      case ADR, LDR, STR, STRB, STRH -> defined(x);
      case LDRB, LDRH -> defined(x.resize(WORD, false));
      case LDRSB, LDRSH -> defined(x.resize(WORD, true));
      case BFC -> defined(x.and(ones(inputs.get(2)).shiftLeft(y).not()));
      case BFI -> {
        Term field = ones(inputs.get(3)).shiftLeft(inputs.get(2));
        yield defined(x.and(field.not()).or(y.shiftLeft(inputs.get(2)).and(field)));
      }
      case UBFX -> defined(x.shiftRight(y, false).and(ones(inputs.get(2))));
      case SBFX -> {
        Term rest = Term.constant(WORD, Byte.SIZE).subtract(inputs.get(2));
        yield defined(x.shiftLeft(rest.subtract(y)).shiftRight(rest, true));
      }
      case UXTB, UXTH -> extended(Shift.ROR.apply(x, y), false);
      case SXTB, SXTH -> extended(Shift.ROR.apply(x, y), true);
      case CLZ -> defined(x.apply(Op.COUNT_LEADING_ZEROS));
      case REV -> defined(Term.ofLanes(4, at -> x.lane(Byte.SIZE, 3 - at)));
      case REV16 -> defined(Term.ofLanes(4, at -> x.lane(Byte.SIZE, at ^ 1)));
      case REVSH -> defined(Term.ofLanes(2, at -> x.lane(Byte.SIZE, 1 - at)).resize(WORD, true));
      case MLA -> defined(inputs.get(2).add(x.multiply(y)));
      case MLS -> defined(inputs.get(2).subtract(x.multiply(y)));
      case UMULL -> halves(product(false));
      case SMULL -> halves(product(true));
      case UMLAL -> halves(Term.concat(List.of(x, y)).add(product(false)));
      case SMLAL -> halves(Term.concat(List.of(x, y)).add(product(true)));
      case UMAAL ->
          halves(x.resize(Long.SIZE, false).add(y.resize(Long.SIZE, false)).add(product(false)));
      case SMMUL -> defined(product(true).lane(WORD, 1));
      case SMMULR -> defined(product(true).add(1L << (WORD - 1)).lane(WORD, 1));
      case SMULBB, SMLABB -> ofHalves(0, 0);
      case SMULBT, SMLABT -> ofHalves(0, 1);
      case SMULTB, SMLATB -> ofHalves(1, 0);
      case SMULTT, SMLATT -> ofHalves(1, 1);
      case SMULWB -> defined(x.wideMultiply(half(y, 0), true).extract(HALF, WORD));
      case SMULWT -> defined(x.wideMultiply(half(y, 1), true).extract(HALF, WORD));
      case UDIV -> defined(x.divide(y, false));
      case SDIV -> defined(x.divide(y, true));
    };
  }

  private static List<Result> defined(Term... values) {
    return Stream.of(values).map(value -> new Result(value, Term.TRUE)).toList();
  }

  /** The sign and the zero flag of a word, any carry, and the word. */
  private static List<Result> described(Term word, Result... carry) {
    return Stream.of(defined(word.isNegative(), word.equalTo(0)), List.of(carry), defined(word))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Result> sum(Term x, Term y) {
    Term sum = x.add(y);
    Term overflow = sum.lessThan(x, true).xor(y.isNegative());
    return defined(sum.isNegative(), sum.equalTo(0), sum.lessThan(x, false), overflow, sum);
  }

  private static List<Result> difference(Term x, Term y) {
    Term difference = x.subtract(y);
    Term sign = difference.isNegative();
    return defined(
        sign, x.equalTo(y), x.lessThan(y, false).not(), x.lessThan(y, true).xor(sign), difference);
  }

  /** The third term is 1 if one more is to be added or subtracted. */
  private List<Result> withCarry(Op op, Term more) {
    Term x = inputs.get(0);
    Term y = inputs.get(1);
    List<Term> both = x.withCarry(op, y, more);
    Term word = both.get(1);
    Term added = op == Op.ADD ? y : y.not();
    return defined(
        word.isNegative(),
        word.equalTo(0),
        op == Op.ADD ? both.get(0) : both.get(0).not(),
        x.xor(word).and(added.xor(word)).isNegative(),
        word);
  }

  private static Term ones(Term width) {
    return Term.constant(-1, WORD).shiftLeft(width).not();
  }

  private List<Result> extended(Term word, boolean signed) {
    return defined(word.extract(0, operation.narrowBits()).resize(WORD, signed));
  }

  /** Of the last two inputs. */
  private Term product(boolean signed) {
    return inputs.get(inputs.size() - 2).wideMultiply(Iterables.getLast(inputs), signed);
  }

  private static List<Result> halves(Term wide) {
    return defined(wide.lane(WORD, 0), wide.lane(WORD, 1));
  }

  private static Term half(Term word, int which) {
    return word.lane(HALF, which).resize(WORD, true);
  }

  private List<Result> ofHalves(int first, int second) {
    Term product = half(inputs.get(0), first).multiply(half(inputs.get(1), second));
    return defined(inputs.size() == 2 ? product : product.add(inputs.get(2)));
  }
}
