package org.loops.dsl.plain;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;

/** Why jasminc would refuse the statements at each place of the source, in any inlined copy. */
final class Obstacles {
  /** What stands in the way. A statement that has one of the later kinds also has the first. */
  enum Kind {
    /** No one instruction does this, on these operands. */
    NO_INSTRUCTION,
    /** A compile-time value is too large for an immediate. */
    WIDE_CONSTANT,
    /** A compile-time count is past those that the processor takes. */
    LONG_SHIFT,
    /** An operand or a result cannot stay in the one register that it must be in here. */
    FIXED_REGISTER
  }

  private final Map<Span, Set<Kind>> kinds = new HashMap<>();

  void add(Site site, Kind kind) {
    kinds.computeIfAbsent(site.span(), absent -> EnumSet.of(Kind.NO_INSTRUCTION)).add(kind);
  }

  boolean has(Site site, Kind kind) {
    return kinds.getOrDefault(site.span(), Set.of()).contains(kind);
  }
}
