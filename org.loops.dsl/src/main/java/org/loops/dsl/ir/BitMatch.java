package org.loops.dsl.ir;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code #bits_msb(a:4, b:4) = source}, alone or as the condition of an {@code if}. It tests the
 * length and every constant, and only if all agree sets the items, first to last.
 *
 * @param pattern the segments up to the first run
 * @param runs only a {@link Raw} source with a length has any, or a rest
 */
public record BitMatch(
    BitLayout pattern,
    List<Run> runs,
    Optional<Rest> rest,
    Source source,
    Optional<Branches> branches,
    Site site)
    implements Statement.Extension {
  /** Where the bits come from. */
  public sealed interface Source {}

  /** A word, an array or a slice, which is known to be long enough. */
  public record Whole(Expr value) implements Source {}

  /** {@code [address]}, or {@code [address : length]} with a length in bytes. */
  public record Raw(Expr address, Optional<Expr> length) implements Source {}

  /**
   * {@code [address : length]} in a pattern, with the segments between it and the next run.
   *
   * @param address may be a {@link Place.Discard}
   * @param length a word of up to 64 bits. Where it names an earlier item, it means the value that
   *     the item is about to get
   */
  public record Run(Place address, Expr length, BitLayout following) {}

  /** {@code ...[address : length]}. Either may be a {@link Place.Discard}. */
  public record Rest(Place address, Place length) {}

  /** The two sides of the {@code if}. */
  public record Branches(List<Statement> then, List<Statement> otherwise) {}

  /** The stretches of segments that the runs separate. */
  public List<BitLayout> layouts() {
    return Stream.concat(Stream.of(pattern), runs.stream().map(Run::following)).toList();
  }

  /** Whether the source may be longer than the pattern. */
  public boolean isOpen() {
    return Iterables.getLast(layouts()).open();
  }

  /** The earlier items that the length of that run names, in its own spelling. */
  public List<Place> fieldsOf(int run) {
    Set<Expr> earlier =
        layouts().subList(0, run + 1).stream()
            .flatMap(layout -> layout.items().stream())
            .filter(Place.Named.class::isInstance)
            .map(Shapes::of)
            .collect(Collectors.toSet());
    return places(runs.get(run).length())
        .filter(place -> earlier.contains(Shapes.of(place)))
        .toList();
  }

  private static Stream<Place> places(Expr expr) {
    Stream<Place> below = expr.operands().stream().flatMap(BitMatch::places);
    return expr instanceof Place place ? Stream.concat(Stream.of(place), below) : below;
  }

  /** The source, and what the lengths of the runs read besides fields. */
  @Override
  public BitMatch withSite(Site newSite) {
    return new BitMatch(pattern, runs, rest, source, branches, newSite);
  }

  @Override
  public List<Expr> inputs() {
    List<Expr> inputs = new ArrayList<>(sourceParts());
    for (int run = 0; run < runs.size(); run++) {
      addOutside(runs.get(run).length(), fieldsOf(run), inputs);
    }
    return inputs;
  }

  public List<Expr> sourceParts() {
    return source instanceof Raw raw
        ? Stream.concat(Stream.of(raw.address()), raw.length().stream()).toList()
        : List.of(((Whole) source).value());
  }

  private static void addOutside(Expr length, List<Place> fields, List<Expr> inputs) {
    if (!length.contains(fields::contains)) {
      inputs.add(length);
    } else if (!(length instanceof Place place && fields.contains(place))) {
      length.operands().forEach(operand -> addOutside(operand, fields, inputs));
    }
  }

  @Override
  public List<Place> targets() {
    List<Expr> items = new ArrayList<>(pattern.items());
    for (Run run : runs) {
      items.add(run.address());
      items.addAll(run.following().items());
    }
    rest.ifPresent(end -> items.addAll(List.of(end.address(), end.length())));
    return items.stream().filter(Place.Named.class::isInstance).map(Place.class::cast).toList();
  }

  @Override
  public List<List<Statement>> blocks() {
    return branches.map(sides -> List.of(sides.then(), sides.otherwise())).orElse(List.of());
  }

  public BitMatch with(Branches sides) {
    return new BitMatch(pattern, runs, rest, source, Optional.of(sides), site);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitBitMatch(this);
  }

  @Override
  public Statement map(Rewriter rewriter) {
    Source newSource =
        source instanceof Raw raw
            ? new Raw(rewriter.expr(raw.address()), raw.length().map(rewriter::expr))
            : new Whole(rewriter.expr(((Whole) source).value()));
    UnaryOperator<Expr> item = each -> each instanceof Place place ? rewriter.target(place) : each;
    BitLayout first = pattern.mapItems(item);
    List<Run> newRuns = new ArrayList<>();
    for (Run run : runs) {
      Place address = rewriter.target(run.address());
      newRuns.add(new Run(address, rewriter.expr(run.length()), run.following().mapItems(item)));
    }
    return new BitMatch(
        first,
        List.copyOf(newRuns),
        rest.map(end -> new Rest(rewriter.target(end.address()), rewriter.target(end.length()))),
        newSource,
        branches.map(
            sides -> new Branches(rewriter.block(sides.then()), rewriter.block(sides.otherwise()))),
        site);
  }
}
