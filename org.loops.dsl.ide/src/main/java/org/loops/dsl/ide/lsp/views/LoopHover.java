package org.loops.dsl.ide.lsp.views;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.Hover;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.NestedStatement;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.print.Printer;

/**
 * How often a {@code for} runs, the plain Jasmin that the lowering makes of it, and where an exit
 * leads.
 */
final class LoopHover {
  private static final int MOST_LINES = 24;

  private LoopHover() {}

  static Optional<Hover> at(CheckedFile file, Span cursor) {
    return NestedStatement.innermost(file.statements(), cursor).flatMap(at -> of(at, file.build()));
  }

  private static Optional<Hover> of(NestedStatement at, Build build) {
    if (at.statement() instanceof ForLoop loop) {
      return Optional.of(hover(at, summary(at, loop), build));
    }
    return at.statement() instanceof Statement.Exit ? exit(at) : Optional.empty();
  }

  private static Optional<Hover> exit(NestedStatement exit) {
    String effect = exit.span().text().startsWith("break") ? "Leaves" : "Ends this iteration of";
    return exit.outwards()
        .filter(NestedStatement::isLoop)
        .findFirst()
        .map(loop -> "%s the loop on line %d.".formatted(effect, loop.span().line()))
        .map(text -> Hovers.hover(exit.span(), List.of(text)));
  }

  private static Hover hover(NestedStatement loop, String summary, Build build) {
    if (loop.statement() instanceof Statement.For) {
      return Hovers.hover(loop.span(), List.of(summary));
    }
    // A quantified loop is lowered together with the statement that asks it.
    Statement whole = loop.asking().statement();
    List<Site> sites = new ArrayList<>();
    Statement.walk(List.of(whole), each -> sites.add(each.site()));
    if (sites.stream().anyMatch(site -> site.has(KnownAnnotation.VECTOR))) {
      // Vector code is too long for a hover, and depends on what is around the loop.
      String plan = VectorView.plan(VectorView.copies(build, loop.span()));
      return Hovers.hover(loop.span(), List.of((summary + " " + plan).strip()));
    }
    String plain = Hovers.code(lowered(whole, loop.function(), build.program()));
    return Hovers.hover(loop.span(), List.of(summary + " It lowers to:", plain));
  }

  private static String summary(NestedStatement nested, ForLoop loop) {
    String kind = loop.isUnrolled() ? "An unrolled loop" : "A run-time loop";
    Optional<BigInteger> count = loop.space().constantCount();
    if (count.isEmpty()) {
      return kind
          + " whose trip count is "
          + (loop.isUnrolled() ? "known only after inlining." : "not a constant.");
    }
    String times = count.get().equals(BigInteger.ONE) ? "once" : count.get() + " times";
    return kind + " that runs " + (mayStopEarly(nested) ? "at most " : "") + times + ".";
  }

  private static boolean mayStopEarly(NestedStatement loop) {
    return !Statement.exits(List.of(loop.statement())).isEmpty()
        || loop.quantified().filter(Quantified::stopsEarly).isPresent();
  }

  private static String lowered(Statement statement, Function function, Program program) {
    List<Statement> closed = Statement.withOwnLabels(List.of(statement));
    Program alone =
        program.mapFunctions(
            each -> each.withBody(each.name().equals(function.name()) ? closed : List.of()));
    Program plain = Driver.plainJasmin(alone).program();
    Function result = plain.functionsByName().get(function.name());
    List<String> lines = Printer.print(plain, result, result.body()).lines().toList();
    return lines.stream().limit(MOST_LINES).collect(Collectors.joining("\n"))
        + (lines.size() > MOST_LINES
            ? "\n// and %d more lines".formatted(lines.size() - MOST_LINES)
            : "");
  }
}
