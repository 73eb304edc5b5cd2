package org.loops.dsl.x86.isa;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Outcome.Result;
import org.loops.dsl.term.Term;

/** The words of one execution, in order, and its flags. What is not given is undefined. */
final class Outputs {
  private final List<Result> words = new ArrayList<>();
  private final Map<Flag, Result> flags = new HashMap<>();
  private final List<Outcome.Trap> traps = new ArrayList<>();

  /** Each word is later cut, or extended with zeros, to the width of its port. */
  static Outputs of(Term... words) {
    Outputs outputs = new Outputs();
    for (Term word : words) {
      outputs.words.add(new Result(word, Term.TRUE));
    }
    return outputs;
  }

  /** A result with the sign, parity and zero flags that describe it. */
  static Outputs described(Term result) {
    return of(result)
        .with(X86Flag.SF, result.isNegative())
        .with(X86Flag.PF, result.extract(0, 8).apply(Op.COUNT_ONES).bit(0).not())
        .with(X86Flag.ZF, result.equalTo(0));
  }

  Outputs with(Flag flag, Term value) {
    flags.put(flag, new Result(value, Term.TRUE));
    return this;
  }

  Outputs clearing(Flag... cleared) {
    for (Flag flag : cleared) {
      with(flag, Term.FALSE);
    }
    return this;
  }

  /** Leaves a flag defined only where the condition holds. */
  Outputs onlyIf(Flag flag, Term condition) {
    flags.computeIfPresent(flag, (key, result) -> restricted(result, condition));
    return this;
  }

  Outputs flagsOnlyIf(Term condition) {
    flags.replaceAll((flag, result) -> restricted(result, condition));
    return this;
  }

  /** Leaves all that was given so far defined only where the condition holds. */
  Outputs onlyIf(Term condition) {
    words.replaceAll(result -> restricted(result, condition));
    return flagsOnlyIf(condition);
  }

  private static Result restricted(Result result, Term condition) {
    return new Result(result.value(), result.defined().and(condition));
  }

  Outputs trapsIf(Outcome.Cause cause, Term condition) {
    traps.add(new Outcome.Trap(cause, condition));
    return this;
  }

  Outcome at(List<Port> ports) {
    List<Result> results = new ArrayList<>();
    Iterator<Result> next = words.iterator();
    Result undefined = new Result(Term.FALSE, Term.FALSE);
    for (Port port : ports) {
      Result result =
          port instanceof Port.InFlag inFlag
              ? flags.getOrDefault(inFlag.flag(), undefined)
              : next.hasNext() ? next.next() : undefined;
      results.add(new Result(result.value().resize(port.bits(), false), result.defined()));
    }
    return new Outcome(results, traps);
  }
}
