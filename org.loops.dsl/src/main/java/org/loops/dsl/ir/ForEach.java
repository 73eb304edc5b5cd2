package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.ir.ForLoop.Spill;

/**
 * {@code for index, element in domain { body }}; {@code #inline} is on the site. If it is {@code
 * reversed}, the last element comes first, and the index is still each one's position.
 */
public record ForEach(
    Optional<Place.Var> index,
    Place.Var element,
    Domain domain,
    boolean reversed,
    Optional<Spill> spill,
    List<Statement> body,
    Site site)
    implements ForLoop, Statement.Extension {

  @Override
  public IterationSpace space() {
    return new IterationSpace(
        element,
        index,
        spill.flatMap(Spill::slot),
        domain.low(element.type()),
        domain.high(element.type()),
        Values.ONE,
        reversed,
        domain instanceof Domain.Sequence elements ? Optional.of(elements) : Optional.empty(),
        false);
  }

  @Override
  public boolean isUnrolled() {
    return site.has(KnownAnnotation.INLINE)
        || domain instanceof Domain.Listed
        || (!(domain instanceof Domain.Range)
            && domain.operands().get(0) instanceof Place.Named array
            && array.variable().isRegisterArray())
        || element.type() instanceof Type.Int
        || index.filter(place -> place.type() instanceof Type.Int).isPresent();
  }

  @Override
  public ForEach withBody(List<Statement> newBody) {
    return new ForEach(index, element, domain, reversed, spill, newBody, site);
  }

  @Override
  public ForEach withSite(Site newSite) {
    return new ForEach(index, element, domain, reversed, spill, body, newSite);
  }

  @Override
  public List<Expr> inputs() {
    return domain.operands();
  }

  @Override
  public List<Place> targets() {
    return Stream.of(index, Optional.of(element), spill.flatMap(Spill::slot))
        .<Place>flatMap(Optional::stream)
        .toList();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitForEach(this);
  }

  @Override
  public ForEach map(Rewriter rewriter) {
    return new ForEach(
        index.map(place -> place.map(rewriter)),
        element.map(rewriter),
        domain.map(rewriter),
        reversed,
        spill.map(clause -> clause.map(rewriter)),
        rewriter.block(body),
        site);
  }
}
