package org.loops.dsl.frontend.patterns;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.loops.LoopBounds;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.ByteRun;
import org.loops.dsl.syntax.ast.Discard;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.Parenthesized;
import org.loops.dsl.syntax.ast.Segment;

/** Types the segments of one bit pattern, and checks what does not depend on their widths. */
public record Segments(
    Context context,
    Conversions conversions,
    PlaceReader placeReader,
    ExpressionReader expressions,
    LoopBounds bounds) {
  /** What the pattern is for. */
  enum Use {
    MATCH,
    /** A match in a condition. */
    TEST,
    CONSTRUCTION
  }

  PatternTemplate read(BitPattern syntax, Use use) {
    context.extension(context.span(syntax), "a bit pattern");
    List<PatternTemplate.Part> parts = new ArrayList<>();
    Optional<BitMatch.Rest> rest = Optional.empty();
    List<Segment> written = syntax.getSegments();
    for (Segment segment : written) {
      ByteRun run = segment.getRun();
      if (segment.isRest()) {
        require(
            use != Use.CONSTRUCTION, segment, "a construction gives every bit, so it has no `...`");
        require(parts.size() == written.size() - 1, segment, "`...` can only end a pattern");
        require(!parts.isEmpty(), segment, "a pattern needs a segment before `...`");
        rest =
            Optional.ofNullable(run)
                .map(bytes -> new BitMatch.Rest(address(bytes), receiver(bytes.getLength())));
      } else if (run != null) {
        require(use != Use.CONSTRUCTION, segment, "a construction has no run of bytes");
        parts.add(
            new PatternTemplate.Run(address(run), length(run.getLength()), context.span(run)));
      } else {
        require(
            syntax.isMsb() || !segment.isLittle(),
            segment,
            "`little` is for `#bits_msb`; `#bits_lsb` always takes the low byte first");
        parts.add(field(segment, use));
      }
    }
    BitLayout.Order order = syntax.isMsb() ? BitLayout.Order.MSB : BitLayout.Order.LSB;
    return new PatternTemplate(order, List.copyOf(parts), parts.size() < written.size(), rest);
  }

  /** The size of a word, or of an array whose bytes a pattern can get at. */
  static OptionalLong bitsOf(Typed value) {
    if (!(value.type() instanceof Type.Array array)) {
      return value.type() instanceof Type.Word word
          ? OptionalLong.of(word.bits())
          : OptionalLong.empty();
    }
    if (!(value.expr() instanceof Place.Named place) || place.hasStorage(Storage.STACK_PTR)) {
      String message = "a pattern cannot get at the bytes of " + value.subject();
      throw new Refusal(Code.WRONG_STORAGE, value.span(), message)
          .cure("assign it to a `reg ptr` first");
    }
    if (place instanceof Place.Slice slice
        && slice.variable().isRegisterArray()
        && (!slice.scaled()
            || !slice.cell().equals(((Type.Array) slice.variable().type()).element()))) {
      throw new Refusal(
          Code.WRONG_STORAGE, value.span(), "a register array can only be sliced by its own cells");
    }
    return OptionalLong.of(8L * array.bytes());
  }

  /** A pattern takes a word, or a cell of a register array, apart in a register. */
  Typed requireRegister(Typed value) {
    Type type =
        value.expr() instanceof Place.Named place
                && place.variable().isRegisterArray()
                && value.type() instanceof Type.Array array
            ? array.element()
            : value.type();
    if (type instanceof Type.Word word && !context.target.hasRegisterFor(word.bits())) {
      String message = "%s is `%s`, but no register of this processor holds a word of %d bits";
      throw new Refusal(
              Code.MISSING_FEATURE,
              value.span(),
              message.formatted(value.subject(), value.type(), word.bits()))
          .cure(
              "a pattern takes words of up to %d bits, and arrays in memory of any length"
                  .formatted(context.pointer.bits()));
    }
    return value;
  }

  static void requireRunTimeStorage(Place.Named place) {
    Storage storage = place.variable().storage();
    if (storage == Storage.INLINE || storage == Storage.GLOBAL) {
      String message = "a pattern works at run time, so it cannot set `%s`, which is `%s`";
      throw new Refusal(
          Code.WRONG_STORAGE, place.span(), message.formatted(place.variable(), storage));
    }
  }

  /** A number that is a constant, or that inlining can make one. */
  Expr size(Expression written, String what) {
    Typed size = new Typed(expressions.as(Type.INT, written), context.span(written));
    Predicate<Expr> isGlobal = part -> part.hasStorage(Storage.GLOBAL);
    if (bounds.isRunTime(size.expr()) || size.expr().contains(isGlobal)) {
      throw context.refusal(
          Code.NOT_CONSTANT, written, what + " must be made of literals, params and `inline int`s");
    }
    return size.expr().contains(Place.class::isInstance) ? size.expr() : Globals.folded(size, what);
  }

  /** A number of bytes, as a word. */
  Expr length(Expression written) {
    Typed length = expressions.typed(written);
    if (length.expr() instanceof Expr.Constant known
        && written.eContainer() instanceof ByteRun
        && !context.pointer.holds(known.number())) {
      String message = "a run has from 0 to 2^%d - 1 bytes, but this has %s";
      throw context.refusal(
          Code.BAD_SEGMENT, written, message.formatted(context.pointer.bits(), known.number()));
    }
    return context.fitsRegister(length.type())
        ? length.expr()
        : conversions.to(context.pointer, length);
  }

  private Place address(ByteRun run) {
    Place address = receiver(run.getAddress());
    if (!(address.type() instanceof Type.Word word && word.bits() == context.pointer.bits())) {
      String message =
          "an address has %d bits, but %s is `%s`"
              .formatted(context.pointer.bits(), Typed.of(address).subject(), address.type());
      throw context.refusal(Code.TYPE_MISMATCH, run.getAddress(), message);
    }
    return address;
  }

  private Place receiver(Expression written) {
    if (written instanceof Discard) {
      return new Place.Discard(context.pointer, context.span(written));
    }
    Typed word = expressions.typed(written);
    require(
        word.expr() instanceof Place.Named && context.fitsRegister(word.type()),
        written,
        "this receives a number, so it is `_`, or a variable or a cell of up to %d bits"
            .formatted(context.pointer.bits()));
    requireWritable(word);
    return (Place) word.expr();
  }

  private PatternTemplate.Field field(Segment segment, Use use) {
    Expr width = size(segment.getWidth(), "the width of a segment");
    boolean computed = segment.getItem() instanceof Parenthesized;
    require(
        !computed || use == Use.CONSTRUCTION,
        segment,
        "an expression cannot receive bits, so it stands only in a construction");
    Typed item = segment.getItem() instanceof Discard ? skipped(segment, use) : item(segment, use);
    boolean signed = segment.isSigned() && !computed;
    return new PatternTemplate.Field(
        item, width, signed, segment.isLittle(), computed, context.span(segment));
  }

  private Typed skipped(Segment segment, Use use) {
    if (use == Use.CONSTRUCTION) {
      String message = "a construction gives every bit, so it has no `_`";
      throw context.refusal(Code.BAD_SEGMENT, segment, message).cure("write `0` for padding");
    }
    return Typed.of(new Place.Discard(Type.INT, context.span(segment.getItem())));
  }

  private Typed item(Segment segment, Use use) {
    Typed item = expressions.typed(segment.getItem());
    if (item.expr() instanceof Expr.Constant) {
      if (use == Use.MATCH) {
        String message =
            "a constant may fail to match, so its pattern must be the condition of an `if`";
        String width = context.span(segment.getWidth()).text();
        throw context
            .refusal(Code.BAD_SEGMENT, segment, message)
            .cure("`_:%s` skips these bits without a test".formatted(width));
      }
      return item;
    }
    if (use != Use.CONSTRUCTION && item.expr() instanceof Place.Named) {
      requireWritable(item);
    } else if (item.type() instanceof Type.Int) {
      require(use == Use.CONSTRUCTION, segment, "this number is too large for a pattern");
      item = new Typed(conversions.to(context.pointer, item), item.span());
    }
    String kinds = "a segment is a word, an array, a constant or `_`, but %s is `%s`";
    require(bitsOf(item).isPresent(), segment, kinds.formatted(item.subject(), item.type()));
    requireRegister(item);
    if (item.type() instanceof Type.Array) {
      require(
          !segment.isSigned() && !segment.isLittle(),
          segment,
          "an array is neither `signed` nor `little`");
      require(
          use == Use.CONSTRUCTION
              || (item.expr() instanceof Place.Var whole && whole.hasStorage(Storage.REG_PTR)),
          segment,
          "only a whole `reg ptr` can become a slice of the source");
    }
    return item;
  }

  private void requireWritable(Typed item) {
    Place.Named place = placeReader.writable((Place.Named) item.expr());
    requireRunTimeStorage(place);
    if (place instanceof Place.Part) {
      PlaceReader.requireWritableThrough(place);
    }
  }

  private void require(boolean holds, EObject node, String message) {
    if (!holds) {
      throw context.refusal(Code.BAD_SEGMENT, node, message);
    }
  }
}
