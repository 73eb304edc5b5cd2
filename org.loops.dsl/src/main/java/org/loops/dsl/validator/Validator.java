package org.loops.dsl.validator;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.validator.logic.ProofBudget;

/**
 * Puts the proofs together. An export function is validated if each leg is proved for it, and for
 * all that it calls. The legs share nothing that changes, so each may have a thread. Trusted.
 */
public final class Validator {
  /** So many statements of an expanded function earn it the basic budget once more. */
  private static final long STATEMENTS = 10_000;

  /** The cause is an {@code Unproved}, a {@code ProofBudget.Exhausted}, or a crash. */
  public record Failure(Leg leg, Function function, Throwable cause) {}

  private final Stages stages;
  private final long steps;
  private final BooleanSupplier isCancelled;
  private final Map<String, Function> expanded;
  private final Map<Leg, LegRun> runs = new EnumMap<>(Leg.class);

  /** The steps are the basic budget, which each leg of each function gets. */
  public Validator(Stages stages, long steps, BooleanSupplier isCancelled) {
    this.stages = stages;
    this.steps = steps;
    this.isCancelled = isCancelled;
    this.expanded = stages.expanded().functionsByName();
    Stream.of(Leg.values()).forEach(leg -> runs.put(leg, new LegRun(leg)));
  }

  /**
   * Proves one leg of these export functions and their callees, and tells the listener of each that
   * it is done with.
   */
  public void run(Leg leg, List<Function> exports, Runnable listener) {
    LegRun run = runs.get(leg);
    Legs legs = new Legs(stages);
    exports.forEach(export -> run.prove(export, legs, listener));
  }

  /** How often the listeners are told, if all goes well. */
  public int proofs() {
    return Stream.of(Leg.values())
        .mapToInt(leg -> leg.target(stages).withCallees(Function::isExported).size())
        .sum();
  }

  /** Once all legs have run on it: why an export function is not validated, unless it is. */
  public Optional<Failure> failure(Function export) {
    return runs.values().stream()
        .flatMap(run -> run.outcomes.get(export.name()).stream())
        .findFirst();
  }

  /** The functions whose proof says nothing, since their source evidently has no safe run. */
  public List<Function> neverSafe() {
    Map<String, Function> byName = new LinkedHashMap<>();
    runs.values().forEach(run -> run.neverSafe.forEach(each -> byName.put(each.name(), each)));
    return List.copyOf(byName.values());
  }

  /** Of one leg. It grows with the statements that the function has once it is expanded. */
  public long budget(String name) {
    int size = expanded.containsKey(name) ? Statement.flatten(expanded.get(name).body()).size() : 0;
    return LongMath.saturatedAdd(steps, LongMath.saturatedMultiply(steps / STATEMENTS, size));
  }

  private final class LegRun {
    private final Leg leg;
    private final Map<String, Function> targets;
    private final Exports exports;
    private final Map<String, Optional<Failure>> outcomes = new HashMap<>();
    private final List<Function> neverSafe = new ArrayList<>();

    LegRun(Leg leg) {
      this.leg = leg;
      this.targets = leg.target(stages).functionsByName();
      this.exports = new Exports(stages, leg);
    }

    Optional<Failure> prove(Function function, Legs legs, Runnable listener) {
      if (!outcomes.containsKey(function.name())) {
        outcomes.put(function.name(), attempt(function, legs, listener));
        listener.run();
      }
      return outcomes.get(function.name());
    }

    /** A proof takes each call of its target for granted, so the callees come first. */
    private Optional<Failure> attempt(Function function, Legs legs, Runnable listener) {
      String name = function.name();
      try {
        exports.check(function);
        for (String callee : targets.get(name).callees()) {
          Optional<Failure> failure = prove(targets.get(callee), legs, listener);
          if (failure.isPresent()) {
            return failure;
          }
        }
        if (isCancelled.getAsBoolean()) {
          throw new CancellationException();
        }
        if (targets.get(name).kind() != Function.Kind.INLINE) {
          leg.prove(legs, name, new ProofBudget(budget(name), isCancelled));
        }
        if (legs.isNeverSafe(name)) {
          neverSafe.add(function);
        }
        return Optional.empty();
      } catch (CancellationException overtaken) {
        throw overtaken;
      } catch (RuntimeException | Error cause) {
        return Optional.of(new Failure(leg, function, cause));
      }
    }
  }
}
