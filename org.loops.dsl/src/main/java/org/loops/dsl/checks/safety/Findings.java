package org.loops.dsl.checks.safety;

import com.google.common.collect.ImmutableMap;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;

/**
 * The alarms, accesses and ranges found in a part of the program. Those found under an invariant
 * that then fails are dropped.
 */
final class Findings {
  private static final int MOST_TESTS = 64;

  private record Cause(Code code, Span span) {}

  final RawAccesses accesses = new RawAccesses();
  final VariableRanges ranges = new VariableRanges();
  private final Map<Cause, Diagnostic> alarms = new LinkedHashMap<>();
  private final Map<Argument, Integer> alignments = new LinkedHashMap<>();
  private final Set<LinearForm> tests = new LinkedHashSet<>();

  void alarm(Code code, Span span, Supplier<Diagnostic> alarm) {
    alarms.computeIfAbsent(new Cause(code, span), place -> alarm.get());
  }

  /** Notes that the export function's caller must align an argument to so many bytes. */
  void align(Argument argument, int bytes) {
    if (bytes > 1) {
      alignments.merge(argument, bytes, Math::max);
    }
  }

  /** Notes a form that was compared with 0, as a candidate for a loop's invariant. */
  void tested(LinearForm form) {
    if (tests.size() < MOST_TESTS && form.mentions(each -> each.origin() != Unknown.Origin.DATA)) {
      tests.add(form);
    }
  }

  void addAll(Findings others) {
    others.alarms.forEach(alarms::putIfAbsent);
    accesses.addAll(others.accesses);
    ranges.addAll(others.ranges);
    others.alignments.forEach(this::align);
    others.tests.forEach(this::tested);
  }

  Collection<Diagnostic> alarms() {
    return alarms.values();
  }

  Map<Argument, Integer> alignments() {
    return ImmutableMap.copyOf(alignments);
  }

  Collection<LinearForm> tests() {
    return tests;
  }
}
