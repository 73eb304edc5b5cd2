package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.ir.ForLoop.Spill;

/**
 * A {@code for} with a word counter or a step; {@code #inline} is on the site. The start and the
 * bound have the counter's type, and the step is an {@code int}.
 */
public record CountedLoop(
    Place.Var counter,
    Expr start,
    Expr bound,
    Expr step,
    boolean down,
    Optional<Spill> spill,
    List<Statement> body,
    Site site)
    implements ForLoop, Statement.Extension {

  @Override
  public IterationSpace space() {
    return IterationSpace.counting(counter, start, bound, step, down, spill);
  }

  @Override
  public boolean isUnrolled() {
    return site.has(KnownAnnotation.INLINE) || counter.type() instanceof Type.Int;
  }

  @Override
  public CountedLoop withSite(Site newSite) {
    return new CountedLoop(counter, start, bound, step, down, spill, body, newSite);
  }

  @Override
  public CountedLoop withBody(List<Statement> newBody) {
    return new CountedLoop(counter, start, bound, step, down, spill, newBody, site);
  }

  @Override
  public List<Expr> inputs() {
    return List.of(start, bound, step);
  }

  @Override
  public List<Place> targets() {
    return Stream.<Place>concat(Stream.of(counter), spill.flatMap(Spill::slot).stream()).toList();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitCountedLoop(this);
  }

  @Override
  public Statement map(Rewriter rewriter) {
    return new CountedLoop(
        counter.map(rewriter),
        rewriter.expr(start),
        rewriter.expr(bound),
        rewriter.expr(step),
        down,
        spill.map(clause -> clause.map(rewriter)),
        rewriter.block(body),
        site);
  }
}
