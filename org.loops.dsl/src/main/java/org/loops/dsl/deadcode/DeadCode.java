package org.loops.dsl.deadcode;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Removes from an expanded program what nothing needs: statements, the results of a local function
 * that no caller reads, and functions that no export reaches. Callers come first, so that each
 * function knows what is asked of it.
 */
public final class DeadCode {
  private final Map<String, BitSet> resultsAskedFor = new HashMap<>();

  private DeadCode() {}

  public static Program remove(Program program) {
    return remove(program, (function, liveness) -> {});
  }

  /** Also warns of a dropped wipe, unless all export functions that reach it clear their stacks. */
  public static Program removeAndWarnOfWipes(Program program, Reporter reporter) {
    Predicate<Function> keepsStack =
        each -> each.isExported() && !each.site().has(KnownAnnotation.STACK_ZERO);
    Supplier<Set<String>> uncleared = Suppliers.memoize(() -> program.withCallees(keepsStack));
    return remove(
        program,
        (function, liveness) ->
            DroppedWipes.in(function, liveness).stream()
                .filter(warning -> uncleared.get().contains(function.name()))
                .forEach(reporter::report));
  }

  private static Program remove(Program program, BiConsumer<Function, Liveness> beforeSweep) {
    DeadCode pass = new DeadCode();
    return pass.sweepEach(program, function -> pass.sweep(function, beforeSweep))
        .mapFunctions(function -> function.mapStatements(pass::withAskedTargets));
  }

  /** Keeps every branch and every result, which gives the code that jasmin-ct checks. */
  public static Program removeSimpleStatements(Program program) {
    DeadCode pass = new DeadCode();
    return pass.sweepEach(
        program, each -> each.withBody(pass.sweep(each.body(), Liveness.withAllBranches(each))));
  }

  private Program sweepEach(Program program, UnaryOperator<Function> sweep) {
    List<Function> kept = new ArrayList<>();
    for (Function function : Lists.reverse(program.functions())) {
      if (function.isExported() || resultsAskedFor.containsKey(function.name())) {
        kept.add(sweep.apply(function));
      }
    }
    return program.withFunctions(Lists.reverse(kept));
  }

  private Function sweep(Function whole, BiConsumer<Function, Liveness> beforeSweep) {
    Function function =
        whole.isExported()
            ? whole
            : whole.with(whole.parameters(), asked(whole.name(), whole.results()), whole.body());
    Liveness liveness = new Liveness(function);
    beforeSweep.accept(function, liveness);
    return function.withBody(sweep(function.body(), liveness));
  }

  private List<Statement> sweep(List<Statement> block, Liveness liveness) {
    return Statement.replaceEach(
        block,
        statement -> {
          if (!liveness.isNeeded(statement)) {
            return List.of();
          }
          if (statement instanceof Statement.Call call) {
            noteResults(call, liveness.deaths(call));
          }
          return List.of(statement);
        });
  }

  private void noteResults(Statement.Call call, List<Variable> dead) {
    BitSet asked = resultsAskedFor.computeIfAbsent(call.callee(), name -> new BitSet());
    for (int index = 0; index < call.targets().size(); index++) {
      Place target = call.targets().get(index);
      boolean unread =
          target instanceof Place.Discard
              || (target instanceof Place.Var whole
                  && dead.contains(whole.variable())
                  && !indexesATarget(whole.variable(), call));
      // An array result tells the memory pass what the callee writes.
      if (!unread || target.type() instanceof Type.Array) {
        asked.set(index);
      }
    }
  }

  private static boolean indexesATarget(Variable variable, Statement.Call call) {
    return call.targets().stream()
        .flatMap(target -> target.operands().stream())
        .anyMatch(index -> index.mentions(variable));
  }

  private Statement withAskedTargets(Statement statement) {
    return statement instanceof Statement.Call call
        ? call.with(asked(call.callee(), call.targets()), call.inputs())
        : statement;
  }

  private <T> List<T> asked(String function, List<T> results) {
    return resultsAskedFor.get(function).stream().mapToObj(results::get).toList();
  }
}
