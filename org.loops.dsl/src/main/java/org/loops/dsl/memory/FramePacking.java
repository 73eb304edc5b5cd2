package org.loops.dsl.memory;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Frame;

/**
 * Gives each stack variable its offset. Variables whose lives do not overlap share a slot, and the
 * small slots that are mentioned most come first, where a displacement is short.
 */
final class FramePacking {
  private static final int LARGEST_FRAME = 1 << 30;

  /** How many slots a variable tries before it takes a new one, which keeps packing linear. */
  private static final int TRIES = 256;

  /** Bytes of the frame, and the variables that use them at the given distance from their start. */
  private static final class Slot {
    private final Map<Variable, Integer> users = new LinkedHashMap<>();
    private final RangeSet<Integer> occupied = TreeRangeSet.create();
    private int size;
    private int alignment = 1;
    private int mentions;

    void absorb(Slot other) {
      users.putAll(other.users);
      occupied.addAll(other.occupied);
      size = Math.max(size, other.size);
      alignment = Math.max(alignment, other.alignment);
      mentions += other.mentions;
    }

    boolean overlaps(Slot other) {
      return occupied.asRanges().size() > other.occupied.asRanges().size()
          ? other.overlaps(this)
          : occupied.asRanges().stream().anyMatch(other.occupied::intersects);
    }

    Variable first() {
      return users.keySet().iterator().next();
    }
  }

  /** The slot of each word, of each pointer and of each region's owner. */
  private final Map<Variable, Slot> slots = new LinkedHashMap<>();

  private final int pointerBytes;
  private final int shortReach;

  FramePacking(int pointerBytes, int shortReach) {
    this.pointerBytes = pointerBytes;
    this.shortReach = shortReach;
  }

  /** The frame lists each pointer under the word that {@code asWord} gives for it. */
  Frame pack(
      Function function,
      Map<Variable, Lifetimes.Life> lives,
      Aliases aliases,
      UnaryOperator<Variable> asWord) {

    lives.forEach((variable, life) -> add(variable, life, aliases));
    Statement.walk(function.body(), this::joinCopies);
    List<Slot> shared = share(overlay(slots.values().stream().distinct().toList()));
    Map<Variable, Integer> offsets = new LinkedHashMap<>();
    long size = 0;
    int alignment = 1;
    for (Slot slot : ordered(shared, function.site().has(KnownAnnotation.STACK_SIZE))) {
      long start = (size + slot.alignment - 1) & -slot.alignment;
      size = start + slot.size;
      if (size > LARGEST_FRAME) {
        String message = "the stack variables of `%s` go past the limit of 1 GiB";
        throw function.site().refusal(Code.STACK_TOO_LARGE, message.formatted(function.name()));
      }
      alignment = Math.max(alignment, slot.alignment);
      slot.users.forEach(
          (variable, distance) -> offsets.put(asWord.apply(variable), (int) start + distance));
    }
    return new Frame((int) size, alignment, offsets);
  }

  private void add(Variable variable, Lifetimes.Life life, Aliases aliases) {
    boolean direct = variable.storage() == Storage.STACK;
    if (variable.storage() == Storage.STACK_PTR || (direct && !variable.isArray())) {
      int size = direct ? Region.sizeOf(variable) : pointerBytes;
      Slot slot = slot(variable, size, size);
      slot.occupied.addAll(life.ranges());
      slot.mentions += life.mentions();
    }
    Optional<Region> region = variable.isArray() ? aliases.region(variable) : Optional.empty();
    if (region.isPresent() && region.get().owner().storage() == Storage.STACK) {
      Slot slot = slot(region.get().owner(), region.get().size(), region.get().alignment());
      slot.occupied.addAll(life.ranges());
      if (direct) {
        slot.users.put(variable, aliases.offset(variable));
        slot.mentions += life.mentions();
      }
    }
  }

  private Slot slot(Variable owner, int size, int alignment) {
    Slot slot = slots.computeIfAbsent(owner, key -> new Slot());
    slot.users.put(owner, 0);
    slot.size = size;
    slot.alignment = alignment;
    return slot;
  }

  /** A copy between two words of the frame costs nothing if they can be one. */
  private void joinCopies(Statement statement) {
    if (statement instanceof Statement.Assign assign
        && assign.target() instanceof Place.Var to
        && assign.value() instanceof Place.Var from
        && isWordInFrame(to.variable())
        && isWordInFrame(from.variable())) {
      Slot one = slots.get(to.variable());
      Slot other = slots.get(from.variable());
      if (one != other && !one.overlaps(other)) {
        Slot larger = one.users.size() > other.users.size() ? one : other;
        Slot smaller = larger == one ? other : one;
        larger.absorb(smaller);
        smaller.users.keySet().forEach(variable -> slots.put(variable, larger));
      }
    }
  }

  private static boolean isWordInFrame(Variable variable) {
    return variable.storage() == Storage.STACK_PTR
        || (variable.storage() == Storage.STACK && !variable.isArray());
  }

  /** Makes one slot of all that carry the same {@code overlay} name. */
  private static List<Slot> overlay(List<Slot> slots) {
    Map<String, Slot> byName = new HashMap<>();
    List<Slot> left = new ArrayList<>();
    for (Slot slot : slots) {
      Optional<Variable> named =
          slot.users.keySet().stream().filter(user -> overlayName(user).isPresent()).findFirst();
      Slot earlier =
          named.isPresent()
              ? byName.putIfAbsent(overlayName(named.get()).orElseThrow(), slot)
              : null;
      if (earlier == null) {
        left.add(slot);
      } else if (earlier.overlaps(slot)) {
        String message =
            "`%s` cannot overlay `%s`: both are live at once"
                .formatted(named.get(), earlier.first());
        throw new Refusal(Code.OVERLAY_CONFLICT, named.get().declaration(), message)
            .label(earlier.first().declaration(), "has the same `overlay`");
      } else {
        earlier.absorb(slot);
      }
    }
    return left;
  }

  private static Optional<String> overlayName(Variable variable) {
    return variable.annotations().text(KnownAnnotation.OVERLAY);
  }

  /** From the largest down, each slot moves into the smallest earlier one that is free. */
  private List<Slot> share(List<Slot> slots) {
    List<Slot> shared = new ArrayList<>();
    for (Slot slot : slots.stream().sorted(Comparator.comparingInt(each -> -each.size)).toList()) {
      Slot host = null;
      for (int index = Math.max(0, shared.size() - TRIES); index < shared.size(); index++) {
        Slot other = shared.get(index);
        // A word shares no slot with a large array, which may lie beyond the short displacements.
        boolean suits = other.size == slot.size || slot.size > pointerBytes;
        if (suits && (host == null || other.size < host.size) && !other.overlaps(slot)) {
          host = other;
        }
      }
      if (host == null) {
        shared.add(slot);
      } else {
        host.absorb(slot);
      }
    }
    return shared;
  }

  /** Falling alignment leaves no gaps, which is all that counts when the size is promised. */
  private List<Slot> ordered(List<Slot> slots, boolean tight) {
    List<Slot> busiestFirst =
        slots.stream()
            .sorted(Comparator.comparingDouble(slot -> -slot.mentions / (double) slot.size))
            .toList();
    int near = 0;
    for (long size = 0; !tight && near < slots.size() && size < shortReach; near++) {
      size += busiestFirst.get(near).size;
    }
    Comparator<Slot> fallingAlignment = Comparator.comparingInt(slot -> -slot.alignment);
    // The last of the near slots may be large, so it stays behind the others.
    int small = Math.max(0, near - 1);
    return Stream.of(
            busiestFirst.subList(0, small),
            busiestFirst.subList(small, near),
            busiestFirst.subList(near, slots.size()))
        .flatMap(part -> part.stream().sorted(fallingAlignment))
        .toList();
  }
}
