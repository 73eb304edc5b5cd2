package org.loops.dsl.tests.secrets;

import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.Outcome;
import org.loops.dsl.tests.harness.SecretsRun;
import org.loops.dsl.tests.secrets.RandomFlows.Dialect;
import org.loops.dsl.x86.isa.X86;

/**
 * What the checker accepts must show the same branches, addresses and divisions for any two
 * secrets. {@code -Dleaks=N} sets the number of programs, and {@code -Dseed=N} the first seed.
 */
class SecretsSoundnessTest {
  private static final long PROGRAMS = Long.getLong("leaks", 100);
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int PUBLIC_INPUTS = 3;
  private static final int SECRETS = 4;
  private static final int INDICES = 20;
  private static final String SLICE_AT_AN_INDEX =
      """
      export fn index(reg u64 n) -> reg u64 { n = %s; return n; }
      export fn mark(reg ptr u64[8] places, reg u64 p n) {
        _ = #init_msf();
        if (p != 0) {
          n = %<s;
          reg ptr u64[1] row = places[n:1];
          reg u64 k = row[0];
          [p + k] = 0;
        }
      }
      """;

  @ParameterizedTest
  @EnumSource(Mode.class)
  void anAcceptedProgramShowsNothingOfItsSecrets(Mode mode) {
    Policy policy = mode.policy;
    int accepted = 0;
    int caught = 0;
    for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      String text = mode.program(seed, Dialect.SLICES);
      String[] flags = seed % 3 == 0 ? new String[] {"-auto-spill-all"} : new String[0];
      SecretsRun run = SecretsRun.of(text, SecretsPipeline.Request.of(policy), flags);
      Program seen = policy.expanded() ? run.verdict().checked() : run.program();
      if (run.verdict().isRefused()) {
        caught += leaks(run.program(), seed) ? 1 : 0;
      } else {
        accepted++;
        assertWithMessage("%s", text).that(run.messages()).isEmpty();
        assertWithMessage("seed %s leaks:\n%s", seed, text)
            .that(leaks(seen, seed) || leaks(Lowering.lower(seen, X86.TARGET), seed))
            .isFalse();
      }
    }
    System.out.printf(
        "%s: of %d programs, %d are accepted and none leaks; %d of the rest are seen to leak%n",
        mode, PROGRAMS, accepted, caught);
    assertWithMessage("programs accepted").that(accepted).isAtLeast((int) PROGRAMS / 10);
    assertWithMessage("leaks that the traces show").that(caught).isAtLeast((int) PROGRAMS / 5);
  }

  /** The interpreter does not speculate, so the rule for cells is the reference here. */
  @Test
  void aSliceOrAResetHidesNothingThatACellWouldShow() {
    int transients = 0;
    for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      String sliced = Mode.SPECULATIVE.program(seed, Dialect.SLICES);
      String plain = Mode.SPECULATIVE.program(seed, Dialect.CELLS);
      if (!sliced.equals(plain)) {
        List<Diagnostic> expected = speculativeErrors(plain);
        transients +=
            expected.stream().anyMatch(each -> each.code() == Code.SPECULATIVE_LEAK) ? 1 : 0;
        assertWithMessage("seed %s:\n%s", seed, sliced)
            .that(lines(speculativeErrors(sliced)))
            .containsAtLeastElementsIn(lines(expected));
      }
    }
    assertWithMessage("programs that leak under misspeculation")
        .that(transients)
        .isAtLeast((int) PROGRAMS / 20);
  }

  /** A misprediction skips tests, but computes as the interpreter does. */
  @Test
  void anIndexThatIsAcceptedStaysInItsArray() {
    int accepted = 0;
    for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      Dice dice = new Dice(seed);
      String text = SLICE_AT_AN_INDEX.formatted(index(dice, 3));
      SecretsRun run =
          SecretsRun.of(text, SecretsPipeline.Request.of(Policy.SPECULATIVE).sourceOnly());
      if (run.errors().isEmpty()) {
        accepted++;
        for (int sample = 0; sample < INDICES; sample++) {
          Argument word = Argument.of(dice.value(Type.Word.U64));
          Outcome outcome = new Interpreted(run.program()).call("index", List.of(word));
          assertWithMessage("%s in\n%s", word, text)
              .that(outcome.results().get(0))
              .isLessThan(BigInteger.valueOf(8));
        }
      }
    }
    assertWithMessage("indices accepted").that(accepted).isAtLeast((int) PROGRAMS / 10);
    assertWithMessage("indices accepted").that(accepted).isAtMost((int) PROGRAMS * 9 / 10);
  }

  private static String index(Dice dice, int depth) {
    if (depth == 0) {
      return dice.oneOf("n", "(n & 3)", "(n >> 61)", "(n < 9 ? n : 1)", "(n <= 7 ? n : 0)");
    }
    String left = index(dice, dice.below(depth));
    return switch (dice.below(3)) {
      case 0 ->
          "(%s %s %s)"
              .formatted(left, dice.oneOf("+", "-", "*", "&", "|", "^"), index(dice, depth - 1));
      case 1 ->
          "(%s %s %d)"
              .formatted(
                  left,
                  dice.oneOf("+", "&", "%", "/", "<<", ">>", ">>s"),
                  dice.oneOf(1, 2, 4, 8, 9, 61));
      default -> "(%s)((8u) %s)".formatted(dice.oneOf("64u", "64s"), left);
    };
  }

  private static List<Diagnostic> speculativeErrors(String text) {
    return SecretsRun.of(text, SecretsPipeline.Request.of(Policy.SPECULATIVE).sourceOnly())
        .errors();
  }

  private static List<Integer> lines(List<Diagnostic> errors) {
    return errors.stream().map(each -> each.span().line()).distinct().toList();
  }

  private static boolean leaks(Program program, long seed) {
    Dice dice = new Dice(seed);
    for (int input = 0; input < PUBLIC_INPUTS; input++) {
      Argument word = Argument.of(dice.bits(Long.SIZE));
      Argument open = buffer(RandomFlows.ARRAY_BYTES, dice);
      Set<List<Object>> traces = new HashSet<>();
      for (int secret = 0; secret < SECRETS; secret++) {
        List<Argument> arguments =
            List.of(
                word,
                Argument.of(dice.bits(Long.SIZE)),
                open,
                buffer(RandomFlows.ARRAY_BYTES, dice),
                buffer(RandomFlows.MEMORY_BYTES, dice));
        traces.add(trace(program, arguments));
      }
      if (traces.size() > 1) {
        return true;
      }
    }
    return false;
  }

  /** It ends with the public result. */
  private static List<Object> trace(Program program, List<Argument> arguments) {
    List<Object> trace = new ArrayList<>();
    Outcome outcome =
        new Interpreted(program)
            .call("f", arguments, (where, value) -> trace.addAll(List.of(where, value)));
    trace.add(outcome.results().get(0));
    return trace;
  }

  private static Argument buffer(int bytes, Dice dice) {
    return new Argument.Buffer(("%0" + 2 * bytes + "x").formatted(dice.bits(Byte.SIZE * bytes)));
  }
}
