package org.loops.dsl.ir;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Segments that lie one after another in a stream of bits.
 *
 * <p>Under {@code LSB} the stream is a number read from bit 0 up, in which bytes count low byte
 * first, and each segment starts with its low bit. Under {@code MSB} it is read from the top bit
 * down, bytes count high byte first, and each segment starts with its top bit.
 *
 * @param open whether the source may go on after them
 */
public record BitLayout(Order order, List<Segment> segments, boolean open) {
  /** Which end comes first. */
  public enum Order {
    MSB,
    LSB
  }

  /**
   * One item and its width in bits.
   *
   * @param item a word, an array, a {@link Place.Discard} for {@code _}, or an {@code int} {@link
   *     Expr.Constant} that fits the width, signed or not as the segment is
   * @param little whether the item's bytes come low byte first in an {@code MSB} pattern
   */
  public record Segment(Expr item, int width, boolean signed, boolean little) {
    public Segment with(Expr other) {
      return new Segment(other, width, signed, little);
    }
  }

  public int bits() {
    return segments.stream().mapToInt(Segment::width).sum();
  }

  /** How many bytes the segments touch. */
  public int bytes() {
    return (bits() + 7) / 8;
  }

  public List<Expr> items() {
    return segments.stream().map(Segment::item).toList();
  }

  public BitLayout mapItems(UnaryOperator<Expr> change) {
    return new BitLayout(
        order,
        segments.stream().map(segment -> segment.with(change.apply(segment.item()))).toList(),
        open);
  }
}
