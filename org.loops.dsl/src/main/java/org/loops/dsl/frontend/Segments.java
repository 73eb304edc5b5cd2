package org.loops.dsl.frontend;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Discard;
import org.loops.dsl.syntax.ast.Segment;

/** Types the segments of one bit pattern, and checks each against its width and its place. */
final class Segments {
  /** What the pattern is for. */
  enum Use {
    MATCH,
    /** A match that is the condition of an {@code if}. */
    TEST,
    CONSTRUCTION
  }

  private final Context context;
  private final Conversions conversions;
  private final ConstantReader constants;
  private final PlaceReader placeReader;
  private final ExpressionReader expressions;
  private final Use use;
  private int position;

  Segments(
      Context context,
      Conversions conversions,
      ConstantReader constants,
      PlaceReader placeReader,
      ExpressionReader expressions,
      Use use) {
    this.context = context;
    this.conversions = conversions;
    this.constants = constants;
    this.placeReader = placeReader;
    this.expressions = expressions;
    this.use = use;
  }

  BitLayout read(BitPattern syntax) {
    context.extension(context.span(syntax), "a bit pattern");
    List<BitLayout.Segment> segments = new ArrayList<>();
    List<Segment> written = syntax.getSegments();
    for (Segment segment : written) {
      if (segment.isRest()) {
        require(
            use != Use.CONSTRUCTION, segment, "a construction gives every bit, so it has no `...`");
        require(segments.size() == written.size() - 1, segment, "`...` can only end a pattern");
        require(!segments.isEmpty(), segment, "a pattern needs a segment before `...`");
      } else {
        require(
            syntax.isMsb() || !segment.isLittle(),
            segment,
            "`little` is for `#bits_msb`; `#bits_lsb` always takes the low byte first");
        segments.add(segment(segment));
      }
    }
    return new BitLayout(
        syntax.isMsb() ? BitLayout.Order.MSB : BitLayout.Order.LSB,
        List.copyOf(segments),
        segments.size() < written.size());
  }

  /** The size of a word, or of an array whose bytes a pattern can get at. */
  static OptionalLong bitsOf(Typed value) {
    if (!(value.type() instanceof Type.Array array)) {
      return value.type() instanceof Type.Word word
          ? OptionalLong.of(word.bits())
          : OptionalLong.empty();
    }
    if (!(value.expr() instanceof Place.Named place)
        || place.variable().storage() == Storage.STACK_PTR) {
      throw new Refusal(
          Diagnostic.of(
                  Code.WRONG_STORAGE,
                  value.span(),
                  "a pattern cannot get at the bytes of " + value.subject())
              .cure("assign it to a `reg ptr` first"));
    }
    if (place instanceof Place.Slice slice
        && slice.variable().isRegisterArray()
        && (!slice.scaled()
            || !slice.cell().equals(((Type.Array) slice.variable().type()).element()))) {
      throw new Refusal(
          Diagnostic.of(
              Code.WRONG_STORAGE,
              value.span(),
              "a register array can only be sliced by its own cells"));
    }
    return OptionalLong.of(8L * array.bytes());
  }

  static void requireRunTimeStorage(Place.Named place) {
    Storage storage = place.variable().storage();
    if (storage == Storage.INLINE || storage == Storage.GLOBAL) {
      throw new Refusal(
          Diagnostic.of(
              Code.WRONG_STORAGE,
              place.span(),
              "a pattern works at run time, so it cannot set `%s`, which is `%s`"
                  .formatted(place.variable(), storage)));
    }
  }

  private BitLayout.Segment segment(Segment segment) {
    int width = width(segment);
    require(
        !segment.isLittle() || width % 8 == 0,
        segment,
        "a `little` segment is whole bytes, but this has " + Wording.count(width, "bit"));
    Expr item = segment.getItem() instanceof Discard ? skipped(segment) : item(segment, width);
    position += width;
    return new BitLayout.Segment(item, width, segment.isSigned(), segment.isLittle());
  }

  private int width(Segment segment) {
    BigInteger width = constants.integer(segment.getWidth(), "the width of a segment");
    require(
        width.signum() >= (segment.getItem() instanceof Discard ? 0 : 1),
        segment,
        "the width of a segment must be positive, but this is " + width);
    if (width.compareTo(BigInteger.valueOf(8L * Limits.PATTERN_BYTES - position)) > 0) {
      throw new Refusal(
          Limits.exceeded(context.span(segment), "this pattern", Limits.PATTERN_BYTES, "bytes"));
    }
    return width.intValue();
  }

  private Expr skipped(Segment segment) {
    if (use == Use.CONSTRUCTION) {
      throw new Refusal(
          context
              .error(Code.BAD_SEGMENT, segment, "a construction gives every bit, so it has no `_`")
              .cure("write `0` for padding"));
    }
    return new Place.Discard(Type.INT, context.span(segment.getItem()));
  }

  private Expr item(Segment segment, int width) {
    Typed item = expressions.typed(segment.getItem());
    if (item.expr() instanceof Expr.Constant constant) {
      return constant(segment, constant, width);
    }
    if (use != Use.CONSTRUCTION) {
      requireWritable(item);
    } else if (item.type() instanceof Type.Int) {
      item = new Typed(conversions.to(Type.Word.U64, item), item.span());
    }
    OptionalLong bits = bitsOf(item);
    require(
        bits.isPresent(),
        segment,
        "a segment is a word, an array, a constant or `_`, but %s is `%s`"
            .formatted(item.subject(), item.type()));
    boolean array = item.type() instanceof Type.Array;
    if (array ? width != bits.getAsLong() : width > bits.getAsLong()) {
      throw context.refusal(
          Code.PATTERN_SIZE,
          segment,
          "the segment has %s, but %s has %d"
              .formatted(Wording.count(width, "bit"), item.subject(), bits.getAsLong()));
    }
    if (array) {
      require(
          !segment.isSigned() && !segment.isLittle(),
          segment,
          "an array is neither `signed` nor `little`");
      require(
          position % 8 == 0,
          segment,
          "an array starts on a byte boundary, but this one starts at bit " + position);
      require(
          use == Use.CONSTRUCTION
              || (item.expr() instanceof Place.Var whole
                  && whole.variable().storage() == Storage.REG_PTR),
          segment,
          "only a whole `reg ptr` can become a slice of the source");
    }
    return item.expr();
  }

  private void requireWritable(Typed item) {
    Place.Named place = placeReader.writable((Place.Named) item.expr());
    requireRunTimeStorage(place);
    if (place instanceof Place.Part) {
      PlaceReader.requireWritableThrough(place);
    }
  }

  private Expr constant(Segment segment, Expr.Constant constant, int width) {
    if (use == Use.MATCH) {
      throw new Refusal(
          context
              .error(
                  Code.BAD_SEGMENT,
                  segment,
                  "a constant may fail to match, so its pattern must be the condition of an `if`")
              .cure("`_:%d` skips these bits without a test".formatted(width)));
    }
    BigInteger value =
        constant.type() instanceof Type.Word word
            ? Arithmetic.read(constant.value(), word, word.isSigned())
            : constant.value();
    boolean fits =
        segment.isSigned()
            ? value.bitLength() < width
            : value.signum() >= 0 && value.bitLength() <= width;
    if (!fits) {
      Diagnostic error =
          context.error(
              Code.BAD_SEGMENT,
              segment,
              "%s does not fit in %s"
                  .formatted(
                      value, Wording.count(width, segment.isSigned() ? "signed bit" : "bit")));
      throw new Refusal(
          value.signum() < 0 && !segment.isSigned()
              ? error.cure("only a `signed` segment can be negative")
              : error);
    }
    return new Expr.Constant(value, Type.INT);
  }

  private void require(boolean holds, Segment segment, String message) {
    if (!holds) {
      throw context.refusal(Code.BAD_SEGMENT, segment, message);
    }
  }
}
