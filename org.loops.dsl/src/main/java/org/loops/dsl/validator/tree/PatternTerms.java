package org.loops.dsl.validator.tree;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.logic.ByteArrays;

/**
 * Matches and builds bit patterns on one path, a byte at a time. The stream is always taken in the
 * order of memory, so a word under {@code msb} is its bytes from the top down.
 */
final class PatternTerms {
  private record Write(Place item, Term value) {}

  private final TreeScope scope;
  private final Path path;
  private final Site site;
  private final Expressions expressions;
  private final Places places;
  private final ByteArrays arrays;
  private final List<Write> writes = new ArrayList<>();
  private final List<Path> failures = new ArrayList<>();

  PatternTerms(TreeScope scope, Path path, Site site) {
    this.scope = scope;
    this.path = path;
    this.site = site;
    this.expressions = new Expressions(scope, path, site);
    this.places = expressions.places;
    this.arrays = scope.logic().arrays();
  }

  /** Leaves the path with the executions that match, and gives those that do not. */
  List<Path> match(BitMatch match) {
    if (match.source() instanceof BitMatch.Raw raw) {
      matchMemory(match, raw);
    } else {
      Term whole = expressions.value(((BitMatch.Whole) match.source()).value());
      boolean isArray = ByteArrays.isArray(whole);
      Term stream = isArray ? whole : inOrder(match.pattern(), whole);
      take(match.pattern(), at -> isArray ? byteOf(stream, at) : stream.lane(8, at), stream);
    }
    writes.forEach(write -> places.write(write.item(), write.value()));
    return failures;
  }

  private void matchMemory(BitMatch match, BitMatch.Raw raw) {
    int wide = scope.pointerBits() + 8;
    Term fixed = Term.constant(match.layouts().stream().mapToInt(BitLayout::bytes).sum(), wide);
    Term length =
        raw.length()
            .map(each -> expressions.number(each.type(), each).resize(wide, true))
            .orElse(fixed);
    Term address = expressions.value(raw.address()).resize(scope.pointerBits(), false);
    require(length.lessThan(fixed, true).not());
    Term spare = length.subtract(fixed).extract(0, scope.pointerBits());
    for (int at = 0; at < match.layouts().size(); at++) {
      BitLayout layout = match.layouts().get(at);
      if (at == match.runs().size() && !match.isOpen()) {
        require(spare.equalTo(0));
      }
      Term start = address;
      if (layout.bytes() > 0) {
        path.access(false, start, layout.bytes(), Origin.of(site));
      }
      take(layout, index -> places.loadAllowed(start.add(index), 1), start);
      address = address.add(layout.bytes());
      if (at < match.runs().size()) {
        Term run = lengthOf(match.runs().get(at).length());
        require(spare.lessThan(run, false).not());
        writes.add(new Write(match.runs().get(at).address(), address));
        spare = spare.subtract(run);
        address = address.add(run);
      }
    }
    if (match.rest().isPresent()) {
      writes.add(new Write(match.rest().get().address(), address));
      writes.add(new Write(match.rest().get().length(), spare));
    }
  }

  /** An item that it names has the value that it is about to get. */
  private Term lengthOf(Expr length) {
    Map<Expr, Expr> fields = new HashMap<>();
    for (Write write : writes) {
      if (write.item() instanceof Place.Named && write.item().type() instanceof Type.Word word) {
        Variable field = scope.ghostVariable("field", word, write.item(), site.span());
        path.set(scope.location(field), Expressions.at(word, write.value()));
        fields.put(Shapes.of(write.item()), field.at(site.span()));
      }
    }
    return expressions
        .number(length.type(), Shapes.replace(length, fields))
        .resize(scope.pointerBits(), true);
  }

  private void require(Term condition) {
    if (!condition.is(1)) {
      failures.add(path.branch(condition.not()));
    }
  }

  /** An item that is an array takes a slice of the source, which is then an array too. */
  private void take(BitLayout layout, IntFunction<Term> stream, Term source) {
    Term agrees = Term.TRUE;
    int position = 0;
    for (BitLayout.Segment segment : layout.segments()) {
      Expr item = segment.item();
      if (item instanceof Place.Named named && item.type() instanceof Type.Array) {
        writes.add(new Write(named, arrays.slice(source, places.pointer(position / 8))));
      } else if (item instanceof Place.Named named) {
        Term bits = bits(layout, stream, position, segment);
        writes.add(new Write(named, bits.resize(Expressions.bits(item.type()), segment.signed())));
      } else if (item instanceof Expr.Constant constant) {
        Term bits = bits(layout, stream, position, segment);
        agrees = agrees.and(bits.equalTo(Term.constant(constant.value(), segment.width())));
      }
      position += segment.width();
    }
    require(agrees);
  }

  private static Term bits(
      BitLayout layout, IntFunction<Term> stream, int position, BitLayout.Segment segment) {
    int first = position / 8;
    int end = (position + segment.width() + 7) / 8;
    Term touched = inOrder(layout, Term.ofLanes(end - first, at -> stream.apply(first + at)));
    int below = isMsb(layout) ? 8 * end - position - segment.width() : position % 8;
    Term bits = touched.extract(below, segment.width());
    return segment.little() ? inOrder(layout, bits) : bits;
  }

  void build(BitBuild build) {
    BitLayout layout = build.pattern();
    List<Term> parts = new ArrayList<>();
    for (BitLayout.Segment segment : layout.segments()) {
      Term item = expressions.value(segment.item());
      Term bits =
          ByteArrays.isArray(item)
              ? inOrder(layout, Term.ofLanes(segment.width() / 8, at -> byteOf(item, at)))
              : item.resize(segment.width(), segment.item().type() instanceof Type.Int);
      parts.add(segment.little() && !ByteArrays.isArray(item) ? inOrder(layout, bits) : bits);
    }
    if (layout.bits() % 8 != 0) {
      parts.add(Term.constant(0, 8 - layout.bits() % 8));
    }
    Term gathered = Term.concat(isMsb(layout) ? Lists.reverse(parts) : parts);
    if (build.raw() && build.target() instanceof Place.Memory start) {
      places.store(
          expressions.value(start.address()).resize(scope.pointerBits(), false),
          inOrder(layout, gathered));
    } else if (build.target() instanceof Place.Named array && array.type() instanceof Type.Array) {
      places.setWord(array.variable(), places.offset(array), inOrder(layout, gathered), false);
    } else {
      places.write(build.target(), gathered);
    }
  }

  private Term byteOf(Term array, int at) {
    return places.wordOf(array, places.pointer(at), 1);
  }

  /** Between the bytes of the stream and those of a number. */
  private static Term inOrder(BitLayout layout, Term word) {
    int bytes = word.bits() / 8;
    return isMsb(layout) ? Term.ofLanes(bytes, at -> word.lane(8, bytes - 1 - at)) : word;
  }

  private static boolean isMsb(BitLayout layout) {
    return layout.order() == BitLayout.Order.MSB;
  }
}
