package org.loops.dsl.tests.generator;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.loops.dsl.Compilation;
import org.loops.dsl.PassFailure;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.TerminalRenderer;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Outcome;

/**
 * Compares what the processor does with what the interpreter says. A batch of programs shares one
 * file and one link for each variant; only if something is wrong are they tried one by one.
 *
 * @param tampering applied to all assembly, so that a test can plant a miscompile
 */
record Comparison(Family family, Processor processor, UnaryOperator<String> tampering) {
  /** The ways to compile a program. */
  enum Variant {
    DEFAULT(""),
    LITERAL("-O0"),
    ROUND_TRIP(""),
    SPILLING("-auto-spill-all -intel -stack-zero loop");

    private final String flags;

    Variant(String flags) {
      this.flags = flags;
    }

    Compiled compile(Compiled source) {
      if (this == ROUND_TRIP) {
        Analysis typed = source.result().source();
        return Compiled.source(
            Driver.onDeepStack(
                () -> Driver.plainJasmin(typed.program()).text(typed.transcript(), false)),
            "-arch",
            source.processor().toString());
      }
      String known = source.processor() == Processor.X86_64 ? flags : flags.replace(" -intel", "");
      return this == DEFAULT ? source : source.with(known.split(" "));
    }
  }

  /** Two findings of one kind are taken for the same fault. */
  record Finding(Sample sample, String kind, String detail) {}

  /** Of the programs, those in {@code agreed} were accepted in each variant and gave no finding. */
  record Verdict(List<Sample> agreed, List<Finding> findings) {}

  private record Call(Sample sample, List<Argument> arguments, Outcome expected) {}

  private static final class Disagreement extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final String kind;

    Disagreement(String kind, String detail) {
      super(detail);
      this.kind = kind;
    }
  }

  Comparison(Family family) {
    this(family, Processor.X86_64);
  }

  Comparison(Family family, Processor processor) {
    this(family, processor, assembly -> assembly);
  }

  Comparison(Family family, UnaryOperator<String> tampering) {
    this(family, Processor.X86_64, tampering);
  }

  Verdict check(List<Sample> batch) {
    try {
      return new Verdict(compare(batch), List.of());
    } catch (Disagreement found) {
      if (batch.size() == 1) {
        return new Verdict(
            List.of(), List.of(new Finding(batch.get(0), found.kind, found.getMessage())));
      }
    }
    List<Verdict> each = batch.stream().map(sample -> check(List.of(sample))).toList();
    return new Verdict(
        each.stream().flatMap(verdict -> verdict.agreed().stream()).toList(),
        each.stream().flatMap(verdict -> verdict.findings().stream()).toList());
  }

  private List<Sample> compare(List<Sample> batch) {
    String text = batch.stream().map(Sample::text).collect(Collectors.joining());
    Compiled source =
        compile(Variant.DEFAULT, () -> Compiled.source(text, "-arch", processor.toString()));
    Set<String> compiled = source.result().compiled();
    List<Sample> accepted = batch.stream().filter(each -> compiled.contains(each.name())).toList();
    List<Call> calls = interpret(accepted, source.result().source().program());
    List<Sample> agreed = new ArrayList<>(accepted);
    if (!calls.isEmpty()) {
      for (Variant variant : Variant.values()) {
        Compilation result = compile(variant, () -> variant.compile(source)).result();
        run(variant, result, calls);
        agreed.removeIf(each -> !result.compiled().contains(each.name()));
      }
    }
    return agreed;
  }

  private Compiled compile(Variant variant, Supplier<Compiled> compiler) {
    Compiled compiled;
    try {
      compiled = compiler.get();
    } catch (PassFailure crash) {
      String kind = "%s crashes in %s".formatted(variant, crash.pass());
      throw new Disagreement(kind, Throwables.getStackTraceAsString(crash.getCause()));
    }
    for (Diagnostic each : compiled.diagnostics()) {
      if (each.isError() && !family.allows(each.code())) {
        throw new Disagreement(
            variant + " is refused with " + each.code(), new TerminalRenderer(false).render(each));
      }
    }
    return compiled;
  }

  private static List<Call> interpret(List<Sample> samples, Program program) {
    Map<String, Function> functions = program.functionsByName();
    List<Call> calls = new ArrayList<>();
    for (Sample sample : samples) {
      for (List<Argument> arguments : sample.calls(functions.get(sample.name()))) {
        try {
          calls.add(
              new Call(sample, arguments, new Interpreted(program).call(sample.name(), arguments)));
        } catch (Refusal stop) {
          throw new Disagreement(
              "the interpreter stops", new TerminalRenderer(false).render(stop.diagnostic()));
        }
      }
    }
    return calls;
  }

  private void run(Variant variant, Compilation result, List<Call> calls) {
    Set<String> compiled = result.compiled();
    try (Library library =
        new Library(result.source().program(), tampering.apply(result.assembly().text()))) {
      Library.Placement[] placements = Library.Placement.values();
      for (int index = 0; index < calls.size(); index++) {
        Call call = calls.get(index);
        String name = call.sample().name();
        if (compiled.contains(name)) {
          Outcome found =
              library.call(name, call.arguments(), placements[index % placements.length]);
          if (!found.equals(call.expected())) {
            String detail = "%s%s\nexpected %s\nfound    %s";
            throw new Disagreement(
                variant + " gives a wrong result",
                detail.formatted(name, call.arguments(), call.expected(), found));
          }
        }
      }
    } catch (AssertionError failure) {
      throw new Disagreement(variant + " does not run", failure.getMessage());
    }
  }
}
