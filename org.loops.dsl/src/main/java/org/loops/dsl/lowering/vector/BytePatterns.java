package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U8;
import static org.loops.dsl.ir.Values.apply;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * Rewrites the patterns on memory as loads and stores of single bytes, with shifts in the narrowest
 * words that hold their segments. The usual lowering works in 64 bits, which would waste most
 * lanes. What this class does not take, such as a pattern on a word, is left to that lowering.
 */
record BytePatterns(Type.Word pointer) implements Rewriter {
  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof BitMatch match
        && match.branches().isEmpty()
        && isPlain(match.pattern())) {
      Optional<IntFunction<Place>> source =
          match.source() instanceof BitMatch.Raw raw
              ? Optional.of(bytesAt(raw.address(), match.site()))
              : bytesOf(match.sourceParts().get(0));
      if (source.isPresent()) {
        match(match.pattern(), source.get(), match.site(), out);
        return;
      }
    } else if (statement instanceof BitBuild build && isPlain(build.pattern())) {
      Optional<IntFunction<Place>> target =
          build.raw()
              ? Optional.of(bytesAt(((Place.Memory) build.target()).address(), build.site()))
              : bytesOf(build.target());
      if (target.isPresent()) {
        build(build.pattern(), target.get(), build.site(), out);
        return;
      }
    }
    out.add(statement.map(this));
  }

  private static boolean isPlain(BitLayout pattern) {
    return pattern.segments().stream()
        .allMatch(
            segment ->
                segment.item() instanceof Place.Discard
                    || (segment.width() > 0
                        && segment.width() <= Long.SIZE
                        && !segment.little()
                        && !(segment.item().type() instanceof Type.Array)));
  }

  private IntFunction<Place> bytesAt(Expr address, Site site) {
    return at ->
        new Place.Memory(
            Expr.Binary.of(BinaryOp.ADD, address, Expr.word(at, pointer), pointer),
            U8,
            false,
            site.span());
  }

  private static Optional<IntFunction<Place>> bytesOf(Expr carrier) {
    if (!(carrier instanceof Place.Named array && array.type() instanceof Type.Array)
        || array.variable().isRegisterArray()) {
      return Optional.empty();
    }
    Expr start =
        array instanceof Place.Slice slice
            ? Values.times(slice.index(), Expr.integer(slice.scale()))
            : Values.ZERO;
    IntFunction<Expr> index = at -> Values.plus(start, Expr.integer(at));
    return Optional.of(
        at -> new Place.Element(array.variable(), index.apply(at), U8, false, false, array.span()));
  }

  private static void match(
      BitLayout pattern, IntFunction<Place> source, Site site, List<Statement> out) {
    List<Expr> bytes =
        IntStream.range(0, pattern.bytes())
            .mapToObj(at -> hold(source.apply(at), site, out))
            .toList();
    boolean msb = pattern.order() == BitLayout.Order.MSB;
    int start = 0;
    for (BitLayout.Segment segment : pattern.segments()) {
      int end = start + segment.width();
      if (segment.item() instanceof Place.Named item) {
        List<Expr> own = bytes.subList(start / 8, (end + 7) / 8);
        Expr field = field(msb ? Lists.reverse(own) : own, msb ? -end & 7 : start & 7, segment);
        out.add(
            new Statement.Assign(
                item, new Expr.Convert(field, item.type(), segment.signed()), site));
      }
      start = end;
    }
  }

  /** The segment that starts so many bits into these bytes, which come low byte first. */
  private static Expr field(List<Expr> bytes, int skipped, BitLayout.Segment segment) {
    Type.Word type = holding(segment.width());
    Expr word = Expr.word(0, type);
    for (int at = 0; at < Math.min(bytes.size(), type.bytes()); at++) {
      word = apply(BinaryOp.OR, word, shifted(Values.as(type, bytes.get(at)), 8 * at));
    }
    word = shifted(word, -skipped);
    if (bytes.size() > type.bytes()) {
      Expr top = Values.as(type, Iterables.getLast(bytes));
      word = apply(BinaryOp.OR, word, shifted(top, type.bits() - skipped));
    }
    int spare = type.bits() - segment.width();
    Expr count = Expr.word(spare, U8);
    return segment.signed()
        ? new Expr.Binary(BinaryOp.SHIFT_RIGHT, shifted(word, spare), count, type, true, 1)
        : masked(word, segment.width());
  }

  private static void build(
      BitLayout pattern, IntFunction<Place> target, Site site, List<Statement> out) {
    List<BitLayout.Segment> segments =
        pattern
            .mapItems(item -> item.type() instanceof Type.Int ? item : hold(item, site, out))
            .segments();
    boolean msb = pattern.order() == BitLayout.Order.MSB;
    int first = 0;
    int offset = 0;
    int bits = 0;
    for (int next = 1; next <= segments.size(); next++) {
      bits += segments.get(next - 1).width();
      if (bits % 8 == 0) {
        List<BitLayout.Segment> group = segments.subList(first, next);
        List<Expr> bytes = bytes(msb ? Lists.reverse(group) : group, bits, site, out);
        for (Expr each : msb ? Lists.reverse(bytes) : bytes) {
          out.add(new Statement.Assign(target.apply(offset++), each, site));
        }
        first = next;
        bits = 0;
      }
    }
  }

  /** The bytes that the segments fill, both from the low end on. */
  private static List<Expr> bytes(
      List<BitLayout.Segment> segments, int bits, Site site, List<Statement> out) {
    Type.Word type =
        holding(segments.stream().mapToInt(BitLayout.Segment::width).max().orElseThrow());
    List<Expr> bytes = new ArrayList<>();
    for (int low = 0; low < bits; low += type.bits()) {
      Expr limb = Expr.word(0, type);
      int start = 0;
      for (BitLayout.Segment segment : segments) {
        int end = start + segment.width();
        if (end > low && start < low + type.bits()) {
          Expr item = new Expr.Convert(segment.item(), type, false);
          // No byte above the last segment is stored.
          Expr own = end == bits ? item : masked(item, segment.width());
          limb = apply(BinaryOp.OR, limb, shifted(own, start - low));
        }
        start = end;
      }
      Expr held = hold(limb, site, out);
      for (int at = 0; at < type.bits() && low + at < bits; at += 8) {
        bytes.add(Values.as(U8, shifted(held, -at)));
      }
    }
    return bytes;
  }

  private static Type.Word holding(int width) {
    return Type.Word.of(Math.max(8, Integer.highestOneBit(2 * width - 1)));
  }

  private static Expr shifted(Expr word, int left) {
    return apply(
        left < 0 ? BinaryOp.SHIFT_RIGHT : BinaryOp.SHIFT_LEFT, word, Expr.word(Math.abs(left), U8));
  }

  private static Expr masked(Expr word, int width) {
    return apply(BinaryOp.AND, word, Expr.word(Node.mask(width), (Type.Word) word.type()));
  }

  private static Expr hold(Expr value, Site site, List<Statement> out) {
    Place.Var held = CodeBuffer.register("bits", value.type(), site.span());
    out.add(new Statement.Assign(held, value, site));
    return held;
  }
}
