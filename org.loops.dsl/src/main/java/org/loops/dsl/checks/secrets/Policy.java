package org.loops.dsl.checks.secrets;

/**
 * How to check. A branch, an address or a division that depends on a secret is always a leak.
 *
 * @param speculative whether it is one also on a path that the processor has mispredicted
 * @param doit whether a secret in any instruction outside Intel's DOIT list is one
 * @param infers whether an export function may go without a declared type
 * @param expanded whether the program is checked after inlining, unrolling and the removal of dead
 *     code. That is more precise, but leaves only what the export functions use
 */
public record Policy(boolean speculative, boolean doit, boolean infers, boolean expanded) {
  public static final Policy DEFAULT = new Policy(false, false, false, false);
  public static final Policy SPECULATIVE = new Policy(true, false, false, false);
  public static final Policy DOIT = new Policy(false, true, false, true);

  public Policy unexpanded() {
    return new Policy(speculative, doit, infers, false);
  }

  public Policy inferring() {
    return new Policy(speculative, doit, true, expanded);
  }
}
