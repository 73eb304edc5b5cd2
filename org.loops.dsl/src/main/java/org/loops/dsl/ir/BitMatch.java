package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code #bits_msb(a:4, b:4) = source}, alone or as the condition of an {@code if}. It tests the
 * length and every constant, and only if all agree sets the items, first to last.
 */
public record BitMatch(BitLayout pattern, Source source, Optional<Branches> branches, Site site)
    implements Statement.Extension {
  /** Where the bits come from. */
  public sealed interface Source {}

  /** A word, an array or a slice, which is known to be long enough. */
  public record Whole(Expr value) implements Source {}

  /** {@code [address]}, or {@code [address : length]} with a length in bytes. */
  public record Raw(Expr address, Optional<Expr> length) implements Source {}

  /** The two sides of the {@code if}. */
  public record Branches(List<Statement> then, List<Statement> otherwise) {}

  @Override
  public List<Expr> inputs() {
    return source instanceof Raw raw
        ? Stream.concat(Stream.of(raw.address()), raw.length().stream()).toList()
        : List.of(((Whole) source).value());
  }

  @Override
  public List<Place> targets() {
    return pattern.items().stream()
        .filter(Place.Named.class::isInstance)
        .map(Place.class::cast)
        .toList();
  }

  @Override
  public List<List<Statement>> blocks() {
    return branches.map(sides -> List.of(sides.then(), sides.otherwise())).orElse(List.of());
  }

  @Override
  public Statement map(Rewriter rewriter) {
    Source newSource =
        source instanceof Raw raw
            ? new Raw(rewriter.expr(raw.address()), raw.length().map(rewriter::expr))
            : new Whole(rewriter.expr(((Whole) source).value()));
    return new BitMatch(
        pattern.mapItems(item -> item instanceof Place place ? rewriter.target(place) : item),
        newSource,
        branches.map(
            sides -> new Branches(rewriter.block(sides.then()), rewriter.block(sides.otherwise()))),
        site);
  }
}
