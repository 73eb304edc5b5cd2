package org.loops.dsl.regalloc;

import java.util.Arrays;
import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Value;

/** A set of one function's values that is quick to change, to clear and to go through. */
@SuppressWarnings("EnumOrdinal") // The counts are an EnumMap without the boxing.
final class ValueSet {
  private final Value[] members;
  private final int[] places;
  private final int[] counts = new int[Bank.values().length];
  private int size;

  ValueSet(int valueCount) {
    members = new Value[valueCount];
    places = new int[valueCount];
  }

  boolean contains(Value value) {
    int place = places[value.id()];
    return place < size && members[place] == value;
  }

  boolean add(Value value) {
    if (contains(value)) {
      return false;
    }
    places[value.id()] = size;
    members[size++] = value;
    counts[value.bank().ordinal()]++;
    return true;
  }

  boolean remove(Value value) {
    boolean present = contains(value);
    if (present) {
      Value last = members[--size];
      members[places[value.id()]] = last;
      places[last.id()] = places[value.id()];
      counts[value.bank().ordinal()]--;
    }
    return present;
  }

  void set(List<Value> values) {
    size = 0;
    Arrays.fill(counts, 0);
    values.forEach(this::add);
  }

  int size() {
    return size;
  }

  int count(Bank bank) {
    return counts[bank.ordinal()];
  }

  Value get(int index) {
    return members[index];
  }

  /** The values that the instruction uses up, if these are live across it. */
  List<Value> lastReadsOf(MachineInstruction instruction) {
    List<Value> ending = instruction.effects().valuesRead();
    for (int at = ending.size() - 1; at >= 0; at--) {
      if (contains(ending.get(at)) || ending.indexOf(ending.get(at)) < at) {
        ending.remove(at);
      }
    }
    return ending;
  }

  List<Value> toList() {
    return List.of(Arrays.copyOf(members, size));
  }
}
