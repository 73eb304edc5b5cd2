package org.loops.dsl.regalloc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.Bank;

/** Explains the fullest point of a function that needs more registers than there are. */
final class Overflow {
  private static final int MOST_LISTED = 40;

  private Overflow() {}

  static Diagnostic explain(Procedure procedure, MachineInstruction at, Bank bank, int needed, int available) {
    List<Value> across = new ArrayList<>();
    procedure.backwards(
        (block, instruction, live) -> {
          if (instruction == at) {
            live.toList().stream().filter(value -> value.bank() == bank).forEach(across::add);
          }
        });
    across.sort(Comparator.comparingInt(Value::id));
    Set<Value> all = new LinkedHashSet<>(across);
    Set<Value> used = new LinkedHashSet<>();
    boolean call = at.opcode() instanceof Opcode.Call || at.opcode() instanceof Opcode.SystemCall;
    at.forEachValueRead(used::add);
    if (!call) {
      List<Value> written = at.outputs().stream().filter(Value.class::isInstance).map(Value.class::cast).filter(value -> value.bank() == bank).toList();
      all.addAll(across.size() + written.size() >= needed ? written : used.stream().filter(value -> value.bank() == bank).toList());
    }
    String kind = bank == Bank.GENERAL ? "general" : bank == Bank.VECTOR ? "vector" : "MMX";
    String rest = needed == all.size() ? "" : ", and %s takes %d more".formatted(call ? "the call" : "the instruction", needed - all.size());
    String message = "too many live values: this needs %d %s registers, and there are %d; live here are %s%s".formatted(needed, kind, available, names(all), rest);
    Diagnostic diagnostic = at.site().diagnostic(Code.TOO_MANY_LIVE_VALUES, message);
    List<Value> idle = across.stream().filter(value -> !used.contains(value) && value.variable().isPresent()).toList();
    return suggestSpills(suggestClauses(diagnostic, procedure, at, idle), procedure, at, idle, needed - available);
  }

  private static String names(Collection<Value> values) {
    String listed =
        values.stream()
            .limit(MOST_LISTED)
            .map(value -> value.variable().map(variable -> "`" + variable + "`").orElse("a scratch value"))
            .collect(Collectors.joining(", "));
    return values.size() > MOST_LISTED ? listed + " and " + (values.size() - MOST_LISTED) + " others" : listed;
  }

  /** The counter of a counted loop around the place can be spilled by a clause. */
  private static Diagnostic suggestClauses(Diagnostic diagnostic, Procedure procedure, MachineInstruction at, List<Value> idle) {
    List<Statement.While> loops = new ArrayList<>();
    enclose(procedure.function().source().body(), at.site(), loops);
    Diagnostic result = diagnostic;
    for (Statement.While loop : loops) {
      Optional<Variable> counter = loop.counter().filter(each -> idle.stream().anyMatch(value -> value.variable().orElseThrow().isLifeOfSameAs(each)));
      Span head = loop.site().span();
      if (counter.isPresent() && !head.text().contains("[spill")) {
        result =
            result
                .label(head, "this loop holds `%s` in a register".formatted(counter.get()))
                .cure("write `[spill]` before the loop's `{`, which frees the register of `%s` in its body".formatted(counter.get()))
                .fix(Fix.insertAfter("Add `[spill]` to the loop over `%s`".formatted(counter.get()), head, " [spill]"));
      }
    }
    return result;
  }

  /** Adds the loops around the statement at that site, innermost first. */
  private static boolean enclose(List<Statement> block, Site site, List<Statement.While> loops) {
    for (Statement statement : block) {
      if (statement.blocks().stream().anyMatch(nested -> enclose(nested, site, loops))) {
        if (statement instanceof Statement.While loop) {
          loops.add(loop);
        }
        return true;
      }
      if (statement.site().equals(site)) {
        return true;
      }
    }
    return false;
  }

  /** The best to spill are those that are needed again last. */
  private static Diagnostic suggestSpills(Diagnostic diagnostic, Procedure procedure, MachineInstruction at, List<Value> idle, int excess) {
    List<MachineInstruction> code = procedure.blocks().stream().flatMap(block -> block.instructions().stream()).toList();
    int here = IntStream.range(0, code.size()).filter(index -> code.get(index) == at).findFirst().orElseThrow();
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
        : diagnostic.cure("`#spill` %s before this and `#unspill` afterwards: no live value is needed later".formatted(names(chosen)));
  }
}
