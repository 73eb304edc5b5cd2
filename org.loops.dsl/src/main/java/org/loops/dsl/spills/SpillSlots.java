package org.loops.dsl.spills;

import java.util.HashMap;
import java.util.Map;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/** The slot of each spilled variable: in the frame, or in an MMX register if it asks for that. */
final class SpillSlots {
  private final Map<Variable, Variable> slots = new HashMap<>();

  Statement store(Place.Var register, Site site) {
    return new Statement.Assign(of(register), register, site);
  }

  Statement load(Place.Var register, Site site) {
    return new Statement.Assign(register, of(register), site);
  }

  private Place.Var of(Place.Var register) {
    return slots.computeIfAbsent(register.variable(), SpillSlots::declare).at(register.span());
  }

  private static Variable declare(Variable variable) {
    boolean mmx = variable.annotations().has(KnownAnnotation.SPILL_TO_MMX);
    Storage inFrame = variable.storage().isPointer() ? Storage.STACK_PTR : Storage.STACK;
    Storage storage = mmx ? variable.storage() : inFrame;
    Annotations bank = mmx ? Annotations.of(KnownAnnotation.MMX) : Annotations.NONE;
    return new Variable(
        variable.name(), variable.type(), storage, false, bank, variable.declaration());
  }
}
