package org.loops.dsl.x86.vector;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The globals that hold vector constants, one for each value. */
class VectorLiterals {
  private final Map<Object, Global> globals = new LinkedHashMap<>();

  /** For code that is never compiled, and must not add to the program's constants. */
  static VectorLiterals inPlace() {
    return new VectorLiterals() {
      @Override
      Expr at(Vec.Literal literal, Span span) {
        return new Expr.Constant(literal.value(), Type.Word.of(literal.bits()));
      }
    };
  }

  Expr at(Vec.Literal literal, Span span) {
    Variable name = Variable.of("lanes", Type.Word.of(literal.bits()), Storage.GLOBAL, span);
    globals.putIfAbsent(literal, new Global(name, List.of(literal.value())));
    return globals.get(literal).variable().at(span);
  }

  /** An array with those bytes, in rows of 16. */
  Expr table(String name, List<Integer> bytes, Span span) {
    List<BigInteger> rows =
        Lists.partition(bytes, BlockShape.HALF_BYTES).stream()
            .map(row -> new BigInteger(1, Bytes.toArray(Lists.reverse(row))))
            .toList();
    Type type = new Type.Array(Type.Word.of(BlockShape.HALF_BITS), rows.size());
    globals.putIfAbsent(rows, new Global(Variable.of(name, type, Storage.GLOBAL, span), rows));
    return globals.get(rows).variable().at(span);
  }

  Collection<Global> all() {
    return globals.values();
  }
}
