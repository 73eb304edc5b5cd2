package org.loops.dsl.checks.msf;

/** What a function declares of one parameter or result. */
public enum MsfRole {
  MSF,
  DATA,
  /** The body decides. */
  OPEN
}
