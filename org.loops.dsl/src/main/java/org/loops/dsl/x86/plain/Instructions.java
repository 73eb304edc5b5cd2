package org.loops.dsl.x86.plain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.x86.isa.InstructionSet;

/** Builds intrinsics whose other results are discarded. */
final class Instructions {
  private Instructions() {}

  static Statement giving(String name, Place word, Site site, Expr... inputs) {
    return operation(name, port -> port.isBool() ? null : word, site, inputs);
  }

  static Statement settingFlags(String name, Map<Flag, Place> flags, Site site, Expr... inputs) {
    return operation(
        name, port -> port instanceof Port.InFlag in ? flags.get(in.flag()) : null, site, inputs);
  }

  private static Statement operation(
      String name, Function<Port, Place> wanted, Site site, Expr... inputs) {
    Instruction row = InstructionSet.get(name);
    List<Place> targets = new ArrayList<>();
    for (Port port : row.outputs()) {
      Type type = port.isBool() ? Type.BOOL : Type.Word.of(port.bits());
      targets.add(
          Objects.requireNonNullElse(wanted.apply(port), new Place.Discard(type, site.span())));
    }
    return new Statement.Operation(
        List.copyOf(targets), new Operator.Intrinsic(row), List.of(inputs), site);
  }
}
