package org.loops.dsl.checks.secrets;

import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * What the analysis saw in one function, by the places of the source, over all paths and turns. The
 * levels are in terms of the signature's variables, which a {@link CallContext} gives values.
 */
final class Observations {
  /** A call, with the value that it gives to each variable of its callee's signature. */
  record Binding(String callee, List<Level> values) {
    Binding join(Binding other) {
      return new Binding(
          callee, Streams.zip(values.stream(), other.values.stream(), Level::join).toList());
    }
  }

  /** A variable, or a part of one, as one place reads or writes it. */
  record Mention(Variable variable, Level level) {
    Mention join(Mention other) {
      return new Mention(variable, level.join(other.level));
    }
  }

  final Map<Span, Mention> reads = new HashMap<>();
  final Map<Span, Mention> writes = new HashMap<>();

  /**
   * What the instructions for a place find in memory. For a pointer's slot, that is an address. A
   * statement stands for all its places, since expansion may hold any of them in a variable of its
   * own.
   */
  final Map<Span, Level> loads = new HashMap<>();

  /** What they leave there. */
  final Map<Span, Level> stores = new HashMap<>();

  /** By statement, all that it shows by a branch, an address or its time. */
  final Map<Span, Level> revealed = new HashMap<>();

  final Map<Span, Binding> calls = new HashMap<>();

  /** A verdict needs none of this, and is much quicker without. */
  private final boolean isKept;

  Observations(boolean isKept) {
    this.isKept = isKept;
  }

  void read(Place.Named place, SecurityType type, Span statement) {
    note(reads, place.span(), new Mention(place.variable(), type.content()), Mention::join);
    load(place.span(), inMemory(place, type), statement);
  }

  void write(Place.Named place, SecurityType type) {
    note(writes, place.span(), new Mention(place.variable(), type.content()), Mention::join);
    store(place, type);
  }

  void load(Span place, Level level, Span statement) {
    note(loads, statement, level, Level::join);
    note(loads, place, level, Level::join);
  }

  void store(Place.Named place, SecurityType type) {
    store(place.span(), inMemory(place, type));
  }

  void store(Span place, Level level) {
    note(stores, place, level, Level::join);
  }

  void reveal(Span statement, Level level) {
    note(revealed, statement, level, Level::join);
  }

  void call(Span statement, Binding binding) {
    note(calls, statement, binding, Binding::join);
  }

  private <T> void note(Map<Span, T> known, Span place, T value, BinaryOperator<T> join) {
    if (isKept) {
      known.merge(place, value, join);
    }
  }

  private static Level inMemory(Place.Named place, SecurityType type) {
    return place.variable().storage() == Storage.STACK_PTR ? type.address() : type.content();
  }
}
