package org.loops.dsl.validator.logic;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.loops.dsl.term.NamedFunction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.rules.LinearSum;

/**
 * Arrays and memory as terms. Such a term stands for a byte at each offset, and is a variable, a
 * table, a choice, or a slice or a write of another. A load goes back through the writes as long as
 * their distances are constants: {@code load(store(store(m, p, x), p + 8, y), p)} is {@code x}.
 *
 * <p>A source's new array is {@link #undefined}. A safe source reads no such byte, so it may be
 * taken for anything. A target's new array is {@link #junk}, which is nothing in particular.
 * Trusted.
 */
public final class ByteArrays {
  /** The width of no word, so that an array is never taken for one. */
  static final int HANDLE_BITS = 47;

  static final NamedFunction LOAD = onArrays("load");
  static final NamedFunction STORE = onArrays("store");
  static final NamedFunction PASTE = onArrays("paste");
  static final NamedFunction SLICE = onArrays("slice");
  static final NamedFunction COLUMN = onArrays("column");

  /** {@code bytes} bytes at an offset of the array {@code before} become a word or an array. */
  public record Write(Term before, Term offset, LinearSum place, int bytes, Term content) {}

  private final Logic logic;
  private final Term undefined;
  private final Set<Term> junk = new HashSet<>();
  private final Map<Term, Write> writes = new HashMap<>();
  private final Map<List<Byte>, Term> tables = new HashMap<>();
  private final Map<Term, List<Byte>> contents = new HashMap<>();
  private final Set<Term> rows = new HashSet<>();
  private final Map<Term, Term> cells = new HashMap<>();
  private final Map<Term, Term> erased = new HashMap<>();
  private final Map<Term, Boolean> partial = new HashMap<>();

  /** The arrays with junk in them that were loaded from, by what they are without it. */
  private final Map<List<Term>, Term> twins = new HashMap<>();

  private final Map<Term, Term> anyTwin = new HashMap<>();

  ByteArrays(Logic logic) {
    this.logic = logic;
    this.undefined = variable("undefined");
  }

  private static NamedFunction onArrays(String name) {
    return new NamedFunction(
        name,
        operands -> {
          throw new IllegalStateException("no array is a constant");
        });
  }

  /** A field of a pattern may have the width of an array, but it is no variable and no function. */
  public static boolean isArray(Term term) {
    Term first = term;
    while (first.bits() == HANDLE_BITS && first.op() == Op.SELECT) {
      first = first.operand(1);
    }
    return first.bits() == HANDLE_BITS && (first.op() == Op.VARIABLE || first.op() == Op.FUNCTION);
  }

  public Term variable(String name) {
    return logic.variable(name, HANDLE_BITS);
  }

  public Term undefined() {
    return undefined;
  }

  public Term junk() {
    Term array = variable("junk");
    junk.add(array);
    return array;
  }

  public Term table(List<Byte> bytes) {
    Term table = tables.computeIfAbsent(bytes, key -> variable("table"));
    contents.put(table, bytes);
    return table;
  }

  /** Whether all of its bytes are constants. */
  public boolean isTable(Term array) {
    return contents.containsKey(
        is(SLICE, array) && array.operand(1).isConstant() ? array.operand(0) : array);
  }

  Optional<List<Byte>> contents(Term array) {
    return Optional.ofNullable(contents.get(array));
  }

  public Optional<Write> lastWrite(Term array) {
    return is(STORE, array) || is(PASTE, array)
        ? Optional.of(writes.computeIfAbsent(array, this::write))
        : Optional.empty();
  }

  private Write write(Term array) {
    Term offset = array.operand(1);
    Term content = array.operand(2);
    int bytes = is(PASTE, array) ? array.operand(3).value().intValue() : content.bits() / 8;
    return new Write(array.operand(0), offset, logic.sum(offset), bytes, content);
  }

  /** Whether it is built on an undefined array. */
  boolean hasUndefined(Term array) {
    Boolean has = partial.get(array);
    if (has == null) {
      has = array.equals(undefined);
      for (Term operand : array.operands()) {
        has = has || (operand.bits() == HANDLE_BITS && hasUndefined(operand));
      }
      partial.put(array, has);
    }
    return has;
  }

  static boolean is(NamedFunction function, Term term) {
    return term.op() == Op.FUNCTION && term.function().equals(function);
  }

  /** The condition that so many bytes from one offset, and so many from the other, do not meet. */
  public static Term areApart(Term offset, int bytes, Term other, int otherBytes) {
    Term last = offset.subtract(other).add(bytes - 1L);
    return last.lessThan(Term.constant(bytes - 1L + otherBytes, last.bits()), false).not();
  }

  public static boolean isLoad(Term term) {
    return is(LOAD, term);
  }

  public static boolean isSlice(Term term) {
    return is(SLICE, term);
  }

  public Term store(Term array, Term offset, Term word) {
    boolean isThere = is(LOAD, word) && word.operands().equals(List.of(array, offset));
    return isThere ? array : STORE.apply(array, offset, word);
  }

  /** The array with the first bytes of another at an offset. */
  public Term paste(Term array, Term offset, int bytes, Term content) {
    if (content.equals(slice(array, offset))) {
      return array;
    }
    return PASTE.apply(array, offset, content, Term.constant(bytes, Integer.SIZE));
  }

  /** The array from an offset on. */
  public Term slice(Term array, Term offset) {
    if (offset.is(0) || array.equals(undefined)) {
      return array;
    }
    return is(SLICE, array)
        ? slice(array.operand(0), array.operand(1).add(offset))
        : SLICE.apply(array, offset);
  }

  /** The cells of that size that lie a stride apart in an array, from an offset on. */
  public Term column(Term array, int first, int size, int stride) {
    rows.addAll(bases(array));
    return COLUMN.apply(
        slice(array, Term.constant(first, logic.pointerBits())),
        Term.constant(size - 1L, logic.pointerBits()),
        Term.constant(stride / size, logic.pointerBits()));
  }

  /** Whether it is built on a column, or on an array of which columns were taken. */
  boolean isPrivate(Term array) {
    return !rows.isEmpty()
        && bases(array).stream().anyMatch(base -> is(COLUMN, base) || rows.contains(base));
  }

  /** What is left of an array without its writes, on either side of each choice. */
  public List<Term> bases(Term array) {
    return ImmutableList.copyOf(Iterables.filter(history(array), each -> earlier(each).isEmpty()));
  }

  /** An array, and all from which it has come by writes and choices. */
  public Iterable<Term> history(Term array) {
    return Traverser.forGraph(this::earlier).breadthFirst(array);
  }

  private List<Term> earlier(Term array) {
    return array.op() == Op.SELECT
        ? array.operands().subList(1, 3)
        : lastWrite(array).map(Write::before).stream().toList();
  }

  /** Where a byte of a column is in the array that is its first operand. */
  static Term inRows(Term column, Term offset) {
    Term inCell = offset.and(column.operand(1));
    return offset.subtract(inCell).multiply(column.operand(2)).add(inCell);
  }

  /** The word at an offset, whatever was written before. It takes constant time. */
  public Term loadOpaquely(Term array, Term offset, int bytes) {
    return LOAD.apply(8 * bytes, List.of(array, offset));
  }

  /** The word at an offset, unless none of its bytes is defined. */
  public Optional<Term> load(Term array, Term offset, int bytes) {
    LinearSum place = logic.sum(offset);
    Term rest = array;
    for (Optional<Write> last = lastWrite(rest); last.isPresent(); last = lastWrite(rest)) {
      Write write = last.get();
      OptionalLong distance = Logic.distance(place, write.place());
      if (distance.isEmpty()) {
        break;
      }
      long at = distance.getAsLong();
      if (at >= 0 && at <= write.bytes() - bytes) {
        return isArray(write.content())
            ? load(write.content(), Term.constant(at, offset.bits()), bytes)
            : Optional.of(write.content().extract(8 * (int) at, 8 * bytes));
      }
      if (at > -bytes && at < write.bytes()) {
        return inTwo(rest, offset, bytes, (int) (at < 0 ? -at : write.bytes() - at));
      }
      rest = write.before();
    }
    if (rest.op() == Op.SELECT && offset.isConstant() && logic.comparesLanes()) {
      return chosen(rest, offset, bytes);
    }
    if (is(SLICE, rest)) {
      return load(rest.operand(0), rest.operand(1).add(offset), bytes);
    }
    List<Byte> table = contents.get(rest);
    if (table != null
        && offset.isConstant()
        && offset.value().compareTo(BigInteger.valueOf(table.size() - (long) bytes)) <= 0) {
      int first = offset.value().intValue();
      return Optional.of(Term.ofLanes(bytes, at -> Term.constant(table.get(first + at), 8)));
    }
    return rest.equals(undefined)
        ? Optional.empty()
        : Optional.of(loadOpaquely(twin(rest, offset), offset, bytes));
  }

  /** What a source may take undefined bytes for: the junk that a target has last found there. */
  public Term loadUndefined(Term offset, int bytes) {
    return loadOpaquely(twin(undefined, offset), offset, bytes);
  }

  /** Vector code has such a cell in a register, and so chooses between words. */
  private Optional<Term> chosen(Term choice, Term offset, int bytes) {
    Term whole = loadOpaquely(choice, offset, bytes);
    if (!cells.containsKey(whole)) {
      Optional<Term> then = load(choice.operand(1), offset, bytes);
      Optional<Term> otherwise = load(choice.operand(2), offset, bytes);
      boolean areBoth = then.isPresent() && otherwise.isPresent();
      cells.put(whole, areBoth ? choice.operand(0).select(then.get(), otherwise.get()) : whole);
    }
    return Optional.of(cells.get(whole));
  }

  private Optional<Term> inTwo(Term array, Term offset, int bytes, int split) {
    Optional<Term> low = load(array, offset, split);
    Optional<Term> high = load(array, offset.add(split), bytes - split);
    BiFunction<Optional<Term>, Integer, Term> part =
        (word, size) -> word.orElseGet(() -> logic.variable("undefined", 8 * size));
    return low.isEmpty() && high.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Term.concat(List.of(part.apply(low, split), part.apply(high, bytes - split))));
  }

  /**
   * Takes the undefined bytes of a source's array for the junk in a target's array that is
   * otherwise the same. A load from both is then one term.
   */
  private Term twin(Term array, Term offset) {
    Term plain = erase(array);
    if (plain.equals(array)) {
      return twins.getOrDefault(List.of(array, offset), anyTwin.getOrDefault(array, array));
    }
    twins.put(List.of(plain, offset), array);
    anyTwin.put(plain, array);
    return array;
  }

  /** The array with its junk undefined. */
  public Term erase(Term array) {
    Term plain = erased.get(array);
    if (plain == null) {
      plain = junk.contains(array) ? undefined : withArrays(array, this::erase);
      erased.put(array, plain);
    }
    return plain;
  }

  /** The same operation on changed arrays. */
  private Term withArrays(Term array, UnaryOperator<Term> change) {
    Optional<Write> last = lastWrite(array);
    if (last.isPresent()) {
      Write write = last.get();
      Term before = change.apply(write.before());
      return isArray(write.content())
          ? paste(before, write.offset(), write.bytes(), change.apply(write.content()))
          : store(before, write.offset(), write.content());
    }
    if (array.op() == Op.SELECT) {
      return array
          .operand(0)
          .select(change.apply(array.operand(1)), change.apply(array.operand(2)));
    }
    return is(SLICE, array) ? slice(change.apply(array.operand(0)), array.operand(1)) : array;
  }
}
