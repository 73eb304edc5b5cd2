package org.loops.dsl;

/** The texts that a compilation can give. */
public enum Product {
  /** For the GNU assembler. */
  ASM,
  /** One self-contained file of plain Jasmin, with the extensions lowered. */
  JASMIN,
  /** The C prototypes of the export functions. */
  HEADER,
  /** Their declarations for Rust. */
  RUST,
  /** The signatures of the export functions, as JSON. */
  EXPORT_INFO
}
