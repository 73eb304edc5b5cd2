package org.loops.dsl.plain.split;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Hardening;

/**
 * Collects the statements that one statement is split into. A processor's subclass knows which
 * words, conditions and addresses are one instruction to jasminc.
 */
public abstract class Steps {
  private final Obstacles obstacles;
  private final Site site;
  private final List<Statement> statements = new ArrayList<>();

  protected Steps(Obstacles obstacles, Site site) {
    this.obstacles = obstacles;
    this.site = site.bare();
  }

  /** Adds an assignment of any word. */
  public abstract void assign(Place target, Expr value);

  /** Adds an intrinsic or a primitive, with any operands. */
  public abstract void operate(Statement.Operation operation);

  /** What a branch can test, after the steps that this takes. */
  public abstract Expr test(Expr bool);

  /** The same as a test of the flags, which is all that an intrinsic takes. */
  public abstract Expr inFlags(Expr bool);

  /** The place in a form that one addressing mode reaches. */
  public abstract Place reach(Place place);

  public List<Statement> statements() {
    return statements;
  }

  public Site site() {
    return site;
  }

  public boolean hasObstacle() {
    return has(Obstacles.Kind.NO_INSTRUCTION);
  }

  public boolean has(Obstacles.Kind obstacle) {
    return obstacles.has(site, obstacle);
  }

  public boolean conflicts(Expr operand) {
    return operand instanceof Place.Named named && obstacles.conflicts(site, named.variable());
  }

  public Steps add(Statement statement) {
    statements.add(statement);
    return this;
  }

  /** Adds an assignment that is one instruction as it stands. */
  public void set(Place target, Expr value) {
    add(new Statement.Assign(target, value, site));
  }

  /** Adds an assignment of any word, or of a bool or an array as it stands. */
  public void copy(Place target, Expr value) {
    if (target.type() instanceof Type.Word) {
      assign(target, value);
    } else {
      set(target, value);
    }
  }

  /** Adds a choice that is made at compile time. */
  public void choose(Expr condition, Runnable then, Runnable otherwise) {
    if (Values.folded(condition) instanceof Expr.Truth known) {
      (known.value() ? then : otherwise).run();
    } else {
      add(Hardening.inline(new Statement.If(condition, block(then), block(otherwise), site)));
    }
  }

  private List<Statement> block(Runnable content) {
    int start = statements.size();
    content.run();
    List<Statement> added = statements.subList(start, statements.size());
    List<Statement> block = List.copyOf(added);
    added.clear();
    return block;
  }

  public Place.Var variable(String name, Type type, Storage storage) {
    return site.variable(name, type, storage);
  }

  /** A new register that holds the value. */
  public Place.Var hold(String name, Expr value) {
    Place.Var register = variable(name, value.type(), Storage.REG);
    assign(register, value);
    return register;
  }

  /** A place that is read, under any conversions, in a form that one addressing mode reaches. */
  public Expr reachable(Expr value) {
    return value instanceof Place place ? reach(place) : value.mapOperands(this::reachable);
  }

  /** Has {@code write} add a statement that writes the place. */
  public void write(Place place, Consumer<Place> write) {
    PendingResults results = new PendingResults(this);
    write.accept(results.reached(place, reach(place)));
    results.deliver();
  }

  /** The same part of an array that can be no base. */
  public Place.Part throughPointer(Place.Part part) {
    Variable array = part.variable();
    String name = array.name().substring(array.name().lastIndexOf(':') + 1) + "_cells";
    Place.Var pointer = variable(name, array.type(), Storage.REG_PTR);
    set(pointer, array.at(part.span()));
    return part.with(pointer.variable(), part.index(), part.scaled());
  }

  /** jasminc exchanges only two general registers of one type. Any other words take three moves. */
  public void swap(Statement.Operation swap) {
    if (!(swap.inputs().get(0).type() instanceof Type.Word word)) {
      throughAddresses(swap);
      return;
    }
    List<Place.Var> held =
        swap.inputs().stream().map(each -> hold("operand", Values.as(word, each))).toList();
    for (int at = 0; at < 2; at++) {
      if (!(swap.targets().get(at) instanceof Place.Discard)) {
        assign(swap.targets().get(at), held.get(1 - at));
      }
    }
  }

  /** Adds an operation whose operands stay where they are. */
  public void throughAddresses(Statement.Operation operation) {
    PendingResults results = new PendingResults(this);
    Map<Expr, Place> reached = new HashMap<>();
    UnaryOperator<Place> reach =
        place -> reached.computeIfAbsent(Shapes.of(place), shape -> reach(place));
    List<Expr> inputs =
        operation.inputs().stream()
            .map(each -> each instanceof Place at ? reach.apply(at) : each)
            .toList();
    List<Place> targets =
        operation.targets().stream().map(each -> results.reached(each, reach.apply(each))).toList();
    add(operation.with(targets, inputs));
    results.deliver();
  }
}
