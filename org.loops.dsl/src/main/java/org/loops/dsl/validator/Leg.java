package org.loops.dsl.validator;

import org.loops.dsl.ir.Program;
import org.loops.dsl.validator.logic.ProofBudget;

/**
 * The proofs of a function, in the order of the compiler. The target of each is the next source.
 */
public enum Leg {
  VECTORS("the vector loops"),
  LOWERING("loops and patterns"),
  EXPANSION("inlining and unrolling"),
  LAYOUT("the layout of memory"),
  ASSEMBLY("the instructions");

  private final String subject;

  Leg(String subject) {
    this.subject = subject;
  }

  /** The tree that it leads to. The text can make no call that the last tree lacks. */
  Program target(Stages stages) {
    return switch (this) {
      case VECTORS -> stages.vectorised();
      case LOWERING -> stages.lowered();
      case EXPANSION -> stages.expanded();
      case LAYOUT, ASSEMBLY -> stages.laidOut().program();
    };
  }

  void prove(Legs legs, String name, ProofBudget budget) {
    switch (this) {
      case VECTORS -> legs.vectors(name, budget);
      case LOWERING -> legs.lowering(name, budget);
      case EXPANSION -> legs.expansion(name, budget);
      case LAYOUT -> legs.layout(name, budget);
      case ASSEMBLY -> legs.assembly(name, budget);
    }
  }

  /** What it proves right, in the user's words. */
  public String subject() {
    return subject;
  }
}
