package org.loops.dsl.plain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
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
                ? globals.get(place.variable()).valueAt(place).orElse(place)
                : node.map(this);
          }
        }.expr(value);
    return !Values.isStatic(value) && Values.isStatic(known) ? Values.folded(known) : value;
  }
}
