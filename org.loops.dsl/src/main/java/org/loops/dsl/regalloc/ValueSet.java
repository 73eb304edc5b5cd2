package org.loops.dsl.regalloc;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.machine.Value;

/** A set of one function's values that is quick to change, to clear and to go through. */
final class ValueSet {
  private final Value[] members;
  private final int[] places;
  private final Map<Bank, int[]> counts = new EnumMap<>(Bank.class);
  private int size;

  ValueSet(int valueCount) {
    members = new Value[valueCount];
    places = new int[valueCount];
    for (Bank bank : Bank.values()) {
      counts.put(bank, new int[1]);
    }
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
    counts.get(value.bank())[0]++;
    return true;
  }

  boolean remove(Value value) {
    boolean present = contains(value);
    if (present) {
      Value last = members[--size];
      members[places[value.id()]] = last;
      places[last.id()] = places[value.id()];
      counts.get(value.bank())[0]--;
    }
    return present;
  }

  void clear() {
    size = 0;
    counts.values().forEach(count -> count[0] = 0);
  }

  int size() {
    return size;
  }

  int count(Bank bank) {
    return counts.get(bank)[0];
  }

  Value get(int index) {
    return members[index];
  }

  List<Value> toList() {
    return List.of(Arrays.copyOf(members, size));
  }
}
