package org.loops.dsl.checks.secrets;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Variable;

/**
 * What the analysis saw in one function, by the places of the source, over all paths and
 * iterations. The levels are in terms of the signature's variables, which a {@link CallContext}
 * gives values.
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

  private static final Level RAW = Level.secret(Trail.empty());

  final Map<Span, Mention> reads = new HashMap<>();
  final Map<Span, Mention> writes = new HashMap<>();

  /**
   * What a load for each place finds, by array, or by none for raw memory. Each statement also has
   * a row with all its loads, since lowering and expansion give some loads only that span.
   */
  final Table<Span, Optional<Variable>, Level> loads = HashBasedTable.create();

  /** What a store to each place leaves there. */
  final Table<Span, Optional<Variable>, Level> stores = HashBasedTable.create();

  /** All that each statement shows, by the code of a branch, an address or an operand. */
  final Table<Span, Code, Level> revealed = HashBasedTable.create();

  final Map<Span, Binding> calls = new HashMap<>();

  /** A verdict needs none of this, and is much quicker without. */
  private final boolean isKept;

  Observations(boolean isKept) {
    this.isKept = isKept;
  }

  void read(Place.Named place, SecurityType type, Span statement) {
    note(reads, place.span(), new Mention(place.variable(), type.content()), Mention::join);
    if (isInMemory(place.variable())) {
      note(loads, statement, Optional.of(place.variable()), type.content());
      note(loads, place.span(), Optional.of(place.variable()), type.content());
    }
  }

  void write(Place.Named place, SecurityType type) {
    note(writes, place.span(), new Mention(place.variable(), type.content()), Mention::join);
    if (isInMemory(place.variable())) {
      note(stores, place.span(), Optional.of(place.variable()), type.content());
    }
  }

  void loadRaw(Span place, Span statement) {
    note(loads, statement, Optional.empty(), RAW);
    note(loads, place, Optional.empty(), RAW);
  }

  void storeRaw(Span place) {
    note(stores, place, Optional.empty(), RAW);
  }

  void reveal(Span statement, Code way, Level level) {
    note(revealed, statement, way, level);
  }

  void call(Span statement, Binding binding) {
    note(calls, statement, binding, Binding::join);
  }

  private <K> void note(Table<Span, K, Level> known, Span place, K key, Level level) {
    note(known.row(place), key, level, Level::join);
  }

  private <K, T> void note(Map<K, T> known, K key, T value, BinaryOperator<T> join) {
    if (isKept) {
      known.merge(key, value, join);
    }
  }

  /** The machine check follows words and pointers by itself. */
  private static boolean isInMemory(Variable array) {
    return array.isArray() && !array.isRegisterArray();
  }
}
