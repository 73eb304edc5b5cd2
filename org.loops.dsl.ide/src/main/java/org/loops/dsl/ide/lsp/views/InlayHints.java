package org.loops.dsl.ide.lsp.views;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.InlayHintKind;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.MachineView;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ide.lsp.workspace.ProofView;
import org.loops.dsl.ide.lsp.workspace.RegisterNames;
import org.loops.dsl.ide.lsp.workspace.Settings;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.VectorLoop;

/** Shows the machine between the words of the source. */
public final class InlayHints {
  private static final int MOST_REGISTERS = 3;

  /** Where a variable is written, or a parameter declared. */
  private record Target(Span span, Type type) {}

  private final CheckedFile file;
  private final Span visible;
  private final MachineView machine;
  private final List<InlayHint> hints = new ArrayList<>();

  private InlayHints(CheckedFile file, Span visible) {
    this.file = file;
    this.visible = visible;
    this.machine = file.build().machine();
  }

  public static List<InlayHint> in(CheckedFile file, Range range) {
    InlayHints all = new InlayHints(file, Positions.span(file.file(), range));
    for (Settings.Hint kind : file.workspace().settings().hints()) {
      switch (kind) {
        case REGISTERS -> all.registers();
        case PRESSURE -> all.pressure();
        case MOVES -> all.moves();
        case LANES -> all.lanes();
      }
    }
    all.verdicts();
    all.hints.sort(
        Comparator.comparing((InlayHint hint) -> hint.getPosition().getLine())
            .thenComparing(hint -> hint.getPosition().getCharacter()));
    return all.hints;
  }

  private void registers() {
    Map<MachineView.Definition, Target> targets = targets();
    SetMultimap<Target, Register> held = LinkedHashMultimap.create();
    for (MachineView.Definition each : machine.definitions().keySet()) {
      if (targets.containsKey(each)) {
        held.putAll(targets.get(each), machine.definitions().get(each));
      }
    }
    held.asMap().forEach(this::register);
  }

  /** A parameter gets its value at the function's entry, or at a call that is inlined. */
  private Map<MachineView.Definition, Target> targets() {
    Map<MachineView.Definition, Target> targets = new HashMap<>();
    Map<String, Function> functions = file.build().program().functionsByName();
    BiConsumer<Site, Function> enters =
        (site, callee) ->
            callee.parameters().stream()
                .filter(parameter -> visible.contains(parameter.declaration()))
                .forEach(parameter -> put(site, parameter.at(parameter.declaration()), targets));
    for (Function function : functions.values()) {
      enters.accept(function.site(), function);
      for (Statement statement : Statement.flatten(function.body())) {
        if (statement instanceof Statement.Call call) {
          enters.accept(call.site(), functions.get(call.callee()));
        }
      }
    }
    for (NestedStatement each : file.statements()) {
      for (Place place : each.statement().targets()) {
        if (place instanceof Place.Named named
            && (named instanceof Place.Var || named.variable().isRegisterArray())) {
          put(each.statement().site(), named, targets);
        }
      }
    }
    return targets;
  }

  private static void put(
      Site site, Place.Named place, Map<MachineView.Definition, Target> targets) {
    targets.put(
        new MachineView.Definition(site.span(), place.variable().declaration()),
        new Target(place.span(), place.type()));
  }

  private void register(Target target, Collection<Register> registers) {
    List<String> names = RegisterNames.names(registers, target.type());
    String label =
        names.stream().limit(MOST_REGISTERS).collect(Collectors.joining("|"))
            + (names.size() > MOST_REGISTERS ? "|…" : "");
    String tooltip =
        names.size() == 1
            ? "The register that holds this value."
            : "One register for each cell, or for each inlined or unrolled copy: "
                + String.join(", ", names);
    add(target.span(), ":" + label, tooltip).ifPresent(hint -> hint.setKind(InlayHintKind.Type));
  }

  private void pressure() {
    file.statements().stream()
        .filter(each -> isLoopOrCall(each.statement()))
        .map(NestedStatement::span)
        .distinct()
        .filter(machine.inUse()::containsKey)
        .forEach(statement -> pressure(statement, machine.inUse().get(statement)));
  }

  private static boolean isLoopOrCall(Statement statement) {
    return statement instanceof Statement.While
        || (statement instanceof ForLoop && !(statement instanceof Statement.For))
        || statement instanceof Statement.Call
        || statement.is(Operator.Kind.RANDOMBYTES);
  }

  private void pressure(Span statement, Map<Bank, Set<Register>> inUse) {
    StringJoiner label = new StringJoiner(", ");
    StringJoiner tooltip = new StringJoiner("\n");
    inUse.forEach(
        (bank, used) -> {
          if (bank == Bank.GENERAL || !used.isEmpty()) {
            Set<Register> free = RegisterNames.of(file.build().target(), bank);
            label.add("%d/%d %s".formatted(used.size(), free.size(), noun(bank)));
            free.removeAll(used);
            tooltip.add("In use: %s. Free: %s.".formatted(list(used), list(free)));
          }
        });
    add(statement, label.toString(), tooltip.toString())
        .ifPresent(hint -> hint.setPaddingLeft(true));
  }

  private static String noun(Bank bank) {
    return switch (bank) {
      case GENERAL -> "regs";
      case VECTOR -> "vector";
      case MMX -> "mmx";
    };
  }

  private String list(Set<Register> registers) {
    return registers.isEmpty()
        ? "none"
        : String.join(", ", RegisterNames.names(registers, file.build().program().pointer()));
  }

  private void moves() {
    for (Diagnostic each : machine.diagnostics()) {
      if (each.code() == Code.EXTRA_ASSIGNMENT) {
        String label = each.message().contains("scratch") ? "+scratch" : "+mov";
        add(each.span(), label, each.message()).ifPresent(hint -> hint.setPaddingLeft(true));
      }
    }
  }

  private void lanes() {
    for (Span head :
        file.build().vectorLoops().stream().map(VectorLoop::span).distinct().toList()) {
      List<VectorLoop> copies = VectorView.copies(file.build(), head);
      add(head, VectorView.label(copies), VectorView.plan(copies))
          .ifPresent(hint -> hint.setPaddingLeft(true));
    }
  }

  private void verdicts() {
    Optional<ProofView> proofs = file.build().proofs();
    for (Function function : file.build().program().functions()) {
      Optional<String> label =
          proofs.isEmpty()
              ? Optional.of("proving…").filter(any -> function.isExported())
              : proofs.map(done -> done.verdicts().get(function.name())).map(String::valueOf);
      label
          .flatMap(words -> add(function.site().span(), words, "The verdict of `loopc validate`."))
          .ifPresent(hint -> hint.setPaddingLeft(true));
    }
  }

  private Optional<InlayHint> add(Span after, String label, String tooltip) {
    if (!visible.contains(after.between(after.end(), after.end()))) {
      return Optional.empty();
    }
    InlayHint hint =
        new InlayHint(Positions.position(after.file(), after.end()), Either.forLeft(label));
    hint.setTooltip(tooltip);
    hints.add(hint);
    return Optional.of(hint);
  }
}
