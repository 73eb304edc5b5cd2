package org.loops.dsl.tests.safety;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Guards;
import org.loops.dsl.checks.safety.domain.Initialised.Extent;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.checks.safety.domain.StateJoin;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.tests.harness.Dice;

/** Whatever a domain says must be true at every concrete point that it stands for. */
class DomainPropertyTest {
  private static final int CASES = Integer.getInteger("risky", 300);
  private static final int SIZE = 16;
  private static final Type.Array BYTES = new Type.Array(Type.Word.U8, SIZE);
  private static final Span NOWHERE = new Span(new SourceFile("", ""), 0, 0);
  private static final Variable ARRAY = Variable.of("t", BYTES, Storage.STACK, NOWHERE);

  private static Stream<Box> boxes() {
    return LongStream.range(0, CASES).mapToObj(Box::new);
  }

  private static BigInteger big(long number) {
    return BigInteger.valueOf(number);
  }

  @Test
  void intervalsHoldTheResultsOfTheirMembers() {
    Dice dice = new Dice(1);
    for (int count = 0; count < 10 * CASES; count++) {
      int x = dice.between(-20, 20);
      int y = dice.between(-20, 20);
      int divisor = dice.between(1, 9);
      Interval first = around(x, dice);
      Interval second = around(y, dice);
      assertThat(first.plus(second).contains(big((long) x + y))).isTrue();
      assertThat(first.times(second).contains(big((long) x * y))).isTrue();
      assertThat(first.floorDivide(big(divisor)).contains(big(Math.floorDiv(x, divisor)))).isTrue();
      assertThat(first.hull(second).contains(big(x)) && first.hull(second).contains(big(y)))
          .isTrue();
      assertThat(first.meet(second).contains(big(x))).isEqualTo(second.contains(big(x)));
    }
  }

  private static Interval around(int member, Dice dice) {
    return new Interval(
        Optional.of(big((long) member - dice.below(9))).filter(end -> !dice.oneIn(6)),
        Optional.of(big((long) member + dice.below(9))).filter(end -> !dice.oneIn(6)));
  }

  @Test
  void formsComputeAsTheirValuesDo() {
    for (Box box : boxes().toList()) {
      LinearForm first = box.form(9);
      LinearForm second = box.form(9);
      Map<Unknown, LinearForm> point = box.dice.among(box.points);
      int x = Box.value(first, point);
      int y = Box.value(second, point);
      assertThat(Box.value(first.times(3).minus(second).plus(7), point)).isEqualTo(3 * x - y + 7);
      assertThat(Box.value(first.complement(), point) >= 0).isEqualTo(x < 0);
      assertThat(!first.isMultipleOf(big(3)) || x % 3 == 0).isTrue();
      assertThat(first.plus(second).minus(first)).isEqualTo(second);
    }
  }

  @Test
  void factsBoundAFormAtEveryPointAndMostlyTightly() {
    int tight = 0;
    for (Box box : boxes().toList()) {
      LinearForm form = box.form(4);
      IntSummaryStatistics values =
          box.points.stream().mapToInt(point -> Box.value(form, point)).summaryStatistics();
      Interval exact = Interval.of(values.getMin(), values.getMax());
      assertWithMessage("%s where %s", form, box.facts)
          .that(exact.isWithin(box.facts.range(form)))
          .isTrue();
      assertThat(box.facts.proves(form.plus(-values.getMin() - 1L))).isFalse();
      tight += exact.equals(box.facts.range(form)) ? 1 : 0;
    }
    assertThat(tight).isAtLeast(CASES * 4 / 5);
  }

  @Test
  void anUpperBoundHoldsAtEveryPoint() {
    for (Box box : boxes().toList()) {
      Modular modular = new Modular(box.unknowns);
      LinearForm dividend = box.form(9);
      Facts.UpperBound upperBound =
          box.facts.upperBound(modular.quotient(dividend, big(3), box.facts)).orElseThrow();
      for (Map<Unknown, LinearForm> point : box.points) {
        assertThat(upperBound.scale().intValue() * Math.floorDiv(Box.value(dividend, point), 3))
            .isAtMost(Box.value(upperBound.limit(), point));
      }
    }
  }

  @Test
  void wordsWrapAsBytesDo() {
    for (Box box : boxes().toList()) {
      Modular modular = new Modular(box.unknowns);
      Facts facts = box.facts;
      LinearForm left = box.form(box.dice.oneOf(2, 100));
      LinearForm right = box.dice.toss() ? LinearForm.of(box.dice.below(256)) : box.form(40);
      Map<Unknown, LinearForm> point = box.dice.among(box.points);
      int x = Box.value(left, point);
      int y = Box.value(right, point);
      Facts here = box.at(facts, point);
      BiConsumer<LinearForm, Integer> mayBe =
          (word, value) -> Box.pinned(here, modular.read(word, 8, false, here), value & 255);
      mayBe.accept(modular.add(left, right, 8, facts), x + y);
      mayBe.accept(modular.subtract(left, right, 8, facts), x - y);
      mayBe.accept(modular.multiply(left, right, 8, facts), x * y);
      mayBe.accept(modular.and(left, right, 8, facts), x & y);
      mayBe.accept(modular.or(left, right, false, 8, facts), x | y);
      mayBe.accept(modular.or(left, right, true, 8, facts), x ^ y);
      Box.pinned(here, modular.field(left, 2, 3, facts), (x >> 2) & 7);
      Box.pinned(here, modular.read(left, 8, true, facts), (byte) x);
      Box.pinned(here, modular.remainder(left, big(6), facts), Math.floorMod(x, 6));
    }
  }

  @Test
  void aGuardKeepsEveryPointOnItsSide() {
    for (Box box : boxes().toList()) {
      Guards guards = new Guards(new Modular(box.unknowns), form -> {});
      LinearForm left = box.form(60);
      LinearForm right = box.form(2);
      Map<Unknown, LinearForm> point = box.dice.among(box.points);
      int x = Box.value(left, point);
      int y = Box.value(right, point);
      Formula below = new Formula.Less(left, right, 8, false);
      Formula less = new Formula.Less(left, right, 8, true);
      Formula same = new Formula.Same(left, right, 8);
      boolean isBelow = (x & 255) < (y & 255);
      boolean isLess = (byte) x < (byte) y;
      boolean isSame = (byte) x == (byte) y;
      BiConsumer<Formula, Boolean> admits =
          (formula, truth) ->
              assertThat(
                      guards.assume(box.facts, formula, truth).stream()
                          .anyMatch(side -> allows(box, side, point)))
                  .isTrue();
      admits.accept(same, isSame);
      admits.accept(below.or(same), isBelow || isSame);
      admits.accept(below.differs(less), isBelow != isLess);
      admits.accept(less.and(same.not()), isLess && !isSame);
    }
  }

  private static boolean allows(Box box, Facts facts, Map<Unknown, LinearForm> point) {
    Optional<Facts> rest = Optional.of(facts);
    for (LinearForm axis : box.axes) {
      LinearForm excess = axis.plus(-Box.value(axis, point));
      rest =
          rest.flatMap(each -> each.assume(excess)).flatMap(each -> each.assume(excess.negated()));
    }
    return rest.isPresent();
  }

  /** An array and, for one point, its bytes. One without a value is negative. */
  private record Written(AbstractArray array, List<Integer> bytes) {}

  /** An offset at which so many bytes lie in the array, at every point. */
  private static LinearForm offset(Box box, int length) {
    return Stream.generate(() -> box.form(2).plus(box.dice.below(SIZE)))
        .filter(form -> box.facts.provesWithin(form, Interval.of(0, (long) SIZE - length)))
        .findFirst()
        .orElseThrow();
  }

  private static Written written(Box box, Map<Unknown, LinearForm> point) {
    AbstractArray array = AbstractArray.blank(ARRAY);
    int[] bytes = new int[SIZE];
    Arrays.fill(bytes, -1);
    for (int count = box.dice.between(2, 8); count > 0; count--) {
      int length = box.dice.oneOf(1, 2, 4, 8);
      LinearForm to = offset(box, length);
      int at = Box.value(to, point);
      if (box.dice.oneIn(4)) {
        LinearForm from = offset(box, length);
        array =
            array.paste(
                to, array.slice(from, new Type.Array(Type.Word.U8, length), box.facts), box.facts);
        System.arraycopy(bytes, Box.value(from, point), bytes, at, length);
      } else {
        int word = box.dice.below(100);
        array = array.write(to, length, LinearForm.of(word), box.facts);
        Arrays.fill(bytes, at, at + length, 0);
        bytes[at] = word;
      }
    }
    return new Written(array, Arrays.stream(bytes).boxed().toList());
  }

  /** Gives the number of bytes that are known to have values. */
  private static int check(Written written, Facts here, Box box) {
    int known = 0;
    for (int at = 0; at < SIZE; at++) {
      if (written.array().initialised().covers(Extent.of(LinearForm.of(at), 1), here)) {
        assertWithMessage("byte %s of %s where %s", at, written.array().initialised(), here)
            .that(written.bytes().get(at))
            .isAtLeast(0);
        Box.pinned(
            here,
            written.array().contents().read(LinearForm.of(at), 1, here, box.unknowns),
            written.bytes().get(at));
        known++;
      }
    }
    return known;
  }

  @Test
  void anArrayKnowsOnlyWhatWasWritten() {
    int known = 0;
    for (Box box : boxes().toList()) {
      Map<Unknown, LinearForm> point = box.dice.among(box.points);
      known += check(written(box, point), box.at(box.facts, point), box);
    }
    assertThat(known).isAtLeast(CASES * SIZE / 3);
  }

  @Test
  void aJoinHoldsEveryPointOfBothPaths() {
    List<Variable> numbers =
        Stream.of("i", "j")
            .map(name -> Variable.of(name, Type.INT, Storage.INLINE, NOWHERE))
            .toList();
    for (Box box : boxes().toList()) {
      Map<Unknown, LinearForm> point = box.dice.among(box.points);
      LinearForm test = box.form(2);
      List<AbstractState> paths = new ArrayList<>();
      Map<Variable, Integer> values = new HashMap<>();
      List<Integer> bytes = List.of();
      for (LinearForm side : List.of(test, test.complement())) {
        Written written = written(box, point);
        List<LinearForm> forms = List.of(box.form(3), box.form(3));
        box.facts
            .assume(side)
            .map(AbstractState::new)
            .ifPresent(
                path -> {
                  path.set(ARRAY, written.array());
                  numbers.forEach(each -> path.set(each, forms.get(numbers.indexOf(each))));
                  paths.add(path);
                });
        if (Box.value(side, point) >= 0) {
          numbers.forEach(
              each -> values.put(each, Box.value(forms.get(numbers.indexOf(each)), point)));
          bytes = written.bytes();
        }
      }
      AbstractState joined = StateJoin.of(paths, box.unknowns, box.unknowns.next());
      Facts here = box.at(joined.facts(), point);
      for (Variable number : numbers) {
        here = Box.pinned(here, (LinearForm) joined.get(number).orElseThrow(), values.get(number));
      }
      check(new Written((AbstractArray) joined.get(ARRAY).orElseThrow(), bytes), here, box);
    }
  }
}
