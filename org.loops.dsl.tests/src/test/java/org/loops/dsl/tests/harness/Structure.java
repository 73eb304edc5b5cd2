package org.loops.dsl.tests.harness;

import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.safety.Claim;

/**
 * Spells out a typed program node by node, without names and positions, so that two programs can be
 * compared. It reads the records by reflection, and so shares no mistake with the printer.
 */
final class Structure {
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final Map<Variable, Global> globals = new HashMap<>();
  private final StringBuilder out = new StringBuilder();

  private Structure() {}

  static String of(Program program) {
    Structure structure = new Structure();
    program.globals().forEach(global -> structure.globals.put(global.variable(), global));
    for (Function function : program.functions()) {
      structure.addAll(
          structure.number(function.name()),
          function.kind(),
          function.site(),
          function.parameters(),
          function.results(),
          function.body());
    }
    return structure.out.toString();
  }

  private int number(Object thing) {
    return numbers.computeIfAbsent(thing, absent -> numbers.size());
  }

  private void addAll(Object... nodes) {
    add(List.of(nodes));
  }

  private void add(Object node) {
    if (node instanceof Expr expr) {
      addExpression(canonical(expr));
    } else if (node instanceof Variable variable) {
      addVariable(variable);
    } else if (node instanceof Statement.Call call) {
      addAll(call.site(), call.targets(), number(call.callee()), call.inputs());
    } else if (node instanceof Statement.While loop) {
      addAll(loop.site(), loop.before(), loop.condition(), loop.body());
    } else if (node instanceof Site site) {
      out.append('\n').append(site.annotations().without(KnownAnnotation.CONSTANT_TIME));
    } else if (node instanceof Type.Array array) {
      addAll(array.element().bits(), array.length());
    } else if (node instanceof List<?> list) {
      out.append('(');
      list.forEach(this::add);
      out.append(')');
    } else if (node instanceof Statement
        || node instanceof Claim
        || node instanceof Function.Result) {
      addComponents(node);
    } else if (!(node instanceof Span)) {
      out.append(node).append(' ');
    }
  }

  private void addExpression(Expr expr) {
    if (expr instanceof Expr.ShortCircuit lazy) {
      addExpression(lazy.eager());
    } else if (expr instanceof Expr.Binary node) {
      boolean hasSign =
          !node.op().isCommutative()
              && node.op() != BinaryOp.SUBTRACT
              && node.op() != BinaryOp.SHIFT_LEFT
              && node.op() != BinaryOp.ROTATE_LEFT
              && node.op() != BinaryOp.ROTATE_RIGHT;
      addAll(
          node.op(),
          bits(node.operandType()),
          hasSign && node.signed(),
          node.lanes(),
          node.operands());
    } else if (expr instanceof Expr.Constant known) {
      addAll(known.value(), bits(known.type()));
    } else if (expr instanceof Expr.Convert node) {
      boolean widens = bits(node.operand().type()) < bits(node.type());
      addAll("Convert", bits(node.type()), widens && node.signed(), node.operand());
    } else {
      addComponents(expr);
    }
  }

  /** Without what the front end adds or computes by itself: flavours and constants. */
  private static Expr canonical(Expr expr) {
    Expr folded = Values.folded(expr);
    if (folded instanceof Expr.Convert node && bits(node.operand().type()) == bits(node.type())) {
      return canonical(node.operand());
    }
    if (folded instanceof Expr.Convert node
        && node.type() instanceof Type.Word word
        && node.operand() instanceof Expr.Conditional choice
        && choice.type() instanceof Type.Int) {
      return new Expr.Conditional(
          choice.condition(),
          Values.as(word, choice.then()),
          Values.as(word, choice.otherwise()),
          word);
    }
    return folded;
  }

  private static int bits(Type type) {
    return type instanceof Type.Word word ? word.bits() : Integer.MAX_VALUE;
  }

  /** A bool is in the flags whatever its storage. */
  private void addVariable(Variable variable) {
    boolean isNew = !numbers.containsKey(variable);
    out.append('#').append(number(variable)).append(' ');
    if (isNew) {
      addAll(
          variable.type(),
          variable.type() instanceof Type.Bool ? "" : variable.storage(),
          variable.isConstant(),
          variable.annotations());
      add(globals.containsKey(variable) ? globals.get(variable).cells() : "");
    }
  }

  private void addComponents(Object record) {
    out.append(record.getClass().getSimpleName()).append('(');
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      try {
        add(component.getAccessor().invoke(record));
      } catch (ReflectiveOperationException failure) {
        throw new LinkageError(component.toString(), failure);
      }
    }
    out.append(')');
  }
}
