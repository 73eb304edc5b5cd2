package org.loops.dsl.tests.loops;

import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * Random counted loops visit the values, and leave the counter, that unbounded integers predict.
 */
class CountedLoopPropertyTest {
  private static final int TRIALS = 8;
  private static final int MOST_ITERATIONS = 6;

  private enum Form {
    PLAIN("", "reg", ""),
    UNROLLED("#inline", "reg", ""),
    STACK_COUNTER("", "stack", ""),
    NAMED_SLOT("", "reg", "[spill=slot]"),
    MMX_SLOT("", "#[spill_to_mmx] reg", "[spill]"),
    UNNAMED_SLOT("", "reg", "[spill]");

    final String annotation;
    final String storage;
    final String clause;

    Form(String annotation, String storage, String clause) {
      this.annotation = annotation;
      this.storage = storage;
      this.clause = clause;
    }
  }

  /** How a start, a bound or a step reaches the loop. */
  private enum Supply {
    LITERAL,
    INLINE_ARGUMENT,
    REGISTER,
    STACK,
    EXPRESSION;

    boolean isConstant() {
      return this == LITERAL || this == INLINE_ARGUMENT;
    }

    String spell(String name, BigInteger value) {
      return switch (this) {
        case LITERAL -> value.toString();
        case INLINE_ARGUMENT -> "known_" + name;
        case REGISTER -> name;
        case STACK -> "stack_" + name;
        case EXPRESSION -> name + " + 0";
      };
    }
  }

  private record Loop(
      Type.Word type, boolean down, BigInteger step, BigInteger start, BigInteger bound) {
    static Loop random(Dice dice) {
      Type.Word type = dice.type();
      BigInteger step =
          dice.toss()
              ? BigInteger.valueOf(1L + dice.below(4))
              : dice.value(type).max(BigInteger.ONE);
      return new Loop(type, dice.toss(), step, BigInteger.ZERO, dice.value(type))
          .withOtherStart(dice);
    }

    Loop withOtherStart(Dice dice) {
      return new Loop(type, down, step, dice.near(bound.subtract(distance(dice)), type), bound);
    }

    Loop withOtherBound(Dice dice) {
      return new Loop(type, down, step, start, dice.near(start.add(distance(dice)), type));
    }

    Loop withOtherEnds(Dice dice) {
      return new Loop(type, down, step, start, dice.value(type)).withOtherStart(dice);
    }

    private BigInteger distance(Dice dice) {
      return stride().multiply(BigInteger.valueOf(dice.below(MOST_ITERATIONS + 2) - 1L));
    }

    private BigInteger stride() {
      return down ? step.negate() : step;
    }

    Property.Trial trial() {
      Digest digest = new Digest();
      BigInteger counter = start;
      while (down ? counter.compareTo(bound) > 0 : counter.compareTo(bound) < 0) {
        digest.add(counter, type);
        counter = counter.add(stride());
      }
      boolean fits = counter.compareTo(type.min()) >= 0 && counter.compareTo(type.max()) <= 0;
      return new Property.Trial(
          List.of(Argument.of(start), Argument.of(bound)),
          List.of(digest.value(), TwosComplement.unsigned(fits ? counter : bound, type.bits())));
    }
  }

  @Test
  void agreesWithTheModel() {
    Property.check(CountedLoopPropertyTest::sample);
  }

  private static Property.Sample sample(Dice dice) {
    Loop loop = Loop.random(dice);
    Form form = dice.among(Form.class);
    List<Supply> constants = List.of(Supply.LITERAL, Supply.INLINE_ARGUMENT);
    List<Supply> ends = form == Form.UNROLLED ? constants : List.of(Supply.values());
    Supply start = dice.among(ends);
    Supply bound = dice.among(ends);
    String head =
        "%s for i = %s %s %s, %s %s"
            .formatted(
                form.annotation,
                start.spell("a", loop.start()),
                loop.down() ? "downto" : "to",
                bound.spell("b", loop.bound()),
                dice.among(constants).spell("step", loop.step()),
                form.clause);
    Set<Loop> calls = new LinkedHashSet<>(List.of(loop));
    for (int trial = 0; trial < TRIALS; trial++) {
      if (!start.isConstant()) {
        calls.add(bound.isConstant() ? loop.withOtherStart(dice) : loop.withOtherEnds(dice));
      } else if (!bound.isConstant()) {
        calls.add(loop.withOtherBound(dice));
      }
    }
    return new Property.Sample(source(loop, form, head), calls.stream().map(Loop::trial).toList());
  }

  private static String source(Loop loop, Form form, String head) {
    boolean fitsMmx = loop.type().bits() >= Integer.SIZE;
    return """
        inline fn NAME_loop(reg TYPE a b, inline int known_a known_b known_step) -> reg u64, reg TYPE {
          %s
          %s TYPE i;
          stack TYPE slot, stack_a, stack_b;
          stack_a = a;
          stack_b = b;
          %s { %s }
          reg TYPE last = i;
          return digest, last;
        }
        export fn NAME(reg TYPE a b) -> reg u64, reg TYPE {
          reg u64 digest;
          reg TYPE last;
          digest, last = NAME_loop(a, b, %s, %s, %s);
          return digest, last;
        }
        """
        .formatted(
            Digest.DECLARATIONS,
            form == Form.MMX_SLOT && !fitsMmx ? "reg" : form.storage,
            head,
            Digest.add("i", loop.type()),
            loop.start(),
            loop.bound(),
            loop.step())
        .replace("TYPE", loop.type().toString());
  }
}
