package org.loops.dsl.regalloc;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Value;

/** Explains the fullest point of a function that needs more registers than there are. */
@SuppressWarnings("ReferenceEquality") // Equal instructions can stand in several places.
final class PressureReport {
  private static final int MOST_LISTED = 40;

  private PressureReport() {}

  /** The values at a peak: those that outlive the instruction, and all that take a register. */
  private record LiveAtPeak(
      Pressure.Peak peak, List<Value> across, Set<Value> all, Set<Value> used) {
    static LiveAtPeak at(Pressure.Peak peak, Bank bank) {
      MachineInstruction at = peak.at();
      List<Value> across = new ArrayList<>();
      LiveValues.Visitor collect =
          (block, instruction, live) ->
              across.addAll(instruction == at ? live.toList() : List.of());
      peak.procedure().backwards(collect);
      across.removeIf(value -> value.bank() != bank);
      across.sort(Comparator.comparingInt(Value::id));
      Set<Value> all = new LinkedHashSet<>(across);
      Set<Value> used = new LinkedHashSet<>(at.effects().valuesRead());
      if (!at.isCall()) {
        List<Value> written =
            at.effects().valuesWritten().stream().filter(value -> value.bank() == bank).toList();
        all.addAll(
            across.size() + written.size() >= peak.count()
                ? written
                : used.stream().filter(value -> value.bank() == bank).toList());
      }
      return new LiveAtPeak(peak, across, all, used);
    }

    List<Value> notUsedHere() {
      return across.stream()
          .filter(value -> !used.contains(value))
          .filter(value -> value.variable().filter(Variable::isDeclared).isPresent())
          .toList();
    }

    String describe() {
      String taker = peak.at().isCall() ? "the call" : "the instruction";
      int more = peak.count() - all.size();
      if (all.isEmpty()) {
        return taker + " takes them all";
      }
      return "live here are "
          + names(all)
          + (more == 0 ? "" : ", and %s takes %d more".formatted(taker, more));
    }
  }

  /**
   * The first peak is the one that does not fit. Each of the others is in the callee of the last.
   */
  static Diagnostic explain(List<Pressure.Peak> chain, Bank bank, int available, Program source) {
    Pressure.Peak peak = chain.get(0);
    LiveAtPeak live = LiveAtPeak.at(peak, bank);

    String kind = bank == Bank.GENERAL ? "general register" : bank.description();
    String message =
        "too many live values: this needs %d %ss, and there are %d; %s"
            .formatted(peak.count(), kind, available, live.describe());
    Diagnostic diagnostic = peak.at().site().diagnostic(Code.TOO_MANY_LIVE_VALUES, message);
    for (Pressure.Peak inner : chain.subList(1, chain.size())) {
      LiveAtPeak within = LiveAtPeak.at(inner, bank);
      if (!within.all().isEmpty()) {
        String note =
            "`%s` needs %d; %s"
                .formatted(inner.procedure().name(), inner.count(), within.describe());
        diagnostic = diagnostic.label(inner.at().site().span(), note);
      }
    }
    List<SourceLoop> loops = SourceLoop.around(peak.at().site(), source);
    diagnostic = suggestClauses(labelHidden(diagnostic, live.all()), peak, live.across(), loops);
    List<Value> spillable =
        live.notUsedHere().stream()
            .filter(value -> loops.stream().allMatch(loop -> loop.allowsSpillOf(value)))
            .toList();
    return suggestSpills(diagnostic, peak, spillable, peak.count() - available);
  }

  /** A variable that the compiler has made up goes by the statement that it serves. */
  static String nameOf(Value value) {
    if (value.variable().isEmpty()) {
      return "a scratch value";
    }
    Variable variable = value.variable().get();
    return variable.isDeclared()
        ? "`" + variable + "`"
        : "a hidden value of line " + variable.declaration().line();
  }

  private static Diagnostic labelHidden(Diagnostic diagnostic, Set<Value> values) {
    Multiset<Span> makers = LinkedHashMultiset.create();
    values.stream()
        .limit(MOST_LISTED)
        .flatMap(value -> value.variable().stream())
        .filter(variable -> !variable.isDeclared())
        .forEach(variable -> makers.add(variable.declaration()));
    Diagnostic result = diagnostic;
    for (Span maker : makers.elementSet()) {
      int count = makers.count(maker);
      String registers = count == 1 ? "a register" : count + " registers";
      result = result.label(maker, "this takes %s for its own work".formatted(registers));
    }
    return result;
  }

  /** Inlining can leave several live values under one name. */
  private static String names(Collection<Value> values) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    values.stream()
        .limit(MOST_LISTED)
        .forEach(value -> counts.merge(nameOf(value), 1, Integer::sum));
    StringJoiner listed = new StringJoiner(", ");
    counts.forEach(
        (name, count) -> listed.add(count == 1 ? name : name + " (" + count + " of them)"));
    return listed
        + (values.size() > MOST_LISTED ? " and " + (values.size() - MOST_LISTED) + " others" : "");
  }

  /** The counter of a loop around the place can be spilled by a clause. */
  private static Diagnostic suggestClauses(
      Diagnostic diagnostic, Pressure.Peak peak, List<Value> across, List<SourceLoop> loops) {
    Diagnostic result = diagnostic;
    for (SourceLoop loop : loops) {
      Optional<Variable> counter = loop.spilledByClause(peak.block());
      if (counter.isPresent()
          && across.stream()
              .flatMap(value -> value.variable().stream())
              .anyMatch(counter.get()::isLifeOfSameAs)) {
        result = suggestClause(result, loop, counter.get());
      }
    }
    return result;
  }

  private static Diagnostic suggestClause(
      Diagnostic diagnostic, SourceLoop loop, Variable counter) {
    String name = counter.isDeclared() ? "`" + counter + "`" : "its position";
    Diagnostic labelled =
        counter.isDeclared()
            ? diagnostic.label(loop.head(), "this loop holds %s in a register".formatted(name))
            : diagnostic;
    if (loop.readsLater(counter)) {
      return labelled.cure(
          "write `[spill=slot]` before the loop's `{`, and from here on read that `stack` variable in the place of "
              + name);
    }
    String cure =
        "write `[spill]` before the loop's `{`, which frees the register of %s in its body";
    String title = "Add `[spill]` to the loop over `%s`".formatted(loop.variable());
    return labelled.cure(cure.formatted(name)).fix(Fix.insertAfter(title, loop.head(), " [spill]"));
  }

  /** The best to spill are those that are needed again last. */
  private static Diagnostic suggestSpills(
      Diagnostic diagnostic, Pressure.Peak peak, List<Value> notUsedHere, int excess) {
    List<MachineInstruction> code = peak.procedure().instructions();
    int here = Iterables.indexOf(code, each -> each == peak.at());
    Set<Value> nextReads = new LinkedHashSet<>();
    for (int step = 1; step <= code.size(); step++) {
      nextReads.addAll(code.get((here + step) % code.size()).effects().valuesRead());
    }
    nextReads.retainAll(new HashSet<>(notUsedHere));
    List<Value> chosen = Lists.reverse(List.copyOf(nextReads)).stream().limit(excess).toList();
    return chosen.isEmpty()
        ? diagnostic
        : diagnostic.cure(
            "`#spill` %s, needed again last, before this and `#unspill` afterwards"
                .formatted(names(chosen)));
  }
}
