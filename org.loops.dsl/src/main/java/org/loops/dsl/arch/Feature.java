package org.loops.dsl.arch;

/** An extension of a processor, which some instructions need. */
public interface Feature {
  /** In capitals, as Linux lists it in /proc/cpuinfo. */
  String name();

  /** As {@code -march} and gcc spell it. */
  String option();

  /** Whether every processor of the architecture has it. */
  boolean isBaseline();
}
