package org.loops.dsl.plain.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Literals;
import org.loops.dsl.ir.print.NamePool;
import org.loops.dsl.ir.print.Printer;
import org.loops.dsl.ir.print.Transcript;

/**
 * Names and declares the variables of a function that has changed. The declarations move to its
 * top, in their order, and a name changes only where two would then clash.
 */
final class Locals {
  private static final int WIDTH = 100;

  private final Map<Variable, String> globals;
  private final Map<Variable, String> names = new HashMap<>();

  /** The variables to declare, each with what stands before its name. */
  private final Map<Variable, String> kinds = new LinkedHashMap<>();

  Locals(
      Function function,
      Transcript.FunctionText text,
      FlatNames flat,
      Map<Variable, String> globals) {
    this.globals = globals;
    NamePool pool = new NamePool();
    for (Transcript.Mention mention : text.text().mentions()) {
      if (mention.name().space() == Transcript.Space.VALUE
          && text.body().contains(mention.span())) {
        pool.reserve(flat.of(mention.name()));
      }
    }
    function.parameters().forEach(parameter -> names.put(parameter, parameter.name()));
    names.values().forEach(pool::reserve);
    Set<Variable> mentioned = function.variables();
    Set<Variable> aliases = flagAliases(function);
    List<Fix.Edit> edits = flat.edits(text.text());
    for (Transcript.Local local : text.locals()) {
      Variable variable = retyped(local.variable(), mentioned);
      String kind =
          aliases.contains(variable) ? "inline bool" : SourceText.oneLine(local.kind(), edits);
      kinds.put(
          variable,
          variable == local.variable()
              ? Literals.annotations(local.annotations()) + kind
              : Printer.kind(variable));
      if (pool.reserve(variable.name())) {
        names.put(variable, variable.name());
      }
    }
    for (Variable variable : mentioned) {
      if (!names.containsKey(variable) && !globals.containsKey(variable)) {
        kinds.putIfAbsent(
            variable,
            Printer.kind(
                variable.copy(variable.name(), declarable(variable.type()), variable.storage())));
      }
    }
    kinds.keySet().forEach(each -> names.computeIfAbsent(each, absent -> pool.take(each.name())));
  }

  /** The variable, or the one of another type that has taken its place. */
  private static Variable retyped(Variable declared, Set<Variable> mentioned) {
    return mentioned.contains(declared)
        ? declared
        : mentioned.stream()
            .filter(each -> each.isLifeOfSameAs(declared) && !each.type().equals(declared.type()))
            .findFirst()
            .orElse(declared);
  }

  /** Jasmin has no arrays of {@code ui} or {@code si} words. */
  private static Type declarable(Type type) {
    return type instanceof Type.Array array
        ? new Type.Array(Type.Word.of(array.element().bits()), array.length())
        : type;
  }

  String name(Variable variable) {
    return names.getOrDefault(variable, globals.get(variable));
  }

  boolean isRenamed(Variable variable) {
    return names.containsKey(variable) && !names.get(variable).equals(variable.name());
  }

  /** Neighbours of one kind share a line. */
  String declarations() {
    List<String> lines = new ArrayList<>();
    String lastKind = "";
    for (Map.Entry<Variable, String> each : kinds.entrySet()) {
      String name = names.get(each.getKey());
      int last = lines.size() - 1;
      if (each.getValue().equals(lastKind)
          && lines.get(last).length() + name.length() + 3 <= WIDTH) {
        lines.set(last, lines.get(last) + ", " + name);
      } else {
        lastKind = each.getValue();
        lines.add("  " + lastKind + " " + name);
      }
    }
    return lines.stream().map(line -> line + ";\n").collect(Collectors.joining());
  }

  /** jasminc gives a {@code reg bool} a flag of its own, so one made of others must be inline. */
  private static Set<Variable> flagAliases(Function function) {
    Set<Variable> aliases = new HashSet<>();
    Set<Variable> inFlags = new HashSet<>(function.returned());
    for (Statement statement : Statement.flatten(function.body())) {
      if (!(statement instanceof Statement.Assign assign)) {
        inFlags.addAll(statement.effects().overwrites());
      } else if (assign.target() instanceof Place.Var bool
          && bool.type() instanceof Type.Bool
          && (Values.isStatic(assign.value())
              || !assign.value().contains(part -> !(part.type() instanceof Type.Bool)))) {
        aliases.add(bool.variable());
      }
    }
    aliases.removeAll(inFlags);
    return aliases;
  }
}
