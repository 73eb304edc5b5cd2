package org.loops.dsl.frontend.patterns;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Values;
import org.loops.dsl.term.TwosComplement;

/**
 * A bit pattern whose items are typed, and whose widths may still be {@code inline int}s.
 *
 * @param open whether it ends in {@code ...}
 */
record PatternTemplate(
    BitLayout.Order order, List<Part> parts, boolean open, Optional<BitMatch.Rest> rest) {

  /** What stands between two commas, apart from the rest. */
  sealed interface Part {}

  /**
   * {@code item : width}.
   *
   * @param truncates whether a constant gives its low bits, as one in parentheses does
   */
  record Field(Typed item, Expr width, boolean signed, boolean little, boolean truncates, Span span)
      implements Part {}

  /** {@code [address : length]}. */
  record Run(Place address, Expr length, Span span) implements Part {}

  /** The value of each width, and of each length of a slice. */
  interface Sizes {
    BigInteger of(Expr size);
  }

  List<Expr> widths() {
    return parts.stream()
        .filter(Field.class::isInstance)
        .map(part -> ((Field) part).width())
        .toList();
  }

  /**
   * One layout for the fields before, between and after the runs. {@link PatternSizes} checks the
   * widths.
   */
  List<BitLayout> layouts(Sizes sizes) {
    List<BitLayout> layouts = new ArrayList<>();
    List<BitLayout.Segment> segments = new ArrayList<>();
    for (Part part : parts) {
      if (part instanceof Field field) {
        segments.add(segment(field, sizes.of(field.width()).intValue()));
      } else {
        layouts.add(new BitLayout(order, List.copyOf(segments), true));
        segments.clear();
      }
    }
    layouts.add(new BitLayout(order, List.copyOf(segments), open));
    return layouts;
  }

  List<Run> runs() {
    return parts.stream().filter(Run.class::isInstance).map(Run.class::cast).toList();
  }

  BitMatch match(Sizes sizes, BitMatch.Source source, Site site) {
    Iterator<BitLayout> layouts = layouts(sizes).iterator();
    BitLayout first = layouts.next();
    List<BitMatch.Run> runs = new ArrayList<>();
    runs().forEach(run -> runs.add(new BitMatch.Run(run.address(), run.length(), layouts.next())));
    return new BitMatch(first, List.copyOf(runs), rest, source, Optional.empty(), site);
  }

  private static BitLayout.Segment segment(Field field, int width) {
    Expr item = field.item().expr();
    if (item instanceof Expr.Constant constant) {
      BigInteger value = constant.number();
      item = Values.integer(field.truncates() ? TwosComplement.unsigned(value, width) : value);
    }
    return new BitLayout.Segment(item, width, field.signed(), field.little());
  }
}
