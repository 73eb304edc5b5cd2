package org.loops.dsl.ide.lsp.workspace;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.Compilation;
import org.loops.dsl.PassFailure;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.RegisterListener;

/**
 * What the back end made of a program, by place in the source. An inlined or unrolled statement has
 * many copies, and their results are merged. It is filled once and only read afterwards.
 */
public final class MachineView implements RegisterListener {
  /** A statement, and the declaration of a variable that it writes. */
  public record Definition(Span statement, Span variable) {}

  /** A stack variable's distance from the stack pointer, in the function that it ended up in. */
  public record Slot(String function, int offset) {}

  private final SetMultimap<Definition, Register> definitions = LinkedHashMultimap.create();
  private final Map<Span, Map<Bank, Set<Register>>> busiest = new LinkedHashMap<>();
  private final SetMultimap<Span, Slot> slots = LinkedHashMultimap.create();
  private List<Diagnostic> diagnostics = List.of();
  private List<Assembly.Line> assembly = List.of();
  private Optional<SafetyChecker.Report> safety = Optional.empty();
  private Optional<PassFailure> failure = Optional.empty();

  @Override
  public void defined(Site site, Variable variable, Register register) {
    definitions.put(new Definition(site.span(), variable.declaration()), register);
  }

  @Override
  public void inUse(Site site, Set<Register> registers) {
    Map<Bank, Set<Register>> most =
        busiest.computeIfAbsent(site.span(), absent -> new EnumMap<>(Bank.class));
    for (Bank bank : Bank.values()) {
      Set<Register> ofBank = RegisterNames.of(bank);
      ofBank.retainAll(registers);
      most.merge(bank, ofBank, (old, now) -> now.size() > old.size() ? now : old);
    }
  }

  void finish(Compilation compilation) {
    diagnostics = compilation.diagnostics();
    assembly = compilation.assembly().lines();
    safety = compilation.safety();
    compilation.frames().forEach(this::addSlots);
  }

  private void addSlots(String function, Frame frame) {
    frame
        .offsets()
        .forEach(
            (variable, offset) -> slots.put(variable.declaration(), new Slot(function, offset)));
  }

  void fail(PassFailure bug) {
    diagnostics = bug.diagnostics();
    failure = Optional.of(bug);
  }

  /** The diagnostics of all passes, the front end's included. */
  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  public Optional<SafetyChecker.Report> safety() {
    return safety;
  }

  public Optional<PassFailure> failure() {
    return failure;
  }

  public List<Assembly.Line> assembly() {
    return assembly;
  }

  public SetMultimap<Definition, Register> definitions() {
    return definitions;
  }

  /** For each call and loop, the registers of the copy that uses the most. */
  public Map<Span, Map<Bank, Set<Register>>> inUse() {
    return busiest;
  }

  public List<Slot> slotsOf(Span declaration) {
    return slots.get(declaration).stream()
        .sorted(Comparator.comparing(Slot::function).thenComparing(Slot::offset))
        .toList();
  }
}
