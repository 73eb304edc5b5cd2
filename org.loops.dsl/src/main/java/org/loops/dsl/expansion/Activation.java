package org.loops.dsl.expansion;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * One copy of a function's variables: a function that stays, or one inlined call. Each variable of
 * the source gets an instance when it is first mentioned, and a register array one for each cell.
 */
final class Activation {
  private record Cell(Variable array, int index) {}

  private final Optional<Site> call;
  private final ExpandedCode out;
  private final Budget budget;
  private final List<Statement> outermost;
  private final Map<Variable, Variable> instances = new HashMap<>();
  private final Map<Cell, Variable> cells = new HashMap<>();
  private final IdentityHashMap<Site, Site> sites = new IdentityHashMap<>(4);

  /** The values of the instances that exist only at compile time, and of bools that are known. */
  private Map<Variable, Expr> known = new HashMap<>();

  Activation(Optional<Site> call, ExpandedCode out, Budget budget) {
    this.call = call;
    this.out = out;
    this.budget = budget;
    this.outermost = out.block();
  }

  ExpandedCode out() {
    return out;
  }

  /** The site of a source statement, with the calls that led to it. */
  Site locate(Site source) {
    return call.isEmpty()
        ? source
        : sites.computeIfAbsent(source, site -> new Site(site.span(), site.annotations(), call));
  }

  Variable instance(Variable variable, boolean overwritten, Site site) {
    Variable instance = instances.get(variable);
    if (instance == null) {
      // A bool that is not a constant is in the flags, however it is declared.
      Storage storage = variable.type() instanceof Type.Bool ? Storage.REG : variable.storage();
      instance = variable.copy(variable.name(), variable.type(), storage);
      instances.put(variable, instance);
      begin(instance, overwritten, site);
    }
    return instance;
  }

  Variable cell(Variable array, int index, boolean overwritten, Site site) {
    Variable instance = cells.get(new Cell(array, index));
    if (instance == null) {
      budget.spend(Budget.STEPS_PER_NEW_CELL, site);
      Type.Word element = ((Type.Array) array.type()).element();
      instance = array.copy(array.name() + "[" + index + "]", element, array.storage());
      cells.put(new Cell(array, index), instance);
      begin(instance, overwritten, site);
    }
    return instance;
  }

  /**
   * Adds a {@code Reset} where a life begins, in front of the branch or loop that is being
   * expanded. Otherwise a variable that is set in parts, or on some paths only, would be live from
   * the start of the outermost caller.
   */
  private void begin(Variable instance, boolean overwritten, Site site) {
    boolean stored = instance.storage() == Storage.REG || instance.storage() == Storage.STACK;
    if (stored && !(overwritten && out.block() == outermost)) {
      Place.Var whole = instance.at(site.span());
      outermost.add(new Statement.Reset(whole, site.bare()));
    }
  }

  /** Lets a parameter that is never written be the caller's own variable. */
  void share(Variable parameter, Variable argument) {
    instances.put(parameter, argument);
  }

  void share(Variable parameter, int index, Variable argument) {
    cells.put(new Cell(parameter, index), argument);
  }

  Expr read(Variable instance, Span span) {
    Expr value = known.isEmpty() ? null : known.get(instance);
    return value != null ? value : instance.at(span);
  }

  void bind(Variable instance, Expr value) {
    known.put(instance, value);
  }

  void forget(Variable instance) {
    known.remove(instance);
  }

  /** Forgets the values of these source variables. */
  void forget(Set<Variable> variables, Site site) {
    for (Variable variable : variables) {
      known.remove(instances.get(variable));
      if (variable.storage() == Storage.INLINE && variable.type() instanceof Type.Array array) {
        budget.spend(array.length(), site);
        for (int index = 0; index < array.length(); index++) {
          known.remove(cells.get(new Cell(variable, index)));
        }
      }
    }
  }

  Map<Variable, Expr> knownValues(Site site) {
    budget.spend((long) known.size() * Budget.STEPS_PER_KNOWN_VALUE, site);
    return new HashMap<>(known);
  }

  void restore(Map<Variable, Expr> values) {
    known = values;
  }

  /** What each instance stands for in the source. */
  Map<Variable, Place.Named> origins() {
    Map<Variable, Place.Named> origins = new HashMap<>();
    instances.forEach((source, instance) -> origins.put(instance, source.at(source.declaration())));
    for (Map.Entry<Cell, Variable> each : cells.entrySet()) {
      Variable array = each.getKey().array();
      Place cell =
          new Domain.Cells(array.at(array.declaration())).at(Expr.integer(each.getKey().index()));
      origins.put(each.getValue(), (Place.Named) cell);
    }
    return origins;
  }
}
