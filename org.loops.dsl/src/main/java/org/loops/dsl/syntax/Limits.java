package org.loops.dsl.syntax;

import java.util.Locale;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;

/** How large a source may be. docs/limits.md states the same figures. */
public final class Limits {
  public static final int FILE_BYTES = 8 << 20;

  /** In all files together; a file that is required in two namespaces counts twice. */
  public static final int TOKENS = 2_000_000;

  /** Blocks, parentheses, prefix operators, {@code else if}s and required files. */
  public static final int NESTING = 1000;

  /** Operands joined by infix operators without parentheses. */
  public static final int OPERANDS = 4096;

  /** Of a {@code min} or a {@code max} that is no constant. Each level of them doubles the size. */
  public static final int MIN_MAX_NODES = 1 << 16;

  /** Characters of a name, with the namespaces around it. */
  public static final int NAME_LENGTH = 1024;

  /** Values that the front end keeps. On the way to one, an integer may be larger. */
  public static final int PARAM_BITS = 4096;

  /** The formatter works on Xtext's node model, which takes far more memory than the tree. */
  public static final int FORMATTED_TOKENS = 250_000;

  public static final int SYNTAX_ERRORS = 20;
  public static final int ARRAY_BYTES = 1 << 30;
  public static final int REGISTER_ARRAY_CELLS = 1 << 16;
  public static final int PATTERN_BYTES = 1 << 16;

  public static final int PATTERN_RUNS = 256;

  /** The sets of widths that one pattern is compiled for. */
  public static final int PATTERN_COPIES = 256;

  private Limits() {}

  /** The refusal of something past a limit, as in "this file is past the limit of 8 bytes". */
  public static Refusal exceeded(Span span, String subject, int limit, String unit) {
    String message =
        String.format(Locale.ROOT, "%s is past the limit of %,d %s", subject, limit, unit);
    return new Refusal(Code.LIMIT_EXCEEDED, span, message);
  }
}
