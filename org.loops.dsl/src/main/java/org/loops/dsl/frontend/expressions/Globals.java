package org.loops.dsl.frontend.expressions;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.TwosComplement;

/** The read-only data of the program, and the computing of values that must be constants. */
public final class Globals {

  private final Map<Variable, Global> defined = new LinkedHashMap<>();
  private final Map<String, Integer> namesakes = new HashMap<>();

  public List<Global> all() {
    return List.copyOf(defined.values());
  }

  public boolean isTopLevel(Variable variable) {
    return defined.containsKey(variable);
  }

  /** The value has the type already. It may read the globals before it. */
  public Variable define(String name, Span declaration, Type type, Typed value) {
    List<Expr> parts =
        value.expr() instanceof Expr.ArrayLiteral literal
            ? literal.operands()
            : List.of(value.expr());
    List<BigInteger> cells = new ArrayList<>(parts.size());
    for (Expr part : parts) {
      Expr known = folded(new Typed(withGlobalsRead(part), value.span()), "the value of a global");
      Type.Word cell = type instanceof Type.Array array ? array.element() : (Type.Word) type;
      cells.add(TwosComplement.unsigned(((Expr.Constant) known).value(), cell.bits()));
    }
    Variable variable = Variable.of(unique(name), type, Storage.GLOBAL, declaration);
    defined.put(variable, new Global(variable, cells));
    return variable;
  }

  /** A global may hide an earlier one, but each needs its own name in the assembly. */
  private String unique(String name) {
    String unique = name;
    while (namesakes.putIfAbsent(unique.replace("::", "__"), 0) != null) {
      unique = name + "_" + namesakes.merge(name.replace("::", "__"), 1, Integer::sum);
    }
    return unique;
  }

  private Expr withGlobalsRead(Expr expr) {
    if (expr instanceof Place.Var read
        && expr.type() instanceof Type.Word
        && isTopLevel(read.variable())) {
      return defined.get(read.variable()).valueAt(read).orElseThrow();
    }
    Expr mapped = expr.mapOperands(this::withGlobalsRead);
    return mapped instanceof Place.Element cell && isTopLevel(cell.variable())
        ? read(cell)
        : mapped;
  }

  private Expr read(Place.Element cell) {
    Expr index = folded(new Typed(cell.index(), cell.span()), "this index");
    Variable array = cell.variable();
    Optional<Expr> value = defined.get(array).valueAt(cell);
    if (value.isEmpty()) {
      String message = "the index %s is outside `%s`, which is `%s`";
      throw new Refusal(
          Code.OUT_OF_BOUNDS, cell.span(), message.formatted(spelled(index), array, array.type()));
    }
    return value.get();
  }

  /** A constant or a truth value. */
  public static Expr folded(Typed value, String what) {
    Expr folded;
    try {
      folded = Folding.fold(value.expr());
    } catch (Arithmetic.Undefined undefined) {
      throw new Refusal(undefined.code(), value.span(), undefined.getMessage());
    }
    if (folded instanceof Expr.Constant || folded instanceof Expr.Truth) {
      return folded;
    }
    Diagnostic error =
        Diagnostic.of(
            Code.NOT_CONSTANT, value.span(), what + " must be made of literals and params");
    List<Variable> read = new ArrayList<>();
    folded.forEachVariable(read::add);
    throw new Refusal(
        read.isEmpty()
            ? error
            : error.label(read.get(0).declaration(), "`%s` is not a param".formatted(read.get(0))));
  }

  /** The value of a param as a literal. */
  public static String spelled(Expr value) {
    return value instanceof Expr.Constant constant
        ? constant.number().toString()
        : String.valueOf(((Expr.Truth) value).value());
  }

  /** The number, if folding gives one. Its lack is an error only where expansion reaches it. */
  public static Optional<BigInteger> known(Expr value) {
    return Values.folded(value) instanceof Expr.Constant constant
        ? Optional.of(constant.number())
        : Optional.empty();
  }
}
