package org.loops.dsl.plain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/** Builds intrinsics whose other results are discarded. */
record Instructions(Target target) {

  Statement giving(String name, Place word, List<Expr> inputs, Site site) {
    return operation(name, port -> port.isBool() ? null : word, inputs, site);
  }

  Statement settingFlags(String name, Map<Flag, Place> flags, List<Expr> inputs, Site site) {
    return operation(
        name, port -> port instanceof Port.InFlag in ? flags.get(in.flag()) : null, inputs, site);
  }

  private Statement operation(
      String name, Function<Port, Place> wanted, List<Expr> inputs, Site site) {
    Instruction row = target.instruction(name);
    List<Place> targets = new ArrayList<>();
    for (Port port : row.outputs()) {
      Type type = port.isBool() ? Type.BOOL : Type.Word.of(port.bits());
      targets.add(
          Objects.requireNonNullElse(wanted.apply(port), new Place.Discard(type, site.span())));
    }
    return new Statement.Operation(List.copyOf(targets), new Operator.Intrinsic(row), inputs, site);
  }
}
