package org.loops.dsl.validator;

import java.util.function.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.validator.layout.LayoutLeg;
import org.loops.dsl.validator.assembly.AssemblyLeg;
import org.loops.dsl.validator.logic.Budget;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Meanings;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.product.Side;
import org.loops.dsl.validator.product.Symbols;
import org.loops.dsl.validator.tree.Residence;
import org.loops.dsl.validator.tree.TreeProgram;

/** The proofs that lead from a function's source to its assembly. Each returns if it succeeds. */
public final class Legs {
  private final Stages stages;
  private final LayoutLeg layout;
  private final Meanings meanings = new Meanings();
  private final AssemblyLeg assembly;

  public Legs(Stages stages) {
    this.stages = stages;
    this.layout = new LayoutLeg(stages.expanded(), stages.laidOut());
    this.assembly = new AssemblyLeg(stages.laidOut(), stages.code(), meanings);
  }

  /** Lowering, vector loops, inlining, unrolling, spills and dead code. Arrays are values. */
  public void expansion(String name, Budget budget) {
    Lockstep proof = new Lockstep(new Logic(meanings, budget), true);
    proof.prove(
        tree(proof.source(), stages.typed(), name, inputs -> Residence.VALUES),
        tree(proof.target(), stages.expanded(), name, inputs -> Residence.VALUES));
  }

  /** Arrays as addresses, and the slots that variables share. */
  public void layout(String name, Budget budget) {
    layout.prove(name, new Logic(meanings, budget));
  }

  /** Selection, allocation, peepholes, frames, block layout and printing. */
  public void assembly(String name, Budget budget) {
    assembly.prove(name, budget);
  }

  private TreeProgram tree(
      Side side, Program program, String name, Function<Symbols, Residence> residence) {
    return new TreeProgram(side, program, name, residence, stages.copyBytes());
  }
}
