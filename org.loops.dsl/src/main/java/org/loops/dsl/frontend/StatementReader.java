package org.loops.dsl.frontend;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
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

  private final Context context;
  private final Names names;
  private final Types types;
  private final PlaceReader placeReader;
  private final ExpressionReader expressions;
  private final AnnotationReader annotationReader;
  private final PatternReader patterns;
  private final AssignmentReader assignments;
  private final LoopReader loops;

  StatementReader(
      Context context,
      Names names,
      Types types,
      PlaceReader placeReader,
      ExpressionReader expressions,
      AnnotationReader annotationReader,
      PatternReader patterns,
      AssignmentReader assignments,
      LoopReader loops) {
    this.context = context;
    this.names = names;
    this.types = types;
    this.placeReader = placeReader;
    this.expressions = expressions;
    this.annotationReader = annotationReader;
    this.patterns = patterns;
    this.assignments = assignments;
    this.loops = loops;
  }

  /** A block with a scope of its own. The body may be absent. */
  List<Statement> block(Body body) {
    return body == null
        ? List.of()
        : names.inBlock(context.span(body), () -> sequence(body.getStatements()));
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
    Span whole = context.span(statement);
    int length =
        new Span(whole.file(), whole.start(), context.span(body).start())
            .text()
            .stripTrailing()
            .length();
    return Site.at(new Span(whole.file(), whole.start(), whole.start() + length), annotations);
  }

  private void add(Step annotated, List<Statement> out) {
    List<AnnotationList> lists = new ArrayList<>();
    Step inner = annotated;
    while (inner instanceof AnnotatedStep outer) {
      lists.add(outer.getAnnotations());
      inner = outer.getStatement();
    }
    Step step = inner;
    WrittenAnnotations written = annotationReader.read(lists);
    int first = out.size();
    Optional<Boolean> clean =
        context.withoutErrors(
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
      written.check(thing, context);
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
      loops.counted(loop, head(loop, loop.getBody(), annotations), out);
    } else if (step instanceof EachStep loop) {
      loops.each(loop, head(loop, loop.getBody(), annotations), out);
    } else if (!context.run(() -> simple(step, Site.at(context.span(step), annotations), out))) {
      names.sweep(step);
    }
  }

  private void simple(Step step, Site site, List<Statement> out) {
    if (step instanceof Assignment assignment) {
      assignments.assignment(assignment, site, out);
    } else if (step instanceof CallStep call && call.getOlderValue() != null) {
      assignments.behindAnnotation((IntrinsicCall) call.getCall(), call.getOlderValue(), site, out);
    } else if (step instanceof CallStep call) {
      assignments.plain(Targets.NONE, call.getCall(), site, out);
    } else if (step instanceof PatternStep match) {
      out.add(patterns.match(match, site));
    } else if (step instanceof Assertion assertion) {
      out.add(
          new Statement.Assert(
              LiteralReader.text(context.span(assertion.getLabel())),
              expressions.as(Type.BOOL, assertion.getCondition()),
              site));
    } else if (step instanceof ArrayInit reset) {
      Place.Var array = placeReader.writableVariable(reset.getArray());
      if (!array.variable().isArray()) {
        throw context.refusal(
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
        context.attempt(
            () -> types.declared(declaration.getStorage(), declaration.getType(), ofVariables));
    Span storage = context.span(declaration.getStorage());
    Span kind =
        new Span(storage.file(), storage.start(), context.span(declaration.getType()).end());
    for (Declarator declarator : declaration.getVariables()) {
      Name name = declarator.getName();
      Optional<Variable> variable =
          declared.map(shared -> shared.variable(name.getText(), context.span(name)));
      variable.ifPresent(
          known -> context.transcriber.local(new Transcript.Local(known, ofVariables, kind)));
      if (declarator.getValue() != null) {
        Annotations own =
            new Annotations(
                annotations.all().stream()
                    .filter(each -> OF_INITIALISATION.stream().anyMatch(each::is))
                    .toList());
        Site site = Site.at(context.span(declarator), own);
        if (variable.isEmpty()
            || !context.run(
                () ->
                    initialise(
                        variable.get().at(context.span(name)), declarator.getValue(), site, out))) {
          names.sweep(declarator);
        }
      }
      names.declareLocal(Symbol.Kind.VARIABLE, name, declarator, variable);
    }
  }

  private void initialise(Place.Var variable, Expression value, Site site, List<Statement> out) {
    if (value instanceof BitPattern pattern) {
      out.add(patterns.construction(variable, pattern, site));
    } else {
      assignments.plain(new Targets(List.of(variable), Optional.empty()), value, site, out);
    }
  }

  private void branch(IfStep step, Annotations annotations, List<Statement> out) {
    Site site = head(step, step.getThen(), annotations);
    if (ExpressionReader.unwrapped(step.getCondition()) instanceof PatternTest test) {
      List<Statement> then = block(step.getThen());
      List<Statement> otherwise = otherwise(step);
      names.attempt(step, () -> patterns.test(test, then, otherwise, site)).ifPresent(out::add);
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
            : Site.at(context.span(step.getCondition()), annotations);
    out.add(new Statement.While(before, condition, block(step.getBody()), Optional.empty(), site));
  }

  /**
   * After an error any condition will do: the statement is kept only for the checks on its blocks.
   */
  private Expr condition(Step step, Expression condition) {
    return names
        .attempt(step, () -> expressions.as(Type.BOOL, condition))
        .orElse(new Expr.Truth(true));
  }
}
