package org.loops.dsl.expansion;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Parameters and results: a register array crosses a call as one register for each cell. */
final class Signatures {
  private Signatures() {}

  static List<Variable> parameters(Function function, Evaluator head) {
    List<Variable> flat = new ArrayList<>();
    for (Variable parameter : function.parameters()) {
      requirePassable(function, parameter, parameter.declaration());
      Place.Var whole = parameter.at(parameter.declaration());
      if (parameter.isRegisterArray()) {
        head.cells(whole, true).forEach(cell -> flat.add(cell.variable()));
      } else {
        flat.add(((Place.Var) head.target(whole)).variable());
      }
    }
    return flat;
  }

  static List<Function.Result> results(Function function, Evaluator head) {
    List<Function.Result> flat = new ArrayList<>();
    for (Function.Result result : function.results()) {
      Place.Var value = result.value();
      requirePassable(function, value.variable(), value.span());
      if (value.variable().isRegisterArray()) {
        for (Place.Var cell : head.cells(value, false)) {
          flat.add(new Function.Result(cell, cell.type(), result.storage(), result.annotations()));
        }
      } else {
        Variable instance = head.activation().instance(value.variable(), false, head.site());
        flat.add(result.withValue(instance.at(value.span())));
      }
    }
    return flat;
  }

  private static void requirePassable(Function function, Variable variable, Span span) {
    String problem;
    if (variable.storage() != Storage.REG && variable.storage() != Storage.REG_PTR) {
      problem =
          "is `%s`, which only an inline function can take or return".formatted(variable.storage());
    } else if (function.isExported()
        && (variable.isRegisterArray() || variable.type() instanceof Type.Bool)) {
      problem =
          "is a `reg %s`, which an export function cannot take or return"
              .formatted(variable.type());
    } else {
      return;
    }
    throw new Refusal(Code.BAD_SIGNATURE, span, "`" + variable + "` " + problem);
  }

  /** A call that stays a call. */
  static Statement call(
      Statement.Call call, Function callee, List<Expr> arguments, Evaluator caller) {
    List<Expr> inputs = new ArrayList<>();
    for (int index = 0; index < arguments.size(); index++) {
      Variable parameter = callee.parameters().get(index);
      Expr argument = arguments.get(index);
      if (parameter.isRegisterArray()) {
        for (Expr cell :
            Cells.read(argument, ((Type.Array) parameter.type()).element(), caller.site())) {
          inputs.add(cell instanceof Place.Element ? caller.out().hold(cell, caller.site()) : cell);
        }
      } else {
        inputs.add(ParallelAssignment.converted(caller.withAddress(argument), parameter.type()));
      }
    }
    List<Place> targets = new ArrayList<>();
    List<Place> writtenInCells = new ArrayList<>();
    for (int index = 0; index < call.targets().size(); index++) {
      Place.Var returned = callee.results().get(index).value();
      Place target = call.targets().get(index);
      if (returned.variable().isRegisterArray()) {
        targets.addAll(Cells.written(target, Evaluator.elementOf(returned), caller));
        writtenInCells.add(target);
      } else {
        targets.add(caller.runTimeTarget(target));
      }
    }
    List<Expr> reads = new ArrayList<>(inputs);
    targets.forEach(target -> reads.addAll(target.operands()));
    writtenInCells.forEach(array -> Cells.renew(array, reads, caller));
    return new Statement.Call(targets, call.callee(), inputs, caller.site());
  }

  /** Lets a parameter that is never written stand for its argument, if both are of one kind. */
  static boolean share(Variable parameter, Expr argument, Activation callee) {
    if (parameter.isRegisterArray() && argument instanceof Expr.ArrayLiteral cells) {
      Type.Word element = ((Type.Array) parameter.type()).element();
      boolean alike = cells.operands().stream().allMatch(cell -> isAlike(parameter, element, cell));
      for (int index = 0; alike && index < cells.operands().size(); index++) {
        callee.share(parameter, index, ((Place.Var) cells.operands().get(index)).variable());
      }
      return alike;
    }
    boolean alike = isAlike(parameter, parameter.type(), argument);
    if (alike) {
      callee.share(parameter, ((Place.Var) argument).variable());
    }
    return alike;
  }

  private static boolean isAlike(Variable parameter, Type type, Expr argument) {
    return argument instanceof Place.Var whole
        && whole.variable().storage() == parameter.storage()
        && whole.variable().isMmx() == parameter.isMmx()
        && whole.type().equals(type)
        && !parameter.annotations().has(KnownAnnotation.OVERLAY);
  }
}
