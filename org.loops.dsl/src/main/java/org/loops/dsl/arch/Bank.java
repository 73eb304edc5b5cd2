package org.loops.dsl.arch;

/** A set of interchangeable registers. */
public enum Bank {
  GENERAL,
  VECTOR,
  MMX
}
