package org.loops.dsl.validator.layout;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.tree.Excerpts;
import org.loops.dsl.validator.tree.Residence;
import org.loops.dsl.validator.tree.TreeProgram;

/** Proves the functions of a laid-out program against the expanded one, each after its callees. */
public final class LayoutLeg {
  private final Excerpts sources;
  private final Excerpts targets;
  private final LaidOutProgram whole;
  private final Map<String, ArrayContract> contracts = new HashMap<>();

  public LayoutLeg(Program expanded, LaidOutProgram laidOut) {
    this.sources = new Excerpts(expanded);
    this.targets = new Excerpts(laidOut.program());
    this.whole = laidOut;
  }

  /** Returns if the proof succeeds. */
  public void prove(String name, Logic logic) {
    Program expanded = sources.of(name);
    LaidOutProgram laidOut = whole.with(targets.of(name));
    var function = expanded.functionsByName().get(name);
    int pointerBits = expanded.pointer().bits();
    Homes homes = new Homes(laidOut, function);
    ArrayContract contract = new ArrayContract();
    new SharingCheck(
            logic,
            function,
            new SharingRules(logic, homes, pointerBits, function, contracts, contract))
        .run();

    Function<Symbols, Residence> residence = inputs -> homes.residence(inputs, pointerBits);
    Lockstep proof = new Lockstep(logic, Lockstep.Kind.MIRRORED);
    proof.prove(
        new TreeProgram(proof.source(), expanded, name, residence, 1, false),
        new TreeProgram(proof.target(), laidOut.program(), name, residence, 1, false));
    contracts.put(name, contract);
  }
}
