package org.loops.dsl.checks.secrets;

import com.google.common.collect.Streams;
import java.util.Collection;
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
import org.loops.dsl.ir.Expr;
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

  /**
   * The levels at one place, by variable, or by none for raw memory. The code that lowering writes
   * for a statement has that statement's place, and so may have several.
   */
  record Contents(Map<Optional<Variable>, Level> levels) {
    Contents join(Contents other) {
      Map<Optional<Variable>, Level> both = new HashMap<>(levels);
      other.levels.forEach((variable, level) -> both.merge(variable, level, Level::join));
      return new Contents(both);
    }

    /**
     * Of the array that a load or a store of the machine code names, or of all if it names none.
     */
    Collection<Level> levelsFor(Place access) {
      Optional<Variable> base = access.operands().stream().findFirst().flatMap(Contents::baseOf);
      List<Level> named =
          levels.entrySet().stream()
              .filter(
                  each ->
                      each.getKey()
                          .flatMap(array -> base.filter(array::isLifeOfSameAs))
                          .isPresent())
              .map(Map.Entry::getValue)
              .toList();
      return named.isEmpty() ? levels.values() : named;
    }

    /** The address of a cell is that of its array plus an offset. */
    private static Optional<Variable> baseOf(Expr address) {
      if (address instanceof Expr.Binary sum) {
        return baseOf(sum.left());
      }
      if (address instanceof Expr.AddressOf array) {
        return Optional.of(array.variable());
      }
      return address instanceof Place.Var word ? Optional.of(word.variable()) : Optional.empty();
    }
  }

  /** A statement, and a way in which it shows a value: the code of a branch, address or operand. */
  record Exposure(Span statement, Code way) {}

  private static final Contents RAW =
      new Contents(Map.of(Optional.empty(), Level.secret(Trail.empty())));

  final Map<Span, Mention> reads = new HashMap<>();
  final Map<Span, Mention> writes = new HashMap<>();

  /**
   * What a load for each place finds. Each statement also has an entry with all its loads, since
   * expansion may move one into a copy that has only the statement's span.
   */
  final Map<Span, Contents> loads = new HashMap<>();

  /** What a store to each place leaves there. */
  final Map<Span, Contents> stores = new HashMap<>();

  /** All that each statement shows in each way. */
  final Map<Exposure, Level> revealed = new HashMap<>();

  final Map<Span, Binding> calls = new HashMap<>();

  /** A verdict needs none of this, and is much quicker without. */
  private final boolean isKept;

  Observations(boolean isKept) {
    this.isKept = isKept;
  }

  void read(Place.Named place, SecurityType type, Span statement) {
    note(reads, place.span(), new Mention(place.variable(), type.content()), Mention::join);
    contentsOf(place, type).ifPresent(contents -> load(place.span(), contents, statement));
  }

  void write(Place.Named place, SecurityType type) {
    note(writes, place.span(), new Mention(place.variable(), type.content()), Mention::join);
    contentsOf(place, type)
        .ifPresent(contents -> note(stores, place.span(), contents, Contents::join));
  }

  void loadRaw(Span place, Span statement) {
    load(place, RAW, statement);
  }

  private void load(Span place, Contents contents, Span statement) {
    note(loads, statement, contents, Contents::join);
    note(loads, place, contents, Contents::join);
  }

  void storeRaw(Span place) {
    note(stores, place, RAW, Contents::join);
  }

  void reveal(Span statement, Code way, Level level) {
    note(revealed, new Exposure(statement, way), level, Level::join);
  }

  void call(Span statement, Binding binding) {
    note(calls, statement, binding, Binding::join);
  }

  private <K, T> void note(Map<K, T> known, K place, T value, BinaryOperator<T> join) {
    if (isKept) {
      known.merge(place, value, join);
    }
  }

  /** Only for an array in memory. The machine check follows words and pointers by itself. */
  private Optional<Contents> contentsOf(Place.Named place, SecurityType type) {
    Variable variable = place.variable();
    return isKept && variable.isArray() && !variable.isRegisterArray()
        ? Optional.of(new Contents(Map.of(Optional.of(variable), type.content())))
        : Optional.empty();
  }
}
