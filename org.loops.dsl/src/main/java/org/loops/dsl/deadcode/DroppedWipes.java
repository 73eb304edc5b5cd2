package org.loops.dsl.deadcode;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Finds the dead stores that are meant to erase a secret: a constant goes into a stack variable
 * that holds data, and is the last thing to be written there.
 *
 * <pre>
 * copy = 0;     // dead, but there is nothing to erase
 * copy = key;  key += copy;
 * copy = 0;     // a wipe
 * </pre>
 */
final class DroppedWipes {
  private final Liveness liveness;

  /** The variables that have been given something other than a constant. */
  private final Set<Variable> withData;

  /** The dead stores of constants that no real store has followed so far. */
  private final Multimap<Variable, Site> wipes = LinkedHashMultimap.create();

  /** The stores that stay. If only the last copy of an unrolled store is dead, that is no wipe. */
  private final Set<Site> realStores = Sets.newIdentityHashSet();

  /** The arrays that were reset and have had no data since, as at the start of a {@code #copy}. */
  private final Set<Variable> renewed = new HashSet<>();

  private DroppedWipes(Function function, Liveness liveness) {
    this.liveness = liveness;
    this.withData = new HashSet<>(function.parameters());
  }

  static List<Diagnostic> in(Function function, Liveness liveness) {
    DroppedWipes search = new DroppedWipes(function, liveness);
    Statement.walk(function.body(), search::visit);
    return search.wipes.entries().stream()
        .filter(wipe -> !search.realStores.contains(wipe.getValue()))
        .map(wipe -> warning(wipe.getKey(), wipe.getValue()))
        .toList();
  }

  private void visit(Statement statement) {
    if (statement instanceof Statement.Reset reset) {
      renewed.add(reset.target().variable());
      return;
    }
    boolean givesData = givesData(statement);
    for (Place target : statement.targets()) {
      if (target instanceof Place.Named named) {
        write(named, statement, givesData);
      }
    }
  }

  private void write(Place.Named target, Statement statement, boolean givesData) {
    Variable variable = target.variable();
    boolean isStore =
        target instanceof Place.Element
            || (variable.storage() == Storage.STACK && !variable.isArray());
    if (isStore && isLost(target, statement)) {
      if (!givesData && withData.contains(variable)) {
        wipes.put(variable, statement.site());
      }
      return;
    }
    if (isStore && (givesData || !statement.site().has(KnownAnnotation.KEEP))) {
      wipes.removeAll(variable);
      realStores.add(statement.site());
    }
    if (givesData) {
      withData.add(variable);
      renewed.remove(variable);
    } else if (target instanceof Place.Var && !isStore) {
      withData.remove(variable);
    }
  }

  /**
   * {@code #[keep]} does not save a wipe of the whole variable, whose new life may get another
   * slot.
   */
  private boolean isLost(Place.Named target, Statement store) {
    return !liveness.isNeeded(store)
        || ((target instanceof Place.Var || renewed.contains(target.variable()))
            && store.site().has(KnownAnnotation.KEEP)
            && liveness.deaths(store).contains(target.variable()));
  }

  private boolean givesData(Statement statement) {
    for (Expr input : statement.inputs()) {
      if (input.contains(this::isData) && !cancelsItself(input)) {
        return true;
      }
    }
    return statement instanceof Statement.Call || statement.is(Operator.Kind.RANDOMBYTES);
  }

  private static boolean cancelsItself(Expr value) {
    return value instanceof Expr.Binary both
        && both.op() == BinaryOp.XOR
        && Shapes.of(both.left()).equals(Shapes.of(both.right()));
  }

  private boolean isData(Expr part) {
    return part instanceof Place.Memory
        || (part instanceof Place.Named named && withData.contains(named.variable()));
  }

  private static Diagnostic warning(Variable variable, Site site) {
    String message =
        "this does not wipe `%s`: nothing reads it again, so its old value may stay on the stack";
    return site.diagnostic(Code.WIPE_DROPPED, message.formatted(variable))
        .cure(
            "compile with `-stack-zero loop`, or put `#[stackzero = loop]` on the export function");
  }
}
