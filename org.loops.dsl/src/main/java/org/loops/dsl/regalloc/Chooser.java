package org.loops.dsl.regalloc;

import org.loops.dsl.arch.Bank;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Value;

/** Picks a register for a value among those that are free: the planned one if it can. */
record Chooser(Plan plan, Registers registers, long allowed) {

  /** Gives {@link Registers#NONE} if no register that the function may use is a candidate. */
  int among(long candidates, Value value) {
    long usable = candidates & allowed;
    if (Registers.has(usable, plan.register(value))) {
      return plan.register(value);
    }
    int lasting = registers.best(value.bank(), usable & ~plan.avoided(value));
    return lasting != Registers.NONE ? lasting : registers.best(value.bank(), usable);
  }

  /** A scratch register, or {@link Registers#NONE} if the function may use no candidate. */
  int spare(long candidates, Bank bank) {
    return registers.best(bank, candidates & allowed);
  }

  /**
   * The count of {@link Pressure} is one too low in rare cases. So this may go beyond the allowed
   * registers, and a caller that then lacks one reports it.
   */
  int orAny(long candidates, Value value, Site site) {
    int register = among(candidates, value);
    if (register == Registers.NONE) {
      register = registers.best(value.bank(), candidates);
    }
    if (register == Registers.NONE) {
      String message =
          "too many live values: no register is left beside those that this instruction insists on";
      String cure = "`#spill` a value that is not needed here";
      throw site.refusal(Code.TOO_MANY_LIVE_VALUES, message).cure(cure);
    }
    return register;
  }
}
