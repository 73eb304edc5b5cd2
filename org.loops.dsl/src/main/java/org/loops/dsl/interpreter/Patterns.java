package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.function.BiConsumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/**
 * Takes apart or builds the segments of one {@link BitLayout}, one by one. The stream is always
 * taken as bytes in memory order: a word under {@code msb} is its bytes from the top down.
 */
record Patterns(CallFrame frame, BitLayout pattern) {

  /** The bytes of a word, an array or a slice. */
  Bytes stream(Expr whole) {
    return whole.type() instanceof Type.Word word
        ? inOrder(Bytes.of(frame.expressions().number(whole), word.bytes()))
        : (Bytes) frame.expressions().value(whole);
  }

  /** Hands each item that receives bits its value, from first to last. */
  void extractAll(Bytes stream, BiConsumer<Place.Named, RuntimeValue> receiver) {
    int position = 0;
    for (BitLayout.Segment segment : pattern.segments()) {
      if (segment.item() instanceof Place.Named item) {
        receiver.accept(item, extract(stream, position, segment));
      }
      position += segment.width();
    }
  }

  boolean hasConstants(Bytes stream) {
    int position = 0;
    for (BitLayout.Segment segment : pattern.segments()) {
      if (segment.item() instanceof Expr.Constant constant
          && !extract(stream, position, segment)
              .equals(new RuntimeValue.Numeric(constant.value()))) {
        return false;
      }
      position += segment.width();
    }
    return true;
  }

  private RuntimeValue extract(Bytes stream, int position, BitLayout.Segment segment) {
    int width = segment.width();
    int first = position / Byte.SIZE;
    int end = (position + width + Byte.SIZE - 1) / Byte.SIZE;
    Bytes touched = stream.slice(first, end - first);
    if (segment.item().type() instanceof Type.Array) {
      return touched;
    }
    int below = isMsb() ? Byte.SIZE * end - position - width : position % Byte.SIZE;
    BigInteger bits = swapped(number(touched).shiftRight(below), segment);
    return new RuntimeValue.Numeric(segment.signed() ? TwosComplement.signed(bits, width) : bits);
  }

  void build(BitBuild build) {
    BigInteger gathered = BigInteger.ZERO;
    int position = 0;
    for (BitLayout.Segment segment : pattern.segments()) {
      RuntimeValue item = frame.expressions().value(segment.item());
      BigInteger bits =
          item instanceof Bytes array
              ? number(array)
              : swapped(((RuntimeValue.Numeric) item).value(), segment);
      int below = isMsb() ? Byte.SIZE * pattern.bytes() - position - segment.width() : position;
      frame.interpreter().spendOnBytes(pattern.bytes(), frame.site().span());
      gathered = gathered.or(bits.shiftLeft(below));
      position += segment.width();
    }
    Bytes stream = inOrder(Bytes.of(gathered, pattern.bytes()));
    if (build.raw() && build.target() instanceof Place.Memory start) {
      frame.interpreter().store(address(start.address()), stream, start.span());
    } else {
      boolean word = build.target().type() instanceof Type.Word;
      frame.store().write(build.target(), word ? new RuntimeValue.Numeric(gathered) : stream);
    }
  }

  private BigInteger address(Expr pointer) {
    return frame.store().validAddress(pointer, pattern.bytes(), frame.site().span());
  }

  /** Between the bytes of the stream and those of a little-endian number. */
  private Bytes inOrder(Bytes bytes) {
    return isMsb() ? bytes.reversed() : bytes;
  }

  private BigInteger number(Bytes part) {
    return inOrder(part)
        .number()
        .orElseThrow(() -> frame.stop(Code.NO_VALUE, "a segment is read, but has no value"));
  }

  /** The segment's low bits, with their bytes reversed if it is {@code little}. */
  private BigInteger swapped(BigInteger bits, BitLayout.Segment segment) {
    return segment.little() && isMsb()
        ? Bytes.of(bits, segment.width() / Byte.SIZE).reversed().number().orElseThrow()
        : TwosComplement.unsigned(bits, segment.width());
  }

  private boolean isMsb() {
    return pattern.order() == BitLayout.Order.MSB;
  }
}
