package org.loops.dsl.plain;

import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/** Jasmin keeps only plain words in memory, so a {@code ui} or {@code si} cell gets a cast. */
final class PlainCells implements Rewriter {
  @Override
  public Expr expr(Expr node) {
    return node instanceof Place place ? Values.as(place.type(), target(place)) : node.map(this);
  }

  @Override
  public Place target(Place place) {
    if (place instanceof Place.Element cell) {
      Type.Word plain = Type.Word.of(cell.type().bits());
      return new Place.Element(
          cell.variable(), expr(cell.index()), plain, cell.scaled(), cell.aligned(), cell.span());
    }
    if (place instanceof Place.Memory memory) {
      Type.Word plain = Type.Word.of(memory.type().bits());
      return new Place.Memory(expr(memory.address()), plain, memory.aligned(), memory.span());
    }
    return place.map(this);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.Assign assign
        && !target(assign.target()).type().equals(assign.target().type())) {
      Place target = target(assign.target());
      out.add(
          new Statement.Assign(
              target, Values.as(target.type(), expr(assign.value())), assign.site()));
    } else {
      out.add(statement.map(this));
    }
  }
}
