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
    return place instanceof Place.Part part
        ? part.with(part.variable(), settled(expr(part.index())), part.scaled())
        : place.map(this);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Statement mapped = statement.map(this);
    if (mapped instanceof Statement.For loop) {
      Expr start = settled(loop.start());
      Expr bound = settled(loop.bound());
      mapped =
          new Statement.For(loop.counter(), start, bound, loop.down(), loop.body(), loop.site());
    }
    out.add(mapped);
  }

  /** The value itself, unless reading its globals makes it a compile-time one. */
  private Expr settled(Expr value) {
    Expr known = read(value);
    return !Values.isStatic(value) && Values.isStatic(known) ? Values.folded(known) : value;
  }

  private Expr read(Expr value) {
    return value instanceof Place.Named place && globals.containsKey(place.variable())
        ? globals.get(place.variable()).valueAt(place).orElse(place)
        : value.mapOperands(this::read);
  }
}
