package org.loops.dsl.arch;

/** Whether the time that an instruction takes depends on the data in its operands. */
public enum Timing {
  /** The maker promises that it does not. For Intel, that is the DOIT list. */
  INDEPENDENT,
  /** No processor is known on which it does, but there is no promise. */
  UNSPECIFIED,
  /** It does, as for a division. */
  DEPENDENT
}
