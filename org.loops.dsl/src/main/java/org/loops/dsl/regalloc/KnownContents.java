package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.Value;

/**
 * What the {@link Checker} knows at one place: the values that each register equals. Every branch
 * copies this, and little changes before the paths meet again. So copies share a register's set
 * until one of them changes it, and a meeting skips the sets that are still shared.
 */
final class KnownContents {
  private final List<Register> registers;

  /** By the number of the register. */
  private final List<Set<Value>> contents;

  /**
   * Where each value has been on any path, so that it is looked for only there. Copies share it.
   */
  private final Map<Value, BitSet> visited;

  private final BitSet unshared = new BitSet();

  KnownContents(List<Register> registers) {
    this(registers, Collections.nCopies(registers.size(), Set.of()), new IdentityHashMap<>());
  }

  private KnownContents(
      List<Register> registers, List<Set<Value>> contents, Map<Value, BitSet> visited) {
    this.registers = registers;
    this.contents = new ArrayList<>(contents);
    this.visited = visited;
  }

  KnownContents copy() {
    unshared.clear();
    return new KnownContents(registers, contents, visited);
  }

  Set<Value> in(Register register) {
    return contents.get(register.number());
  }

  List<Register> holding(Value value) {
    BitSet places = visited.get(value);
    if (places == null) {
      return List.of();
    }
    List<Register> holders = new ArrayList<>(2);
    for (int number = places.nextSetBit(0); number >= 0; number = places.nextSetBit(number + 1)) {
      if (contents.get(number).contains(value)) {
        holders.add(registers.get(number));
      }
    }
    return holders;
  }

  void add(Register register, Value value) {
    if (in(register).isEmpty()) {
      share(register.number(), Set.of(value));
    } else {
      writable(register.number()).add(value);
    }
    visited.computeIfAbsent(value, key -> new BitSet()).set(register.number());
  }

  void forget(Value value) {
    for (Register register : holding(value)) {
      writable(register.number()).remove(value);
    }
  }

  void clear(Register register) {
    share(register.number(), Set.of());
  }

  /** Keeps what the other knows too, and says whether that is less than before. */
  @SuppressWarnings("ReferenceEquality") // A set that is still shared needs no comparing.
  boolean meet(KnownContents other) {
    boolean changed = false;
    for (int number = 0; number < contents.size(); number++) {
      Set<Value> theirs = other.contents.get(number);
      if (theirs != contents.get(number) && !theirs.containsAll(contents.get(number))) {
        writable(number).retainAll(theirs);
        changed = true;
      }
    }
    return changed;
  }

  private void share(int number, Set<Value> values) {
    contents.set(number, values);
    unshared.clear(number);
  }

  private Set<Value> writable(int number) {
    if (!unshared.get(number)) {
      contents.set(number, new HashSet<>(contents.get(number)));
      unshared.set(number);
    }
    return contents.get(number);
  }
}
