package org.loops.dsl.validator;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.assembly.AssemblyLeg;
import org.loops.dsl.validator.layout.LayoutLeg;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Meanings;
import org.loops.dsl.validator.logic.ProofBudget;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.product.Side;
import org.loops.dsl.validator.tree.Excerpts;
import org.loops.dsl.validator.tree.Residence;
import org.loops.dsl.validator.tree.TreeProgram;

/**
 * The proofs that lead from a function's source to its assembly. Each returns if it succeeds, and
 * keeps no term of its own afterwards. Trusted.
 */
public final class Legs {
  private final Stages stages;
  private final Meanings meanings = new Meanings();
  private final Excerpts typed;
  private final Excerpts vectorised;
  private final Excerpts expanded;
  private final LayoutLeg layout;
  private final AssemblyLeg assembly;
  private final Supplier<Set<String>> changed = Suppliers.memoize(this::changedByVectoriser);
  private final Set<String> neverSafe = new HashSet<>();

  public Legs(Stages stages) {
    this.stages = stages;
    this.typed = new Excerpts(stages.typed());
    this.vectorised = new Excerpts(stages.vectorised());
    this.expanded = new Excerpts(stages.expanded());
    this.layout = new LayoutLeg(stages.expanded(), stages.laidOut());
    this.assembly = new AssemblyLeg(stages.laidOut(), stages.code(), meanings);
  }

  /** Each vector loop against its plain loop. */
  public void vectors(String name, ProofBudget budget) {
    if (changed.get().contains(name)) {
      onValues(typed.of(name), vectorised.of(name), name, new Logic(meanings, budget));
    }
  }

  /** Any other function comes through as it is, with its callees and the globals. */
  private Set<String> changedByVectoriser() {
    Map<String, Function> after = stages.vectorised().functionsByName();
    boolean keepsGlobals =
        Maps.uniqueIndex(stages.vectorised().globals(), Global::variable)
            .entrySet()
            .containsAll(Maps.uniqueIndex(stages.typed().globals(), Global::variable).entrySet());
    return stages
        .typed()
        .withCallers(each -> !keepsGlobals || !each.equals(after.get(each.name())));
  }

  /** Lowering, inlining, unrolling, spills and dead code. Arrays are values. */
  public void expansion(String name, ProofBudget budget) {
    Logic logic = new Logic(meanings, budget);
    onValues(vectorised.of(name), expanded.of(name), name, logic);
    if (logic.prover().isEvident(Guard.ALWAYS, Term.FALSE)) {
      neverSafe.add(name);
    }
  }

  /** Whether that proof had to assume something false, in taking the source to be safe. */
  boolean isNeverSafe(String name) {
    return neverSafe.contains(name);
  }

  /** Arrays as addresses, and the slots that variables share. */
  public void layout(String name, ProofBudget budget) {
    layout.prove(name, new Logic(meanings, budget));
  }

  /** Selection, allocation, peepholes, frames, block layout and printing. */
  public void assembly(String name, ProofBudget budget) {
    assembly.prove(name, budget);
  }

  private void onValues(Program source, Program target, String name, Logic logic) {
    Lockstep proof = new Lockstep(logic, true);
    proof.prove(tree(proof.source(), source, name), tree(proof.target(), target, name));
  }

  private TreeProgram tree(Side side, Program program, String name) {
    return new TreeProgram(side, program, name, inputs -> Residence.VALUES, stages.copyBytes());
  }
}
