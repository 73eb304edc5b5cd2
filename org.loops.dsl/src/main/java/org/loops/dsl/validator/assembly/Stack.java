package org.loops.dsl.validator.assembly;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Unproved;

/**
 * The stack of one function. Its frame holds the source's variables, and is memory like any other.
 * The rest of it, between the stack pointer and the return address, is private: no access of a safe
 * source can reach it, so each word there is a location of its own. Trusted.
 *
 * <pre>
 * caller's stack pointer   a multiple of the alignment
 * return address           of no bytes, if that comes in a register
 * private                  saved registers
 * frame                    from the base up
 * private                  down to the stack pointer
 * </pre>
 *
 * <p>The frame is open from when the stack pointer comes to its base until that rises again. Before
 * and after, it is private too, and no other memory may be touched. So a probe only changes what
 * the variables hold at first, which may be anything, and what clears the stack comes after their
 * end.
 */
final class Stack {
  private static final Term PROBING = Term.constant(0, 2);
  private static final Term PROBED = Term.constant(1, 2);
  private static final Term OPEN = Term.constant(2, 2);
  private static final Term CLOSED = Term.constant(3, 2);

  /**
   * An aligned address, from {@code lowest} to {@code highest} bytes above the caller's pointer.
   */
  private record Anchor(Term address, int alignment, long lowest, long highest) {}

  /** So many bytes at a known place. */
  private record Area(Anchor anchor, long offset, long bytes) {
    long lowest() {
      return anchor.lowest() + offset;
    }

    long highestEnd() {
      return anchor.highest() + offset + bytes;
    }

    /** Whether it surely ends before the other one starts. */
    boolean isBelow(Area other) {
      return anchor.equals(other.anchor)
          ? offset + bytes <= other.offset
          : highestEnd() <= other.lowest();
    }

    boolean mayOverlap(Area other) {
      return !isBelow(other) && !other.isBelow(this);
    }

    @Override
    public String toString() {
      return "the stack at " + lowest();
    }
  }

  /** Farther than any stack reaches, and too near for a sum of offsets to wrap around. */
  private final long farthest;

  private final Machine machine;
  private final Anchor top;
  private final List<Anchor> anchors = new ArrayList<>();
  private final Area returnAddress;
  private final Term base;
  private final Area frame;
  private final long probed;
  private final Location pointer;
  private final Location phase;

  /** The private words that any path has written, by their lowest addresses. */
  private final NavigableMap<Long, Set<Area>> written = new TreeMap<>();

  private long widest;

  /** Takes the alignment of the caller's stack pointer as given, and checks the hints. */
  Stack(Machine machine, Frame variables, CodeHints.StackUse hints, int alignment) {
    int bits = machine.target.pointerBits();
    this.farthest = 1L << Math.min(40, bits - 2);
    this.machine = machine;
    this.probed = hints.probed();
    this.pointer = machine.location(machine.target.stackPointer());
    this.phase = machine.side.location("the state of the frame");
    int rounding = hints.rounding();
    long distance = hints.distance();
    require(
        alignment > 0
            && rounding > 0
            && Integer.bitCount(alignment) == 1
            && Integer.bitCount(rounding) == 1
            && distance >= 0
            && distance < farthest,
        machine.origin,
        "has no place for its frame");
    top =
        new Anchor(machine.logic.variable("stack pointer", bits).and(-alignment), alignment, 0, 0);
    anchors.add(top);
    int pushed = machine.target.linkRegister().isPresent() ? 0 : bits / 8;
    returnAddress = new Area(top, -pushed, pushed);
    base = top.address().add(-distance).and(-rounding);
    if (rounding > alignment) {
      anchors.add(new Anchor(base, rounding, -distance - rounding + 1, -distance));
    }
    frame = place(base, variables.size()).orElse(returnAddress);
    require(
        variables.size() == 0
            || (frame.isBelow(returnAddress) && isAligned(frame, variables.alignment())),
        machine.origin,
        "has a frame that is misaligned, or outside its own stack");
  }

  /** Where the source's variables start. */
  Term base() {
    return base;
  }

  void enter(Path path) {
    path.set(phase, frame.bytes() == 0 ? OPEN : probed > 0 ? PROBING : PROBED);
    path.set(pointer, top.address().add(returnAddress.offset()));
  }

  /** Sets the stack pointer. A signal may overwrite anything below it. */
  void move(Path path, Term address, Origin origin) {
    Area old = pointer(path, origin);
    path.set(pointer, address);
    Area now = pointer(path, origin);
    require(
        now.isBelow(returnAddress), origin, "may move the stack pointer above the return address");
    require(isAligned(now, machine.target.stackUnit()), origin, "may misalign the stack pointer");
    if (!now.isBelow(old)) {
      forget(path, written.headMap(now.highestEnd()).values(), word -> !now.isBelow(word));
    }
    Term state = path.read(phase, OPEN.bits());
    require(state.isConstant(), origin, "has its frame on only some of the ways here");
    if (state.equals(PROBING) && now.equals(new Area(top, -probed, 0))) {
      path.set(phase, PROBED);
    } else if (state.equals(PROBED) && address.equals(base)) {
      forget(path, frame);
      path.set(phase, OPEN);
    } else if (state.equals(OPEN) && frame.bytes() > 0 && !now.isBelow(frame)) {
      path.set(phase, CLOSED);
    }
  }

  /** The word at an address, if that is private. */
  Optional<Term> load(Path path, Term address, int bytes, Origin origin) {
    return privateWord(path, address, bytes, origin)
        .map(
            word ->
                path.get(machine.side.location(word))
                    .map(HeldValue::term)
                    .orElseGet(() -> path.junk(8 * bytes)));
  }

  /** Stores a word, if its address is private. */
  boolean store(Path path, Term address, Term value, Origin origin) {
    Optional<Area> found = privateWord(path, address, value.bits() / 8, origin);
    found.ifPresent(
        word -> {
          forget(path, word);
          written.computeIfAbsent(word.lowest(), key -> new LinkedHashSet<>()).add(word);
          widest = Math.max(widest, word.highestEnd() - word.lowest());
          path.set(machine.side.location(word), value);
        });
    return found.isPresent();
  }

  /** Any other access must be one that the source makes, while the frame is open. */
  private Optional<Area> privateWord(Path path, Term address, int bytes, Origin origin) {
    boolean isOpen = isOpen(path);
    Optional<Area> word =
        place(address, bytes)
            .filter(each -> each.isBelow(returnAddress) && pointer(path, origin).isBelow(each))
            .filter(each -> !isOpen || frame.bytes() == 0 || !each.mayOverlap(frame));
    require(isOpen || word.isPresent(), origin, "may touch memory while its frame is not in place");
    require(
        machine.target.allowsMisalignment()
            || word.stream().allMatch(each -> isAligned(each, bytes)),
        origin,
        "may make a misaligned access");
    return word;
  }

  /** The callee needs that alignment, and may overwrite so many bytes above its return address. */
  void call(Path path, int alignment, int shadowBytes, Origin origin) {
    Area at = pointer(path, origin);
    Area shadow = new Area(at.anchor(), at.offset(), shadowBytes);
    require(isOpen(path), origin, "may make a call while its frame is not in place");
    require(isAligned(at, alignment), origin, "may not align the stack to " + alignment + " bytes");
    require(
        shadow.isBelow(frame.bytes() == 0 ? returnAddress : frame),
        origin,
        "may not leave the callee " + shadowBytes + " bytes of stack");
    forget(path, shadow);
  }

  /** No store can have reached a return address that the call has pushed. */
  void leave(Path path, Origin origin) {
    require(
        pointer(path, origin).equals(new Area(top, returnAddress.offset(), 0)),
        origin,
        "may not restore the stack pointer");
  }

  private boolean isOpen(Path path) {
    return path.read(phase, OPEN.bits()).equals(OPEN);
  }

  private Area pointer(Path path, Origin origin) {
    return place(machine.read(path, machine.target.stackPointer()), 0)
        .orElseThrow(() -> new Unproved(origin, "may have lost track of the stack pointer"));
  }

  private Optional<Area> place(Term address, long bytes) {
    for (Anchor anchor : anchors) {
      OptionalLong offset = machine.logic.distance(address, anchor.address());
      if (offset.isPresent() && -farthest < offset.getAsLong() && offset.getAsLong() < farthest) {
        return Optional.of(new Area(anchor, offset.getAsLong(), bytes));
      }
    }
    return Optional.empty();
  }

  private void forget(Path path, Area area) {
    forget(
        path, written.subMap(area.lowest() - widest, area.highestEnd()).values(), area::mayOverlap);
  }

  private void forget(Path path, Collection<Set<Area>> candidates, Predicate<Area> isLost) {
    for (Area word : Iterables.concat(candidates)) {
      machine.logic.budget().spend(1);
      if (isLost.test(word)) {
        path.clear(machine.side.location(word));
      }
    }
  }

  private static boolean isAligned(Area area, int alignment) {
    return area.anchor().alignment() % alignment == 0 && area.offset() % alignment == 0;
  }

  private static void require(boolean holds, Origin origin, String otherwise) {
    if (!holds) {
      throw new Unproved(origin, otherwise);
    }
  }
}
