package org.loops.dsl.checks.safety;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Meaning;
import org.loops.dsl.arch.Port;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Initialised;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.TermValues;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.AlignedAccesses;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * Runs an intrinsic or a primitive on one path, by evaluating the terms of its meaning. It knows no
 * instruction by name: the row's outcome says when it traps and which results are defined.
 */
final class OperationEffects {
  private record Use(Operator operator, List<Term> inputs) {}

  private final Exploration exploration;
  private final ExpressionEffects expressions;
  private final PlaceAccess places;

  /** The outcomes on variables, since that of a vector instruction has hundreds of terms. */
  private final Map<Use, Outcome> outcomes = new HashMap<>();

  OperationEffects(Exploration exploration, ExpressionEffects expressions) {
    this.exploration = exploration;
    this.expressions = expressions;
    this.places = expressions.places;
  }

  /** A conditional move splits the path, so that each side keeps what the condition says. */
  List<AbstractState> run(Statement.Operation operation, AbstractState path) {
    if (!(operation.operator() instanceof Operator.Intrinsic intrinsic)) {
      run(operation, (Operator.Primitive) operation.operator(), path);
      return List.of(path);
    }
    Instruction row = intrinsic.instruction();
    List<Integer> widths = Lists.transform(row.inputs(), Port::bits);
    List<AbstractValue> inputs = new ArrayList<>();
    for (Expr input : AlignedAccesses.spelledOut(operation).inputs()) {
      inputs.add(expressions.valueAt(Type.Word.of(widths.get(inputs.size())), input, path));
    }
    if (row.is(Instruction.Trait.FAULTS_AT_ADDRESS)) {
      places.addresses.touch(
          operation.inputs().get(0),
          (LinearForm) inputs.get(0),
          1,
          1,
          operation.site().span(),
          path);
    }
    if (inputs.isEmpty() || !(row.inputs().get(0) instanceof Port.Tested)) {
      byTerms(operation, inputs, widths, row.meaning(), path);
      return List.of(path);
    }
    return ExpressionEffects.onEach(
        expressions.cases((Formula) inputs.get(0), Formula.Known.TRUE, Formula.Known.FALSE, path),
        path,
        (condition, side) -> {
          inputs.set(0, condition);
          byTerms(operation, inputs, widths, row.meaning(), side);
        });
  }

  private void run(
      Statement.Operation operation, Operator.Primitive primitive, AbstractState path) {
    List<Place> targets = operation.targets();
    if (operation.is(Operator.Kind.UNSPILL)) {
      return;
    }
    List<AbstractValue> inputs =
        operation.inputs().stream().map(input -> expressions.value(input, path)).toList();
    List<Integer> widths =
        Lists.transform(
            operation.inputs(), input -> input.type() instanceof Type.Word word ? word.bits() : 1);
    switch (primitive.kind()) {
      case COPY -> {
        AbstractArray array = (AbstractArray) inputs.get(0);
        int size = array.initialised().size();
        places.requireValues(array, LinearForm.ZERO, size, operation.inputs().get(0), path);
        places.fill(targets.get(0), array.with(Initialised.all(size)), path);
      }
      case RANDOMBYTES ->
          places.write(
              targets.get(0),
              AbstractArray.arbitrary((Type.Array) operation.inputs().get(0).type())
                  .with(((AbstractArray) inputs.get(0)).placement()),
              path);
      case PROTECT_PTR -> places.write(targets, inputs, path);
      case SWAP -> {
        write(targets.get(0), inputs.get(1), widths.get(1), path);
        write(targets.get(1), inputs.get(0), widths.get(0), path);
      }
      default -> byTerms(operation, inputs, widths, terms -> meaning(primitive, terms), path);
    }
  }

  /** A primitive never traps, and defines all its results. */
  private static Outcome meaning(Operator.Primitive primitive, List<Term> inputs) {
    return new Outcome(
        OperatorTerms.primitive(primitive, inputs).stream()
            .map(value -> new Outcome.Result(value, Term.TRUE))
            .toList(),
        List.of());
  }

  private void byTerms(
      Statement.Operation operation,
      List<AbstractValue> inputs,
      List<Integer> widths,
      Meaning meaning,
      AbstractState path) {
    Operator operator = operation.operator();
    TermValues values = new TermValues(exploration.unknowns, inputs, widths, path);
    Outcome outcome =
        Iterables.all(values.inputs(), Term::isConstant)
            ? meaning.of(values.inputs())
            : outcomes.computeIfAbsent(
                new Use(operator, values.inputs()), use -> meaning.of(use.inputs()));
    checkTraps(operator, outcome, values, path);
    for (int index = 0; index < outcome.results().size(); index++) {
      Place target = operation.targets().get(index);
      Outcome.Result result = outcome.results().get(index);
      int bits = result.value().bits();
      // An undefined flag is a fault only once it is read, but an undefined word is one at once.
      if (bits > 1) {
        write(target, word(operator, result, values), bits, path);
      } else if (target instanceof Place.Var flag) {
        if (values.isSure(result.defined())) {
          places.write(flag, values.formula(result.value()), path);
        } else {
          path.erase(flag.variable());
        }
      }
    }
  }

  private void checkTraps(
      Operator operator, Outcome outcome, TermValues values, AbstractState path) {
    Formula isReached = Formula.Known.TRUE;
    for (Outcome.Trap trap : outcome.traps()) {
      Formula traps = values.formula(trap.condition());
      int bits = Iterables.getLast(outcome.results()).value().bits();
      Map.Entry<Code, String> alarm =
          switch (trap.cause()) {
            case DIVISION_BY_ZERO ->
                Map.entry(Code.MAY_DIVIDE_BY_ZERO, "the divisor of this `%s` may be 0");
            case QUOTIENT_OVERFLOW ->
                Map.entry(Code.MAY_OVERFLOW, "the quotient of this `%s` may not fit in %d bits");
          };
      exploration.forbid(
          traps.and(isReached),
          alarm.getKey(),
          alarm.getValue().formatted(name(operator), bits),
          path);
      isReached = isReached.and(traps.not());
    }
  }

  /** The lanes of a vector are not followed: it gets any value in the range of its term. */
  private LinearForm word(Operator operator, Outcome.Result result, TermValues values) {
    int bits = result.value().bits();
    if (!values.isSure(result.defined())) {
      if (operator.hasSideEffect()) {
        return exploration.unknowns.word(bits); // A time stamp has a value, but no term gives it.
      }
      exploration.alarm(
          Code.MAY_HAVE_NO_VALUE,
          exploration.site().span(),
          () ->
              "`%s` may get operands for which its result is not defined"
                  .formatted(name(operator)));
    }
    boolean hasLanes = operator instanceof Operator.Intrinsic && Type.isVector(Type.Word.of(bits));
    return hasLanes ? values.within(result.value()) : values.form(result.value());
  }

  private static String name(Operator operator) {
    return "#"
        + (operator instanceof Operator.Intrinsic intrinsic ? intrinsic.instruction() : operator);
  }

  /** A target may be wider than a result of so many bits. */
  private void write(Place target, AbstractValue result, int bits, AbstractState path) {
    if (!(target instanceof Place.Discard)) {
      places.write(
          target,
          result instanceof LinearForm word
              ? expressions.widened(word, Type.Word.of(bits), target.type(), path)
              : result,
          path);
    }
  }
}
