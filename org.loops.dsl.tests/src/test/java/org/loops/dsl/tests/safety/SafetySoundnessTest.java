package org.loops.dsl.tests.safety;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.x86.isa.X86;

/** {@code -Drisky=N} sets the number of programs, and {@code -Dseed=N} the first seed. */
class SafetySoundnessTest {
  private static final int PROGRAMS = Integer.getInteger("risky", 150);
  private static final long FIRST_SEED = Long.getLong("seed", 0);

  @Test
  void noRunContradictsTheCheck() {
    int accepted = 0;
    int stopped = 0;
    int givenUp = 0;
    Set<Code> stops = EnumSet.noneOf(Code.class);
    for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      String text = RiskyProgram.of(seed);
      SoundnessCheck check = new SoundnessCheck(text);
      assertWithMessage("seed %s is typed: %s\n%s", seed, check.diagnostics(), text)
          .that(check.isTyped())
          .isTrue();
      if (check.gaveUp()) {
        assertThat(check.isAccepted()).isFalse();
        givenUp++;
        continue;
      }
      assertWithMessage("seed %s:\n%s", seed, text)
          .that(check.contradiction(new Dice(seed)))
          .isEmpty();
      accepted += check.isAccepted() ? 1 : 0;
      stopped += check.stops().isEmpty() ? 0 : 1;
      stops.addAll(check.stops());
    }
    System.out.printf(
        "%d programs: %d accepted, %d shown unsafe by a run, %d given up%n",
        PROGRAMS, accepted, stopped, givenUp);
    assertThat(givenUp).isAtMost(PROGRAMS / 500);
    assertThat(accepted).isAtLeast(PROGRAMS / 5);
    assertThat(stopped).isAtLeast(PROGRAMS / 5);
    assertThat(stops).containsAtLeast(Code.OUT_OF_BOUNDS, Code.NO_VALUE, Code.LIMIT_EXCEEDED);
  }

  /** Each change makes one of the check's claims false. */
  @ParameterizedTest
  @CsvSource({"a[n & 15], a[n | 16]", "n &= 3, n |= 4", "p + n], p + n + 4]", "c -= 1, c |= 1"})
  void aFalseClaimIsCaught(String right, String wrong) {
    SoundnessCheck check =
        new SoundnessCheck(
            """
            export fn f(reg ptr u8[16] a, reg u64 p, reg u64 n, reg u8 c) {
            inline int probe;
            while (c > 0) { c -= 1; } // short
            c = a[n & 15];
            n &= 3;
            probe = (uint)n;
            c = [:u8 p + n];
            }
            """);
    assertThat(check.contradiction(new Dice(0))).isEmpty();
    assertThat(check.contradiction(new Dice(0), text -> text.replace(right, wrong))).isPresent();
  }

  @Test
  void noInstructionContradictsTheCheck() {
    List<Instruction> rows =
        X86.TARGET.families().stream()
            .flatMap(family -> family.rows().stream())
            .filter(row -> !row.hasSideEffect() && !row.outputs().isEmpty())
            .filter(row -> row.outputs().stream().anyMatch(port -> port.bits() <= Long.SIZE))
            .toList();
    int typed = 0;
    int count = Math.max(PROGRAMS, rows.size());
    for (int at = 0; at < count; at++) {
      Dice dice = new Dice((FIRST_SEED + at) * 0x9E3779B97F4A7C15L);
      String text = InstructionProgram.of(rows.get(at % rows.size()), dice);
      SoundnessCheck check = new SoundnessCheck(text);
      if (check.isTyped()) {
        typed++;
        assertWithMessage("%s", text).that(check.contradiction(dice)).isEmpty();
      }
    }
    assertThat(typed).isAtLeast(count * 9 / 10);
  }
}
