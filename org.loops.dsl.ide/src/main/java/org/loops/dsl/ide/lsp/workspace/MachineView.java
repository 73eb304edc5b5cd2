package org.loops.dsl.ide.lsp.workspace;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.RegisterListener;

/**
 * What the back end made of a program, by place in the source. An inlined or unrolled statement has
 * many copies, and their results are merged.
 *
 * @param inUse for each call and loop, the registers of the copy that uses the most
 * @param result nothing after a {@code failure}
 */
public record MachineView(
    SetMultimap<Definition, Register> definitions,
    Map<Span, Map<Bank, Set<Register>>> inUse,
    Optional<Compilation> result,
    Optional<PassFailure> failure) {
  /** A statement, and the declaration of a variable that it writes. */
  public record Definition(Span statement, Span variable) {}

  /** A stack variable's distance from the stack pointer, in the function that it ended up in. */
  public record Slot(String function, int offset) {}

  static MachineView compile(
      Pipeline.Checked checked, Options options, BooleanSupplier isCancelled) {
    Recorder heard = new Recorder(LinkedHashMultimap.create(), new LinkedHashMap<>(), isCancelled);
    try {
      Compilation result = Pipeline.compile(checked, options, heard);
      return new MachineView(
          heard.definitions, heard.busiest, Optional.of(result), Optional.empty());
    } catch (PassFailure bug) {
      return new MachineView(heard.definitions, heard.busiest, Optional.empty(), Optional.of(bug));
    }
  }

  /** The diagnostics of all passes, the front end's included. */
  public List<Diagnostic> diagnostics() {
    return result.map(Compilation::diagnostics).orElseGet(() -> failure.get().diagnostics());
  }

  public List<Assembly.Line> assembly() {
    return result.map(compiled -> compiled.assembly().lines()).orElse(List.of());
  }

  public List<Slot> slotsOf(Span declaration) {
    Set<Slot> slots =
        new TreeSet<>(Comparator.comparing(Slot::function).thenComparing(Slot::offset));
    for (var frame : result.map(Compilation::frames).orElse(Map.of()).entrySet()) {
      Maps.filterKeys(frame.getValue().offsets(), each -> each.declaration().equals(declaration))
          .values()
          .forEach(offset -> slots.add(new Slot(frame.getKey(), offset)));
    }
    return List.copyOf(slots);
  }

  private record Recorder(
      SetMultimap<Definition, Register> definitions,
      Map<Span, Map<Bank, Set<Register>>> busiest,
      BooleanSupplier cancellation)
      implements Observer, RegisterListener {
    @Override
    public boolean isCancelled() {
      return cancellation.getAsBoolean();
    }

    @Override
    public RegisterListener registers() {
      return this;
    }

    @Override
    public void defined(Site site, Variable variable, Register register) {
      definitions.put(new Definition(site.span(), variable.declaration()), register);
    }

    @Override
    public void inUse(Site site, Set<Register> registers) {
      Map<Bank, Set<Register>> most =
          busiest.computeIfAbsent(site.span(), absent -> new EnumMap<>(Bank.class));
      for (Bank bank : Bank.values()) {
        Set<Register> ofBank = new TreeSet<>(Register.IN_ORDER);
        registers.stream().filter(each -> each.bank() == bank).forEach(ofBank::add);
        most.merge(bank, ofBank, (old, now) -> now.size() > old.size() ? now : old);
      }
    }
  }
}
