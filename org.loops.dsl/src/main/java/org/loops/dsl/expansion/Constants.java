package org.loops.dsl.expansion;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The read-only data: the program's globals, and one more for each value of a local one. */
final class Constants {
  private record Contents(Type type, List<BigInteger> cells) {}

  private final Map<Variable, Global> globals = new LinkedHashMap<>();
  private final Map<Contents, Variable> byContents = new HashMap<>();

  Constants(List<Global> declared) {
    for (Global global : declared) {
      globals.put(global.variable(), global);
      byContents.putIfAbsent(
          new Contents(global.variable().type(), global.cells()), global.variable());
    }
  }

  List<Global> globals() {
    return List.copyOf(globals.values());
  }

  boolean holds(Variable variable) {
    return globals.containsKey(variable);
  }

  /**
   * The global that stands for a local one while it has these cells, if they are all known.
   *
   * @param onNewCells hears how many there are, if no global had them before
   */
  Optional<Variable> intern(Variable local, List<Expr> values, IntConsumer onNewCells) {
    List<BigInteger> cells = new ArrayList<>();
    for (Expr value : values) {
      if (!(resolve(value) instanceof Expr.Constant known)) {
        return Optional.empty();
      }
      cells.add(known.value());
    }
    Variable global =
        byContents.computeIfAbsent(new Contents(local.type(), cells), c -> local.copy());
    if (globals.putIfAbsent(global, new Global(global, cells)) == null) {
      onNewCells.accept(cells.size());
    }
    return Optional.of(global);
  }

  /** Folds an expression further by reading the globals in it. */
  Expr resolve(Expr expr) {
    if (expr instanceof Expr.Leaf) {
      return expr;
    }
    Expr folded = Folding.step(expr.mapOperands(this::resolve));
    return folded instanceof Place.Named place && holds(place.variable())
        ? globals.get(place.variable()).valueAt(place).orElse(folded)
        : folded;
  }
}
