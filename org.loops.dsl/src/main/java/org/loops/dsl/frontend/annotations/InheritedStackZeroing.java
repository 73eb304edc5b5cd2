package org.loops.dsl.frontend.annotations;

import static org.loops.dsl.ir.KnownAnnotation.STACK_ZERO;
import static org.loops.dsl.ir.KnownAnnotation.ZERO_REGISTERS;

import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;

/**
 * A call of an export function is inlined, so its stack is the caller's. Each export function that
 * reaches one with {@code #[stackzero]} therefore gets the annotation too, and the same goes for
 * {@code #[zero_registers]}.
 */
public final class InheritedStackZeroing {
  /** The only strategy without a fence, whose loop a misprediction can leave early. */
  private static final String UNFENCED = "loop";

  /** It suits a frame of any size, and is never weaker than what the command line asks for. */
  private static final Annotations.Text FENCED = new Annotations.Text("loopSCT", false);

  private InheritedStackZeroing() {}

  public static Program spellOut(Program program) {
    return ofRegisters(ofStacks(program));
  }

  private static Program ofRegisters(Program program) {
    Set<String> clearing = program.withCallers(each -> each.site().has(ZERO_REGISTERS));
    return program.mapFunctions(
        each ->
            each.isExported() && clearing.contains(each.name()) && !each.site().has(ZERO_REGISTERS)
                ? each.withAnnotations(each.site().annotations().with(ZERO_REGISTERS))
                : each);
  }

  private static Program ofStacks(Program program) {
    Set<String> clearing = program.withCallers(each -> strategy(each).isPresent());
    Set<String> fenced =
        program.withCallers(
            each -> strategy(each).filter(how -> !how.equals(UNFENCED)).isPresent());
    return program.mapFunctions(
        function -> {
          boolean isTooWeak =
              strategy(function)
                  .map(own -> own.equals(UNFENCED) && fenced.contains(function.name()))
                  .orElse(clearing.contains(function.name()));
          return function.isExported() && isTooWeak ? withFencedClearing(function) : function;
        });
  }

  private static Optional<String> strategy(Function function) {
    return function.site().annotations().text(STACK_ZERO);
  }

  private static Function withFencedClearing(Function function) {
    return function.withAnnotations(
        function.site().annotations().without(STACK_ZERO).with(STACK_ZERO, FENCED));
  }
}
