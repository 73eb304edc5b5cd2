package org.loops.dsl.frontend.patterns;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.frontend.patterns.PatternTemplate.Sizes;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.MemoryAccess;
import org.loops.dsl.syntax.ast.PatternStep;
import org.loops.dsl.syntax.ast.PatternTest;
import org.loops.dsl.syntax.ast.Subscript;

/** Types a match or a construction, and checks its pattern against the other side. */
public record PatternReader(
    Context context,
    PlaceReader placeReader,
    ExpressionReader expressions,
    Segments segments,
    InlineWidths widths) {
  /** A word or an array. A slice may have an {@code inline int} as its length. */
  private record Side(Typed value, Optional<Expr> cells) {
    Typed sized(Sizes sizes) {
      if (cells.isEmpty()) {
        return value;
      }
      Place.Element first = (Place.Element) value.expr();
      Type.Array type =
          Types.array(first.cell(), sizes.of(cells.get()), value.span(), PlaceReader.SLICE_LENGTH);
      return Typed.of(PlaceReader.slice(first, type));
    }
  }

  /** {@code #bits_msb(...) = source;} */
  public Statement match(PatternStep step, Site site) {
    rawBytes(step.getSource()).ifPresent(this::refuseLength);
    return match(segments.read(step.getPattern(), Segments.Use.MATCH), step.getSource(), site);
  }

  /** A match in a condition, still without its branches. */
  public BitMatch test(PatternTest test, Site site) {
    return match(segments.read(test.getPattern(), Segments.Use.TEST), test.getSource(), site);
  }

  private BitMatch match(PatternTemplate pattern, Expression written, Site site) {
    Span span = context.span(written);
    Optional<BitMatch.Source> raw = rawBytes(written).map(this::raw);
    Optional<Side> whole = raw.isEmpty() ? Optional.of(side(written)) : Optional.empty();
    InlineWidths.Maker<BitMatch> maker =
        (sizes, at) ->
            pattern.match(
                sizes,
                raw.orElseGet(() -> new BitMatch.Whole(whole.get().sized(sizes).expr())),
                at);
    MatchRules.check(maker.make(InlineWidths.UNKNOWN, site), pattern, span);
    return widths.instantiate(
        sizesOf(pattern, whole),
        sizes -> check(pattern, sizes, whole, span, "source"),
        maker,
        site);
  }

  private BitMatch.Source raw(Subscript bytes) {
    return new BitMatch.Raw(
        address(bytes), Optional.ofNullable(bytes.getLength()).map(segments::length));
  }

  /** {@code destination = #bits_msb(...);}, where the destination may be {@code [address]}. */
  public Statement construction(Expression destination, BitPattern syntax, Site site) {
    Optional<Subscript> raw = rawBytes(destination);
    if (raw.isEmpty()) {
      Side side =
          isSlice(destination)
              ? side(destination)
              : new Side(Typed.of(placeReader.target(destination)), Optional.empty());
      return construction(side, syntax, site);
    }
    refuseLength(raw.get());
    Place.Memory first =
        new Place.Memory(address(raw.get()), Type.Word.U8, false, context.span(destination));
    PatternTemplate pattern = segments.read(syntax, Segments.Use.CONSTRUCTION);
    return widths.instantiate(
        pattern.widths(),
        sizes -> check(pattern, sizes, Optional.empty(), first.span(), "destination"),
        (sizes, at) -> new BitBuild(first, true, pattern.layouts(sizes).get(0), at),
        site);
  }

  /** Also {@code reg u32 x = #bits_msb(...);} */
  public Statement construction(Place destination, BitPattern syntax, Site site) {
    return construction(new Side(Typed.of(destination), Optional.empty()), syntax, site);
  }

  private Statement construction(Side destination, BitPattern syntax, Site site) {
    PatternTemplate pattern = segments.read(syntax, Segments.Use.CONSTRUCTION);
    Place place = (Place) destination.sized(InlineWidths.UNKNOWN).expr();
    if (place instanceof Place.Discard) {
      String message = "a construction needs a destination, and `_` has no size";
      throw new Refusal(Code.TYPE_MISMATCH, place.span(), message);
    }
    if (place instanceof Place.Named named) {
      Segments.requireRunTimeStorage(placeReader.writable(named));
      if (named.type() instanceof Type.Array) {
        PlaceReader.requireWritableThrough(named);
      }
    }
    Optional<Side> whole = Optional.of(destination);
    return widths.instantiate(
        sizesOf(pattern, whole),
        sizes -> check(pattern, sizes, whole, place.span(), "destination"),
        (sizes, at) ->
            new BitBuild(
                (Place) destination.sized(sizes).expr(), false, pattern.layouts(sizes).get(0), at),
        site);
  }

  private static boolean isSlice(Expression written) {
    return written instanceof Access access && access.getSubscript().getLength() != null;
  }

  private Side side(Expression written) {
    if (!isSlice(written)) {
      return new Side(expressions.typed(written), Optional.empty());
    }
    Access access = (Access) written;
    Typed first = Typed.of(placeReader.firstCell(access));
    return new Side(
        first,
        Optional.of(segments.size(access.getSubscript().getLength(), PlaceReader.SLICE_LENGTH)));
  }

  private static List<Expr> sizesOf(PatternTemplate pattern, Optional<Side> whole) {
    return Stream.concat(pattern.widths().stream(), whole.flatMap(Side::cells).stream()).toList();
  }

  /** Without a word or an array on the other side, that is raw memory. */
  private void check(
      PatternTemplate pattern, Sizes sizes, Optional<Side> whole, Span other, String role) {
    PatternSizes.check(pattern, sizes);
    BitLayout last = Iterables.getLast(pattern.layouts(sizes));
    whole.ifPresentOrElse(
        side -> PatternSizes.requireSize(last, segments.requireRegister(side.sized(sizes)), role),
        () -> PatternSizes.requireWholeBytes(last, other));
  }

  /** {@code [address]} without a type stands for as many bytes as the pattern has. */
  private static Optional<Subscript> rawBytes(Expression written) {
    return ExpressionReader.unwrapped(written) instanceof MemoryAccess access
            && access.getOlderView() == null
            && access.getSubscript().getView() == null
            && access.getSubscript().getSlot() == null
        ? Optional.of(access.getSubscript())
        : Optional.empty();
  }

  private Expr address(Subscript bytes) {
    return expressions.as(context.pointer, bytes.getIndex());
  }

  private void refuseLength(Subscript bytes) {
    if (bytes.getLength() != null) {
      String message =
          "a length is tested at run time, so only the source of a match in a condition can"
              + " have one";
      throw context
          .refusal(Code.BAD_SEGMENT, bytes.getLength(), message)
          .cure("write `[address]` for exactly the pattern's bytes");
    }
  }
}
