package org.loops.dsl.checks.flags;

import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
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
public final class MisspeculationFlags {
  /**
   * A value that is a misspeculation flag.
   *
   * @param parameters those that must be flags for it to be one
   * @param outlived a call since it was made that leads to a system call. jasminc lets a flag
   *     survive that, so it is only worth a warning
   */
  private record Flag(Set<Integer> parameters, Optional<Span> outlived) {
    static final Flag NEW = new Flag(Set.of(), Optional.empty());

    Flag and(Flag other) {
      return new Flag(
          Set.copyOf(Sets.union(parameters, other.parameters)), outlived.or(other::outlived));
    }
  }

  private record State(Map<Variable, Flag> flags, BranchFacts facts) {}

  /** What a function does, with its callees, besides giving its results. */
  private enum Effect {
    STORE,
    SYSTEM_CALL
  }

  /** The parameters that must be flags, and the results that are, given which parameters. */
  private record Contract(Set<Integer> needed, Map<Integer, Flag> results, Set<Effect> effects) {}

  private final Reporter reporter;
  private final Map<String, Contract> contracts = new HashMap<>();

  private MisspeculationFlags(Reporter reporter) {
    this.reporter = reporter;
  }

  /** Gives the functions that pass, as they are. */
  public static Program check(Program program, Reporter reporter) {
    MisspeculationFlags flags = new MisspeculationFlags(reporter);
    return program.attemptEach(
        reporter,
        function -> {
          flags.check(function);
          return function;
        });
  }

  /** Callees must be checked first. */
  private void check(Function function) {
    Checker checker = new Checker();
    State entry = new State(new HashMap<>(), new BranchFacts());
    for (int index = 0; !function.isExported() && index < function.parameters().size(); index++) {
      Variable parameter = function.parameters().get(index);
      if (parameter.isArray() && !parameter.isConstant()) {
        checker.effects.add(Effect.STORE);
      } else if (canBeFlag(parameter)) {
        entry.flags().put(parameter, new Flag(Set.of(index), Optional.empty()));
        if (parameter.annotations().has(KnownAnnotation.MSF)) {
          checker.needed.add(index);
        }
      }
    }
    Map<Integer, Flag> results = new HashMap<>();
    State end = Dataflow.forward(checker, function.body(), entry);
    for (int index = 0; index < function.results().size(); index++) {
      Function.Result result = function.results().get(index);
      if (result.annotations().has(KnownAnnotation.MSF)) {
        checker.require(result.value(), end, Site.at(result.value().span()));
      }
      Flag flag = end.flags().get(result.value().variable());
      if (flag != null
          && (checker.needed.containsAll(flag.parameters())
              || function.site().has(KnownAnnotation.SCT))) {
        results.put(index, flag);
      }
    }
    contracts.put(function.name(), new Contract(checker.needed, results, checker.effects));
  }

  private static boolean canBeFlag(Variable variable) {
    return variable.storage() == Storage.REG
        && variable.type() instanceof Type.Word word
        && word.bits() == 64;
  }

  private final class Checker implements FlowAnalysis<State> {
    private final Set<Integer> needed = new HashSet<>();
    private final Set<Effect> effects = EnumSet.noneOf(Effect.class);
    private final Map<Variable, Diagnostic.Label> losses = new HashMap<>();

    @Override
    public State copy(State state) {
      return new State(new HashMap<>(state.flags()), state.facts().copy());
    }

    @Override
    public void join(State state, State other, Statement at) {
      state.flags().keySet().retainAll(other.flags().keySet());
      state.flags().replaceAll((variable, flag) -> flag.and(other.flags().get(variable)));
      state.facts().join(other.facts());
    }

    @Override
    public void transfer(FlowEvent event, State state) {
      if (!(event instanceof FlowEvent.Branch side)) {
        return;
      }
      if (side.statement() instanceof Statement.While loop
          && loop.counter().isPresent()
          && !(loop.condition() instanceof Place.Var)) {
        loseAll(state, loop, "this loop branches on a condition that has no name");
      } else {
        state.facts().assume(side.holds() ? side.condition() : Expr.not(side.condition()));
      }
    }

    @Override
    public void transfer(Statement statement, State state) {
      Map<Integer, Flag> made = flagsMade(statement, state);
      if (statement instanceof Statement.Call call) {
        applyEffects(call, state);
      } else if (statement.is(Operator.Kind.RANDOMBYTES)) {
        effects.addAll(EnumSet.allOf(Effect.class));
        loseAll(state, statement, "this system call has branches of its own");
      }
      state.facts().transfer(statement);
      for (int index = 0; index < statement.targets().size(); index++) {
        Place target = statement.targets().get(index);
        if (BranchFacts.isIndirectStore(target)) {
          effects.add(Effect.STORE);
        }
        if (target instanceof Place.Var whole) {
          if (state.flags().remove(whole.variable()) != null) {
            losses.put(
                whole.variable(), new Diagnostic.Label(whole.span(), "it stops being one here"));
          }
          if (made.containsKey(index) && canBeFlag(whole.variable())) {
            state.flags().put(whole.variable(), made.get(index));
          }
        }
      }
    }

    private void applyEffects(Statement.Call call, State state) {
      Set<Effect> ofCallee = contracts.get(call.callee()).effects();
      effects.addAll(ofCallee);
      if (ofCallee.contains(Effect.STORE)) {
        state.facts().forgetIndirectLoads();
      }
      if (ofCallee.contains(Effect.SYSTEM_CALL)) {
        Flag outliving = new Flag(Set.of(), Optional.of(call.site().span()));
        state.flags().replaceAll((variable, flag) -> flag.and(outliving));
      }
    }

    private void loseAll(State state, Statement at, String reason) {
      Diagnostic.Label loss = new Diagnostic.Label(at.site().span(), reason);
      state.flags().keySet().forEach(flag -> losses.put(flag, loss));
      state.flags().clear();
      state.facts().forgetCondition();
    }

    /** Checks the inputs, and gives the targets that become flags. */
    private Map<Integer, Flag> flagsMade(Statement statement, State state) {
      List<Expr> inputs = statement.inputs();
      Site site = statement.site();
      if (statement instanceof Statement.Assign assign && assign.renaming()) {
        return flagIn(assign.value(), state).map(flag -> Map.of(0, flag)).orElse(Map.of());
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
      return Map.of(0, Flag.NEW);
    }

    private Map<Integer, Flag> flagsReturned(Statement.Call call, State state) {
      Contract contract = contracts.get(call.callee());
      contract.needed().forEach(index -> require(call.inputs().get(index), state, call.site()));
      Map<Integer, Flag> made = new HashMap<>();
      contract
          .results()
          .forEach(
              (result, inCallee) -> {
                Optional<Flag> all = Optional.of(new Flag(Set.of(), inCallee.outlived()));
                for (int parameter : inCallee.parameters()) {
                  Optional<Flag> one = flagIn(call.inputs().get(parameter), state);
                  all = all.flatMap(soFar -> one.map(soFar::and));
                }
                all.ifPresent(flag -> made.put(result, flag));
              });
      return made;
    }

    private void require(Expr flag, State state, Site site) {
      Span span = flag instanceof Place place ? place.span() : site.span();
      String name = flag instanceof Place.Var whole ? "`" + whole.variable() + "`" : "this value";
      Optional<Flag> found = flagIn(flag, state);
      if (found.isPresent()) {
        needed.addAll(found.get().parameters());
        found
            .get()
            .outlived()
            .ifPresent(call -> reporter.report(outlivedWarning(name, span, site, call)));
        return;
      }
      Diagnostic diagnostic =
          site.diagnostic(
                  Code.STALE_MISSPECULATION_FLAG,
                  span,
                  name + " is not a valid misspeculation flag here")
              .cure("make a new one with `#init_msf`")
              .cure("or keep it valid: copy it with `#mov_msf`, and give a loop `#[update_msf=…]`");
      Diagnostic.Label loss = flag instanceof Place.Var whole ? losses.get(whole.variable()) : null;
      reporter.report(loss == null ? diagnostic : diagnostic.label(loss.span(), loss.text()));
    }

    private void requireFact(Expr condition, State state, Site site) {
      if (!state.facts().shows(condition)) {
        reporter.report(
            site.diagnostic(
                    Code.STALE_MISSPECULATION_FLAG,
                    "`#update_msf` must repeat the condition of the branch that led here")
                .cure(
                    "give the condition itself where it held, and its negation with `!` where it"
                        + " failed")
                .cure(
                    "if a call or a store may have changed what it reads, keep it in a `reg"
                        + " bool`"));
      }
    }
  }

  private static Diagnostic outlivedWarning(String name, Span use, Site site, Span call) {
    return site.diagnostic(
            Code.FLAG_OUTLIVES_SYSTEM_CALL,
            use,
            name + " knows nothing of the branches of a system call that came after it")
        .label(call, "this leads to `#randombytes`")
        .cure("make a new flag with `#init_msf` after the call");
  }

  private static Optional<Flag> flagIn(Expr value, State state) {
    return value instanceof Place.Var whole
        ? Optional.ofNullable(state.flags().get(whole.variable()))
        : Optional.empty();
  }
}
