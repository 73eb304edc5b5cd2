package org.loops.dsl.plain.split;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/** Why jasminc would refuse the statements at each place of the source, in any inlined copy. */
public final class Obstacles {
  /** What stands in the way. A statement that has one of the later kinds also has the first. */
  public enum Kind {
    /** No one instruction does this, on these operands. */
    NO_INSTRUCTION,
    /** A compile-time value is too large for an immediate. */
    WIDE_CONSTANT,
    /** A compile-time offset is too large for a displacement. */
    FAR_OFFSET,
    /** A stack array may start anywhere in the frame. */
    SHARED_FRAME,
    /** A compile-time count is past those that the processor takes. */
    LONG_SHIFT,
    /** A bool that must be in the carry flag is elsewhere. */
    OTHER_FLAG,
    /** A bool is in the flags, so the steps should not write them. */
    LIVE_FLAGS
  }

  private final Map<Span, Set<Kind>> kinds = new HashMap<>();

  /** By the spans of a statement and of a declaration, since inlining copies the variables. */
  private final Set<List<Span>> conflicting = new HashSet<>();

  /** The variable cannot stay in the one register that this statement needs it in. */
  public void addConflict(Site site, Variable variable) {
    add(site, Kind.NO_INSTRUCTION);
    conflicting.add(List.of(site.span(), variable.declaration()));
  }

  public boolean conflicts(Site site, Variable variable) {
    return conflicting.contains(List.of(site.span(), variable.declaration()));
  }

  public void add(Site site, Kind kind) {
    kinds.computeIfAbsent(site.span(), absent -> EnumSet.of(Kind.NO_INSTRUCTION)).add(kind);
  }

  public boolean has(Site site, Kind kind) {
    return kinds.getOrDefault(site.span(), Set.of()).contains(kind);
  }
}
