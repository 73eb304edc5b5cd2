package org.loops.dsl.flow;

import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.loops.dsl.ir.Variable;

/**
 * A set of variables that is cheap to copy and to unite, whether a function has many variables or
 * many are live. It is a bit set in pages, and copies share a page until one of them changes it.
 */
final class VariableSet extends AbstractSet<Variable> {
  private static final int PAGE_SIZE = 1024;

  // Shared by a set and all its copies.
  private final IdentityHashMap<Variable, Integer> numbers;
  private final List<Variable> variables;

  /** A page that was never written is null. */
  private BitSet[] pages;

  private final BitSet unshared = new BitSet(0);

  VariableSet() {
    this(new IdentityHashMap<>(), new ArrayList<>(), new BitSet[1]);
  }

  private VariableSet(
      IdentityHashMap<Variable, Integer> numbers, List<Variable> variables, BitSet[] pages) {
    this.numbers = numbers;
    this.variables = variables;
    this.pages = pages;
  }

  VariableSet copy() {
    unshared.clear();
    return new VariableSet(numbers, variables, pages.clone());
  }

  /** Adds the members of a copy. */
  void include(VariableSet other) {
    for (int page = 0; page < other.pages.length; page++) {
      if (other.pages[page] != null && !other.pages[page].equals(pageOrNull(page))) {
        writable(page).or(other.pages[page]);
      }
    }
  }

  /** Copies of one set are compared by the page, since each pass over a loop does so. */
  @Override
  @SuppressWarnings("ReferenceEquality") // Copies share the very same numbering.
  public boolean equals(Object other) {
    if (!(other instanceof VariableSet copy && copy.numbers == numbers)) {
      return super.equals(other);
    }
    for (int page = 0; page < Math.max(pages.length, copy.pages.length); page++) {
      BitSet mine = pageOrNull(page);
      BitSet theirs = copy.pageOrNull(page);
      if (!Objects.equals(mine, theirs) && !(isBlank(mine) && isBlank(theirs))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }

  private static boolean isBlank(BitSet page) {
    return page == null || page.isEmpty();
  }

  @Override
  public boolean contains(Object variable) {
    return has(numbers.get(variable));
  }

  @Override
  public boolean add(Variable variable) {
    Integer number = numbers.get(variable);
    if (number == null) {
      number = variables.size();
      numbers.put(variable, number);
      variables.add(variable);
    }
    return !has(number) && flip(number);
  }

  @Override
  public boolean remove(Object variable) {
    Integer number = numbers.get(variable);
    return has(number) && flip(number);
  }

  @Override
  public int size() {
    return Arrays.stream(pages).mapToInt(page -> page == null ? 0 : page.cardinality()).sum();
  }

  @Override
  public Iterator<Variable> iterator() {
    List<Variable> members = new ArrayList<>();
    for (int page = 0; page < pages.length; page++) {
      BitSet bits = pages[page];
      for (int bit = bits == null ? -1 : bits.nextSetBit(0);
          bit >= 0;
          bit = bits.nextSetBit(bit + 1)) {
        members.add(variables.get(page * PAGE_SIZE + bit));
      }
    }
    return members.iterator();
  }

  private boolean has(Integer number) {
    BitSet page = number == null ? null : pageOrNull(number / PAGE_SIZE);
    return page != null && page.get(number % PAGE_SIZE);
  }

  private boolean flip(int number) {
    writable(number / PAGE_SIZE).flip(number % PAGE_SIZE);
    return true;
  }

  private BitSet pageOrNull(int page) {
    return page < pages.length ? pages[page] : null;
  }

  private BitSet writable(int page) {
    if (!unshared.get(page)) {
      pages = page < pages.length ? pages : Arrays.copyOf(pages, page + 1);
      pages[page] = pages[page] == null ? new BitSet() : (BitSet) pages[page].clone();
      unshared.set(page);
    }
    return pages[page];
  }
}
