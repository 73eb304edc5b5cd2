package org.loops.dsl.plain.text;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.print.NamePool;
import org.loops.dsl.ir.print.Transcript;

/**
 * Names what a program defines without namespaces. {@code A::f} becomes {@code A__f}, which is also
 * its symbol if it is exported, and gains a number only if that name is in use.
 */
final class FlatNames {
  private final Map<Transcript.Space, NamePool> pools = new EnumMap<>(Transcript.Space.class);
  private final Map<Transcript.Name, String> names = new HashMap<>();

  FlatNames(Transcript transcript, Program program) {
    for (Transcript.Space space : Transcript.Space.values()) {
      pools.put(space, new NamePool());
    }
    program.functions().stream()
        .filter(Function::isExported)
        .forEach(each -> function(each.name()));
    List<Transcript.Name> all =
        transcript.definitions().stream()
            .flatMap(definition -> definition.text().mentions().stream())
            .map(Transcript.Mention::name)
            .toList();
    all.stream().filter(name -> !name.qualified().contains("::")).forEach(this::of);
    NamePool values = pools.get(Transcript.Space.VALUE);
    // No variable may hide what comes out of a namespace.
    for (Function function : program.functions()) {
      function.variables().stream()
          .filter(each -> !each.name().contains("::") && each.storage() != Storage.GLOBAL)
          .forEach(each -> values.reserve(each.name()));
    }
    for (Transcript.Definition definition : transcript.definitions()) {
      if (definition instanceof Transcript.FunctionText function) {
        function.locals().forEach(local -> values.reserve(local.variable().name()));
      }
    }
    all.forEach(this::of);
  }

  String of(Transcript.Name name) {
    return names.computeIfAbsent(name, absent -> pools.get(name.space()).take(name.qualified()));
  }

  String function(String qualified) {
    return of(new Transcript.Name(Transcript.Space.FUNCTION, qualified));
  }

  /** For a value that has no name in the source. */
  String fresh(String wanted) {
    return pools.get(Transcript.Space.VALUE).take(wanted);
  }

  /** All that must change in the text of a definition, in the order of that text. */
  List<Fix.Edit> edits(Transcript.Excerpt text) {
    Stream<Fix.Edit> renamings =
        text.mentions().stream()
            .map(mention -> new Fix.Edit(mention.span(), of(mention.name())))
            .filter(edit -> !edit.replacement().equals(edit.span().text()));
    return Stream.concat(text.respellings().stream(), renamings)
        .distinct()
        .sorted(
            Comparator.<Fix.Edit>comparingInt(edit -> edit.span().start())
                .thenComparing(edit -> edit.span().end() > edit.span().start()))
        .toList();
  }
}
