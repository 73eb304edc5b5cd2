package org.loops.dsl.validator.assembly;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * Builds only those results of a row that are wanted, since most flags are never read. The row's
 * meaning is taken once on variables, without any simplification, and then on each use only the
 * part of it that is needed. Trusted.
 */
final class Templates {
  private record Template(List<Term> parameters, Outcome outcome, int size) {}

  private final Map<Instruction, Template> templates = new HashMap<>();

  /** A result that is not wanted is undefined. */
  Outcome run(Instruction row, List<Term> inputs, IntPredicate isWanted) {
    Template template = templates.computeIfAbsent(row, Templates::of);
    Term[] built = new Term[template.size()];
    for (int index = 0; index < inputs.size(); index++) {
      built[template.parameters().get(index).id()] = inputs.get(index);
    }
    List<Outcome.Result> results = new ArrayList<>();
    for (Outcome.Result result : template.outcome().results()) {
      results.add(
          isWanted.test(results.size())
              ? new Outcome.Result(build(result.value(), built), build(result.defined(), built))
              : new Outcome.Result(Term.FALSE, Term.FALSE));
    }
    List<Outcome.Trap> traps = new ArrayList<>();
    for (Outcome.Trap trap : template.outcome().traps()) {
      traps.add(new Outcome.Trap(trap.cause(), build(trap.condition(), built)));
    }
    return new Outcome(results, traps);
  }

  private static Template of(Instruction row) {
    TermPool pool = new TermPool(List.of());
    List<Term> parameters =
        row.inputs().stream().map(port -> pool.variable("input", port.bits())).toList();
    Outcome outcome = row.meaning().of(parameters);
    return new Template(parameters, outcome, pool.variable("last", 1).id());
  }

  private static Term build(Term part, Term[] built) {
    if (part.isConstant()) {
      return part;
    }
    if (built[part.id()] == null) {
      List<Term> operands = new ArrayList<>(part.operands().size());
      part.operands().forEach(operand -> operands.add(build(operand, built)));
      built[part.id()] = part.with(operands);
    }
    return built[part.id()];
  }
}
