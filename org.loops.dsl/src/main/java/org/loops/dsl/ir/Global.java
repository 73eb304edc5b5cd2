package org.loops.dsl.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.TwosComplement;

/** Read-only data: the one value of a word, or the cells of an array, as unsigned numbers. */
public record Global(Variable variable, List<BigInteger> cells) {
  public Type.Word cell() {
    return variable.type() instanceof Type.Array array
        ? array.element()
        : (Type.Word) variable.type();
  }

  public int bytes() {
    return cells.size() * cell().bytes();
  }

  /** The word at a place of this global, if that is one word at a constant offset within it. */
  public Optional<Expr> valueAt(Place.Named place) {
    if (!(place.type() instanceof Type.Word word)) {
      return Optional.empty();
    }
    int offset = 0;
    if (place instanceof Place.Element cell) {
      if (!(Values.folded(cell.index()) instanceof Expr.Constant index
          && cell.fitsAt(index.value()))) {
        return Optional.empty();
      }
      offset = index.value().intValue() * cell.scale();
    }
    return Optional.of(new Expr.Constant(read(offset, word.bytes()), word));
  }

  /** The little-endian word of {@code count} bytes at a byte offset. */
  public BigInteger read(int offset, int count) {
    int width = cell().bytes();
    BigInteger value = BigInteger.ZERO;
    for (int index = (offset + count - 1) / width; index >= offset / width; index--) {
      value = value.shiftLeft(8 * width).or(cells.get(index));
    }
    return TwosComplement.unsigned(value.shiftRight(8 * (offset % width)), 8 * count);
  }
}
