package org.loops.dsl.x86.plain;

import static org.loops.dsl.x86.plain.ConditionSplitting.FALSE;
import static org.loops.dsl.x86.plain.ConditionSplitting.TRUE;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.x86.isa.X86Flag;

/**
 * Keeps bools in registers, as bytes that are 0 or 1. Each leaves the flags as soon as it is set. A
 * condition tests the byte, and for any other use it goes back into a flag.
 */
final class HeldBools implements Rewriter {
  private final Map<Variable, Variable> bytes = new HashMap<>();

  private HeldBools() {}

  static Function rewrite(Function function, Set<Variable> bools) {
    HeldBools held = new HeldBools();
    for (Variable bool :
        Sets.intersection(function.variables(), Sets.union(bools, setToConstants(function)))) {
      held.bytes.put(
          bool, Variable.of(bool.name() + "_byte", Type.Word.U8, Storage.REG, bool.declaration()));
    }
    return held.bytes.isEmpty() ? function : held.rewrite(function);
  }

  /** jasminc has no instruction for {@code carry = false}, unless nothing reads that. */
  private static Set<Variable> setToConstants(Function function) {
    Supplier<Liveness> liveness = Suppliers.memoize(() -> new Liveness(function));
    Set<Variable> bools = new HashSet<>();
    for (Statement statement : Statement.flatten(function.body())) {
      if (statement instanceof Statement.Assign assign
          && assign.value() instanceof Expr.Truth
          && assign.target() instanceof Place.Var bool
          && bool.hasStorage(Storage.REG)
          && liveness.get().isNeeded(assign)) {
        bools.add(bool.variable());
      }
    }
    return bools;
  }

  private Function rewrite(Function function) {
    List<Statement> body = new ArrayList<>();
    for (Variable parameter : function.parameters()) {
      Span span = parameter.declaration();
      hold(parameter.at(span), parameter.at(span), Site.at(span), body);
    }
    body.addAll(block(function.body()));
    for (Function.Result result : function.results()) {
      if (isHeld(result.value())) {
        Site site = Site.at(result.value().span());
        restore(result.value(), result.value(), X86Flag.CF, site, body);
      }
    }
    return function.withBody(List.copyOf(body));
  }

  @Override
  public Expr expr(Expr node) {
    return isHeld(node) ? Values.apply(BinaryOp.NOT_EQUAL, byteOf(node), FALSE) : node.map(this);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Site site = statement.site().bare();
    if (statement instanceof Statement.Assign assign && isHeld(assign.target())) {
      hold(assign.target(), expr(assign.value()), site, out);
    } else if (statement instanceof Statement.Operation operation
        && !operation.is(Operator.Kind.UPDATE_MSF)) {
      List<Expr> inputs = restored(operation, site, out);
      out.add(operation.with(targets(operation.targets()), inputs));
      for (Place flag : operation.targets()) {
        if (isHeld(flag)) {
          out.add(Instructions.giving("SETcc", byteOf(flag), site, flag));
        }
      }
    } else if (statement instanceof Statement.Call call) {
      List<Expr> inputs = restored(call, site, out);
      out.add(call.with(targets(call.targets()), inputs));
      call.targets().forEach(target -> hold(target, target, site, out));
    } else {
      out.add(statement.map(this));
    }
  }

  private List<Expr> restored(Statement statement, Site site, List<Statement> out) {
    List<Expr> inputs = new ArrayList<>();
    for (Expr input : statement.inputs()) {
      if (isHeld(input)) {
        Place.Var bool = (Place.Var) input;
        Place.Var flag = site.variable(bool.variable().name(), Type.BOOL, Storage.REG);
        restore(flag, bool, flagOf(statement, inputs.size()), site, out);
        inputs.add(flag);
      } else {
        inputs.add(expr(input));
      }
    }
    return List.copyOf(inputs);
  }

  /** The flag that an input must be in. Where any will do, it is the carry. */
  private static Flag flagOf(Statement statement, int input) {
    return statement instanceof Statement.Operation operation
            && operation.operator() instanceof Operator.Intrinsic intrinsic
            && intrinsic.instruction().inputs().get(input) instanceof Port.InFlag port
        ? port.flag()
        : X86Flag.CF;
  }

  /** A choice between 1 and 0, since inlining may give a constant, which {@code #SETcc} refuses. */
  private void hold(Place bool, Expr value, Site site, List<Statement> out) {
    if (isHeld(bool)) {
      out.add(new Statement.Assign(byteOf(bool), Values.choice(value, TRUE, FALSE), site));
    }
  }

  /** Adding the largest unsigned or signed byte carries or overflows unless the byte is 0. */
  private void restore(Place target, Expr bool, Flag flag, Site site, List<Statement> out) {
    Place.Var sum = site.variable("sum", Type.Word.U8, Storage.REG);
    out.add(
        new Statement.Assign(sum, Expr.word(flag == X86Flag.OF ? 0x7f : 0xff, Type.Word.U8), site));
    out.add(Instructions.settingFlags("ADD_8", Map.of(flag, target), site, sum, byteOf(bool)));
  }

  private boolean isHeld(Expr node) {
    return node instanceof Place.Var bool && bytes.containsKey(bool.variable());
  }

  private Place.Var byteOf(Expr bool) {
    Place.Var place = (Place.Var) bool;
    return bytes.get(place.variable()).at(place.span());
  }
}
