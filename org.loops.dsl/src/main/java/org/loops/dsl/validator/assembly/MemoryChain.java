package org.loops.dsl.validator.assembly;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;

/**
 * The loads and stores of both sides. Memory is one opaque chain of stores, with three exceptions
 * for what selection does: it reads only the low bytes of a word that is cut, knows a constant that
 * was just stored, and drops a store of what is there. Trusted.
 */
final class MemoryChain {
  private record Cell(Term memory, Term address) {}

  private final ByteArrays arrays;

  /** The longest word that is known to start at each place. */
  private final Map<Cell, Term> words = new HashMap<>();

  MemoryChain(ByteArrays arrays) {
    this.arrays = arrays;
  }

  Term load(Term memory, Term address, int bytes) {
    Cell cell = new Cell(memory, address);
    Term word = words.computeIfAbsent(cell, key -> arrays.loadOpaquely(memory, address, bytes));
    int known = word.bits() / Byte.SIZE;
    if (known < bytes) {
      word =
          Term.concat(
              List.of(word, arrays.loadOpaquely(memory, address.add(known), bytes - known)));
      words.put(cell, word);
    }
    return word.extract(0, Byte.SIZE * bytes);
  }

  Term store(Term memory, Term address, Term word) {
    Term old = words.get(new Cell(memory, address));
    if (old != null && old.bits() >= word.bits() && old.extract(0, word.bits()).equals(word)) {
      return memory;
    }
    Term after = arrays.store(memory, address, word);
    if (word.isConstant()) {
      words.putIfAbsent(new Cell(after, address), word);
    }
    return after;
  }
}
