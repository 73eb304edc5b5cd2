package org.loops.dsl.checks.safety;

import com.google.common.collect.FluentIterable;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Initialised;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Placement;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;
import org.loops.dsl.ir.safety.Claim;
import org.loops.dsl.ir.safety.SafetyContract;

/** Runs an export function on all arguments that its contract allows, and checks its results. */
record ExportProof(
    Function function,
    SafetyContract contract,
    Exploration exploration,
    StatementEffects statements) {
  /** An argument array of up to so many pointer-sized words may hold pointers and lengths. */
  private static final int MOST_NAMED_CELLS = 8;

  void run(Set<String> namedPointers) {
    AbstractState start = new AbstractState(Facts.none());
    List<Unknown> pointers = new ArrayList<>();
    function.parameters().forEach(each -> start.set(each, argument(each, pointers)));
    exploration.begin(
        function.site(),
        new Pointers(
            exploration.pointer.bits(), exploration.unknowns.small(), pointers, namedPointers));
    List<AbstractState> calls = List.of(start);
    for (Claim clause : contract.requires()) {
      calls = exploration.limitPaths(assume(clause, calls));
    }
    if (calls.isEmpty()) {
      String message = "no arguments meet the `requires` of `%s`".formatted(function.name());
      exploration.alarm(Code.BAD_CONTRACT, function.site().span(), () -> message);
    }
    for (AbstractState call : calls) {
      ExpressionEffects onEntry = exploration.on(call);
      function.parameters().forEach(each -> onEntry.value(each.at(each.declaration())));
      for (AbstractState end : statements.run(function.body(), List.of(call.fork(call.facts())))) {
        finish(call, end);
      }
    }
  }

  private AbstractValue argument(Variable parameter, List<Unknown> pointers) {
    if (!(parameter.type() instanceof Type.Array type)) {
      return word(Argument.of(parameter), (Type.Word) parameter.type(), pointers);
    }
    AbstractArray array = AbstractArray.arbitrary(type);
    List<LinearForm> cells =
        namedCells(parameter, exploration.pointer).stream()
            .map(name -> word(name, type.element(), pointers))
            .toList();
    if (!cells.isEmpty()) {
      array = AbstractArray.of(type, cells, Facts.none());
    }
    array = array.with(Placement.of(parameter));
    return isDescribed(parameter) ? array.with(Initialised.none(type.bytes())) : array;
  }

  /** The parameters and the cells that a verdict may name. */
  static Stream<String> argumentNames(Function function, Type.Word pointer) {
    return function.parameters().stream()
        .flatMap(
            each -> Stream.concat(Stream.of(Argument.of(each)), namedCells(each, pointer).stream()))
        .map(Argument::toString);
  }

  private static List<Argument> namedCells(Variable parameter, Type.Word pointer) {
    return parameter.type() instanceof Type.Array type
            && type.element().bits() == pointer.bits()
            && type.length() <= MOST_NAMED_CELLS
        ? IntStream.range(0, type.length())
            .mapToObj(at -> new Argument(parameter.name(), OptionalInt.of(at)))
            .toList()
        : List.of();
  }

  private LinearForm word(Argument name, Type.Word type, List<Unknown> pointers) {
    LinearForm word =
        exploration.unknowns.argument(name, Interval.ofWord(type.bits(), type.isSigned()));
    if (type.bits() == exploration.pointer.bits()) {
      pointers.addAll(word.unknowns());
    }
    return word;
  }

  /** Whether the contract speaks of the array's bytes, before the call or after it. */
  private boolean isDescribed(Variable parameter) {
    int result = function.returned().indexOf(parameter);
    return FluentIterable.concat(contract.requires(), contract.ensures())
        .filter(Claim.HasValues.class)
        .transform(bytes -> bytes.array().variable())
        .anyMatch(
            array ->
                array == parameter || (result >= 0 && array == contract.results().get(result)));
  }

  private List<AbstractState> assume(Claim clause, List<AbstractState> paths) {
    exploration.at(Site.at(clause.span()));
    if (clause instanceof Claim.HasValues bytes) {
      for (AbstractState path : paths) {
        AbstractArray array = (AbstractArray) exploration.on(path).value(bytes.array());
        Initialised known =
            array.initialised().plus(statements.claims.extent(bytes, path), path.facts());
        path.set(bytes.array().variable(), array.with(known));
      }
    }
    if (!(clause instanceof Claim.Holds holds)) {
      return paths;
    }
    Sides sides = new Sides();
    Findings findings =
        exploration.isolated(() -> sides.addAll(statements.test(holds.condition(), paths)));
    // A fault in a comparison excludes those arguments, but one under `?:` or `||` might not.
    if (holds.condition().contains(ExportProof::isChoice)) {
      exploration.findings().addAll(findings);
    }
    return sides.yes();
  }

  private static boolean isChoice(Expr part) {
    return part instanceof Expr.Conditional
        || part instanceof Expr.ShortCircuit
        || (part instanceof Expr.Binary node && node.operandType() instanceof Type.Bool);
  }

  private void finish(AbstractState call, AbstractState end) {
    List<AbstractValue> results = exploration.on(end).results(function);
    for (Claim clause : contract.ensures()) {
      AbstractState path = call.fork(end.facts());
      for (int index = 0; index < results.size(); index++) {
        path.set(contract.results().get(index), results.get(index));
      }
      exploration.at(Site.at(clause.span()));
      statements
          .claims
          .failure(clause, path)
          .map(why -> "`%s` may not ensure this%s".formatted(function.name(), why))
          .ifPresent(text -> exploration.alarm(Code.MAY_BREAK_CONTRACT, clause.span(), () -> text));
    }
  }
}
