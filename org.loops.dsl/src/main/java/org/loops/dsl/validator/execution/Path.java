package org.loops.dsl.validator.execution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * The executions of one side that are at one point: the guard under which they get there, and what
 * each location then holds. Copies share the pages of values that neither has changed. Trusted.
 */
public final class Path {
  private static final int PAGE = 64;
  private static final HeldValue[] BLANK = new HeldValue[PAGE];

  private final Side side;
  private final Logic logic;
  private final BitSet owned = new BitSet();
  private Guard guard;
  private HeldValue[][] pages;

  /** Whether it is only looked at, so that nothing is assumed or required on it. */
  private boolean detached;

  public Path(Side side) {
    this(side, Guard.ALWAYS, new HeldValue[0][]);
  }

  private Path(Side side, Guard guard, HeldValue[][] pages) {
    this.side = side;
    this.logic = side.logic();
    this.guard = guard;
    this.pages = pages;
  }

  public Side side() {
    return side;
  }

  public Guard guard() {
    return guard;
  }

  /** A copy under another guard. */
  public Path under(Guard other) {
    owned.clear();
    return new Path(side, other, pages.clone());
  }

  /** A copy on which expressions can be tried without any effect on the proof. */
  public Path detached() {
    Path copy = under(guard);
    copy.detached = true;
    return copy;
  }

  /** Gives the executions in which the condition holds a path of their own, and keeps the rest. */
  public Path branch(Term test) {
    Term condition = side.tested(guard, test);
    Guard taken = logic.guard(condition);
    if (!condition.isConstant() && logic.prover().isEvident(guard, condition)) {
      taken = Guard.ALWAYS;
    } else if (!condition.isConstant() && logic.prover().isEvident(guard, condition.not())) {
      taken = Guard.NEVER;
    }
    Path other = under(guard.and(taken));
    guard = guard.andNot(taken);
    return other;
  }

  public Optional<HeldValue> get(Location location) {
    HeldValue value = page(location.number() / PAGE)[location.number() % PAGE];
    return value == null
        ? Optional.empty()
        : Optional.of(value.with(logic.held(guard, value.term())));
  }

  /** The word in a location, or junk. */
  public Term read(Location location, int bits) {
    if (get(location).isEmpty()) {
      set(location, junk(bits));
    }
    return get(location).orElseThrow().term();
  }

  /**
   * The same where a tree computes with it. The source is taken to have a value there. So a target
   * must be shown to have one, since it is the source of the next proof.
   */
  public Term use(Location location, int bits, Origin origin) {
    Guard undefined = guard.andNot(get(location).map(HeldValue::defined).orElse(Guard.NEVER));
    if (!undefined.isNever()) {
      check(undefined, Term.FALSE, origin, "may read `" + location + "` before it has a value");
    }
    return read(location, bits);
  }

  public Term junk(int bits) {
    return logic.variable("junk", bits);
  }

  public void set(Location location, Term term) {
    set(location, HeldValue.of(term));
  }

  public void set(Location location, HeldValue value) {
    put(location.number(), value);
  }

  /** Sets a location to a word that counts only where the condition holds. */
  public void set(Location location, Term term, Term defined) {
    if (defined.is(0)) {
      clear(location);
    } else {
      Term word = defined.is(1) || side.isSource() ? term : defined.select(term, side.junk(term));
      Guard where = side.tracksDefinedness() ? logic.guard(defined) : Guard.ALWAYS;
      set(location, new HeldValue(word, where, 0));
    }
  }

  /** Gives a location what another holds, and leaves that one without a value. */
  public void move(Location from, Location to) {
    put(to.number(), page(from.number() / PAGE)[from.number() % PAGE]);
    clear(from);
  }

  public void clear(Location location) {
    if (page(location.number() / PAGE)[location.number() % PAGE] != null) {
      put(location.number(), null);
    }
  }

  /** Safety needs the claim. The complaint says what the target may do without it. */
  public void check(Term claim, Origin origin, String complaint) {
    check(guard, claim, origin, complaint);
  }

  private void check(Guard where, Term claim, Origin origin, String complaint) {
    if (detached || claim.is(1)) {
      return;
    }
    if (side.isSource()) {
      logic.assumptions().add(where, claim);
    } else {
      side.obligations().require(where, claim, origin, complaint);
    }
  }

  /** Notes an access to memory. The target may make only those that the source does. */
  public void access(boolean writes, Term address, int bytes, Origin origin) {
    if (!detached) {
      side.obligations().add(new Access(guard, writes, address, bytes, origin), side.isSource());
    }
  }

  /** Those that hold something, and pass a test. */
  public List<Location> locations(Predicate<Location> test) {
    return differences(new Path(side)).stream().filter(test).toList();
  }

  /** The locations in which the two paths do not hold the same. */
  public List<Location> differences(Path other) {
    List<Location> different = new ArrayList<>();
    for (int index = 0; index < Math.max(pages.length, other.pages.length); index++) {
      HeldValue[] mine = page(index);
      HeldValue[] theirs = other.page(index);
      for (int slot = 0; mine != theirs && slot < PAGE; slot++) {
        if (!Objects.equals(mine[slot], theirs[slot])) {
          different.add(side.numbered(index * PAGE + slot));
        }
      }
    }
    return different;
  }

  /** Takes in the executions of a path that excludes this one. */
  public void merge(Path other) {
    Guard mine = guard.against(other.guard.andNot(guard));
    side.noteJoin(mine);
    Guard both = guard.or(other.guard);
    for (Location location : differences(other)) {
      put(location.number(), side.joined(both, merged(mine, get(location), other.get(location))));
    }
    guard = both;
  }

  private HeldValue merged(Guard first, Optional<HeldValue> one, Optional<HeldValue> other) {
    HeldValue any = one.or(() -> other).orElseThrow();
    HeldValue then = one.orElseGet(() -> missing(any));
    HeldValue otherwise = other.orElseGet(() -> missing(any));
    // Only compile-time integers differ in width.
    int bits = Math.max(then.term().bits(), otherwise.term().bits());
    return new HeldValue(
        first.term().select(then.term().resize(bits, true), otherwise.term().resize(bits, true)),
        first.and(then.defined()).or(otherwise.defined().andNot(first)),
        any.bytes());
  }

  /** A word that the source lacks on one path is never read there, so the other's will do. */
  private HeldValue missing(HeldValue present) {
    if (ByteArrays.isArray(present.term()) || !side.tracksDefinedness()) {
      return present.with(side.junk(present.term()));
    }
    return new HeldValue(
        side.isSource() ? present.term() : side.junk(present.term()), Guard.NEVER, 0);
  }

  private HeldValue[] page(int index) {
    return index < pages.length && pages[index] != null ? pages[index] : BLANK;
  }

  private void put(int number, HeldValue value) {
    int index = number / PAGE;
    if (!owned.get(index)) {
      HeldValue[] copy = page(index).clone();
      pages = index < pages.length ? pages : Arrays.copyOf(pages, 2 * index + 1);
      pages[index] = copy;
      owned.set(index);
    }
    pages[index][number % PAGE] = value;
  }
}
