package org.loops.dsl.x86.isa;

/** A set of interchangeable registers. */
public enum Bank {
  GENERAL,
  VECTOR,
  MMX
}
