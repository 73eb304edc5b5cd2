package org.loops.dsl.validator;

import com.google.common.collect.Maps;
import java.util.function.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.validator.assembly.AssemblyLeg;
import org.loops.dsl.validator.layout.LayoutLeg;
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

  /** Each vector loop against its plain loop. */
  public void vectors(String name, Budget budget) {
    if (!isKept(name)) {
      onValues(stages.typed(), stages.vectorised(), name, budget);
    }
  }

  /** Whether the function, its callees and the globals come through the vectoriser as they are. */
  private boolean isKept(String name) {
    Program typed = stages.typed();
    Program vectorised = stages.vectorised();
    if (typed.equals(vectorised)) {
      return true;
    }
    var before = typed.functionsByName();
    var after = vectorised.functionsByName();
    var globals = Maps.uniqueIndex(vectorised.globals(), Global::variable);
    return typed.globals().stream().allMatch(each -> each.equals(globals.get(each.variable())))
        && typed.withCallees(each -> each.name().equals(name)).stream()
            .allMatch(each -> before.get(each).equals(after.get(each)));
  }

  /** Lowering, inlining, unrolling, spills and dead code. Arrays are values. */
  public void expansion(String name, Budget budget) {
    onValues(stages.vectorised(), stages.expanded(), name, budget);
  }

  private void onValues(Program source, Program target, String name, Budget budget) {
    Lockstep proof = new Lockstep(new Logic(meanings, budget), true);
    proof.prove(
        tree(proof.source(), source, name, inputs -> Residence.VALUES),
        tree(proof.target(), target, name, inputs -> Residence.VALUES));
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
