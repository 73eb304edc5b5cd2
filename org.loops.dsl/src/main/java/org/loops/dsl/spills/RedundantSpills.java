package org.loops.dsl.spills;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * After a write to its cells, a pointer has to be spilled again, though its address is the same.
 * jasminc stores nothing then, and programs count on the register that this frees. So {@code slot =
 * p} becomes {@code slot[0:N] = p}, which takes no instruction, and which the memory pass checks.
 *
 * <p>But a misspeculated store may have overwritten the slot, which the second spill would mend. So
 * every store stays in code that is hardened against Spectre: all that an export function calls, if
 * it has an {@code #[sct]} type or reaches an {@code #init_msf}.
 *
 * <p>The state has, for each live {@code reg ptr}, the {@code stack ptr}s that hold its address.
 */
public final class RedundantSpills implements FlowAnalysis<Map<Variable, Set<Variable>>> {
  private final Map<String, Function> functions;
  private final Liveness liveness;
  private final Set<Statement> repeated = Collections.newSetFromMap(new IdentityHashMap<>());

  private RedundantSpills(Function function, Map<String, Function> functions) {
    this.functions = functions;
    this.liveness = new Liveness(function);
  }

  public static Program remove(Program program) {
    Map<String, Function> functions = program.functionsByName();
    Supplier<Set<String>> hardened =
        Suppliers.memoize(() -> program.withCallees(isHardenedExport(program)));
    return program.mapFunctions(
        function -> {
          Set<Statement> repeated = repeatedIn(function, functions);
          return repeated.isEmpty() || hardened.get().contains(function.name())
              ? function
              : function.mapStatements(each -> repeated.contains(each) ? withoutStore(each) : each);
        });
  }

  /** The errors of {@code loopc ct --sct} on the spills that {@link #remove} may drop. */
  public static List<Diagnostic> gadgets(Program program) {
    Map<String, Function> functions = program.functionsByName();
    Set<String> unhardened =
        program.withCallees(isHardenedExport(program).negate().and(Function::isExported));
    return program.functions().stream()
        .filter(function -> unhardened.contains(function.name()))
        .flatMap(function -> repeatedIn(function, functions).stream())
        .map(RedundantSpills::gadget)
        .toList();
  }

  private static Diagnostic gadget(Statement spill) {
    String message =
        "this spill is compiled to nothing, so it does not mend a slot that a misspeculated"
            + " store has overwritten";
    String cure = "give the export function an `#[sct]` type, and each of its spills is a store";
    return spill.site().diagnostic(Code.SPECULATIVE_LEAK, message).cure(cure);
  }

  private static Predicate<Function> isHardenedExport(Program program) {
    Set<String> fenced = program.withCallers(RedundantSpills::hasFence);
    return function ->
        function.isExported()
            && (function.site().has(KnownAnnotation.SCT) || fenced.contains(function.name()));
  }

  private static boolean hasFence(Function function) {
    return Statement.flatten(function.body()).stream()
        .anyMatch(statement -> statement.is(Operator.Kind.INIT_MSF));
  }

  private static Set<Statement> repeatedIn(Function function, Map<String, Function> functions) {
    if (Effects.within(function.body()).writes().stream().noneMatch(RedundantSpills::isSlot)) {
      return Set.of();
    }
    RedundantSpills flow = new RedundantSpills(function, functions);
    Dataflow.forward(flow, function.body(), new HashMap<>());
    return flow.repeated;
  }

  private static Statement withoutStore(Statement spill) {
    Place.Var slot = (Place.Var) spill.targets().get(0);
    Place cells =
        new Place.Slice(
            slot.variable(), Expr.integer(0), (Type.Array) slot.type(), true, slot.span());
    return new Statement.Assign(cells, spill.inputs().get(0), spill.site());
  }

  private static boolean isSlot(Variable variable) {
    return variable.storage() == Storage.STACK_PTR;
  }

  private static boolean isInRegister(Variable variable) {
    return variable.storage() == Storage.REG_PTR;
  }

  @Override
  public Map<Variable, Set<Variable>> copy(Map<Variable, Set<Variable>> slots) {
    return new HashMap<>(slots);
  }

  @Override
  public void join(
      Map<Variable, Set<Variable>> slots, Map<Variable, Set<Variable>> other, Statement at) {
    slots.replaceAll(
        (pointer, mine) ->
            Set.copyOf(Sets.intersection(mine, other.getOrDefault(pointer, Set.of()))));
    slots.values().removeIf(Set::isEmpty);
  }

  @Override
  public void transfer(Statement statement, Map<Variable, Set<Variable>> slots) {
    Map<Variable, Set<Variable>> assigned = new HashMap<>();
    for (int index = 0; index < statement.targets().size(); index++) {
      if (statement.targets().get(index) instanceof Place.Var target
          && target.variable().storage().isPointer()) {
        Optional<Variable> source = source(statement, index);
        Set<Variable> holders =
            source.map(each -> isSlot(each) ? Set.of(each) : slots.get(each)).orElse(Set.of());
        Variable pointer = target.variable();
        if (isInRegister(pointer)) {
          assigned.put(pointer, holders);
        } else if (statement instanceof Statement.Assign && holders.contains(pointer)) {
          repeated.add(statement);
        } else {
          repeated.remove(statement);
          forget(pointer, slots);
          forget(pointer, assigned);
          if (statement instanceof Statement.Assign
              && source.filter(RedundantSpills::isInRegister).isPresent()) {
            slots.put(source.get(), Set.copyOf(Sets.union(holders, Set.of(pointer))));
          }
        }
      }
    }
    slots.putAll(assigned);
    liveness.deaths(statement).forEach(slots::remove);
  }

  private static void forget(Variable slot, Map<Variable, Set<Variable>> slots) {
    slots.replaceAll(
        (pointer, holders) ->
            holders.contains(slot) ? Set.copyOf(Sets.difference(holders, Set.of(slot))) : holders);
  }

  /** The variable whose address a target gets. A function returns the pointer that it was given. */
  private Optional<Variable> source(Statement statement, int target) {
    int input = statement instanceof Statement.Assign ? 0 : -1;
    if (statement instanceof Statement.Call call) {
      Function callee = functions.get(call.callee());
      input = callee.parameters().indexOf(callee.results().get(target).value().variable());
    }
    return input >= 0 && statement.inputs().get(input) instanceof Place.Var whole
        ? Optional.of(whole.variable())
        : Optional.empty();
  }
}
