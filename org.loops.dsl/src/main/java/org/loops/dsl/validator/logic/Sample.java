package org.loops.dsl.validator.logic;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.term.WordRange;

/**
 * A value for each variable, and so for each term. Some are given, and the rest are random. Not
 * trusted: a sample can only end a search, or say what to try.
 */
public final class Sample {
  /** The bytes of an array: those of its last stores, and otherwise what lies below them. */
  private record Bytes(Optional<Cell> stored, LongFunction<Place> below) {
    Place at(long offset) {
      Optional<Cell> cell = stored;
      for (long way = scattered(offset); cell.isPresent(); way >>>= 1) {
        if (cell.get().offset() == offset) {
          return cell.get().place();
        }
        cell = (way & 1) == 0 ? cell.get().even() : cell.get().odd();
      }
      return below.apply(offset);
    }
  }

  /** A persistent search tree, which branches on the bits of a hash of the offset. */
  private record Cell(long offset, Place place, Optional<Cell> even, Optional<Cell> odd) {
    static Optional<Cell> with(Optional<Cell> tree, long offset, long way, Place place) {
      Cell old = tree.orElse(new Cell(offset, place, Optional.empty(), Optional.empty()));
      boolean isHere = old.offset == offset;
      return Optional.of(
          new Cell(
              old.offset,
              isHere ? place : old.place,
              isHere || (way & 1) != 0 ? old.even : with(old.even, offset, way >>> 1, place),
              isHere || (way & 1) == 0 ? old.odd : with(old.odd, offset, way >>> 1, place)));
    }
  }

  /** A byte of a stored constant, or of an array that is a variable. */
  private record Place(Term holder, long offset) {}

  /** Every so many samples, one prefers extreme values. */
  private static final int EXTREME = 3;

  private final int seed;
  private final ProofBudget budget;
  private final Map<Term, Term> words = new HashMap<>();
  private final Map<Term, Bytes> arrays = new HashMap<>();
  private final Map<Term, Long> fingerprints = new HashMap<>();
  private final Map<Place, Integer> bytes = new HashMap<>();
  private final ByteArrays known;

  private Sample(int seed, Logic logic) {
    this.seed = seed;
    this.budget = logic.budget();
    this.known = logic.arrays();
  }

  static Sample of(Map<Term, BigInteger> values, int seed, Logic logic) {
    return new Sample(seed, logic).given(values);
  }

  /** One that prefers no extreme values. Different numbers give different samples. */
  static Sample ordinary(Map<Term, BigInteger> values, int number, Logic logic) {
    return of(values, 2 * EXTREME * number, logic);
  }

  /** Takes over the values of variables, and those of loads as far as they come from variables. */
  private Sample given(Map<Term, BigInteger> values) {
    List<Term> terms = new ArrayList<>(values.keySet());
    terms.sort(
        Comparator.comparing((Term term) -> term.op() != Op.VARIABLE).thenComparing(Term::id));
    for (Term term : terms) {
      Term value = Term.constant(values.get(term), term.bits());
      if (term.op() == Op.VARIABLE) {
        words.put(term, value);
      } else if (ByteArrays.is(ByteArrays.LOAD, term)) {
        for (int at = 0; at < term.bits() / 8; at++) {
          Place place = array(term.operand(0)).at(offset(term) + at);
          bytes.putIfAbsent(place, value.lane(8, at).value().intValue());
        }
      }
    }
    return this;
  }

  boolean satisfies(List<Term> conditions) {
    return conditions.stream().allMatch(condition -> value(condition).is(1));
  }

  /** The constant that a word is here. */
  public Term value(Term word) {
    Term value = word.isConstant() ? word : words.get(word);
    if (value == null) {
      budget.spend(word.op() == Op.FUNCTION ? word.bits() / 8 : 1);
      value = computed(word);
      words.put(word, value);
    }
    return value;
  }

  /** The byte of an array or of memory, from 0 to 255. */
  public int byteAt(Term array, long offset) {
    Place place = array(array).at(offset);
    Term holder = place.holder();
    if (holder.isConstant()) {
      return holder.value().shiftRight(8 * (int) place.offset()).intValue() & 0xff;
    }
    Optional<List<Byte>> table =
        known.contents(holder).filter(all -> Long.compareUnsigned(place.offset(), all.size()) < 0);
    return table.isPresent()
        ? table.get().get((int) place.offset()) & 0xff
        : bytes.computeIfAbsent(place, key -> random(holder, place.offset(), 8).intValue());
  }

  /** A number that arrays with the same bytes share, if they were stored into the same array. */
  long fingerprint(Term array) {
    if (fingerprints.containsKey(array)) {
      return fingerprints.get(array);
    }
    long print = array.op() == Op.SELECT ? fingerprint(chosen(array)) : scattered(array.id());
    if (ByteArrays.is(ByteArrays.STORE, array)) {
      print = fingerprint(array.operand(0));
      for (int at = 0; at < array.operand(2).bits() / 8; at++) {
        long offset = offset(array) + at;
        print ^= scattered(scattered(offset) + byteAt(array.operand(0), offset));
        print ^= scattered(scattered(offset) + byteAt(array, offset));
      }
    }
    fingerprints.put(array, print);
    return print;
  }

  private Term computed(Term word) {
    if (word.op() == Op.VARIABLE) {
      WordRange range = word.range();
      BigInteger above = random(word, 0, word.bits()).mod(range.size().add(ONE));
      return Term.constant(range.min().add(above), word.bits());
    }
    if (ByteArrays.is(ByteArrays.LOAD, word)) {
      byte[] highFirst = new byte[word.bits() / 8];
      for (int at = 0; at < highFirst.length; at++) {
        highFirst[highFirst.length - 1 - at] = (byte) byteAt(word.operand(0), offset(word) + at);
      }
      return Term.constant(new BigInteger(1, highFirst), word.bits());
    }
    if (word.op() == Op.SELECT) {
      return value(chosen(word));
    }
    List<Term> operands = new ArrayList<>();
    word.operands().forEach(operand -> operands.add(value(operand)));
    return word.with(operands);
  }

  private Term chosen(Term choice) {
    return choice.operand(value(choice.operand(0)).is(1) ? 1 : 2);
  }

  private long offset(Term access) {
    return value(access.operand(1)).value().longValue();
  }

  private Bytes array(Term array) {
    Bytes all = arrays.get(array);
    if (all == null) {
      budget.spend(1);
      all = array.op() == Op.SELECT ? array(chosen(array)) : built(array);
      arrays.put(array, all);
    }
    return all;
  }

  private Bytes built(Term array) {
    if (array.equals(known.undefined())) {
      return new Bytes(Optional.empty(), at -> new Place(Term.FALSE, 0));
    }
    if (array.op() == Op.VARIABLE) {
      return new Bytes(Optional.empty(), at -> new Place(array, at));
    }
    Bytes before = array(array.operand(0));
    if (ByteArrays.is(ByteArrays.COLUMN, array)) {
      return new Bytes(
          Optional.empty(),
          at ->
              before.at(
                  ByteArrays.inRows(array, Term.constant(at, Long.SIZE)).value().longValue()));
    }
    long start = offset(array);
    if (ByteArrays.is(ByteArrays.SLICE, array)) {
      return new Bytes(Optional.empty(), at -> before.at(start + at));
    }
    if (ByteArrays.is(ByteArrays.PASTE, array)) {
      Bytes content = array(array.operand(2));
      long length = array.operand(3).value().longValue();
      return new Bytes(
          Optional.empty(),
          at ->
              Long.compareUnsigned(at - start, length) < 0
                  ? content.at(at - start)
                  : before.at(at));
    }
    Term word = value(array.operand(2));
    Optional<Cell> stored = before.stored();
    for (int at = 0; at < word.bits() / 8; at++) {
      stored = Cell.with(stored, start + at, scattered(start + at), new Place(word, at));
    }
    return new Bytes(stored, before.below());
  }

  private BigInteger random(Term variable, long offset, int bits) {
    Random random = new Random(scattered(scattered(scattered(seed) + variable.id()) + offset));
    if (bits > Long.SIZE && seed % 2 == 1) {
      // Lanes that hold the least or the greatest so far show what a reduction adds to them.
      return seed % 4 == 1 ? ZERO : TwosComplement.mask(bits);
    }
    return seed % EXTREME == EXTREME - 1 && random.nextBoolean()
        ? TwosComplement.unsigned(BigInteger.valueOf(random.nextInt(4) - 1), bits)
        : new BigInteger(bits, random);
  }

  private static long scattered(long number) {
    return new SplittableRandom(number).nextLong();
  }
}
