package org.loops.dsl.frontend;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.annotations.InheritedStackZeroing;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.loops.EarlyStops;
import org.loops.dsl.frontend.patterns.TrialExpansion;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.safety.SafetyDemands;

/** The way in, for the command line and the editor alike. It needs a stack of some megabytes. */
public final class FrontEnd {
  /**
   * How to read a program.
   *
   * @param libraries the directory of each name that may follow {@code from}
   * @param strict whether to refuse what is not plain Jasmin of today
   * @param params the literal that replaces the value of a param, by its qualified name
   */
  public record Options(
      Map<String, Path> libraries, boolean strict, Sources sources, Map<String, String> params) {
    /** Each param keeps its value. */
    public Options(Map<String, Path> libraries, boolean strict, Sources sources) {
      this(libraries, strict, sources, Map.of());
    }
  }

  private FrontEnd() {}

  public static Analysis analyse(
      Path entry, Options options, Target target, TrialExpansion trial, Reporter reporter) {
    Context context = new Context(target, options.strict(), reporter);
    Readers readers = new Readers(context);
    Loader loader = new Loader(options, context, readers.names, reporter);
    ParamOverrides overrides = new ParamOverrides(options.params(), context);
    TopLevel topLevel = new TopLevel(readers, loader, overrides);
    loader.enter(entry, topLevel::items);
    // After an error, the declaration of a param may have gone unread.
    if (!reporter.hasErrors()) {
      overrides.reportUnknown(new Span(new SourceFile(entry.toString(), ""), 0, 0));
    }
    context.older.diagnostics(options.strict()).forEach(context::report);
    Program program = EarlyStops.settle(readers.widths.resolve(topLevel.program(), trial));
    return new Analysis(
        InheritedStackZeroing.spellOut(program),
        loader.files(),
        context.index,
        context.transcriber.transcript(),
        new SafetyDemands(readers.contracts.all(), List.copyOf(context.overflows)),
        List.copyOf(context.ignoredAnnotations));
  }
}
