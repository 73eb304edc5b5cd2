package org.loops.dsl.tests.validator.layout;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.Options;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.LaidOutProgram.Placement;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.layout.LayoutLeg;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Meanings;
import org.loops.dsl.validator.logic.ProofBudget;

/** A frame in which a read can tell that arrays are not values is refused. */
class LayoutLegTest {
  private static final Stages STAGES =
      Driver.stages(Tools.RESOURCES.resolve("validator/layout.jazz"), Options.builder().build())
          .orElseThrow();
  private static final LaidOutProgram LAID_OUT = STAGES.laidOut();

  @Test
  void theCompilersOwnLayoutIsProved() {
    assertThat(STAGES.exports()).hasSize(6);
    STAGES.exports().forEach(function -> prove(function.name(), LAID_OUT));
  }

  /** Both trees read the frame, so they still agree on each address. */
  @ParameterizedTest
  @CsvSource({
    "two_arrays, b, a, 0, overwritten",
    "word_and_array, s, a, 8, slot is overwritten",
    "across_iterations, t, s, 0, slot is overwritten",
    "through_a_call, b, a, 0, overwritten",
    "two_arrays, b, a, 1000, outside the frame",
    "two_arrays, b, a, -1000, outside the frame"
  })
  void aVariableOnTopOfAnotherIsRefused(
      String function, String moved, String other, int distance, String complaint) {
    UnaryOperator<Frame> move =
        frame -> {
          int offset =
              Maps.filterKeys(frame.offsets(), each -> each.name().equals(other))
                  .values()
                  .iterator()
                  .next();
          return new Frame(
              frame.size(),
              frame.alignment(),
              Maps.transformEntries(
                  frame.offsets(),
                  (each, old) -> each.name().equals(moved) ? offset + distance : old));
        };

    assertThat(refusal(function, withFrame(function, move))).contains(complaint);
  }

  @Test
  void aFrameWithTooLittleAlignmentIsRefused() {
    LaidOutProgram loose =
        withFrame("aligned", frame -> new Frame(frame.size(), 8, frame.offsets()));

    assertThat(refusal("aligned", loose)).contains("misaligned");
  }

  @Test
  void anAssignmentBetweenDifferentBytesIsRefused() {
    Map<Variable, Placement> apart =
        Maps.transformValues(LAID_OUT.placements(), place -> new Placement(place.owner(), 0));

    assertThat(
            refusal(
                "in_place",
                new LaidOutProgram(LAID_OUT.program(), LAID_OUT.frames(), LAID_OUT.data(), apart)))
        .contains("overwritten");
  }

  private static LaidOutProgram withFrame(String function, UnaryOperator<Frame> change) {
    Map<String, Frame> frames = new HashMap<>(LAID_OUT.frames());
    frames.compute(function, (name, frame) -> change.apply(frame));
    return new LaidOutProgram(LAID_OUT.program(), frames, LAID_OUT.data(), LAID_OUT.placements());
  }

  private static String refusal(String function, LaidOutProgram laidOut) {
    return assertThrows(Unproved.class, () -> prove(function, laidOut)).getMessage();
  }

  private static void prove(String function, LaidOutProgram laidOut) {
    LayoutLeg leg = new LayoutLeg(STAGES.expanded(), laidOut);
    leg.prove("bump", new Logic(new Meanings(), new ProofBudget(1_000_000), Long.SIZE));
    leg.prove(function, new Logic(new Meanings(), new ProofBudget(1_000_000), Long.SIZE));
  }
}
