package org.loops.dsl.arch;

/** What an instruction does to a pointer, as far as that is needed to follow the stack pointer. */
public enum PointerEffect {
  /** The result is the whole of the input. */
  COPY,
  /** The result is the address of the input. */
  ADDRESS,
  ADD,
  SUBTRACT,
  PUSH,
  POP,
  /** It comes back with the stack pointer as it was. */
  CALL,
  /** It leaves the function through the address in its input, or else on top of the stack. */
  RETURN,
  /** Nothing is known of its results. */
  OTHER
}
