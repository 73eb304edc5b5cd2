package org.loops.dsl.expansion;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Assignments that happen at once: one statement, or the arguments or the results of an inlined
 * call. A value for a compile-time variable is remembered, a register array moves cell by cell, and
 * the rest becomes plain assignments that cannot disturb each other's values. So {@code (a, b) =
 * (b, a)} becomes {@code t = a; a = b; b = t;}.
 */
final class ParallelAssignment {
  private record Move(Place target, Expr value) {}

  private final Evaluator targets;

  private final ExpandedCode out;
  private final boolean renaming;
  private final List<Move> moves = new ArrayList<>();
  private final List<Place> writtenInCells = new ArrayList<>();

  /** The targets are source places, which {@code targets} evaluates. */
  ParallelAssignment(Evaluator targets, boolean renaming) {
    this.targets = targets;
    this.out = targets.out();
    this.renaming = renaming;
  }

  /** Adds an assignment of a value that is evaluated already. */
  ParallelAssignment add(Place target, Expr value) {
    if (target instanceof Place.Discard) {
      return this;
    }
    if (target instanceof Place.Var whole && whole.hasStorage(Storage.GLOBAL)) {
      bindGlobal(whole, value);
    } else if (!(target.type() instanceof Type.Array)) {
      addPlain(targets.target(target), value);
    } else if (((Place.Named) target).variable().isRegisterArray()) {
      addCells(target, value, Evaluator.elementOf((Place.Named) target));
    } else if (value instanceof Expr.ArrayLiteral cells) {
      addCells(target, value, cells.type().element());
    } else {
      moves.add(new Move(targets.target(target), value));
    }
    return this;
  }

  private void addCells(Place target, Expr value, Type.Word cell) {
    List<Expr> values = Cells.read(value, cell, targets.site());
    List<Place> places = Cells.written(target, cell, targets);
    writtenInCells.add(target);
    for (int index = 0; index < places.size(); index++) {
      addPlain(places.get(index), values.get(index));
    }
  }

  private void addPlain(Place target, Expr given) {
    Expr value = converted(given, target.type());
    if (target instanceof Place.Var whole && whole.hasStorage(Storage.INLINE)) {
      bindInline(whole.variable(), targets.constants().resolve(value));
      return;
    }
    if (target instanceof Place.Var whole) {
      targets.activation().forget(whole.variable());
      if (value instanceof Expr.Truth) {
        targets.activation().bind(whole.variable(), value);
      }
    }
    moves.add(new Move(target, value));
  }

  static Expr converted(Expr value, Type type) {
    boolean sameKind = (value.type() instanceof Type.Int) == (type instanceof Type.Int);
    boolean signed = Type.isSigned(value.type());
    return sameKind
        ? Folding.narrowed(value, type)
        : Folding.step(new Expr.Convert(value, type, signed));
  }

  /**
   * An inline variable may stand for a run-time expression, whose operands are copied as they are
   * now.
   */
  private void bindInline(Variable instance, Expr value) {
    if (value instanceof Expr.Constant) {
      targets.activation().bind(instance, value);
    } else if (value.contains(
        part -> part instanceof Place.Var && part.hasStorage(Storage.INLINE))) {
      targets.activation().forget(instance);
    } else {
      targets.activation().bind(instance, frozen(value));
    }
  }

  private Expr frozen(Expr value) {
    targets.budget().spend(1 + Budget.STEPS_PER_KEPT_NODE, targets.site());
    return value instanceof Place
        ? out.hold(value, targets.site())
        : value.mapOperands(this::frozen);
  }

  private void bindGlobal(Place.Var target, Expr value) {
    Variable instance = ((Place.Var) targets.target(target)).variable();
    List<Expr> cells =
        instance.type() instanceof Type.Array array
            ? Cells.read(value, array.element(), targets.site())
            : List.of(converted(value, instance.type()));
    Site site = targets.site();
    Optional<Variable> global =
        targets.constants().intern(instance, cells, n -> targets.budget().countStatements(n, site));
    if (global.isEmpty()) {
      String message = "`%s` is `global`, so its value must be known at compile time";
      throw site.refusal(Code.NOT_CONSTANT, message.formatted(instance));
    }
    targets.activation().bind(instance, global.get().at(instance.declaration()));
  }

  void emit() {
    if (!writtenInCells.isEmpty()) {
      List<Expr> reads = new ArrayList<>();
      for (Move move : moves) {
        reads.add(move.value());
        reads.addAll(move.target().operands());
      }
      writtenInCells.forEach(array -> Cells.renew(array, reads, targets));
    }
    if (moves.size() > 1) {
      holdValuesAtRisk();
    }
    for (Move move : moves) {
      out.add(new Statement.Assign(move.target(), move.value(), renaming, targets.site()));
    }
  }

  private void holdValuesAtRisk() {
    Set<Variable> written = new HashSet<>();
    Predicate<Expr> changed =
        part -> part instanceof Place.Named named && written.contains(named.variable());
    for (int index = 0; index < moves.size(); index++) {
      Move move = moves.get(index);
      if (move.value().contains(changed)) {
        moves.set(index, new Move(move.target(), out.hold(move.value(), targets.site())));
      }
      if (move.target() instanceof Place.Named named) {
        written.add(named.variable());
      }
    }
  }
}
