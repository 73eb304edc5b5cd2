package org.loops.dsl.validator.report;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A memory with a byte at every address, which remembers what was read and written. */
public final class Ram {
  private final LongToIntFunction first;
  private final NavigableSet<Long> read = new TreeSet<>();
  private final Map<Long, OptionalInt> written = new LinkedHashMap<>();

  Ram(LongToIntFunction first) {
    this.first = first;
  }

  public OptionalInt read(long address) {
    OptionalInt value = written.get(address);
    if (value != null) {
      return value;
    }
    read.add(address);
    return OptionalInt.of(first.applyAsInt(address));
  }

  public void write(long address, OptionalInt value) {
    written.put(address, value);
  }

  /** The addresses whose first bytes were read. */
  NavigableSet<Long> read() {
    return read;
  }

  Map<Long, OptionalInt> written() {
    return written;
  }

  LongStream touched() {
    return Stream.concat(read.stream(), written.keySet().stream()).mapToLong(Long::longValue);
  }
}
