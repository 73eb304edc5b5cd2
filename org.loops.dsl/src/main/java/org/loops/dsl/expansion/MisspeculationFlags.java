package org.loops.dsl.expansion;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.ForwardFlow;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Checks that the hardening primitives get real misspeculation flags, and that {@code #update_msf}
 * repeats the condition of the branch just taken. A local function's parameter counts as a flag for
 * as long as it is unchanged, and its callers must then pass one.
 */
final class MisspeculationFlags {
  /**
   * What holds at one place.
   *
   * @param flags each flag, with the parameters that must be flags for it to be one
   * @param facts what the last branch has shown: at most one condition
   * @param meanings the bools that only combine other bools
   */
  private record State(
      Map<Variable, Set<Integer>> flags, Set<Expr> facts, Map<Variable, Expr> meanings) {}

  /** The parameters that must be flags, and the results that are, given which parameters. */
  private record Contract(Set<Integer> needed, Map<Integer, Set<Integer>> results) {}

  private final Reporter reporter;
  private final Map<String, Contract> contracts = new HashMap<>();

  MisspeculationFlags(Reporter reporter) {
    this.reporter = reporter;
  }

  /** Callees must be checked first. */
  void check(Function function) {
    Checker checker = new Checker();
    State entry = new State(new HashMap<>(), new HashSet<>(), new HashMap<>());
    for (int index = 0; !function.isExported() && index < function.parameters().size(); index++) {
      Variable parameter = function.parameters().get(index);
      if (canBeFlag(parameter)) {
        entry.flags().put(parameter, Set.of(index));
        if (parameter.annotations().has("msf")) {
          checker.needed.add(index);
        }
      }
    }
    Map<Integer, Set<Integer>> results = new HashMap<>();
    State end = checker.through(function.body(), entry).orElseThrow();
    for (int index = 0; index < function.results().size(); index++) {
      Function.Result result = function.results().get(index);
      if (result.annotations().has("msf")) {
        checker.require(result.value(), end, Site.at(result.value().span()));
      }
      Set<Integer> origins = end.flags().get(result.value().variable());
      if (origins != null && (checker.needed.containsAll(origins) || function.site().has("sct"))) {
        results.put(index, origins);
      }
    }
    contracts.put(function.name(), new Contract(checker.needed, results));
  }

  private static boolean canBeFlag(Variable variable) {
    return variable.storage() == Storage.REG
        && variable.type() instanceof Type.Word word
        && word.bits() == 64;
  }

  private final class Checker extends ForwardFlow<State> {
    private final Set<Integer> needed = new HashSet<>();
    private final Map<Variable, Diagnostic.Label> losses = new HashMap<>();

    @Override
    protected State copy(State state) {
      return new State(
          new HashMap<>(state.flags()),
          new HashSet<>(state.facts()),
          new HashMap<>(state.meanings()));
    }

    @Override
    protected void meet(State state, State other, Statement at) {
      state.flags().keySet().retainAll(other.flags().keySet());
      state.flags().replaceAll((flag, origins) -> union(origins, other.flags().get(flag)));
      state.facts().retainAll(other.facts());
      state.meanings().entrySet().retainAll(other.meanings().entrySet());
    }

    @Override
    protected void assume(Statement test, boolean holds, State state) {
      state.facts().clear();
      if (test instanceof Statement.While loop && loop.counter().isPresent()) {
        Diagnostic.Label loss =
            new Diagnostic.Label(
                loop.site().span(), "this loop branches on a condition that has no name");
        state.flags().keySet().forEach(flag -> losses.put(flag, loss));
        state.flags().clear();
      } else {
        Expr condition = test.inputs().get(0);
        state.facts().add(normal(holds ? condition : Expr.not(condition), state));
      }
    }

    @Override
    protected void step(Statement statement, State state) {
      Map<Integer, Set<Integer>> made = flagsMade(statement, state);
      Optional<Expr> meaning =
          statement instanceof Statement.Assign assign && isOverBools(assign.value())
              ? Optional.of(normal(assign.value(), state))
              : Optional.empty();
      for (int index = 0; index < statement.targets().size(); index++) {
        Place target = statement.targets().get(index);
        overwrite(target, state);
        if (target instanceof Place.Var whole) {
          if (made.containsKey(index) && canBeFlag(whole.variable())) {
            state.flags().put(whole.variable(), made.get(index));
          }
          meaning
              .filter(value -> !reads(value, whole))
              .ifPresent(value -> state.meanings().put(whole.variable(), value));
        }
      }
    }

    private void overwrite(Place target, State state) {
      state.facts().removeIf(fact -> reads(fact, target));
      if (target instanceof Place.Var whole) {
        if (state.flags().remove(whole.variable()) != null) {
          losses.put(
              whole.variable(), new Diagnostic.Label(whole.span(), "it stops being one here"));
        }
        if (whole.type() instanceof Type.Bool) {
          state.meanings().remove(whole.variable());
          state.meanings().values().removeIf(meaning -> reads(meaning, whole));
        }
      }
    }

    /** Checks the inputs, and gives the targets that become flags. */
    private Map<Integer, Set<Integer>> flagsMade(Statement statement, State state) {
      List<Expr> inputs = statement.inputs();
      Site site = statement.site();
      if (statement instanceof Statement.Assign assign && assign.renaming()) {
        return origins(assign.value(), state).map(origins -> Map.of(0, origins)).orElse(Map.of());
      }
      if (statement instanceof Statement.Call call) {
        return flagsReturned(call, state);
      }
      if (statement.is(Operator.Kind.PROTECT) || statement.is(Operator.Kind.PROTECT_PTR)) {
        require(inputs.get(1), state, site);
        return Map.of();
      }
      if (statement.is(Operator.Kind.UPDATE_MSF)) {
        requireFact(inputs.get(0), state, site);
        require(inputs.get(1), state, site);
      } else if (statement.is(Operator.Kind.MOV_MSF)) {
        require(inputs.get(0), state, site);
      } else if (!statement.is(Operator.Kind.INIT_MSF)) {
        return Map.of();
      }
      Place target = statement.targets().get(0);
      if (!(target instanceof Place.Discard
          || (target instanceof Place.Var whole && canBeFlag(whole.variable())))) {
        String message =
            "a misspeculation flag must be kept in a `reg u64`, since a load can be speculated";
        reporter.report(site.diagnostic(Code.WRONG_STORAGE, target.span(), message));
      }
      return Map.of(0, Set.of());
    }

    private Map<Integer, Set<Integer>> flagsReturned(Statement.Call call, State state) {
      Contract contract = contracts.get(call.callee());
      contract.needed().forEach(index -> require(call.inputs().get(index), state, call.site()));
      Map<Integer, Set<Integer>> made = new HashMap<>();
      contract
          .results()
          .forEach(
              (result, parameters) -> {
                Optional<Set<Integer>> all = Optional.of(Set.of());
                for (int parameter : parameters) {
                  Optional<Set<Integer>> one = origins(call.inputs().get(parameter), state);
                  all = all.flatMap(soFar -> one.map(more -> union(soFar, more)));
                }
                all.ifPresent(origins -> made.put(result, origins));
              });
      return made;
    }

    private void require(Expr flag, State state, Site site) {
      Optional<Set<Integer>> origins = origins(flag, state);
      if (origins.isPresent()) {
        needed.addAll(origins.get());
        return;
      }
      Span span = flag instanceof Place place ? place.span() : site.span();
      String name = flag instanceof Place.Var whole ? "`" + whole.variable() + "`" : "this value";
      Diagnostic diagnostic =
          site.diagnostic(
                  Code.STALE_MISSPECULATION_FLAG,
                  span,
                  name + " is not a valid misspeculation flag here")
              .cure("make a new one with `#init_msf`")
              .cure(
                  "or keep it valid: copy it with `#mov_msf`, and loop with a `while` and `#update_msf`");
      Diagnostic.Label loss = flag instanceof Place.Var whole ? losses.get(whole.variable()) : null;
      reporter.report(loss == null ? diagnostic : diagnostic.label(loss.span(), loss.text()));
    }

    private void requireFact(Expr condition, State state, Site site) {
      Expr normal = normal(condition, state);
      if (!normal.equals(new Expr.Truth(true)) && !state.facts().contains(normal)) {
        reporter.report(
            site.diagnostic(
                    Code.STALE_MISSPECULATION_FLAG,
                    "`#update_msf` must repeat the condition of the branch that led here")
                .cure(
                    "give the condition itself where it held, and its negation with `!` where it failed"));
      }
    }
  }

  private static Optional<Set<Integer>> origins(Expr value, State state) {
    return value instanceof Place.Var whole
        ? Optional.ofNullable(state.flags().get(whole.variable()))
        : Optional.empty();
  }

  private static Set<Integer> union(Set<Integer> one, Set<Integer> other) {
    return one.containsAll(other)
        ? one
        : Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
  }

  /** The condition with its bools spelled out, and each {@code !} moved into a comparison. */
  private static Expr normal(Expr condition, State state) {
    if (condition instanceof Place.Var whole && state.meanings().containsKey(whole.variable())) {
      return state.meanings().get(whole.variable());
    }
    if (condition instanceof Expr.Unary not) {
      Expr inner = normal(not.operand(), state);
      return inner instanceof Expr.Binary node && node.op().isComparison()
          ? new Expr.Binary(
              node.op().opposite(), node.left(), node.right(), node.operandType(), node.signed(), 1)
          : Folding.step(Expr.not(inner));
    }
    return Shapes.of(condition);
  }

  private static boolean isOverBools(Expr value) {
    return value.type() instanceof Type.Bool
        && value.contains(part -> part instanceof Place)
        && !value.contains(part -> !(part.type() instanceof Type.Bool));
  }

  private static boolean reads(Expr expr, Place target) {
    return expr.contains(
        part ->
            target instanceof Place.Named written
                ? part instanceof Place.Named named && named.variable() == written.variable()
                : part instanceof Place.Memory && target instanceof Place.Memory);
  }
}
