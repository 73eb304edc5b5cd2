package org.loops.dsl.backend.debug;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/** The variables of a typed function, and what their names mean at each place in its text. */
final class SourceFunction {
  /**
   * A call, with the variables of the caller that the callee's unwritten parameters are equal to.
   */
  record Call(SourceFunction callee, Map<Variable, Variable> arguments) {}

  /** Inside, the variables that the loop writes are in lanes, or are behind those. */
  private record VectorLoop(Span extent, Set<Variable> written) {}

  final Function function;
  private final Span text;
  private final List<Variable> variables;
  private final Map<Declared, Variable> byDeclaration = new HashMap<>();
  private final ListMultimap<String, Variable> byName;
  private final Set<Variable> written;
  private final Set<Variable> writtenByLowering = new HashSet<>();
  private final List<Span> compounds = new ArrayList<>();
  private final List<VectorLoop> vectorLoops = new ArrayList<>();
  private final Map<Span, Call> calls = new HashMap<>();

  /** Takes the functions that it may call. */
  SourceFunction(Function function, Map<String, SourceFunction> others) {
    this.function = function;
    this.variables =
        function.variables().stream()
            .filter(each -> each.isDeclared() && each.storage() != Storage.GLOBAL)
            .toList();
    variables.forEach(each -> byDeclaration.put(Declared.of(each), each));
    this.byName = Multimaps.index(variables, Variable::name);
    this.text = extent(function.site().span().through(end()), function.body());
    this.written = Effects.within(function.body()).writes();
    for (Statement statement : Statement.flatten(function.body())) {
      if (statement instanceof Statement.Extension || statement.isQuantified()) {
        writtenByLowering.addAll(statement.effects().writes());
      }
      if (!statement.blocks().isEmpty() || statement.isQuantified()) {
        compounds.add(extent(statement));
      }
      if (mayBeVectorised(statement)) {
        vectorLoops.add(new VectorLoop(extent(statement), Effects.within(statement).writes()));
        writtenByLowering.addAll(Effects.within(statement).writes());
      }
      if (statement instanceof Statement.Call call && others.containsKey(call.callee())) {
        calls.put(call.site().span(), others.get(call.callee()).calledWith(call.inputs()));
      }
    }
  }

  /** A short vector loop takes its lanes from the loop around it, if that has no other block. */
  private static boolean mayBeVectorised(Statement statement) {
    return statement.site().has(KnownAnnotation.VECTOR)
        || (statement instanceof ForLoop loop
            && !loop.isUnrolled()
            && loop.body().stream()
                .filter(each -> !each.blocks().isEmpty())
                .map(each -> each.site().has(KnownAnnotation.VECTOR))
                .toList()
                .equals(List.of(true)));
  }

  private static Span extent(Statement statement) {
    return extent(statement.site().span(), List.of(statement));
  }

  /** From the first of these to the last. */
  private static Span extent(Span head, List<Statement> block) {
    List<Span> spans =
        Stream.concat(
                Stream.of(head), Statement.flatten(block).stream().map(each -> each.site().span()))
            .toList();
    return head.between(
        spans.stream().mapToInt(Span::start).min().orElseThrow(),
        spans.stream().mapToInt(Span::end).max().orElseThrow());
  }

  private Call calledWith(List<Expr> inputs) {
    Map<Variable, Variable> arguments = new HashMap<>();
    for (int index = 0; index < inputs.size(); index++) {
      Variable parameter = function.parameters().get(index);
      if (!written.contains(parameter)
          && inputs.get(index) instanceof Place.Var whole
          && whole.type().equals(parameter.type())) {
        arguments.put(parameter, whole.variable());
      }
    }
    return new Call(this, arguments);
  }

  /** The parameters come first. */
  List<Variable> variables() {
    return variables;
  }

  /** Its own variable of which that is a life or a cell. */
  Optional<Variable> variable(Declared declared) {
    return Optional.ofNullable(byDeclaration.get(declared.whole()));
  }

  /** Whether the variable is its own, and each write of it is still one after lowering. */
  boolean writesPlainly(Variable life) {
    return variable(Declared.of(life)).filter(own -> !writtenByLowering.contains(own)).isPresent();
  }

  Optional<Call> callAt(Span site) {
    return Optional.ofNullable(calls.get(site));
  }

  /** Its {@code return}, or else its name. */
  Span end() {
    return function.results().isEmpty()
        ? function.site().span()
        : function.results().get(0).value().span();
  }

  boolean isInVectorLoop(Span place) {
    return vectorLoops.stream().anyMatch(loop -> loop.extent().contains(place));
  }

  /** Whether it may have a location there: it is not in lanes, and its name means no other. */
  boolean shows(Variable variable, Span place) {
    List<Variable> namesakes = byName.get(variable.name());
    // Vector code from an inlined call has the lines of the callee, and not the call.
    return text.contains(place)
        && vectorLoops.stream()
            .noneMatch(loop -> loop.extent().contains(place) && loop.written().contains(variable))
        && (namesakes.size() == 1
            || namesakes.stream()
                    .filter(each -> isInScope(each, place))
                    .max(Comparator.comparingInt(each -> each.declaration().start()))
                    .orElse(namesakes.get(0))
                == variable);
  }

  private boolean isInScope(Variable variable, Span place) {
    Span declaration = variable.declaration();
    return declaration.start() < place.start()
        && compounds.stream()
            .allMatch(extent -> !extent.contains(declaration) || extent.contains(place));
  }
}
