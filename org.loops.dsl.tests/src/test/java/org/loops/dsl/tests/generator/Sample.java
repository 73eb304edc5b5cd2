package org.loops.dsl.tests.generator;

import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/** A generated program, under the name of its export function. */
record Sample(String name, long seed, String text) {
  private static final int CALLS = 4;

  Sample withText(String other) {
    return new Sample(name, seed, other);
  }

  /** The arguments of each call, which stay the same while the program shrinks. */
  List<List<Argument>> calls(Function export) {
    Dice dice = new Dice(seed);
    return Stream.generate(
            () -> export.parameters().stream().map(each -> argument(each, dice)).toList())
        .limit(CALLS)
        .toList();
  }

  private static Argument argument(Variable parameter, Dice dice) {
    if (parameter.type() instanceof Type.Word word && !parameter.name().equals("memory")) {
      return Argument.of(dice.toss() ? dice.value(word) : dice.bits(word.bits()));
    }
    int bytes = parameter.type() instanceof Type.Array array ? array.bytes() : Scope.MEMORY_BYTES;
    return new Argument.Buffer(("%0" + 2 * bytes + "x").formatted(dice.bits(8 * bytes)));
  }
}
