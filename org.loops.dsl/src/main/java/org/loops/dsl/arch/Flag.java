package org.loops.dsl.arch;

/** The five flags that Jasmin knows, in the order in which intrinsics return them. */
public enum Flag {
  OF,
  CF,
  SF,
  PF,
  ZF
}
