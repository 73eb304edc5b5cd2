package org.loops.dsl.backend.emit;

/** The object format that the assembly is written for: ELF or Mach-O. */
public enum Platform {
  LINUX,
  MACOS;

  /** A name that the assembler keeps out of the object file. */
  String label(String name) {
    return (isElf() ? ".L" : "L") + name;
  }

  /** The symbol of a name in C. */
  String symbol(String name) {
    return isElf() ? name : "_" + name;
  }

  public boolean isElf() {
    return this == LINUX;
  }
}
