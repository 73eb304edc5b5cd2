package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.ir.analysis.Bounds;

/**
 * The bytes of an array that are sure to have values: an exact set, and extents whose ends are
 * forms. An extent says nothing of bytes outside the array.
 *
 * <pre>
 * a[0] = x, in a u64[8]                    exact {0..7}
 * then a[1] to a[n - 1], with n &ge; 2       exact {0..15}, and the extent [0, 8n)
 * a[i] can now be read if the facts prove 8i + 8 &le; 8n, or 8i + 8 &le; 16
 * </pre>
 */
public record Initialised(int size, ImmutableRangeSet<Integer> exact, List<Extent> extents) {
  static final int MOST_EXTENTS = 8;

  /** The bytes from one offset up to another. */
  public record Extent(LinearForm from, LinearForm to) {
    public static Extent of(LinearForm from, int length) {
      return new Extent(from, from.plus(length));
    }

    static Extent of(Range<Integer> range) {
      return new Extent(LinearForm.of(range.lowerEndpoint()), LinearForm.of(range.upperEndpoint()));
    }

    boolean isConstant() {
      return from.isConstant() && to.isConstant();
    }

    Extent shifted(LinearForm distance) {
      return new Extent(from.plus(distance), to.plus(distance));
    }
  }

  public static Initialised none(int size) {
    return new Initialised(size, ImmutableRangeSet.of(), List.of());
  }

  public static Initialised all(int size) {
    return new Initialised(size, ImmutableRangeSet.of(Range.closedOpen(0, size)), List.of());
  }

  public boolean isAll() {
    return size == 0
        || (exact.asRanges().size() == 1
            && exact.span().lowerEndpoint() <= 0
            && exact.span().upperEndpoint() >= size);
  }

  void forEachUnknown(Consumer<Unknown> action) {
    for (Extent extent : extents) {
      extent.from().forEachUnknown(action);
      extent.to().forEachUnknown(action);
    }
  }

  /** With other forms for the ends of the extents. */
  Initialised map(UnaryOperator<LinearForm> change) {
    UnaryOperator<Extent> both =
        each -> new Extent(change.apply(each.from()), change.apply(each.to()));
    return new Initialised(size, exact, extents.stream().map(both).toList());
  }

  /** The extents, and the first and last few ranges of the exact set. */
  List<Extent> allExtents() {
    List<Extent> all = new ArrayList<>(extents);
    List<Range<Integer>> ranges = exact.asRanges().asList();
    for (int index = 0; index < ranges.size(); index++) {
      if (index < MOST_EXTENTS / 2 || ranges.size() - index <= MOST_EXTENTS / 2) {
        all.add(Extent.of(ranges.get(index)));
      }
    }
    return all;
  }

  /** Whether all of these bytes that lie in the array have values. */
  public boolean covers(Extent wanted, Facts facts) {
    if (isAll()) {
      return true;
    }
    int from = clamp(facts.least(wanted.from()), 0);
    int to = clamp(facts.most(wanted.to()), size);
    if (from >= to || exact.encloses(Range.closedOpen(from, to))) {
      return true;
    }
    return reach(wanted.from(), facts).stream()
        .anyMatch(end -> facts.proves(end.minus(wanted.to())) || facts.proves(end.plus(-size)));
  }

  /** Whether a word has a value at each place that a form with a stride can stand for. */
  public boolean coversEach(LinearForm offset, int length, Facts facts) {
    if (covers(Extent.of(offset, length), facts)) {
      return true;
    }
    BigInteger stride = offset.stride();
    Interval range = facts.range(offset);
    if (stride.compareTo(BigInteger.valueOf(length)) <= 0
        || !range.isWithin(Interval.of(0, size - length))) {
      return false;
    }
    BigInteger first = range.min().add(offset.constant().subtract(range.min()).mod(stride));
    for (BigInteger at = first; at.compareTo(range.max()) <= 0; at = at.add(stride)) {
      if (!exact.encloses(Range.closedOpen(at.intValue(), at.intValue() + length))) {
        return false;
      }
    }
    return true;
  }

  /** For a message: the first of these bytes that the exact set lacks. */
  public Interval firstGap(Extent wanted, Facts facts) {
    int from = clamp(facts.least(wanted.from()), 0);
    int to = Math.max(from, clamp(facts.most(wanted.to()), size));
    return exact.complement().subRangeSet(Range.closedOpen(from, to)).asRanges().stream()
        .map(gap -> Interval.of(gap.lowerEndpoint(), gap.upperEndpoint() - 1L))
        .findFirst()
        .orElse(Interval.of(from, to - 1L));
  }

  /** The offsets up to which all bytes from the start on have values, the start among them. */
  List<LinearForm> reach(LinearForm start, Facts facts) {
    List<LinearForm> ends = new ArrayList<>(List.of(start));
    List<Extent> unused = allExtents();
    for (int at = 0; at < ends.size(); at++) {
      LinearForm end = ends.get(at);
      unused.removeIf(
          next ->
              (facts.proves(end.minus(next.from())) || facts.proves(next.from().negated()))
                  && ends.add(next.to()));
    }
    return ends;
  }

  /** The same, seen from the array's other end. */
  Initialised mirrored() {
    ImmutableRangeSet.Builder<Integer> ranges = ImmutableRangeSet.builder();
    for (Range<Integer> each : exact.asRanges()) {
      ranges.add(Range.closedOpen(size - each.upperEndpoint(), size - each.lowerEndpoint()));
    }
    return new Initialised(size, ranges.build(), extents.stream().map(this::mirrored).toList());
  }

  Extent mirrored(Extent extent) {
    return new Extent(extent.to().negated().plus(size), extent.from().negated().plus(size));
  }

  /** After these bytes were written. */
  public Initialised plus(Extent written, Facts facts) {
    if (isAll() || (!written.isConstant() && covers(written, facts))) {
      return this;
    }
    LinearForm from = written.from();
    LinearForm to = written.to();
    for (Extent other : written.isConstant() ? extents : allExtents()) {
      boolean touches =
          facts.proves(other.to().minus(written.from()))
              && facts.proves(written.to().minus(other.from()));
      if (touches && facts.proves(from.minus(other.from()))) {
        from = other.from();
      }
      if (touches && facts.proves(other.to().minus(to))) {
        to = other.to();
      }
    }
    Extent whole = new Extent(from, to);
    List<Extent> kept = new ArrayList<>(extents);
    kept.removeIf(
        other ->
            facts.proves(other.from().minus(whole.from()))
                && facts.proves(whole.to().minus(other.to())));
    Initialised rest = new Initialised(size, exact, kept);
    return (written.isConstant() ? rest.noting(written, facts) : rest).noting(whole, facts);
  }

  /** Adds an extent without merging it, and the bytes that it surely covers to the exact set. */
  Initialised noting(Extent extent, Facts facts) {
    int from = clamp(facts.most(extent.from()), size);
    int to = clamp(facts.least(extent.to()), 0);
    ImmutableRangeSet<Integer> sure = from >= to ? exact : exactWith(Range.closedOpen(from, to));
    List<Extent> all = new ArrayList<>(extents);
    if (!extent.isConstant() && !all.contains(extent)) {
      all.add(extent);
    }
    List<Extent> newest = all.subList(Math.max(0, all.size() - MOST_EXTENTS), all.size());
    Initialised result = new Initialised(size, sure, List.copyOf(newest));
    return result.isAll() ? all(size) : result;
  }

  /** An array is mostly filled in order, which needs no general union. */
  private ImmutableRangeSet<Integer> exactWith(Range<Integer> more) {
    if (exact.asRanges().size() == 1 && exact.span().isConnected(more)) {
      return ImmutableRangeSet.of(exact.span().span(more));
    }
    return exact.isEmpty() ? ImmutableRangeSet.of(more) : exact.union(ImmutableRangeSet.of(more));
  }

  /** After these bytes may have lost their values. */
  public Initialised minus(Extent lost, Facts facts) {
    int from = clamp(facts.least(lost.from()), 0);
    int to = clamp(facts.most(lost.to()), size);
    if (from >= to) {
      return this;
    }
    ImmutableRangeSet<Integer> gone = ImmutableRangeSet.of(Range.closedOpen(from, to));
    Initialised result = new Initialised(size, exact.difference(gone), List.of());
    for (Extent extent : lost.isConstant() ? extents : allExtents()) {
      result = result.notingPart(extent.from(), lesser(extent.to(), lost.from(), facts), facts);
      Optional<LinearForm> start =
          lesser(extent.from().negated(), lost.to().negated(), facts).map(LinearForm::negated);
      if (start.isPresent()) {
        result = result.notingPart(start.get(), Optional.of(extent.to()), facts);
      }
    }
    return result;
  }

  private Initialised notingPart(LinearForm from, Optional<LinearForm> to, Facts facts) {
    return to.isEmpty() || facts.proves(from.minus(to.get()))
        ? this
        : noting(new Extent(from, to.get()), facts);
  }

  /** A form that is at most either. */
  private static Optional<LinearForm> lesser(LinearForm first, LinearForm second, Facts facts) {
    Optional<BigInteger> gap = facts.least(second.minus(first));
    if (gap.isEmpty() || gap.get().signum() >= 0) {
      return gap.map(any -> first);
    }
    return Optional.of(facts.proves(first.minus(second)) ? second : first.plus(gap.get()));
  }

  /** The initialised bytes of a slice that lies in the array. */
  public Initialised slice(LinearForm offset, int length, Facts facts) {
    if (covers(Extent.of(offset, length), facts)) {
      return all(length);
    }
    Initialised part = none(length);
    if (offset.isConstant()) {
      int start = offset.constant().intValue();
      part = new Initialised(length, Bounds.moved(exact, start, start + length, -start), List.of());
    }
    for (Extent extent : offset.isConstant() ? extents : allExtents()) {
      Extent shifted = extent.shifted(offset.negated());
      part = part.covers(shifted, facts) ? part : part.noting(shifted, facts);
    }
    return part;
  }

  /** After a slice that lies in the array was replaced. */
  public Initialised paste(LinearForm offset, Initialised part, Facts facts) {
    Extent place = Extent.of(offset, part.size);
    if (part.isAll()) {
      return plus(place, facts);
    }
    Initialised result = minus(place, facts);
    if (offset.isConstant()) {
      ImmutableRangeSet<Integer> sure =
          Bounds.moved(part.exact, 0, part.size, offset.constant().intValue());
      result = new Initialised(size, result.exact.union(sure), result.extents);
    }
    for (Extent extent : offset.isConstant() ? part.extents : part.allExtents()) {
      Optional<LinearForm> from = lesser(extent.from().negated(), LinearForm.ZERO, facts);
      Optional<LinearForm> to = lesser(extent.to(), LinearForm.of(part.size), facts);
      if (from.isPresent() && to.isPresent()) {
        result = result.plus(new Extent(from.get().negated(), to.get()).shifted(offset), facts);
      }
    }
    return result;
  }

  private int clamp(Optional<BigInteger> offset, int otherwise) {
    return offset
        .map(known -> known.max(BigInteger.ZERO).min(BigInteger.valueOf(size)).intValue())
        .orElse(otherwise);
  }
}
