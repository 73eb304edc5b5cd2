package org.loops.dsl.backend.frames;

import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;

/**
 * What a function and all that it calls ask of the machine.
 *
 * @param written the registers that may change
 * @param alignment of the stack pointer in the function's body, and so at a call of it
 * @param calleeDepth how many bytes below that stack pointer its calls may write
 */
public record Footprint(Set<Register> written, int alignment, long calleeDepth) {
  public boolean writes(Bank bank) {
    return written.stream().anyMatch(register -> register.bank() == bank);
  }
}
