package org.loops.dsl.plain.split;

import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * Splits each statement that has an obstacle into steps of one instruction, since jasminc finds no
 * scratch registers by itself. All other statements stay as they are.
 */
public final class Splitting implements Rewriter {
  /** Starts the steps of the statement at a site. */
  public interface Starter {
    Steps at(Site site);
  }

  private final Starter starter;
  private final Map<String, Function> callees;
  private final HardenedBranches hardened;

  private Splitting(Function function, Map<String, Function> callees, Starter starter) {
    this.starter = starter;
    this.callees = callees;
    this.hardened = new HardenedBranches(function.body());
  }

  public static Program split(Program lowered, Starter starter) {
    Map<String, Function> callees = lowered.functionsByName();
    return lowered.mapFunctions(
        each -> each.withBody(new Splitting(each, callees, starter).block(each.body())));
  }

  /** Whether an address must be computed on its way into a pointer on the stack. */
  public static boolean storesAddress(Place target, Expr array) {
    return target instanceof Place.Var whole
        && whole.hasStorage(Storage.STACK_PTR)
        && array instanceof Place.Named source
        && (!source.variable().storage().isPointer()
            || (source instanceof Place.Slice slice && !slice.index().equals(Values.ZERO)));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    try {
      out.addAll(split(statement, starter.at(statement.site())).statements());
    } catch (Refusal unknown) {
      // An `int` that only inlining makes a word of. jasminc will say so, at this statement.
      out.add(statement.withBlocks(this::block));
    }
  }

  /** Adds what one statement becomes to the steps, and returns them. */
  private Steps split(Statement statement, Steps steps) {
    if (statement instanceof Statement.Assign assign && steps.hasObstacle()) {
      assignment(assign, steps);
      return steps;
    }
    if (statement instanceof Statement.Operation update && update.is(Operator.Kind.UPDATE_MSF)) {
      return steps.add(hardened.update(update));
    }
    if (statement instanceof Statement.Operation operation && steps.hasObstacle()) {
      steps.operate(operation);
      return steps;
    }
    if (statement instanceof Statement.Call call) {
      return new CallSplitting(call, callees.get(call.callee()), steps).split();
    }
    if (statement instanceof Statement.If branch) {
      Expr test = test(branch.condition(), steps);
      return steps.add(
          new Statement.If(test, block(branch.then()), block(branch.otherwise()), branch.site()));
    }
    if (statement instanceof Statement.While loop) {
      Steps head = starter.at(loop.site());
      block(loop.before()).forEach(head::add);
      Expr test = test(loop.condition(), head);
      return steps.add(loop.with(List.copyOf(head.statements()), test, block(loop.body())));
    }
    if (statement instanceof Statement.StaticCheck check) {
      String label = check.complaint().message().replace("`", "");
      return steps.add(new Statement.Assert(label, check.condition(), check.site()));
    }
    return steps.add(statement.withBlocks(this::block));
  }

  private Expr test(Expr condition, Steps steps) {
    Expr test = steps.hasObstacle() ? steps.test(Operands.folded(condition)) : condition;
    return hardened.branch(condition, test, steps);
  }

  /** Adds the steps of an assignment of any type. */
  public static void assignment(Statement.Assign assign, Steps steps) {
    Place target = assign.target();
    boolean isSubstituted =
        target instanceof Place.Discard
            || target.hasStorage(Storage.INLINE)
            || target.hasStorage(Storage.GLOBAL);
    if (target.type() instanceof Type.Bool) {
      steps.set(target, steps.test(Operands.folded(assign.value())));
    } else if (isSubstituted || target.type() instanceof Type.Int) {
      steps.set(target, assign.value());
    } else if (target.type() instanceof Type.Word) {
      steps.assign(target, Operands.folded(assign.value()));
    } else {
      array(target, assign.value(), steps);
    }
    // The annotations go to the step that writes the target last.
    List<Statement> all = steps.statements();
    for (int at = all.size() - 1; at >= 0; at--) {
      if (all.get(at) instanceof Statement.Assign step
          && step.target().span().equals(target.span())) {
        all.set(at, new Statement.Assign(step.target(), step.value(), assign.site()));
        return;
      }
    }
    // `x = x` takes no step, but may be there for its `#[declassify]`.
    if (all.isEmpty() && !assign.site().annotations().all().isEmpty()) {
      steps.add(assign);
    }
  }

  /** A slice that is put back needs no address, but its index must look as it did when taken. */
  private static void array(Place target, Expr value, Steps steps) {
    Expr source = value instanceof Place place ? steps.reach(place) : value;
    if (storesAddress(target, value)) {
      Place.Var pointer = steps.variable("pointer", target.type(), Storage.REG_PTR);
      steps.set(pointer, source);
      source = pointer;
    }
    Expr array = source;
    steps.write(target, place -> steps.set(place, array));
  }
}
