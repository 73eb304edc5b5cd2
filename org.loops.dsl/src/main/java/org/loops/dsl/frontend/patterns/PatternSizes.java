package org.loops.dsl.frontend.patterns;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.Limits;

/** The rules of a pattern that depend on its widths, which are checked once these are known. */
final class PatternSizes {
  private final PatternTemplate.Sizes sizes;

  /** In bits, without the runs. */
  private int position;

  private PatternSizes(PatternTemplate.Sizes sizes) {
    this.sizes = sizes;
  }

  /** Checks each segment against its width and its place. */
  static void check(PatternTemplate pattern, PatternTemplate.Sizes sizes) {
    PatternSizes walk = new PatternSizes(sizes);
    for (PatternTemplate.Part part : pattern.parts()) {
      if (part instanceof PatternTemplate.Field field) {
        walk.field(field);
      } else {
        walk.requireByteBoundary("a run", ((PatternTemplate.Run) part).span());
      }
    }
    pattern
        .rest()
        .ifPresent(rest -> walk.requireByteBoundary("a rest with a name", rest.address().span()));
  }

  private void field(PatternTemplate.Field field) {
    int width = width(field);
    if (field.little() && width % 8 != 0) {
      String message =
          "a `little` segment is whole bytes, but this has " + Wording.count(width, "bit");
      throw new Refusal(Code.BAD_SEGMENT, field.span(), message);
    }
    Typed item = field.item();
    if (item.expr() instanceof Expr.Constant constant) {
      requireFits(field, constant.number(), width);
    } else if (!(item.expr() instanceof Place.Discard)) {
      long bits = Segments.bitsOf(item).orElseThrow();
      boolean array = item.type() instanceof Type.Array;
      if (array ? width != bits : width > bits) {
        String message =
            "the segment has %s, but %s has %d"
                .formatted(Wording.count(width, "bit"), item.subject(), bits);
        throw new Refusal(Code.PATTERN_SIZE, field.span(), message);
      }
      if (array) {
        requireByteBoundary("an array", field.span());
      }
    }
    position += width;
  }

  private int width(PatternTemplate.Field field) {
    BigInteger width = sizes.of(field.width());
    if (width.signum() < (field.item().expr() instanceof Place.Discard ? 0 : 1)) {
      String message = "the width of a segment must be positive, but this is " + width;
      throw new Refusal(Code.BAD_SEGMENT, field.span(), message);
    }
    if (width.compareTo(BigInteger.valueOf(8L * Limits.PATTERN_BYTES - position)) > 0) {
      throw Limits.exceeded(field.span(), "this pattern", Limits.PATTERN_BYTES, "bytes");
    }
    return width.intValue();
  }

  private void requireByteBoundary(String what, Span span) {
    if (position % 8 != 0) {
      throw new Refusal(
          Code.BAD_SEGMENT,
          span,
          what + " starts on a byte boundary, but this one starts at bit " + position);
    }
  }

  private static void requireFits(PatternTemplate.Field field, BigInteger value, int width) {
    boolean fits =
        field.signed()
            ? value.bitLength() < width
            : value.signum() >= 0 && value.bitLength() <= width;
    if (!fits && !field.truncates()) {
      String message =
          "%s does not fit in %s"
              .formatted(value, Wording.count(width, field.signed() ? "signed bit" : "bit"));
      Diagnostic error = Diagnostic.of(Code.BAD_SEGMENT, field.span(), message);
      throw new Refusal(
          value.signum() < 0 && !field.signed()
              ? error.cure("only a `signed` segment can be negative")
              : error);
    }
  }

  static void requireWholeBytes(BitLayout pattern, Span span) {
    if (pattern.bits() % 8 != 0 && !pattern.open()) {
      String message =
          "the pattern has %s, but memory comes in whole bytes: %d bits"
              .formatted(Wording.count(pattern.bits(), "bit"), 8 * pattern.bytes());
      throw new Refusal(Code.PATTERN_SIZE, span, message);
    }
  }

  static void requireSize(BitLayout pattern, Typed other, String role) {
    if (Segments.bitsOf(other).isEmpty()) {
      String message = "the %s of a pattern is a word or an array, but %s is `%s`";
      throw new Refusal(
          Code.TYPE_MISMATCH, other.span(), message.formatted(role, other.subject(), other.type()));
    }
    long bits = Segments.bitsOf(other).getAsLong();
    if (pattern.open() ? bits < pattern.bits() : bits != pattern.bits()) {
      String message =
          "the pattern has %s, but the %s has %d"
              .formatted(Wording.count(pattern.bits(), "bit"), role, bits);
      Diagnostic error = Diagnostic.of(Code.PATTERN_SIZE, other.span(), message);
      long missing = bits - pattern.bits();
      String padding =
          role.equals("source")
              ? "end the pattern with `...`, or skip bits with `_:%d`"
              : "fill the rest with `0:%d`";
      throw new Refusal(missing > 0 ? error.cure(padding.formatted(missing)) : error);
    }
  }
}
