package org.loops.dsl.frontend.statements;

import static org.loops.dsl.ir.KnownAnnotation.CONSTANT_TIME;
import static org.loops.dsl.ir.KnownAnnotation.UPDATE_MSF;
import static org.loops.dsl.ir.KnownAnnotation.VECTOR;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.annotations.AnnotationReader;
import org.loops.dsl.frontend.annotations.WrittenAnnotations;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.expressions.ClaimReader;
import org.loops.dsl.frontend.expressions.LiteralReader;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.frontend.loops.LoopExits;
import org.loops.dsl.frontend.loops.LoopReader;
import org.loops.dsl.frontend.operations.Targets;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Transcript;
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
import org.loops.dsl.syntax.ast.ExitStep;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IfStep;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.PatternStep;
import org.loops.dsl.syntax.ast.QuantifiedLoop;
import org.loops.dsl.syntax.ast.Step;
import org.loops.dsl.syntax.ast.WhileStep;

/** Types blocks. A statement with an error is left out, but its own blocks are still checked. */
public record StatementReader(
    Context context,
    Names names,
    Types types,
    AnnotationReader annotationReader,
    AssignmentReader assignments,
    BranchReader branches,
    LoopReader loops,
    LoopExits exits) {
  /** The annotations of a declaration that speak of its initialisation, not of its variables. */
  private static final Set<KnownAnnotation> OF_INITIALISATION =
      Set.of(
          KnownAnnotation.KEEP,
          KnownAnnotation.INLINE,
          KnownAnnotation.IN_PLACE,
          KnownAnnotation.DECLASSIFY,
          CONSTANT_TIME,
          VECTOR,
          UPDATE_MSF);

  /** A block with a scope of its own. The body may be absent. */
  public List<Statement> block(Body body) {
    return body == null
        ? List.of()
        : names.inBlock(context.span(body), () -> sequence(body.getStatements()));
  }

  /** Statements that declare into the current scope. */
  public List<Statement> sequence(List<Step> steps) {
    List<Statement> out = new ArrayList<>(steps.size());
    for (Step step : steps) {
      add(step, out);
    }
    return List.copyOf(out);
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
        context.withoutErrors(Context.asSupplier(() -> dispatch(step, written.values(), out)));
    if (clean.isPresent() && !lists.isEmpty()) {
      Set<KnownAnnotation.Position> positions = new HashSet<>();
      out.subList(first, out.size())
          .forEach(each -> positions.addAll(WrittenAnnotations.positionsOf(each)));
      if (step instanceof Declaration declaration) {
        positions.add(WrittenAnnotations.positionOf(Types.storage(declaration.getStorage())));
      }
      written.check(positions, context);
      written
          .find(UPDATE_MSF)
          .filter(at -> written.values().variable(UPDATE_MSF).isPresent())
          .ifPresent(at -> context.extension(at, "`update_msf` as an annotation"));
    }
  }

  private void dispatch(Step step, Annotations annotations, List<Statement> out) {
    if (step instanceof Declaration declaration) {
      declare(declaration, annotations, out);
    } else {
      // What the header of a loop declares ends with the statement.
      names.inBlock(context.span(step), () -> statement(step, annotations, out));
    }
  }

  private void statement(Step step, Annotations annotations, List<Statement> out) {
    if (step instanceof IfStep branch) {
      out.addAll(branches.branch(branch, annotations));
    } else if (step instanceof WhileStep loop) {
      out.addAll(branches.loop(loop, annotations));
    } else if (step instanceof CountedStep loop) {
      out.addAll(loops.counted(loop, context.head(loop, loop.getBody(), annotations)));
    } else if (step instanceof EachStep loop) {
      out.addAll(loops.each(loop, context.head(loop, loop.getBody(), annotations)));
    } else if (!context.run(() -> simple(step, Site.at(context.span(step), annotations), out))) {
      names.resolveAllIn(step);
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
      out.add(assignments.patterns().match(match, site));
    } else if (step instanceof ExitStep exit) {
      out.add(exits.exit(exit, site));
    } else if (step instanceof Assertion assertion) {
      String label = LiteralReader.text(context.span(assertion.getLabel()));
      ClaimReader claims = new ClaimReader(context, assignments.expressions(), site.span().file());
      out.add(new Statement.Assert(label, claims.read(assertion.getCondition()), site));
    } else if (step instanceof ArrayInit reset) {
      Place.Var array = assignments.placeReader().writableVariable(reset.getArray());
      if (!array.variable().isArray()) {
        String message =
            "`ArrayInit` takes an array, but `%s` is `%s`"
                .formatted(array.variable(), array.type());
        throw context.refusal(Code.TYPE_MISMATCH, reset.getArray(), message);
      }
      out.add(new Statement.Reset(array, site));
    } else {
      throw site.refusal(Code.SYNTAX, "`return` can only be the last statement of a function")
          .cure(
              "Jasmin has no early return: set the result in each branch, and return it at the"
                  + " end");
    }
  }

  /** A variable's initial value cannot name it, but may name those before it in the list. */
  private void declare(Declaration declaration, Annotations annotations, List<Statement> out) {
    Annotations ofVariables = annotations.without(CONSTANT_TIME, UPDATE_MSF, VECTOR);
    Optional<Types.Declared> declared =
        context.attempt(
            () -> types.declared(declaration.getStorage(), declaration.getType(), ofVariables));
    Span storage = context.span(declaration.getStorage());
    Span kind = storage.through(context.span(declaration.getType()));
    for (Declarator declarator : declaration.getVariables()) {
      Name name = declarator.getName();
      Optional<Variable> variable =
          declared.map(shared -> shared.variable(name.getText(), context.span(name)));
      variable.ifPresent(
          known -> context.transcriber.local(new Transcript.Local(known, ofVariables, kind)));
      if (declarator.getValue() != null) {
        Site site = Site.at(context.span(declarator), ofInitialisation(declarator, annotations));
        Optional<Place.Var> place = variable.map(known -> known.at(context.span(name)));
        if (place.isEmpty()
            || !context.run(() -> initialise(place.get(), declarator.getValue(), site, out))) {
          names.resolveAllIn(declarator);
        }
      }
      names.declareLocal(Symbol.Kind.VARIABLE, name, declarator, variable);
    }
  }

  /** Of several variables in one declaration, only some may have a loop in their value. */
  private static Annotations ofInitialisation(Declarator declarator, Annotations annotations) {
    Annotations all = annotations.only(OF_INITIALISATION);
    return Streams.stream(declarator.eAllContents())
            .anyMatch(node -> node instanceof QuantifiedLoop)
        ? all
        : all.without(CONSTANT_TIME, VECTOR);
  }

  private void initialise(Place.Var variable, Expression value, Site site, List<Statement> out) {
    if (value instanceof BitPattern pattern) {
      out.add(assignments.patterns().construction(variable, pattern, site));
    } else {
      Targets targets = new Targets(List.of(variable), Optional.empty());
      names.inBlock(site.span(), () -> assignments.plain(targets, value, site, out));
    }
  }
}
