package org.loops.dsl.validator.logic;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.validator.logic.ByteArrays.Write;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.logic.rules.LaneOperations;
import org.loops.dsl.validator.logic.rules.LinearSum;

/**
 * Spells out loads and the functions of {@link Meanings}, in some of the parts of a term. A load
 * goes back through the writes and choices of its array, and ends as single bytes of arrays that
 * are variables. The result equals the term wherever the guard of the question holds. Trusted.
 *
 * <p>A safe source never loads an undefined byte, so here such a byte is simply 0.
 */
final class Opening {
  /** The most bytes of a table that become a tree of choices. */
  private static final int LONGEST_TABLE = 1024;

  /** The same for any array at an index that was loaded, as vector code has it in registers. */
  private static final int LOG_LONGEST_LOOKUP = 7;

  /** With {@code mask}, each byte is all ones if it is defined, whatever its value. */
  private record Read(Term array, Term offset, int bytes, boolean mask) {
    Read from(Term other, Term at) {
      return new Read(other, at, bytes, mask);
    }

    Read part(int first, int count) {
      return new Read(array, offset.add(first), count, mask);
    }
  }

  private final Logic logic;
  private final Guard guard;
  private final Set<Term> inner;
  private final Aliasing aliasing;
  private final Effort effort;
  private final Map<Term, Term> opened = new HashMap<>();
  private final Map<Read, Term> reads = new HashMap<>();
  private final Set<Term> closed = new HashSet<>();
  private final Set<Term> floor = new HashSet<>();

  /** How many more writes may be in doubt, before loads are left as they are. */
  private int doubts;

  private boolean hasStopped;

  Opening(Logic logic, Guard guard, Set<Term> inner, Aliasing aliasing, Effort effort) {
    this.doubts = effort.doubts;
    this.logic = logic;
    this.guard = guard;
    this.inner = inner;
    this.aliasing = aliasing;
    this.effort = effort;
  }

  /** Has loads stop at these arrays, unless a constant distance decides what they see. */
  Opening downTo(Set<Term> arrays) {
    floor.addAll(arrays);
    return this;
  }

  Term open(Term word) {
    if (!inner.contains(word)) {
      closed.add(word);
      return word;
    }
    Term result = opened.get(word);
    if (result == null) {
      logic.budget().spend(1);
      if (ByteArrays.is(ByteArrays.LOAD, word)) {
        result = load(word.operand(0), open(word.operand(1)), word.bits() / 8);
      } else {
        List<Term> operands = new ArrayList<>();
        word.operands().forEach(operand -> operands.add(open(operand)));
        result = logic.prover().spelledOut(word.with(operands));
        result = logic.comparesLanes() ? LaneOperations.spelledOut(result) : result;
      }
      opened.put(word, result);
    }
    return result;
  }

  /** Whether it has left a load before a write or a choice. */
  boolean hasStopped() {
    return hasStopped;
  }

  /** Whether it came to this term, and left it as it was. */
  boolean isClosed(Term term) {
    return closed.contains(term);
  }

  Term load(Term array, Term offset, int bytes) {
    return read(new Read(array, offset, bytes, false));
  }

  /** A word whose bytes are all ones where those of the array are defined, and 0 elsewhere. */
  Term defined(Term array, Term offset, int bytes) {
    return read(new Read(array, offset, bytes, true));
  }

  private Term read(Read read) {
    if (read.mask() && !logic.arrays().hasUndefined(read.array())) {
      return Term.constant(-1, 8 * read.bytes());
    }
    Term word = reads.get(read);
    if (word == null) {
      word = afterWrites(read);
      reads.put(read, word);
    }
    return word;
  }

  private Term afterWrites(Read read) {
    Term array = logic.under(guard, read.array());
    for (Optional<Write> last = logic.arrays().lastWrite(array);
        last.isPresent();
        last = logic.arrays().lastWrite(array)) {
      logic.budget().spend(1);
      Write write = last.get();
      Term start = open(write.offset());
      OptionalLong distance = logic.distance(read.offset(), start);
      long at = distance.orElse(0);
      if (distance.isPresent() && at >= 0 && at <= write.bytes() - read.bytes()) {
        return written(read, write, Term.constant(at, start.bits()));
      }
      if (distance.isEmpty() && stopsAt(array, read)) {
        return unknown(read.from(array, read.offset()));
      }
      if (distance.isEmpty() && logic.arrays().isPrivate(array)) {
        Optional<Term> cell = inCells(read.from(array, read.offset()), write, start);
        if (cell.isPresent()) {
          return cell.get();
        }
      }
      if (distance.isPresent() ? at > -read.bytes() && at < write.bytes() : !misses(read, write)) {

        if (read.bytes() > 1) {
          Read rest = read.from(array, read.offset());
          int edge = (int) (at < 0 ? -at : write.bytes() - at);
          return distance.isEmpty() ? inBytes(rest) : inTwo(rest, edge);
        }
        Term place = read.offset().subtract(start);
        return isBelow(place, write.bytes())
            .select(written(read, write, place), read(read.from(write.before(), read.offset())));
      }
      array = logic.under(guard, write.before());
    }
    return unwritten(read.from(array, read.offset()));
  }

  /** Where the distance moves in whole cells, a read sees all of its part of a write, or none. */
  private Optional<Term> inCells(Read read, Write write, Term start) {
    Term distance = read.offset().subtract(start);
    LinearSum sum = logic.sum(distance);
    int period = sum.period().min(BigInteger.valueOf(LONGEST_TABLE)).intValue();
    Term shift = Term.constant(sum.constant(), sum.bits());
    if (period < write.bytes()
        || !aliasing.isSmall(shift)
        || !aliasing.isSmall(distance.subtract(shift))) {
      return Optional.empty();
    }
    int at = sum.constant().intValue() & (period - 1);
    int edge = (at < write.bytes() ? write.bytes() : period) - at;
    if (edge < read.bytes()) {
      return Optional.of(inTwo(read, edge));
    }
    Term before = read(read.from(write.before(), read.offset()));
    // Scaled so, the condition is one term for an array of words and for one of vectors.
    Term scale = Term.constant((1L << (Integer.SIZE - 2)) / period, distance.bits());
    Term meets = distance.add(-at).multiply(scale).equalTo(0);
    return Optional.of(
        at >= write.bytes()
            ? before
            : meets.select(written(read, write, Term.constant(at, start.bits())), before));
  }

  private Term inTwo(Read read, int edge) {
    return Term.concat(
        List.of(read(read.part(0, edge)), read(read.part(edge, read.bytes() - edge))));
  }

  /** Whether a read had better not ask what lies behind a write or a choice. */
  private boolean stopsAt(Term array, Read read) {
    boolean stops = !read.mask() && (doubts <= 0 || floor.contains(array));
    hasStopped |= stops;
    return stops;
  }

  private Term unknown(Read read) {
    return Term.ofLanes(
        read.bytes(), at -> logic.arrays().loadOpaquely(read.array(), read.offset().add(at), 1));
  }

  private boolean misses(Read read, Write write) {
    boolean misses =
        aliasing.areApart(read.offset(), read.bytes(), open(write.offset()), write.bytes(), effort);
    doubts -= misses ? 0 : 1;
    return misses;
  }

  private static Term isBelow(Term offset, long limit) {
    return offset.lessThan(Term.constant(limit, offset.bits()), false);
  }

  /** What a write has at a place within it. Only a single byte may have a place that varies. */
  private Term written(Read read, Write write, Term place) {
    if (ByteArrays.isArray(write.content())) {
      return read(read.from(write.content(), place));
    }
    if (read.mask()) {
      return Term.constant(-1, 8 * read.bytes());
    }
    Term word = open(write.content());
    return place.isConstant()
        ? word.extract(8 * place.value().intValue(), 8 * read.bytes())
        : lookUp(
            Lists.transform(
                IntStream.range(0, write.bytes()).boxed().toList(), at -> word.lane(8, at)),
            place);
  }

  private Term unwritten(Read read) {
    Term array = read.array();
    Term offset = read.offset();
    if (array.op() == Op.SELECT && stopsAt(array, read)) {
      return unknown(read);
    }
    if (array.op() == Op.SELECT) {
      return open(array.operand(0))
          .select(
              read(read.from(array.operand(1), offset)), read(read.from(array.operand(2), offset)));
    }
    if (ByteArrays.is(ByteArrays.SLICE, array)) {
      return read(read.from(array.operand(0), open(array.operand(1)).add(offset)));
    }
    if (ByteArrays.is(ByteArrays.COLUMN, array)) {
      Term room = offset.not().and(array.operand(1)).add(1);
      int edge = room.isConstant() ? room.value().intValue() : 1;
      return edge < read.bytes()
          ? inTwo(read, edge)
          : read(read.from(array.operand(0), ByteArrays.inRows(array, offset)));
    }
    boolean isUndefined = array.equals(logic.arrays().undefined());
    if (isUndefined || read.mask()) {
      return Term.constant(isUndefined ? 0 : -1, 8 * read.bytes());
    }
    if (read.bytes() > 1) {
      return inBytes(read);
    }
    Term unknown = unknown(read);
    List<Byte> table = logic.arrays().contents(array).orElse(List.of());
    WordRange range = offset.range(false);
    if (table.isEmpty()
        && !offset.isConstant()
        && range.size().bitLength() <= LOG_LONGEST_LOOKUP
        && isData(offset)) {
      Term first = Term.constant(range.min(), offset.bits());
      List<Term> bytes =
          IntStream.rangeClosed(0, range.size().intValue())
              .mapToObj(at -> unknown(read.from(array, first.add(at))))
              .toList();
      return lookUp(bytes, offset.subtract(first));
    }
    if (table.isEmpty() || (table.size() > LONGEST_TABLE && !offset.isConstant())) {
      return unknown;
    }
    List<Term> entries = Lists.transform(table, entry -> Term.constant(entry, 8));
    return isBelow(offset, table.size()).select(lookUp(entries, offset), unknown);
  }

  private static boolean isData(Term offset) {
    return Cones.nearest(offset, Relevance.REACH).stream()
        .anyMatch(part -> part.op() == Op.FUNCTION);
  }

  private Term inBytes(Read read) {
    return Term.ofLanes(read.bytes(), at -> read(read.part(at, 1)));
  }

  /** The entry at an index, if there is one. */
  private Term lookUp(List<Term> entries, Term index) {
    logic.budget().spend(1);
    if (entries.size() == 1) {
      return entries.get(0);
    }
    int half = Integer.highestOneBit(entries.size() - 1);
    Term isHigh = index.bit(Integer.numberOfTrailingZeros(half));
    List<Term> high = entries.subList(half, entries.size());
    List<Term> low = entries.subList(0, half);
    return isHigh.isConstant()
        ? lookUp(isHigh.is(1) ? high : low, index)
        : isHigh.select(lookUp(high, index), lookUp(low, index));
  }

  /** That loads from one array are equal if their offsets are, for at most so many pairs. */
  static List<Term> congruences(Logic logic, Collection<Term> parts, int most) {
    List<Term> loads = parts.stream().filter(each -> ByteArrays.is(ByteArrays.LOAD, each)).toList();
    List<Term> facts = new ArrayList<>();
    for (int at = 0; at < loads.size() && facts.size() < most; at++) {
      Term one = loads.get(at);
      logic.budget().spend(at / 8);
      for (Term other : loads.subList(0, at)) {
        if (one.operand(0).equals(other.operand(0))
            && one.bits() == other.bits()
            && logic.distance(one.operand(1), other.operand(1)).isEmpty()) {
          facts.add(one.operand(1).equalTo(other.operand(1)).not().or(one.equalTo(other)));
        }
      }
    }
    return facts;
  }
}
