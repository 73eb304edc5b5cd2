package org.loops.dsl.machine;

import java.util.Set;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/** Hears from the allocator where values went, which the allocated code no longer says. */
public interface RegisterListener {
  RegisterListener NONE = new RegisterListener() {};

  /** The statement puts a value of the variable in this register. */
  default void defined(Site site, Variable variable, Register register) {}

  /** These registers are occupied during a call, or at a branch. */
  default void inUse(Site site, Set<Register> registers) {}
}
