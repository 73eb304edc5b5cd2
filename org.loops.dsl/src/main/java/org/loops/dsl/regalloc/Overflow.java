package org.loops.dsl.regalloc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Value;

/** Explains the fullest point of a function that needs more registers than there are. */
@SuppressWarnings("ReferenceEquality") // Equal instructions can stand in several places.
final class Overflow {
  private static final int MOST_LISTED = 40;

  /** The head of a loop that has a spill clause already, or is quantified. */
  private static final Pattern TAKES_NO_CLAUSE =
      Pattern.compile("\\[\\s*spill|for\\s+\\w+\\s+\\w+\\s+in\\b");

  private Overflow() {}

  /** The values at a peak: those that outlive the instruction, and all that take a register. */
  private record Crowd(Demand.Peak peak, List<Value> across, Set<Value> all, Set<Value> used) {
    static Crowd at(Demand.Peak peak, Bank bank) {
      MachineInstruction at = peak.at();
      List<Value> across = new ArrayList<>();
      peak.procedure()
          .backwards(
              (block, instruction, live) -> {
                if (instruction == at) {
                  live.toList().stream().filter(value -> value.bank() == bank).forEach(across::add);
                }
              });
      across.sort(Comparator.comparingInt(Value::id));
      Set<Value> all = new LinkedHashSet<>(across);
      Set<Value> used = new LinkedHashSet<>();
      at.forEachValueRead(used::add);
      if (!at.isCall()) {
        List<Value> written =
            at.outputs().stream()
                .filter(Value.class::isInstance)
                .map(Value.class::cast)
                .filter(value -> value.bank() == bank)
                .toList();
        all.addAll(
            across.size() + written.size() >= peak.count()
                ? written
                : used.stream().filter(value -> value.bank() == bank).toList());
      }
      return new Crowd(peak, across, all, used);
    }

    List<Value> idle() {
      return across.stream()
          .filter(value -> !used.contains(value) && value.variable().isPresent())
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
  static Diagnostic explain(List<Demand.Peak> chain, Bank bank, int available) {
    Demand.Peak peak = chain.get(0);
    Crowd crowd = Crowd.at(peak, bank);
    String kind = bank == Bank.GENERAL ? "general" : bank == Bank.VECTOR ? "vector" : "MMX";
    String message =
        "too many live values: this needs %d %s registers, and there are %d; %s"
            .formatted(peak.count(), kind, available, crowd.describe());
    Diagnostic diagnostic = peak.at().site().diagnostic(Code.TOO_MANY_LIVE_VALUES, message);
    for (Demand.Peak inner : chain.subList(1, chain.size())) {
      Crowd within = Crowd.at(inner, bank);
      if (!within.all().isEmpty()) {
        String note =
            "`%s` needs %d; %s"
                .formatted(inner.procedure().name(), inner.count(), within.describe());
        diagnostic = diagnostic.label(inner.at().site().span(), note);
      }
    }
    diagnostic = suggestClauses(diagnostic, peak, crowd.idle());
    return suggestSpills(
        diagnostic, peak.procedure(), peak.at(), crowd.idle(), peak.count() - available);
  }

  static String nameOf(Value value) {
    return value.variable().map(variable -> "`" + variable + "`").orElse("a scratch value");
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

  /** The counter of a counted loop around the place can be spilled by a clause. */
  private static Diagnostic suggestClauses(
      Diagnostic diagnostic, Demand.Peak peak, List<Value> idle) {
    Diagnostic result = diagnostic;
    for (Block.Loop loop : peak.block().loops()) {
      Optional<Variable> counter =
          loop.counter()
              .filter(
                  each ->
                      idle.stream()
                          .anyMatch(value -> value.variable().orElseThrow().isLifeOfSameAs(each)));
      Span head = loop.head().span();
      if (counter.isPresent()
          && !loop.head().equals(peak.at().site())
          && !TAKES_NO_CLAUSE.matcher(head.text()).find()) {
        result =
            result
                .label(head, "this loop holds `%s` in a register".formatted(counter.get()))
                .cure(
                    "write `[spill]` before the loop's `{`, which frees the register of `%s` in its body"
                        .formatted(counter.get()))
                .fix(
                    Fix.insertAfter(
                        "Add `[spill]` to the loop over `%s`".formatted(counter.get()),
                        head,
                        " [spill]"));
      }
    }
    return result;
  }

  /** The best to spill are those that are needed again last. */
  private static Diagnostic suggestSpills(
      Diagnostic diagnostic,
      Procedure procedure,
      MachineInstruction at,
      List<Value> idle,
      int excess) {
    List<MachineInstruction> code =
        procedure.blocks().stream().flatMap(block -> block.instructions().stream()).toList();
    int here =
        IntStream.range(0, code.size())
            .filter(index -> code.get(index) == at)
            .findFirst()
            .orElseThrow();
    Set<Value> candidates = new HashSet<>(idle);
    Deque<Value> latestFirst = new ArrayDeque<>();
    for (int step = 1; step <= code.size(); step++) {
      code.get((here + step) % code.size())
          .forEachValueRead(
              value -> {
                if (candidates.remove(value)) {
                  latestFirst.addFirst(value);
                }
              });
    }
    List<Value> chosen = latestFirst.stream().limit(excess).toList();
    return chosen.isEmpty()
        ? diagnostic
        : diagnostic.cure(
            "`#spill` %s, needed again last, before this and `#unspill` afterwards"
                .formatted(names(chosen)));
  }
}
