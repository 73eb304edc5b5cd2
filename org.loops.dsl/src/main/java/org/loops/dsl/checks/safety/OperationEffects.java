package org.loops.dsl.checks.safety;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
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
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * Runs an intrinsic or a primitive on one path, by evaluating the terms of its meaning. It knows no
 * instruction by name: the row's outcome says when it traps and which results are defined.
 */
record OperationEffects(Exploration exploration, AbstractState path, Statement.Operation operation)
    implements OnPath {
  /** The key under which {@link Exploration} keeps an outcome. */
  record Use(Operator operator, List<Term> inputs) {}

  /** A conditional move splits the path, so that each side keeps what the condition says. */
  List<AbstractState> run() {
    if (!(operation.operator() instanceof Operator.Intrinsic intrinsic)) {
      run((Operator.Primitive) operation.operator());
      return List.of(path);
    }
    Instruction row = intrinsic.instruction();
    List<Integer> widths = Lists.transform(row.inputs(), Port::bits);
    List<AbstractValue> inputs = new ArrayList<>();
    for (Expr input : AlignedAccesses.spelledOut(operation).inputs()) {
      inputs.add(expressions().valueAt(Type.Word.of(widths.get(inputs.size())), input));
    }
    if (row.is(Instruction.Trait.FAULTS_AT_ADDRESS)) {
      addresses().touch(operation.inputs().get(0), LinearForm.ZERO, 1, operation.site().span());
    }
    if (inputs.isEmpty() || !(row.inputs().get(0) instanceof Port.Tested)) {
      byTerms(inputs, widths, row.meaning());
      return List.of(path);
    }
    List<ExpressionEffects.Case> cases =
        expressions().cases((Formula) inputs.get(0), Formula.Known.TRUE, Formula.Known.FALSE);
    BiConsumer<AbstractValue, AbstractState> onSide =
        (condition, side) -> {
          inputs.set(0, condition);
          new OperationEffects(exploration, side, operation).byTerms(inputs, widths, row.meaning());
        };
    return expressions().onEach(cases, onSide);
  }

  private void run(Operator.Primitive primitive) {
    List<Place> targets = operation.targets();
    if (operation.is(Operator.Kind.UNSPILL)) {
      return;
    }
    List<AbstractValue> inputs =
        operation.inputs().stream().map(input -> expressions().value(input)).toList();
    List<Integer> widths =
        Lists.transform(
            operation.inputs(), input -> input.type() instanceof Type.Word word ? word.bits() : 1);
    switch (primitive.kind()) {
      case COPY -> {
        AbstractArray array = (AbstractArray) inputs.get(0);
        int size = array.initialised().size();
        places().requireValues(array, LinearForm.ZERO, size, operation.inputs().get(0));
        places().fill(targets.get(0), array.with(Initialised.all(size)));
      }
      case RANDOMBYTES -> {
        AbstractArray random =
            AbstractArray.arbitrary((Type.Array) operation.inputs().get(0).type());
        places().write(targets.get(0), random.with(((AbstractArray) inputs.get(0)).placement()));
      }
      case PROTECT_PTR -> places().write(targets, inputs);
      case SWAP -> {
        places().receive(targets.get(0), inputs.get(1), operation.inputs().get(1).type());
        places().receive(targets.get(1), inputs.get(0), operation.inputs().get(0).type());
      }
      default -> byTerms(inputs, widths, terms -> meaning(primitive, terms));
    }
  }

  /** A primitive never traps, and defines all its results. */
  private static Outcome meaning(Operator.Primitive primitive, List<Term> inputs) {
    List<Term> values = OperatorTerms.primitive(primitive, inputs);
    return new Outcome(
        values.stream().map(value -> new Outcome.Result(value, Term.TRUE)).toList(), List.of());
  }

  private void byTerms(List<AbstractValue> inputs, List<Integer> widths, Meaning meaning) {
    TermValues values = new TermValues(exploration.unknowns, inputs, widths, path);
    Outcome outcome =
        Iterables.all(values.inputs(), Term::isConstant)
            ? meaning.of(values.inputs())
            : exploration.outcomes.computeIfAbsent(
                new Use(operation.operator(), values.inputs()), use -> meaning.of(use.inputs()));
    checkTraps(outcome, values);
    for (int index = 0; index < outcome.results().size(); index++) {
      Place target = operation.targets().get(index);
      Outcome.Result result = outcome.results().get(index);
      int bits = result.value().bits();
      // An undefined flag is a fault only once it is read, but an undefined word is one at once.
      if (bits > 1) {
        places().receive(target, word(result, values), Type.Word.of(bits));
      } else if (target instanceof Place.Var flag) {
        if (values.isSure(result.defined())) {
          places().write(flag, values.formula(result.value()));
        } else {
          path.erase(flag.variable());
        }
      }
    }
  }

  private void checkTraps(Outcome outcome, TermValues values) {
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
          traps.and(isReached), alarm.getKey(), alarm.getValue().formatted(name(), bits), path);
      isReached = isReached.and(traps.not());
    }
  }

  /** The lanes of a vector are not followed: it gets any value in the range of its term. */
  private LinearForm word(Outcome.Result result, TermValues values) {
    int bits = result.value().bits();
    if (!values.isSure(result.defined())) {
      if (operation.operator().hasSideEffect()) {
        return exploration.unknowns.word(bits); // A time stamp has a value, but no term gives it.
      }
      String message =
          "`%s` may get operands for which its result is not defined".formatted(name());
      exploration.alarm(Code.MAY_HAVE_NO_VALUE, exploration.site().span(), () -> message);
    }
    boolean hasLanes =
        operation.operator() instanceof Operator.Intrinsic && Type.isVector(Type.Word.of(bits));
    return hasLanes ? values.within(result.value()) : values.form(result.value());
  }

  private String name() {
    Operator operator = operation.operator();
    return "#"
        + (operator instanceof Operator.Intrinsic intrinsic ? intrinsic.instruction() : operator);
  }
}
