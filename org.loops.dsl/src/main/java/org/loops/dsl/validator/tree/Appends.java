package org.loops.dsl.validator.tree;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Appending;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Checks an {@link Appending}, and then writes the target's array and count as one conditional
 * store for each lane, which is how the source has them. What they are after each iteration gets a
 * name, so no term grows with the block. It shows three things:
 *
 * <ol>
 *   <li>For each set of lanes that pass, a group packs and counts just those.
 *   <li>Each group takes as many of them as the limit leaves room for.
 *   <li>For any numbers that they take, the stores append just those cells.
 * </ol>
 *
 * The first and the last run the hint's statements on every case, from a state of which nothing
 * else is known. The same statements must give the terms that the target has. Trusted.
 */
final class Appends {
  private static final String OTHER_CELLS = "may append other cells than the plain loop";

  private final TreeScope scope;
  private final Logic logic;
  private final Map<List<Integer>, Term> unknowns = new HashMap<>();

  /** What statements have made of those unknowns, if all their cases were right. */
  private final Set<List<Object>> proved = new HashSet<>();

  /** By iteration of the latest block, what the arrays and the counts hold after it. */
  private final Table<Integer, Location, Term> steps = HashBasedTable.create();

  /** That of the hint at hand. */
  private Site site;

  Appends(TreeScope scope) {
    this.scope = scope;
    this.logic = scope.logic();
  }

  /** Each is in terms of the {@link Logic#name names} of what the iteration before has left. */
  Table<Integer, Location, Term> takeSteps() {
    Table<Integer, Location, Term> latest = ImmutableTable.copyOf(steps);
    steps.clear();
    return latest;
  }

  /** The terms of a group, before and after its packing. */
  private record Packing(Appending.Group group, Term mask, Term values, Term packed, Term passed) {}

  void check(Appending hint, Path target) {
    site = Site.at(hint.array().span());
    Path path = run(hint.before(), target.detached());
    List<Packing> packings = hint.groups().stream().map(each -> pack(hint, each, path)).toList();
    for (Packing each : packings) {
      if (!packs(hint, each.group())) {
        throw new Unproved(Origin.of(site), OTHER_CELLS);
      }
      // It is so in each of the cases.
      Term lanes = number(each.group().iterations().size());
      logic.assumptions().add(path.guard(), lanes.lessThan(each.passed(), false).not());
    }
    for (Term claim : takesWhatFits(hint, packings, path)) {
      if (!logic.prover().provesOfCounters(path.guard(), claim)
          && !logic.prover().proves(path.guard(), claim, Effort.FULL)) {
        throw Unproved.of(
            Origin.of(site), "may lose count of its cells", logic, path.guard(), claim);
      }
    }
    if (!stores(hint)
        || !state(hint, run(hint.stores().code(), path.detached())).equals(state(hint, target))) {
      throw new Unproved(Origin.of(site), OTHER_CELLS);
    }
    Term limit = address(read(path, hint.limit()));
    Term array = read(path, hint.array());
    Term count = read(path, hint.count());
    for (Packing each : packings) {
      Term mask = logic.prover().inLanes(each.mask());
      Term values = logic.prover().inLanes(each.values());
      List<Integer> iterations = each.group().iterations();
      for (int lane = 0; lane < iterations.size(); lane++) {
        Term appends =
            mask.bit(each.group().place() + lane).and(address(count).lessThan(limit, false));
        array = appends.select(stored(hint, array, address(count), values, lane), array);
        count = appends.select(count.add(1), count);
        if (iterations.get(lane) >= 0) {
          array = named(iterations.get(lane), hint.array(), array, path);
          count = named(iterations.get(lane), hint.count(), count, path);
        }
      }
    }
    logic.assumptions().add(target.guard(), count.equalTo(read(target, hint.count())));
    write(target, hint.array(), array);
    write(target, hint.count(), count);
  }

  private Term named(int iteration, Place.Named place, Term value, Path path) {
    Places places = new Expressions(scope, path, site).places;
    steps.put(
        iteration, places.register(place).orElseGet(() -> scope.location(place.variable())), value);
    return logic.name(value);
  }

  private Packing pack(Appending hint, Appending.Group group, Path path) {
    Term mask = read(path, hint.mask());
    Term values = read(path, group.values());
    run(group.packing(), path);
    return new Packing(group, mask, values, read(path, group.packed()), read(path, group.passed()));
  }

  /** What must hold before the stores. The count then cannot wrap, and one of the cases applies. */
  private List<Term> takesWhatFits(Appending hint, List<Packing> packings, Path path) {
    Term limit = address(read(path, hint.limit()));
    Term count = read(path, hint.count());
    List<Term> claims = new ArrayList<>();
    claims.add(address(Term.constant(-1, count.bits())).lessThan(limit, false).not());
    claims.add(read(path, hint.stores().condition()));
    for (Place.Var each : numbers(hint)) {
      claims.add(number(hint.window()).lessThan(read(path, each), false).not());
    }
    Term index = address(count);
    for (Packing each : packings) {
      Term room = index.lessThan(limit, false).select(limit.subtract(index), number(0));
      Term taken = read(path, each.group().taken());
      claims.add(taken.equalTo(each.passed().min(room, false)));
      claims.add(read(path, each.group().packed()).equalTo(each.packed()));
      index = index.add(taken);
    }
    return claims;
  }

  private boolean packs(Appending hint, Appending.Group group) {
    Path any = blank(List.of(hint.mask(), group.values()));
    Packing general = pack(hint, group, any.detached());
    int bits = 8 * hint.cellBytes();
    int lanes = group.iterations().size();
    List<Object> key =
        List.of(
            general.mask(),
            general.values(),
            general.packed(),
            general.passed(),
            bits,
            group.place(),
            lanes);
    return inAllCases(
        key,
        lanes,
        1,
        passes -> {
          Path path = any.detached();
          List<Term> mask =
              new ArrayList<>(
                  IntStream.range(0, general.mask().bits()).mapToObj(general.mask()::bit).toList());
          List<Term> wanted = new ArrayList<>();
          for (int lane = 0; lane < lanes; lane++) {
            mask.set(group.place() + lane, Term.constant(passes.get(lane), 1));
            wanted.addAll(Collections.nCopies(passes.get(lane), general.values().lane(bits, lane)));
          }
          write(path, hint.mask(), Term.concat(mask));
          Packing found = pack(hint, group, path);
          Term packed = logic.prover().inLanes(found.packed());
          return found.passed().equals(number(wanted.size()))
              && IntStream.range(0, wanted.size())
                  .allMatch(at -> packed.lane(bits, at).equals(wanted.get(at)));
        });
  }

  private boolean stores(Appending hint) {
    List<Place> inputs = new ArrayList<>(List.of(hint.array(), hint.count()));
    hint.groups().forEach(group -> inputs.add(group.packed()));
    inputs.addAll(numbers(hint));
    Path any = blank(inputs);
    // The cells near the count get one name, so that equal bytes have equal terms.
    int window = hint.window() * hint.cellBytes();
    Term near = unknown(-1, 8 * window * (hint.groups().size() + 2));
    Term start = offset(hint, address(read(any, hint.count()))).add(-window);
    write(any, hint.array(), logic.arrays().store(read(any, hint.array()), start, near));
    List<Object> key =
        List.of(
            inputs.stream().map(each -> read(any, each)).toList(),
            state(hint, run(hint.stores().code(), any.detached())),
            read(any, hint.stores().condition()),
            List.of(hint.cellBytes(), hint.window(), hint.groups().size()));
    return inAllCases(
        key, numbers(hint).size(), hint.window(), values -> storesIn(hint, any.detached(), values));
  }

  /** The case in which the {@link #numbers} have these values. */
  private boolean storesIn(Appending hint, Path path, List<Integer> values) {
    Streams.forEachPair(
        numbers(hint).stream(),
        values.stream(),
        (place, value) -> write(path, place, number(value)));
    if (read(path, hint.stores().condition()).is(0)) {
      return true;
    }
    Term before = read(path, hint.array());
    Term count = read(path, hint.count());
    Term wanted = before;
    int taken = 0;
    for (Appending.Group group : hint.groups()) {
      for (int lane = 0; lane < read(path, group.taken()).value().intValue(); lane++) {
        wanted =
            stored(hint, wanted, address(count).add(taken++), read(path, group.packed()), lane);
      }
    }
    Term found = read(run(hint.stores().code(), path), hint.array());
    return read(path, hint.count()).equals(count.add(taken))
        && agreeInWrites(wanted, found, before)
        && agreeInWrites(found, wanted, before);
  }

  /** Whether the first array is the base with some writes, whose bytes the second has too. */
  private boolean agreeInWrites(Term one, Term other, Term base) {
    Term rest = one;
    while (!rest.equals(base)) {
      ByteArrays.Write write = logic.arrays().lastWrite(rest).orElse(null);
      if (write == null || !word(one, write).equals(word(other, write))) {
        return false;
      }
      rest = write.before();
    }
    return true;
  }

  private Term word(Term array, ByteArrays.Write place) {
    return logic
        .prover()
        .inLanes(logic.arrays().load(array, place.offset(), place.bytes()).orElseThrow());
  }

  /** Tries all lists of so many numbers up to {@code most}, unless that was done for the key. */
  private boolean inAllCases(
      List<Object> key, int numbers, int most, Predicate<List<Integer>> test) {
    List<Integer> range = IntStream.rangeClosed(0, most).boxed().toList();
    if (!proved.contains(key)
        && Lists.cartesianProduct(Collections.nCopies(numbers, range)).stream().allMatch(test)) {
      proved.add(key);
    }
    return proved.contains(key);
  }

  /** The small numbers that the stores read. */
  private static List<Place.Var> numbers(Appending hint) {
    return Stream.concat(
            hint.groups().stream().map(Appending.Group::taken), hint.stores().others().stream())
        .toList();
  }

  private Term stored(Appending hint, Term array, Term index, Term vector, int lane) {
    return logic
        .arrays()
        .store(array, offset(hint, index), vector.lane(8 * hint.cellBytes(), lane));
  }

  private Term offset(Appending hint, Term index) {
    return index.multiply(number(hint.cellBytes()));
  }

  private Term address(Term word) {
    return word.resize(scope.pointerBits(), false);
  }

  private Term number(int value) {
    return Term.constant(value, scope.pointerBits());
  }

  /** A path that has anything in those places. */
  private Path blank(List<? extends Place> places) {
    Path path = new Path(scope.side()).detached();
    for (int at = 0; at < places.size(); at++) {
      Place place = places.get(at);
      write(path, place, unknown(at, read(path, place).bits()));
    }
    return path;
  }

  /** All hints get the same, so that equal code gives equal terms. */
  private Term unknown(int number, int bits) {
    return unknowns.computeIfAbsent(List.of(number, bits), key -> logic.variable("any", bits));
  }

  private List<Term> state(Appending hint, Path path) {
    return List.of(read(path, hint.array()), read(path, hint.count()));
  }

  private Path run(List<Statement> statements, Path path) {
    return CheckpointHints.run(scope, statements, path);
  }

  private Term read(Path path, Expr expr) {
    return new Expressions(scope, path.detached(), site).value(expr);
  }

  private void write(Path path, Place place, Term value) {
    new Expressions(scope, path, site).places.write(place, value);
  }
}
