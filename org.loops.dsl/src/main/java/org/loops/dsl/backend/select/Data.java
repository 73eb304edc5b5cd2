package org.loops.dsl.backend.select;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.machine.Operand;

/** The symbols of the globals, and of the vector constants, which no instruction can hold. */
public final class Data {
  private final List<Datum> all;
  private final Map<Variable, String> globals = new HashMap<>();
  private final Map<Expr.Constant, String> literals = new HashMap<>();

  Data(List<Datum> declared) {
    all = new ArrayList<>(declared);
    declared.forEach(datum -> globals.put(datum.global().variable(), datum.symbol()));
  }

  List<Datum> all() {
    return List.copyOf(all);
  }

  public Operand.Memory at(Variable global, int offset) {
    return at(globals.get(global), offset);
  }

  public Operand.Memory holding(Expr.Constant literal, Span span) {
    if (!literals.containsKey(literal)) {
      String symbol = "literal." + all.size();
      Variable variable = Variable.of("literal", literal.type(), Storage.GLOBAL, span);
      Global global = new Global(variable, List.of(literal.value()));
      all.add(new Datum(symbol, global, global.bytes()));
      literals.put(literal, symbol);
    }
    return at(literals.get(literal), 0);
  }

  private static Operand.Memory at(String symbol, int offset) {
    return new Operand.Memory(Optional.empty(), Optional.empty(), 1, offset, Optional.of(symbol));
  }
}
