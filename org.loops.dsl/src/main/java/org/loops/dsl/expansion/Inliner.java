package org.loops.dsl.expansion;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.ir.visitors.LoweredVisitor;

/**
 * Runs a function as far as it can be run at compile time, and writes down the rest: inline calls
 * are entered, {@code for} loops are unrolled, and an {@code if} on a known condition takes its
 * side. With {@code reg u64[2] a}:
 *
 * <pre>
 * for i = 0 to 2 { if i == 0 { a[i] = x; } else { a[i] = a[i - 1]; } }
 * </pre>
 *
 * <p>becomes {@code a[0] = x; a[1] = a[0];}, where each cell is a variable of its own.
 */
final class Inliner {
  private final Program program;
  private final Map<String, Function> functions;
  private final Constants constants;

  /** The bytes that a {@code #copy} may move at once, where it names narrower words. */
  private final int copyBytes;

  private final Reporter reporter;
  private final Budget budget = new Budget();
  private final ExpandedCode out = new ExpandedCode(budget);
  private final Set<String> called = new HashSet<>();
  private final IdentityHashMap<Object, Set<Variable>> writtenIn = new IdentityHashMap<>();
  private final Map<Statement.Label, Landing> landings = new HashMap<>();

  /** False from an exit up to the place where some other path comes in. */
  private boolean reachable = true;

  /** The end of one copy of a labelled block, with the known values on each path to it. */
  private record Landing(Statement.Label label, List<Map<Variable, Expr>> arrivals) {}

  private BiConsumer<Site, Expr> subjects = (site, subject) -> {};

  Inliner(Program program, boolean optimise, Reporter reporter) {
    this.copyBytes =
        optimise && program.target().allowsMisalignment() ? program.pointer().bytes() : 1;
    this.program = program;
    this.functions = program.functionsByName();
    this.constants = new Constants(program.globals());
    this.reporter = reporter;
  }

  /** The export functions, and the local ones that they still call. */
  Program flatten() {
    List<Function> flat = new ArrayList<>();
    for (Function function : Lists.reverse(program.functions())) {
      if (!budget.isExhausted() && (function.isExported() || called.contains(function.name()))) {
        reporter.attempt(() -> flatten(function)).ifPresent(flat::add);
      }
    }
    return program
        .withGlobals(constants.globals())
        .withFunctions(budget.isExhausted() ? List.of() : Lists.reverse(flat));
  }

  void observe(BiConsumer<Site, Expr> observer) {
    subjects = observer;
    for (Function function : program.functions()) {
      if (function.kind() != Function.Kind.INLINE && !budget.isExhausted()) {
        reporter.attempt(() -> flatten(function));
      }
    }
  }

  Fragment fragment() {
    Activation activation = new Activation(Optional.empty(), out, budget);
    block(Iterables.getLast(program.functions()).body(), activation);
    return new Fragment(out.block(), activation.origins(), constants.globals());
  }

  private Function flatten(Function function) {
    List<Variable> parameters = new ArrayList<>();
    List<Function.Result> results = new ArrayList<>();
    reachable = true;
    List<Statement> body =
        out.nested(
            () -> {
              Activation activation = new Activation(Optional.empty(), out, budget);
              Evaluator head = evaluator(activation, function.site());
              parameters.addAll(Signatures.parameters(function, head));
              block(function.body(), activation);
              results.addAll(Signatures.results(function, head));
            });
    return function.with(parameters, results, body);
  }

  private Evaluator evaluator(Activation activation, Site site) {
    return new Evaluator(activation, constants, budget, site);
  }

  private void block(List<Statement> block, Activation activation) {
    for (int index = 0; reachable && index < block.size(); index++) {
      Statement statement = block.get(index);
      Evaluator evaluator = evaluator(activation, activation.locate(statement.site()));
      try {
        budget.spend(1, evaluator.site());
        statement.accept(new Cases(evaluator));
      } catch (Arithmetic.Undefined undefined) {
        reporter.report(evaluator.site().diagnostic(undefined.code(), undefined.getMessage()));
      } catch (Refusal refusal) {
        if (budget.isExhausted()) {
          throw refusal;
        }
        budget.spend(Budget.STEPS_PER_ERROR, evaluator.site());
        reporter.report(refusal.diagnostic());
      }
    }
  }

  /** Expands one statement. */
  private final class Cases implements LoweredVisitor<Void> {
    private final Evaluator evaluator;
    private final Activation activation;
    private final Site site;

    Cases(Evaluator evaluator) {
      this.evaluator = evaluator;
      this.activation = evaluator.activation();
      this.site = evaluator.site();
    }

    @Override
    public Void visitAssign(Statement.Assign assign) {
      Expr value = evaluator.expr(assign.value());
      new ParallelAssignment(evaluator, assign.renaming()).add(assign.target(), value).emit();
      return null;
    }

    @Override
    public Void visitOperation(Statement.Operation operation) {
      new Operations(evaluator).expand(operation, copyBytes);
      return null;
    }

    @Override
    public Void visitReset(Statement.Reset reset) {
      new Operations(evaluator).reset(reset.target());
      return null;
    }

    /** Only the interpreter and the safety check evaluate an assertion. */
    @Override
    public Void visitAssert(Statement.Assert assertion) {
      return null;
    }

    @Override
    public Void visitStaticCheck(Statement.StaticCheck check) {
      Expr subject = evaluator.settled(check.subject());
      subjects.accept(check.site(), subject);
      if (!evaluator.settled(check.condition()).equals(new Expr.Truth(true))) {
        complain(check.complaint(), subject);
      }
      return null;
    }

    @Override
    public Void visitCall(Statement.Call call) {
      Function callee = functions.get(call.callee());
      List<Expr> arguments = evaluator.exprs(call.inputs());
      if (callee.kind() == Function.Kind.LOCAL && !call.site().has(KnownAnnotation.INLINE)) {
        called.add(callee.name());
        out.add(Signatures.call(call, callee, arguments, evaluator));
        return null;
      }
      budget.spend(Budget.STEPS_PER_CALL, site);
      Site caller = site.bare();
      Activation inner = new Activation(Optional.of(caller), out, budget);
      Evaluator inside = evaluator(inner, caller);
      Set<Variable> written =
          writtenIn.computeIfAbsent(callee, key -> Effects.within(callee.body()).writes());
      ParallelAssignment in = new ParallelAssignment(inside, true);
      for (int index = 0; index < arguments.size(); index++) {
        Variable parameter = callee.parameters().get(index);
        Expr argument = arguments.get(index);
        if (written.contains(parameter) || !Signatures.share(parameter, argument, inner)) {
          Span span =
              call.inputs().get(index) instanceof Place place ? place.span() : caller.span();
          in.add(parameter.at(span), argument);
        }
      }
      in.emit();
      block(callee.body(), inner);
      ParallelAssignment back = new ParallelAssignment(evaluator(activation, caller), true);
      for (int index = 0; index < callee.results().size(); index++) {
        Function.Result result = callee.results().get(index);
        Expr value = ParallelAssignment.converted(inside.expr(result.value()), result.type());
        back.add(call.targets().get(index), value);
      }
      back.emit();
      return null;
    }

    @Override
    public Void visitFor(Statement.For loop) {
      IterationSpace space = loop.space().withEnds(end -> end.with(known(end.value())));
      long count =
          space.constantCount().orElseThrow().min(BigInteger.valueOf(Budget.STEPS)).longValue();
      budget.spend(count * Budget.STEPS_PER_ITERATION, site);
      Variable counter = activation.instance(loop.counter().variable(), true, site);
      Expr position = space.start();
      for (long iteration = 0; reachable && iteration < count; iteration++) {
        activation.bind(counter, position);
        block(loop.body(), activation);
        position = space.advanced(position, space.step());
      }
      return null;
    }

    @Override
    public Void visitIf(Statement.If branch) {

      boolean inline = branch.site().has(KnownAnnotation.INLINE);
      Expr condition =
          inline ? evaluator.settled(branch.condition()) : evaluator.expr(branch.condition());
      if (condition instanceof Expr.Truth known) {
        block(known.value() ? branch.then() : branch.otherwise(), activation);
        return null;
      }
      if (inline) {
        String message = "this `if` is `#[inline]`, so its condition must be known at compile time";
        throw site.refusal(Code.NOT_CONSTANT, message);
      }
      Map<Variable, Expr> before = activation.knownValues(site);
      List<Map<Variable, Expr>> arrivals = new ArrayList<>();
      List<Statement> then = nested(branch.then());
      leave(arrivals);
      arrive(List.of(before));
      List<Statement> otherwise = nested(branch.otherwise());
      leave(arrivals);
      arrive(arrivals);
      out.add(new Statement.If(condition, then, otherwise, site));
      return null;
    }

    @Override
    public Void visitWhile(Statement.While loop) {

      activation.forget(
          writtenIn.computeIfAbsent(loop, key -> Effects.within(loop).writes()), site);
      List<Statement> before = nested(loop.before());
      Expr condition = reachable ? evaluator.expr(loop.condition()) : new Expr.Truth(false);
      if (condition instanceof Expr.Truth known && !known.value()) {
        out.block().addAll(before);
        return null;
      }
      Map<Variable, Expr> atTest = activation.knownValues(site);
      List<Statement> body = nested(loop.body());
      arrive(List.of(atTest));
      out.add(new Statement.While(before, condition, body, loop.counter(), site));
      return null;
    }

    @Override
    public Void visitLabelled(Statement.Labelled block) {
      Landing landing = new Landing(new Statement.Label(), new ArrayList<>());
      landings.put(block.label(), landing);
      List<Statement> body = nested(block.body());
      leave(landing.arrivals());
      arrive(landing.arrivals());
      out.add(new Statement.Labelled(landing.label(), body, site));
      return null;
    }

    @Override
    public Void visitExit(Statement.Exit exit) {
      Landing landing = landings.get(exit.label());
      leave(landing.arrivals());
      out.add(new Statement.Exit(landing.label(), site));
      return null;
    }

    private Expr known(Expr source) {
      if (evaluator.settled(source) instanceof Expr.Constant known) {
        return known;
      }
      throw site.refusal(
              Code.CANNOT_UNROLL,
              "this loop is unrolled, so its start and its bound must be known at compile time")
          .cure("for a run-time loop, count in a `reg` word and leave out `#inline`");
    }

    private List<Statement> nested(List<Statement> block) {
      return out.nested(() -> block(block, activation));
    }

    private void leave(List<Map<Variable, Expr>> arrivals) {
      if (reachable) {
        arrivals.add(activation.knownValues(site));
      }
      reachable = false;
    }

    /** Where paths meet, a value is known if it is the same on all of them. */
    private void arrive(List<Map<Variable, Expr>> arrivals) {
      reachable = !arrivals.isEmpty();
      if (reachable) {
        Map<Variable, Expr> common = arrivals.get(0);
        for (Map<Variable, Expr> other : arrivals.subList(1, arrivals.size())) {
          common.entrySet().retainAll(other.entrySet());
        }
        activation.restore(common);
      }
    }

    /** Adds what inlining has shown: the value of the subject, and the calls that led here. */
    private void complain(Diagnostic complaint, Expr subject) {
      String finding =
          subject instanceof Expr.Constant known
              ? "; here it is " + known.value()
              : subject instanceof Expr.Truth ? "" : "; here it is known only at run time";
      Diagnostic whole =
          new Diagnostic(
              complaint.code(),
              complaint.span(),
              complaint.message() + finding,
              complaint.labels(),
              complaint.cures(),
              complaint.fixes());
      if (whole.isError()) {
        throw new Refusal(site.withCalls(whole));
      }
      reporter.report(site.withCalls(whole));
    }
  }
}
