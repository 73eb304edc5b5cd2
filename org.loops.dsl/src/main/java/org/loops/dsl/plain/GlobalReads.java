package org.loops.dsl.plain;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * loopc reads a global at compile time where a compile-time value is wanted: in an index, and in
 * the bounds of an unrolled loop. jasminc does not, so there the global's value takes its place.
 */
final class GlobalReads implements Rewriter {
  private final Map<Variable, Global> globals = new HashMap<>();

  GlobalReads(List<Global> all) {
    all.forEach(global -> globals.put(global.variable(), global));
  }

  @Override
  public Expr expr(Expr node) {
    return node instanceof Place place ? target(place) : node.map(this);
  }

  @Override
  public Place target(Place place) {
    if (!(place instanceof Place.Part part)) {
      return place.map(this);
    }
    return part.map(
        new Rewriter() {
          @Override
          public Expr expr(Expr index) {
            return settled(GlobalReads.this.expr(index));
          }
        });
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Statement mapped = statement.map(this);
    out.add(
        mapped instanceof Statement.For loop
            ? new Statement.For(
                loop.counter(),
                settled(loop.start()),
                settled(loop.bound()),
                loop.down(),
                loop.body(),
                loop.site())
            : mapped);
  }

  /** The value itself, unless reading its globals makes it a compile-time one. */
  private Expr settled(Expr value) {
    Expr known =
        new Rewriter() {
          @Override
          public Expr expr(Expr node) {
            return node instanceof Place.Named place && globals.containsKey(place.variable())
                ? read(place)
                : node.map(this);
          }
        }.expr(value);
    return !Values.isStatic(value) && Values.isStatic(known) ? Values.folded(known) : value;
  }

  private Expr read(Place.Named place) {
    Global global = globals.get(place.variable());
    if (place instanceof Place.Var && place.type() instanceof Type.Word) {
      return new Expr.Constant(global.cells().get(0), place.type());
    }
    if (place instanceof Place.Element cell
        && Values.folded(cell.index()) instanceof Expr.Constant index) {
      BigInteger offset = index.value().multiply(BigInteger.valueOf(cell.scale()));
      if (offset.signum() >= 0
          && offset.compareTo(BigInteger.valueOf(global.bytes() - (long) cell.bytes())) <= 0) {
        return new Expr.Constant(global.read(offset.intValue(), cell.bytes()), cell.type());
      }
    }
    return place;
  }
}
