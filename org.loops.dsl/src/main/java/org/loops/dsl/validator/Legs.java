package org.loops.dsl.validator;

import com.google.common.base.Suppliers;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.loops.dsl.ir.Program;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.assembly.AssemblyLeg;
import org.loops.dsl.validator.layout.LayoutLeg;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Meanings;
import org.loops.dsl.validator.logic.ProofBudget;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.tree.Excerpts;
import org.loops.dsl.validator.tree.TreeProgram;

/**
 * The proofs that lead from a function's source to its assembly. Each returns if it succeeds, and
 * keeps no term of its own afterwards. Trusted.
 */
public final class Legs {
  private final Stages stages;
  private final Meanings meanings = new Meanings();
  private final Supplier<Rewriting> vectors;
  private final Supplier<Rewriting> lowering;
  private final Excerpts lowered;
  private final Excerpts expanded;
  private final LayoutLeg layout;
  private final AssemblyLeg assembly;

  private final Set<String> neverSafe = new HashSet<>();

  public Legs(Stages stages) {
    this.stages = stages;
    this.vectors = rewriting(stages.typed(), stages.vectorised());
    this.lowering = rewriting(stages.vectorised(), stages.lowered());
    this.lowered = new Excerpts(stages.lowered());
    this.expanded = new Excerpts(stages.expanded());
    this.layout = new LayoutLeg(stages.expanded(), stages.laidOut());
    this.assembly = new AssemblyLeg(stages.laidOut(), stages.code(), meanings);
  }

  private Supplier<Rewriting> rewriting(Program source, Program target) {
    return Suppliers.memoize(() -> new Rewriting(source, target, stages.copyBytes()));
  }

  /** Each vector loop against its plain loop. */
  public void vectors(String name, ProofBudget budget) {
    onValues(
        name,
        Logic.ofLanes(meanings, budget, stages.typed().pointer().bits()),
        logic -> vectors.get().prove(name, logic, true));
  }

  /** Loops, quantifiers and patterns against the plain Jasmin that stands for them. */
  public void lowering(String name, ProofBudget budget) {
    boolean isOriginal = !vectors.get().changes(name);
    onValues(name, logic(budget), logic -> lowering.get().prove(name, logic, isOriginal));
  }

  /** Inlining, unrolling, spills and dead code. Arrays are values. */
  public void expansion(String name, ProofBudget budget) {
    boolean isOriginal = !vectors.get().changes(name) && !lowering.get().changes(name);
    int bytes = stages.copyBytes();
    onValues(
        name,
        logic(budget),
        logic -> {
          Lockstep proof = new Lockstep(logic, Lockstep.Kind.MIRRORED);
          proof.prove(
              TreeProgram.onValues(proof.source(), lowered.of(name), name, bytes, isOriginal),
              TreeProgram.onValues(proof.target(), expanded.of(name), name, bytes, false));
        });
  }

  private Logic logic(ProofBudget budget) {
    return new Logic(meanings, budget, stages.typed().pointer().bits());
  }

  private void onValues(String name, Logic logic, Consumer<Logic> proof) {
    proof.accept(logic);
    if (logic.prover().isEvident(Guard.ALWAYS, Term.FALSE)) {
      neverSafe.add(name);
    }
  }

  /** Whether one of those had to assume something false, in taking the source to be safe. */
  boolean isNeverSafe(String name) {
    return neverSafe.contains(name);
  }

  /** Arrays as addresses, and the slots that variables share. */
  public void layout(String name, ProofBudget budget) {
    layout.prove(name, logic(budget));
  }

  /** Selection, allocation, peepholes, frames, block layout and printing. */
  public void assembly(String name, ProofBudget budget) {
    assembly.prove(name, budget);
  }
}
