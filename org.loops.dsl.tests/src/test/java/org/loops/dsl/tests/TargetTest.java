package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Condition;

/** What a target tells the shared passes. */
class TargetTest {
  @ParameterizedTest
  @EnumSource(X86Condition.class)
  void aConditionReadsTheFlagsOfItsMeaningAndContradictsItsNegation(X86Condition condition) {
    TermPool pool = new TermPool();
    Term meaning = condition.meaning(flag -> pool.variable(flag.name(), 1));
    assertThat(meaning.variables().stream().map(Term::toString).toList())
        .containsExactlyElementsIn(condition.flagsRead().stream().map(Flag::name).toList());
    for (int flags = 0; flags < 1 << X86.TARGET.flags().size(); flags++) {
      BigInteger set = BigInteger.valueOf(flags);
      assertThat(condition.negated().holds(flag -> set.testBit(flag.number())))
          .isNotEqualTo(condition.holds(flag -> set.testBit(flag.number())));
    }
  }

  @Test
  void anIdiomDoesItsJob() {
    assertThat(result(Idiom.ADD_WITH_FLAGS, 8, 200, 100)).isEqualTo(44);
    assertThat(result(Idiom.SUBTRACT_WITH_FLAGS, 16, 1, 2)).isEqualTo(0xffff);
    assertThat(result(Idiom.BOOL_TO_WORD, 8, 1)).isEqualTo(1);
    assertThat(result(Idiom.SWAP_BYTES, 32, 0x1234)).isEqualTo(0x34120000);
    assertThat(result(Idiom.EXTRACT_LANE, 16, 0x12345678, 1)).isEqualTo(0x1234);
    assertThat(result(Idiom.INSERT_LANE, 8, 0x1234, 0x56, 1)).isEqualTo(0x5634);
    assertThat(X86.TARGET.instructionFor(Idiom.SWAP_BYTES, 8)).isEmpty();
  }

  @Test
  void anAddressHasABaseAndAtMostOneScaledIndex() {
    AddressModes indexed = X86.TARGET.addressModes();
    assertThat(indexed.takes(List.of(8L, 1L))).isTrue();
    assertThat(indexed.takes(List.of(2L, 4L))).isFalse();
    assertThat(indexed.takes(List.of(1L, 3L))).isFalse();
    assertThat(indexed.takes(List.of(1L, 1L, 1L))).isFalse();
    AddressModes baseOnly = new AddressModes(Set.of(), false, 0);
    assertThat(baseOnly.takes(List.of(1L))).isTrue();
    assertThat(baseOnly.takes(List.of(1L, 1L))).isFalse();
  }

  private static long result(Idiom idiom, int bits, long... inputs) {
    List<BigInteger> numbers = LongStream.of(inputs).mapToObj(BigInteger::valueOf).toList();
    var results = X86.TARGET.instructionFor(idiom, bits).orElseThrow().evaluate(numbers).results();
    return results.get(results.size() - 1).value().value().longValueExact();
  }
}
