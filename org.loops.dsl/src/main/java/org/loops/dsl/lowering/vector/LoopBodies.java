package org.loops.dsl.lowering.vector;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.lowering.Lowering;

/** Inlines the bodies of loops, each with just the functions that it calls. */
final class LoopBodies {
  private final Program program;

  private final Inlining inlining;
  private final Target target;
  private final Reporter reporter;
  private final Map<Variable, Global> globals = new LinkedHashMap<>();

  LoopBodies(Program program, Inlining inlining, Target target, Reporter reporter) {
    this.program = program;

    this.inlining = inlining;
    this.target = target;
    this.reporter = reporter;
    program.globals().forEach(global -> globals.put(global.variable(), global));
  }

  /** The program's globals, and those that inlined calls have declared. */
  List<Global> globals() {
    return List.copyOf(globals.values());
  }

  /**
   * Gives nothing if the body has an error, which is then reported. Each label that the body goes
   * to gets a block around it, the first one innermost.
   *
   * @param first is applied to the body and to the functions that it calls
   */
  Optional<Fragment> expand(List<Statement> body, Rewriter first, Function around, Site loop) {
    List<Statement> closed = body;
    Site marked = Site.at(loop.span(), Annotations.of(KnownAnnotation.VECTOR));
    for (Statement.Label label : Statement.exits(body)) {
      closed = List.of(new Statement.Labelled(label, closed, marked));
    }
    List<Function> all =
        withCallees(function(closed, loop))
            .map(each -> each.map(first).mapStatements(LoopBodies::byCells))
            .toList();
    Program typed = new Program(program.target(), globals(), all, List.of());
    Optional<Fragment> fragment =
        reporter.attempt(() -> inlining.fragment(Lowering.lower(typed, target), reporter));
    if (fragment.isEmpty()) {
      return fragment;
    }
    List<Global> known = new ArrayList<>(fragment.get().globals());
    known.forEach(global -> globals.putIfAbsent(global.variable(), global));
    known.addAll(pointersToGlobals(around));
    return fragment.map(done -> new Fragment(done.block(), done.origins(), known));
  }

  /** A private array must be copied in words of the size in which it is used. */
  private static Statement byCells(Statement statement) {
    if (statement.is(Operator.Kind.COPY)) {
      for (Expr side : List.of(statement.targets().get(0), statement.inputs().get(0))) {
        if (side instanceof Place.Var whole
            && whole.hasStorage(Storage.STACK)
            && whole.type() instanceof Type.Array array) {
          Operator copy = new Operator.Primitive(Operator.Kind.COPY, array.element().bits());
          return new Statement.Operation(
              statement.targets(), copy, statement.inputs(), statement.site());
        }
      }
    }
    return statement;
  }

  /** A pointer that a function only ever sets to one global is as good as that global. */
  private List<Global> pointersToGlobals(Function function) {
    Map<Variable, Optional<Global>> values = new LinkedHashMap<>();
    function.parameters().forEach(parameter -> values.put(parameter, Optional.empty()));
    for (Statement statement : Statement.flatten(function.body())) {
      Optional<Global> value =
          statement instanceof Statement.Assign assign
                  && assign.target() instanceof Place.Var target
                  && assign.value() instanceof Place.Var source
                  && source.type().equals(target.type())
              ? Optional.ofNullable(globals.get(source.variable()))
              : Optional.empty();
      for (Variable written : statement.effects().writes()) {
        values.merge(written, value, (one, other) -> one.equals(other) ? one : Optional.empty());
      }
    }
    values
        .entrySet()
        .removeIf(each -> !each.getKey().storage().isPointer() || each.getValue().isEmpty());
    return values.keySet().stream()
        .map(pointer -> new Global(pointer, values.get(pointer).orElseThrow().cells()))
        .toList();
  }

  /** Whether its body declassifies values, and no branch decides which. */
  boolean alwaysDeclassifies(ForLoop loop) {
    Function body = function(loop.body(), loop.site());
    return statements(body).anyMatch(Statement::declassifies)
        && statements(body)
            .filter(Statement.If.class::isInstance)
            .flatMap(branch -> statements(body.withBody(List.of(branch))))
            .noneMatch(Statement::declassifies);
  }

  private Stream<Statement> statements(Function function) {
    return withCallees(function).flatMap(each -> Statement.flatten(each.body()).stream());
  }

  private Stream<Function> withCallees(Function function) {
    Set<String> callees = function.callees();
    Set<String> needed = program.withCallees(each -> callees.contains(each.name()));
    return Stream.concat(
        program.functions().stream().filter(each -> needed.contains(each.name())),
        Stream.of(function));
  }

  /** The static checks of a loop's head, which hold even where no plain loop remains. */
  List<Statement> checksOfHead(ForLoop loop) {
    Function head = function(List.of(loop.withBody(List.of())), loop.site());
    Function lowered =
        Lowering.lower(program.withFunctions(List.of(head)), target).functions().get(0);
    return lowered.body().stream().filter(Statement.StaticCheck.class::isInstance).toList();
  }

  private static Function function(List<Statement> body, Site loop) {
    return new Function("", Function.Kind.INLINE, List.of(), List.of(), body, Site.at(loop.span()));
  }
}
