package org.loops.dsl.plain.split;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Splits a call. jasminc passes only whole variables to a function that stays one, and takes only
 * those back. An inline function shares the register of each argument, even if it overwrites it.
 */
final class CallSplitting {
  private final Statement.Call call;
  private final Steps steps;
  private final Function callee;
  private final boolean isInlined;
  private final PendingResults results;

  /** jasminc sees that a slice is put back in its place only if both spell the same index. */
  private final Map<Expr, Place> slices = new HashMap<>();

  CallSplitting(Statement.Call call, Function callee, Steps steps) {
    this.call = call;
    this.steps = steps;
    this.callee = callee;
    this.isInlined =
        callee.kind() != Function.Kind.LOCAL || call.site().has(KnownAnnotation.INLINE);
    this.results = new PendingResults(steps);
  }

  Steps split() {
    boolean isTypedAsInline =
        callee.kind() == Function.Kind.INLINE || call.site().has(KnownAnnotation.INLINE);
    List<Expr> inputs = new ArrayList<>();
    for (Expr input : call.inputs()) {
      Variable parameter = callee.parameters().get(inputs.size());
      boolean isCopied =
          (!isTypedAsInline && needsCopy(input, parameter)) || isRenamedBadly(input, parameter);
      inputs.add(isCopied ? copy(input, parameter) : argument(input, parameter));
    }
    List<Place> targets = new ArrayList<>();
    for (Place target : call.targets()) {
      Function.Result result = callee.results().get(targets.size());
      Storage storage =
          result.type() instanceof Type.Word && !isTypedAsInline ? Storage.REG : result.storage();
      boolean waits =
          isTypedAsInline ? isOutOfReach(target) : needsCopy(target, result.value().variable());
      Place place =
          waits || isRenamedBadly(target, result.value().variable())
              ? results.waiting(target, result.type(), storage)
              : results.direct(target, result.type(), storage);
      targets.add(
          place instanceof Place.Slice slice && steps.hasObstacle()
              ? results.reached(slice, reachable(slice))
              : place);
    }
    steps.add(call.with(targets, inputs));
    results.deliver();
    return steps;
  }

  /** Whether a value cannot itself stand for that variable of the callee. */
  private boolean needsCopy(Expr value, Variable counterpart) {
    if (value instanceof Place.Var whole
        && whole.variable().storage() == counterpart.storage()
        && whole.variable().isMmx() == counterpart.isMmx()) {
      return steps.conflicts(whole) && !counterpart.isRegisterArray();
    }
    return value.type() instanceof Type.Word && !(value instanceof Place.Discard);
  }

  /** jasminc's inliner makes one variable of the two, and fails if their widths differ. */
  private boolean isRenamedBadly(Expr value, Variable counterpart) {
    return isInlined
        && counterpart.storage() == Storage.REG
        && Operands.isRegister(value)
        && value.type() instanceof Type.Word word
        && counterpart.type() instanceof Type.Word other
        && word.bits() != other.bits();
  }

  private boolean isOutOfReach(Place target) {
    return steps.hasObstacle() && target.type() instanceof Type.Word && Operands.isInMemory(target);
  }

  private Expr copy(Expr input, Variable parameter) {
    Place.Var copy = parameter.copy().at(steps.site().span());
    steps.copy(copy, input);
    return copy;
  }

  private Expr argument(Expr input, Variable parameter) {
    if (input.type() instanceof Type.Bool && !isInlined) {
      return steps.inFlags(input);
    }
    if (!steps.hasObstacle() || (!isInlined && !(input instanceof Place.Slice))) {
      return input;
    }
    if (input instanceof Place.Slice slice) {
      return reachable(slice);
    }
    if (!(input.type() instanceof Type.Word)
        || parameter.storage() == Storage.INLINE
        || parameter.storage() == Storage.GLOBAL) {
      return input;
    }
    boolean isShared =
        Operands.isRegister(input) && !Effects.within(callee.body()).writes().contains(parameter);
    return isShared ? input : copy(input, parameter);
  }

  private Place reachable(Place.Slice slice) {
    return slices.computeIfAbsent(Shapes.of(slice), shape -> steps.reach(slice));
  }
}
