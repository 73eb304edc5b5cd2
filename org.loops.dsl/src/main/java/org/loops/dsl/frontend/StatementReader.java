package org.loops.dsl.frontend;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Transcript;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.AnnotatedStep;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.ArrayInit;
import org.loops.dsl.syntax.ast.Assertion;
import org.loops.dsl.syntax.ast.Assignment;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Body;
import org.loops.dsl.syntax.ast.CallStep;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.Declaration;
import org.loops.dsl.syntax.ast.Declarator;
import org.loops.dsl.syntax.ast.EachStep;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IfStep;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.PatternStep;
import org.loops.dsl.syntax.ast.PatternTest;
import org.loops.dsl.syntax.ast.Step;
import org.loops.dsl.syntax.ast.WhileStep;

/**
 * Types blocks. A statement with an error is left out, but the blocks inside it are still checked.
 */
final class StatementReader {
  /** The annotations of a declaration that speak of its initialisation, not of its variables. */
  private static final Set<KnownAnnotation> OF_INITIALISATION =
      Set.of(
          KnownAnnotation.KEEP,
          KnownAnnotation.INLINE,
          KnownAnnotation.IN_PLACE,
          KnownAnnotation.DECLASSIFY,
          KnownAnnotation.CONSTANT_TIME);

  private final Walk walk;
  private Optional<Diagnostic> obstacle = Optional.empty();

  StatementReader(Walk walk) {
    this.walk = walk;
  }

  /** Notes why no code can be made for the current function. See {@link Signature#obstacle}. */
  void obstruct(Diagnostic reason) {
    obstacle = obstacle.or(() -> Optional.of(reason));
  }

  Optional<Diagnostic> takeObstacle() {
    Optional<Diagnostic> taken = obstacle;
    obstacle = Optional.empty();
    return taken;
  }

  /** A block with a scope of its own. The body may be absent. */
  List<Statement> block(Body body) {
    return body == null
        ? List.of()
        : walk.names.inBlock(walk.span(body), () -> sequence(body.getStatements()));
  }

  /** Statements that declare into the current scope. */
  List<Statement> sequence(List<Step> steps) {
    List<Statement> out = new ArrayList<>(steps.size());
    for (Step step : steps) {
      add(step, out);
    }
    return List.copyOf(out);
  }

  /** The head of a compound statement, which ends before the brace of its body. */
  Site head(EObject statement, Body body, Annotations annotations) {
    Span whole = walk.span(statement);
    int length =
        new Span(whole.file(), whole.start(), walk.span(body).start())
            .text()
            .stripTrailing()
            .length();
    return Site.at(new Span(whole.file(), whole.start(), whole.start() + length), annotations);
  }

  /** Types one part of a statement. If that fails, it still looks up the names in the node. */
  <T> Optional<T> attempt(EObject node, Supplier<T> work) {
    Optional<T> result = walk.attempt(work);
    if (result.isEmpty()) {
      walk.names.sweep(node);
    }
    return result;
  }

  private void add(Step annotated, List<Statement> out) {
    List<AnnotationList> lists = new ArrayList<>();
    Step inner = annotated;
    while (inner instanceof AnnotatedStep outer) {
      lists.add(outer.getAnnotations());
      inner = outer.getStatement();
    }
    Step step = inner;
    WrittenAnnotations written = walk.annotations.read(lists);
    int first = out.size();
    Optional<Boolean> clean =
        walk.flawless(
            () -> {
              dispatch(step, written.values(), out);
              return true;
            });
    if (clean.isPresent() && !lists.isEmpty()) {
      Set<KnownAnnotation.Position> thing = new HashSet<>();
      out.subList(first, out.size())
          .forEach(each -> thing.addAll(WrittenAnnotations.positionsOf(each)));
      if (step instanceof Declaration declaration) {
        thing.add(WrittenAnnotations.positionOf(Types.storage(declaration.getStorage())));
      }
      written.check(thing, walk);
    }
  }

  private void dispatch(Step step, Annotations annotations, List<Statement> out) {
    if (step instanceof Declaration declaration) {
      declare(declaration, annotations, out);
    } else if (step instanceof IfStep branch) {
      branch(branch, annotations, out);
    } else if (step instanceof WhileStep loop) {
      repeat(loop, annotations, out);
    } else if (step instanceof CountedStep loop) {
      walk.loops.counted(loop, head(loop, loop.getBody(), annotations), out);
    } else if (step instanceof EachStep loop) {
      walk.loops.each(loop, head(loop, loop.getBody(), annotations), out);
    } else if (!walk.run(() -> simple(step, Site.at(walk.span(step), annotations), out))) {
      walk.names.sweep(step);
    }
  }

  private void simple(Step step, Site site, List<Statement> out) {
    if (step instanceof Assignment assignment) {
      walk.assignments.assignment(assignment, site, out);
    } else if (step instanceof CallStep call && call.getOlderValue() != null) {
      walk.assignments.behindAnnotation(
          (IntrinsicCall) call.getCall(), call.getOlderValue(), site, out);
    } else if (step instanceof CallStep call) {
      walk.assignments.plain(Targets.NONE, call.getCall(), site, out);
    } else if (step instanceof PatternStep match) {
      out.add(walk.patterns.match(match, site));
    } else if (step instanceof Assertion assertion) {
      out.add(
          new Statement.Assert(
              LiteralReader.text(walk.span(assertion.getLabel())),
              walk.expressions.as(Type.BOOL, assertion.getCondition()),
              site));
    } else if (step instanceof ArrayInit reset) {
      Place.Var array = walk.places.writableVariable(reset.getArray());
      if (!array.variable().isArray()) {
        throw walk.refusal(
            Code.TYPE_MISMATCH,
            reset.getArray(),
            "`ArrayInit` takes an array, but `%s` is `%s`"
                .formatted(array.variable(), array.type()));
      }
      out.add(new Statement.Reset(array, site));
    } else {
      throw new Refusal(
          site.diagnostic(Code.SYNTAX, "`return` can only be the last statement of a function")
              .cure(
                  "Jasmin has no early return: set the result in each branch, and return it at the"
                      + " end"));
    }
  }

  /** A variable's initial value cannot name it, but may name those before it in the list. */
  private void declare(Declaration declaration, Annotations annotations, List<Statement> out) {
    Annotations ofVariables = annotations.without(KnownAnnotation.CONSTANT_TIME);
    Optional<Types.Declared> declared =
        walk.attempt(
            () ->
                walk.types.declared(declaration.getStorage(), declaration.getType(), ofVariables));
    Span storage = walk.span(declaration.getStorage());
    Span kind = new Span(storage.file(), storage.start(), walk.span(declaration.getType()).end());
    for (Declarator declarator : declaration.getVariables()) {
      Name name = declarator.getName();
      Optional<Variable> variable =
          declared.map(shared -> shared.variable(name.getText(), walk.span(name)));
      variable.ifPresent(
          known -> walk.transcriber.local(new Transcript.Local(known, ofVariables, kind)));
      if (declarator.getValue() != null) {
        Annotations own =
            new Annotations(
                annotations.all().stream()
                    .filter(each -> OF_INITIALISATION.stream().anyMatch(each::is))
                    .toList());
        Site site = Site.at(walk.span(declarator), own);
        if (variable.isEmpty()
            || !walk.run(
                () ->
                    initialise(
                        variable.get().at(walk.span(name)), declarator.getValue(), site, out))) {
          walk.names.sweep(declarator);
        }
      }
      walk.names.declareLocal(Symbol.Kind.VARIABLE, name, declarator, variable);
    }
  }

  private void initialise(Place.Var variable, Expression value, Site site, List<Statement> out) {
    if (value instanceof BitPattern pattern) {
      out.add(walk.patterns.construction(variable, pattern, site));
    } else {
      walk.assignments.plain(new Targets(List.of(variable), Optional.empty()), value, site, out);
    }
  }

  private void branch(IfStep step, Annotations annotations, List<Statement> out) {
    Site site = head(step, step.getThen(), annotations);
    if (ExpressionReader.unwrapped(step.getCondition()) instanceof PatternTest test) {
      List<Statement> then = block(step.getThen());
      List<Statement> otherwise = otherwise(step);
      attempt(step, () -> walk.patterns.test(test, then, otherwise, site)).ifPresent(out::add);
    } else {
      Expr condition = condition(step, step.getCondition());
      out.add(new Statement.If(condition, block(step.getThen()), otherwise(step), site));
    }
  }

  private List<Statement> otherwise(IfStep step) {
    return step.getNext() != null ? sequence(List.of(step.getNext())) : block(step.getOtherwise());
  }

  private void repeat(WhileStep step, Annotations annotations, List<Statement> out) {
    List<Statement> before = block(step.getBefore());
    Expr condition = condition(step, step.getCondition());
    boolean testsFirst = step.getBefore() == null && step.getBody() != null;
    Site site =
        testsFirst
            ? head(step, step.getBody(), annotations)
            : Site.at(walk.span(step.getCondition()), annotations);
    out.add(new Statement.While(before, condition, block(step.getBody()), Optional.empty(), site));
  }

  /**
   * After an error any condition will do: the statement is kept only for the checks on its blocks.
   */
  private Expr condition(Step step, Expression condition) {
    return attempt(step, () -> walk.expressions.as(Type.BOOL, condition))
        .orElse(new Expr.Truth(true));
  }
}
