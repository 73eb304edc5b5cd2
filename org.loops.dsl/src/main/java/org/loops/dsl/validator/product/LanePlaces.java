package org.loops.dsl.validator.product;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Sample;

/**
 * Finds where the target keeps a lane's private words: in the part of a vector that has the same
 * value in some samples, both on entry to a loop and after a round. Not trusted, except that each
 * derivation is a function of the state.
 */
final class LanePlaces {
  /** A word at so many bytes from the start of a vector or an array. */
  private record Part(Location location, int offset, int bytes) {
    Optional<Term> in(Path path) {
      return path.get(location).flatMap(value -> of(path.side().logic(), value.term()));
    }

    Optional<Term> of(Logic logic, Term whole) {
      return ByteArrays.isArray(whole)
          ? logic.arrays().load(whole, Term.constant(offset, Long.SIZE), bytes)
          : Optional.of(whole.extract(Byte.SIZE * offset, Byte.SIZE * bytes));
    }
  }

  private final Logic logic;
  private final PathPair entry;
  private final PathPair back;
  private final List<Location> live;
  private final Set<Location> changed;
  private final List<Sample> samples;
  private final Interleaving lanes;

  /** By the size of a word, the parts of the target's vectors with each list of values. */
  private final Map<Integer, ListMultimap<List<Term>, Part>> parts = new HashMap<>();

  private final Set<Part> taken = new HashSet<>();

  /**
   * @param live the target's locations that may hold the words
   * @param changed those of both sides that the loop changes
   */
  LanePlaces(
      Logic logic,
      PathPair entry,
      PathPair back,
      List<Location> live,
      Set<Location> changed,
      List<Sample> samples,
      Interleaving lanes) {
    this.logic = logic;
    this.entry = entry;
    this.back = back;
    this.lanes = lanes;
    this.live = live.stream().filter(each -> back.get(each).isPresent()).toList();
    this.changed = changed;
    this.samples = samples;
  }

  static boolean isVector(Term term) {
    return term.bits() > Long.SIZE || ByteArrays.isArray(term);
  }

  /** Whether the target has that word in a variable of its control. */
  boolean isScalar(Location word) {
    int bytes = back.get(word).orElseThrow().term().bits() / Byte.SIZE;
    return bytes == 0
        || live.stream()
            .filter(changed::contains)
            .filter(each -> back.get(each).orElseThrow().term().bits() == Byte.SIZE * bytes)
            .anyMatch(
                each -> values(new Part(each, 0, bytes)).equals(values(new Part(word, 0, bytes))));
  }

  /** How a lane's value of a location follows from the target's vectors, if any of it does. */
  Optional<Relation.Derivation> of(Location own, int lane) {
    Location location = own.inLane(lane);
    HeldValue value = back.get(location).orElse(null);
    if (value == null || own.isUnbounded() || entry.get(location).isEmpty()) {
      return Optional.empty();
    }
    if (!ByteArrays.isArray(value.term())) {
      return value.term().bits() % Byte.SIZE != 0
          ? Optional.empty()
          : twin(new Part(location, 0, value.term().bits() / Byte.SIZE), own, lane)
              .map(twin -> (any, target) -> twin.in(target).orElseThrow());
    }
    if (!(own.key() instanceof Variable array && array.type() instanceof Type.Array type)) {
      return Optional.empty();
    }
    int size = type.element().bytes();
    List<Part> cells =
        IntStream.range(0, type.length())
            .mapToObj(at -> new Part(location, at * size, size))
            .toList();
    return column(cells, lane).or(() -> byCells(cells, own, lane));
  }

  /** An array that is indexed at run time is a column of an array of vectors. */
  private Optional<Relation.Derivation> column(List<Part> cells, int lane) {
    int size = cells.get(0).bytes();
    for (Location array : live) {
      int stride = back.get(array).orElseThrow().bytes() / cells.size();
      if (stride < size * lanes.hint().sure() || stride % size != 0 || isShared(array)) {
        continue;
      }
      for (int turn = 0; turn < stride; turn += size) {
        int first = (lane * size + turn) % stride;
        Part top = new Part(array, first, size);
        if (!taken.contains(top)
            && cells.stream()
                .allMatch(
                    cell ->
                        agree(cell, new Part(array, first + cell.offset / size * stride, size)))) {
          taken.add(top);
          return Optional.of(
              (any, target) ->
                  logic
                      .arrays()
                      .column(target.get(array).orElseThrow().term(), first, size, stride));
        }
      }
    }
    return Optional.empty();
  }

  private boolean isShared(Location array) {
    return entry.source().side().find(array.key()).isPresent();
  }

  /** A cell that the source has not set agrees with anything. */
  private boolean agree(Part cell, Part twin) {
    return Stream.of(entry, back)
        .allMatch(
            state ->
                cell.in(state.source()).isEmpty()
                    || values(cell, state).equals(values(twin, state)));
  }

  private Optional<Relation.Derivation> byCells(List<Part> cells, Location own, int lane) {
    Map<Part, Function<Path, Term>> words = new LinkedHashMap<>();
    boolean isFound = changed.contains(own.inLane(lane));
    for (Part cell : cells) {
      Optional<Term> first = cell.in(entry.source());
      Optional<Part> twin = first.flatMap(any -> twin(cell, own, lane));
      isFound |= twin.isPresent();
      if (twin.isPresent()) {
        words.put(cell, target -> twin.get().in(target).orElseThrow());
      } else if (first.isPresent() && values(cell, entry).equals(values(cell, back))) {
        words.put(cell, target -> first.get());
      }
    }
    Relation.Derivation array =
        (any, target) -> {
          Term all = any;
          for (Map.Entry<Part, Function<Path, Term>> word : words.entrySet()) {
            Term offset = Term.constant(word.getKey().offset(), Long.SIZE);
            all = logic.arrays().store(all, offset, word.getValue().apply(target));
          }
          return all;
        };
    return isFound && !words.isEmpty() ? Optional.of(array) : Optional.empty();
  }

  /** Of several that seem as good, it takes a free one of the same name in the lane's place. */
  private Optional<Part> twin(Part word, Location own, int lane) {
    Optional<Term> first = word.in(entry.source());
    if (first.equals(word.in(back.source())) && Set.copyOf(values(word)).size() == 1) {
      // A constant looks like any lane that is not in use.
      return Optional.empty();
    }
    Predicate<Part> isNamesake = each -> each.location.toString().startsWith(own.toString());
    Comparator<Part> likelihood =
        Comparator.comparing((Part each) -> !taken.contains(each))
            .thenComparing(isNamesake::test)
            .thenComparing(each -> each.offset == lane * word.bytes % bytes(each.location));
    Optional<Part> twin =
        parts.computeIfAbsent(word.bytes, this::parts).get(values(word)).stream()
            .filter(each -> isNamesake.test(each) || !isArray(each.location))
            .max(likelihood);
    twin.ifPresent(taken::add);
    return twin;
  }

  private ListMultimap<List<Term>, Part> parts(int size) {
    ListMultimap<List<Term>, Part> all = ArrayListMultimap.create();
    for (Location each : live) {
      if (changed.contains(each)
          && isVector(back.get(each).orElseThrow().term())
          && !isShared(each)) {
        for (int offset = 0; offset + size <= bytes(each); offset += size) {
          Part part = new Part(each, offset, size);
          all.put(values(part), part);
        }
      }
    }
    return all;
  }

  private boolean isArray(Location location) {
    return ByteArrays.isArray(back.get(location).orElseThrow().term());
  }

  private int bytes(Location location) {
    HeldValue value = back.get(location).orElseThrow();
    return isArray(location) ? value.bytes() : value.term().bits() / Byte.SIZE;
  }

  private List<Term> values(Part part) {
    return ImmutableList.copyOf(Iterables.concat(values(part, entry), values(part, back)));
  }

  private List<Term> values(Part part, PathPair state) {
    return part.in(state.of(part.location)).stream()
        .flatMap(word -> samples.stream().map(sample -> sample.value(word)))
        .toList();
  }
}
