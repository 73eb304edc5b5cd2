package org.loops.dsl.arch;

/** The processor extension that an instruction needs, as Linux names it in /proc/cpuinfo. */
public record Feature(String name) {
  @Override
  public String toString() {
    return name;
  }
}
