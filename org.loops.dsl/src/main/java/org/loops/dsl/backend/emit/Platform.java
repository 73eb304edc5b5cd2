package org.loops.dsl.backend.emit;

/** The object format that the assembly is written for: ELF or Mach-O. */
public enum Platform {
  LINUX(".L", "", ".section\t.rodata"),
  MACOS("L", "_", ".const");

  private final String labelPrefix;
  private final String symbolPrefix;
  private final String readOnlySection;

  Platform(String labelPrefix, String symbolPrefix, String readOnlySection) {
    this.labelPrefix = labelPrefix;
    this.symbolPrefix = symbolPrefix;
    this.readOnlySection = readOnlySection;
  }

  /** A name that the assembler keeps out of the object file. */
  String label(String name) {
    return labelPrefix + name;
  }

  /** The symbol of a name in C. */
  String symbol(String name) {
    return symbolPrefix + name;
  }

  String readOnlySection() {
    return readOnlySection;
  }

  public boolean isElf() {
    return this == LINUX;
  }
}
